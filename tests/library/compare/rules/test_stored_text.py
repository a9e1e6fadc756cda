"""A crawler's text against the replay's, however the crawler has joined its nodes."""

import pytest

from rendler.compare.captures import compare_captures
from rendler.model.captures import Capture

NODES = ["Shop", "All our prices", "One apple for 3 pence", "a", "Pears are sold out", "Shop"]


def compared(stored, nodes=NODES, title=""):
    blobs = {"stored": stored.encode(), "replayed": "\n".join(nodes).encode()}
    reference = Capture(view="crawl", url="https://a.test/", crawler_text="stored")
    subject = Capture(
        view="chromium", url="https://a.test/", crawler_text="replayed", image="png", title=title
    )
    return compare_captures([reference], [subject], blobs.__getitem__)[0]


def messages(*arguments, **options):
    return [each.message for each in compared(*arguments, **options).findings]


@pytest.mark.parametrize(
    "stored",
    [
        " ".join(NODES),
        "".join(NODES),
        "\n".join(" ".join(NODES).split()),
        " ".join(reversed(NODES)),
        " ".join(NODES).replace("3", "12"),
        "Shop All our\nprices One apple for 3 pence a\nPears are sold out Shop",
    ],
    ids=["spaces", "nothing", "a line a word", "another order", "other digits", "wrapped"],
)
def test_the_same_words_match_however_they_are_joined(stored):
    assert messages(stored) == []


def test_joining_by_spaces_does_not_lower_the_score():
    assert compared(" ".join(NODES)).scores.text == 1


@pytest.mark.parametrize("joint", [" ", "\n"])
def test_words_that_are_lost_or_changed_are_quoted(joint):
    stored = joint.join(NODES)
    assert messages(stored, NODES[:2] + NODES[3:]) == [
        "The page has lost the words “One apple for 3 pence”."
    ]
    changed = [each.replace("apple", "plum") for each in NODES]
    assert messages(stored, changed) == ["The page reads “plum”, not “apple”."]


@pytest.mark.parametrize("joint", [" ", "\n"])
@pytest.mark.parametrize("title", ["Our site", "Shop"])
def test_a_title_before_the_text_is_not_lost(joint, title):
    assert messages(joint.join([title, *NODES]), title=title) == []
    assert messages(joint.join(NODES), title=title) == []


def test_a_node_that_only_begins_like_the_title_stays_whole():
    assert messages("Shop now\nPears", ["Hidden", "Shop now", "Pears"], title="Shop") == []


def test_a_node_that_has_lost_its_number_is_not_taken_for_two():
    assert messages("3 apples\nPears", ["apples", "Pears"]) == ["The page has lost the words “3”."]


@pytest.mark.parametrize("joint", [" ", ""])
def test_a_long_text_on_one_line_matches(joint):
    assert messages(joint.join(NODES * 200), NODES * 200) == []
