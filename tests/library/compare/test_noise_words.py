"""Each list holds a text's readings in one side's takes."""

import base64
import random
import uuid

import pytest

from rendler.compare.noise.words import differ, template
from rendler.compare.rules.stored_text import stored_text_findings

ALIKE = [
    (["At 10:14:58", "At 10:14:59"], ["At 10:15:00", "At 10:15:01"]),
    (["At 9:59 PM"] * 2, ["At 10:03 PM", "At 10:04 PM"]),
    (["Id a81f", "Id a8c2"], ["Id 7b00", "Id 7bff"]),
    (["Saved just now", "Saved a minute ago"], ["Saved 3 minutes ago", "Saved 4 minutes ago"]),
    (["1 item", "7 items"], ["12 items", "30 items"]),
    (["Up 980 ms", "Up 12 ms"], ["Up 1.2 s", "Up 3h 5m"]),
    (["red, green, blue", "blue, red, green"], ["green, blue, red", "green, red, blue"]),
    (["It is a long way home", "It is never too late"], ["Less is more", "Measure it twice"]),
    (["更新12:00:01です", "更新12:00:02です"], ["更新12:01:03です", "更新12:01:04です"]),
    # An earlier run, from another day
    (
        ["Wed, 30 Dec 2026 at 23:10:05"],
        ["Thu, 31 Dec 2026 at 08:00:01", "Thu, 31 Dec 2026 at 08:00:02"],
    ),
    (["2026-12-30T23:10:05.120Z"], ["2026-12-31T08:00:01.007Z", "2026-12-31T08:00:02.950Z"]),
    (["12/30/2026, 11:10:05 PM"], ["1/2/2027, 8:00:01 AM", "1/2/2027, 8:00:02 AM"]),
    (["Id 123456"], ["Id ab12cd", "Id ffee00"]),
]
UNLIKE = [
    (["Your total is $49.00"] * 2, ["Unavailable. Request id a1", "Unavailable. Request id b2"]),
    (["Your total is $49.00"] * 2, ["Your total is $12.50", "Your total is $80.10"]),
    (["$49.00 10:00:01", "$49.00 10:00:02"], ["$0.00 10:00:03", "$0.00 10:00:04"]),
    (["$49.00 10:00:01", "$49.00 10:00:02"], ["10:00:03", "10:00:04"]),
    (["ORD-a81f", "ORD-7b00"], ["ERR-09ce", "ERR-f00d"]),
    (["$12", "$57"], ["€31", "€80"]),
    (["3 minutes ago", "4 minutes ago"], ["NaN minutes ago"] * 2),
    (["3 minutes ago", "4 minutes ago"], ["a81f", "7b00"]),
    (["17 viewing, 5 left", "90 viewing, 5 left"], ["33 viewing, 0 left", "8 viewing, 0 left"]),
    (
        ["31 Dec 2026 10:00:01", "31 Dec 2026 10:00:02"],
        ["1 Jan 1970 10:00:03", "1 Jan 1970 10:00:04"],
    ),
    (["It is a long way home", "Less is more, they say"], ["undefined"] * 2),
    (["It is a long way home", "Less is more, they say"], ["Error a81f", "Error 7b00"]),
    (["red, green, blue", "blue, red, green"], ["green, red", "red, green"]),
    (
        ["合計4900円、更新12:00:01", "合計4900円、更新12:00:02"],
        ["合計0円、更新12:00:03", "合計0円、更新12:00:04"],
    ),
    # An earlier run
    (["$49.00, updated 9:00:00"], ["$0.00, updated 10:00:03", "$0.00, updated 10:00:04"]),
    (["$49.00 9:00:00"], ["10:00:03", "10:00:04"]),
    (
        ["Due 5 Jan, updated 9:00:00"],
        ["Due 9 Jan, updated 10:00:03", "Due 9 Jan, updated 10:00:04"],
    ),
    (["v1.2.3 9:00:00"], ["v1.2.4 10:00:03", "v1.2.4 10:00:04"]),
]


@pytest.mark.parametrize(("before", "after"), ALIKE)
def test_what_varies_is_no_difference(before, after):
    assert not differ(before, after)
    assert not differ(after, before)


@pytest.mark.parametrize(("before", "after"), UNLIKE)
def test_what_is_steady_beside_it_is_compared(before, after):
    assert differ(before, after)
    assert differ(after, before)


@pytest.mark.parametrize(
    "make",
    [
        lambda chance: uuid.UUID(int=chance.getrandbits(128), version=4),
        lambda chance: base64.b64encode(chance.randbytes(16)).decode(),
        lambda chance: f"{chance.getrandbits(24):06x}",
        lambda chance: f"{chance.randrange(10**6):,}",
        lambda chance: f"{chance.uniform(-9, 9):+.2f}%",
    ],
    ids=["uuid", "base64", "hex", "count", "change"],
)
@pytest.mark.parametrize("takes", [1, 4])
def test_random_values_are_no_difference_whatever_they_share(make, takes):
    chance = random.Random(1)
    for _ in range(100):
        sides = ([f"Value {make(chance)} here" for _ in range(count)] for count in (takes, 4))
        assert not differ(*sides)


def test_a_template_keeps_the_steady_words():
    assert (
        template(["$49.00, id a1 at 10:00:01.", "$49.00, id b2 at 10:00:02."])
        == "$49.00, id … at …."
    )


def test_a_varying_line_of_a_replay_must_have_its_steady_words_in_the_stored_text():
    takes = [f"Shop\nPayment failed, request {each}\nContact" for each in ("abcde", "fghij")]
    assert stored_text_findings("Shop\nPayment failed, request zzzzz\nContact", takes, None) == []
    (finding,) = stored_text_findings("Shop\nYour order is paid\nContact", takes, None)
    assert finding.changes[0].reference == "Your order is paid"
