"""An approval covers exactly what was seen."""

import pytest
from msgspec.structs import replace

from rendler.report.approvals import read_approvals
from tests.library.compare.rules.pages import FAULTS, LINKED, PAGE, styled
from tests.library.report.test_approvals import OTHER, approved, passes
from tests.support.results import Result
from tests.support.stored_captures import BLOBS, capture_of, compare

RED_FOOTER = styled("#foot { color: red }")
BANNER = "<p style='height: 21px'>News</p><h1"
BOXES = "<style>i { display: block; width: 40px; height: 20px; margin: 4px }</style>%s<p>End</p>"
NEW_WORDS = PAGE.replace("The end", "The close")
GREY_TEXT = styled("body { color: #333 }")
NO_ROW = styled("#row { display: none }")


def result(before, after):
    comparison = compare(before, after)
    firsts = (each if isinstance(each, str) else each[0] for each in (before, after))
    pictures = tuple(BLOBS[capture_of(each).image] for each in firsts)
    assert comparison.findings
    return Result(
        "a",
        comparison.findings,
        pictures=pictures,
        masks=comparison.masks,
        scores=comparison.scores,
    )


def cover(selector, place):
    box = f"content: ''; position: absolute; top: 0; height: 100%; background: white; {place}"
    return f"{selector} {{ position: relative }} {selector}::after {{ {box} }}"


def red_plans(*numbers):
    return styled(", ".join(f".card:nth-child({n})" for n in numbers) + " { color: red }")


def boxes(*present):
    return BOXES % "".join(f"<i id=box{n} style='background: #{n}{n}a'></i>" for n in present)


def with_banner(page):
    return page.replace("<h1", BANNER)


def at(time, page):
    return page.replace("Prices", f"Prices at {time}")


# What was approved, and what is seen now. A pair has a reference of its own.
STILL_APPROVED = {
    "nothing has changed": (RED_FOOTER, RED_FOOTER),
    "one of two elements is mended": (red_plans(1, 2), red_plans(2)),
    "another difference is mended": (styled("#title { font-size: 11px }", RED_FOOTER), RED_FOOTER),
    "both sides gain a banner": (RED_FOOTER, (with_banner(PAGE), with_banner(RED_FOOTER))),
    "both sides have other words in it": (
        GREY_TEXT,
        (NEW_WORDS, GREY_TEXT.replace("The end", "The close")),
    ),
    "a new element holds a random number": tuple(
        ([PAGE] * 2, [f"{PAGE}<p>Order {number}</p>" for number in numbers])
        for numbers in ((1234, 5678), (9012, 3456))
    ),
    "an icon is pushed down": (
        icon := FAULTS["#icon rect { fill: orange }"][0],
        (with_banner(PAGE), with_banner(icon)),
    ),
    "its clock has gone on": tuple(
        (at(time, PAGE), at(time, FAULTS["#title { color: #c00 }"][0]))
        for time in ("10:59", "9:03")
    ),
    "a stylesheet has a cache-buster": tuple(
        (LINKED % "look", (LINKED % "lost").replace(".css", f".css?v={n}")) for n in (1, 2)
    ),
}
NOT_APPROVED = {
    "it also moves": (RED_FOOTER, styled("#foot { position: relative; left: 200px }", RED_FOOTER)),
    "it also shrinks": (RED_FOOTER, styled("#foot { height: 60px }", RED_FOOTER)),
    "it also gets a background": (RED_FOOTER, styled("#foot { background: pink }", RED_FOOTER)),
    "an icon in it changes": (RED_FOOTER, styled("#icon rect { fill: orange }", RED_FOOTER)),
    "new words, and then it moves": (NEW_WORDS, styled("#foot { translate: 200px }", NEW_WORDS)),
    "new words, and then it shrinks": (NEW_WORDS, styled("#foot { height: 60px }", NEW_WORDS)),
    "what follows a missing row moves": (NO_ROW, styled("#foot { translate: 0 50px }", NO_ROW)),
    "another element is red": (red_plans(1), red_plans(3)),
    "one more element is red": (red_plans(1), red_plans(1, 3)),
    "another of two is red": (red_plans(1, 2), red_plans(1, 3)),
    "another box is missing": ((boxes(1, 4, 7, 9), boxes(7, 9)), (boxes(1, 4, 7, 9), boxes(4, 9))),
    "a new element is restyled": (new := FAULTS["new"][0], styled("#sale { color: red }", new)),
    "a new element moves": (new, styled("#sale { translate: 100px }", new)),
    "part of its text is covered": (
        GREY_TEXT,
        styled(cover("#lead", "left: 0; width: 40px"), GREY_TEXT),
    ),
    "a card is covered": (GREY_TEXT, styled(cover(".card", "inset: 0"), GREY_TEXT)),
    "it gains generated words": (RED_FOOTER, styled("#foot::after { content: 'No' }", RED_FOOTER)),
    "a control in it is restyled": (
        GREY_TEXT,
        styled("#agree { appearance: none; width: 13px; height: 13px }", GREY_TEXT),
    ),
    "an icon beside new words changes": (NEW_WORDS, styled("#icon rect { fill: red }", NEW_WORDS)),
    "an icon changes again": (icon, styled("#icon rect { fill: gold }")),
}


def passes_after(tmp_path, then, now):
    then, now = (result(*((PAGE, x) if isinstance(x, str) else x)) for x in (then, now))
    return passes(tmp_path / "now", approved(tmp_path / "then", then), now, site=OTHER)


@pytest.mark.parametrize("case", STILL_APPROVED)
def test_what_was_seen_stays_approved(tmp_path, case):
    assert passes_after(tmp_path, *STILL_APPROVED[case])


@pytest.mark.parametrize("case", NOT_APPROVED)
def test_what_was_not_seen_is_not_approved(tmp_path, case):
    assert not passes_after(tmp_path, *NOT_APPROVED[case])


def test_rewording_a_message_voids_no_approval(tmp_path):
    then = result(PAGE, RED_FOOTER)
    file = approved(tmp_path / "then", then)
    assert read_approvals(file).approved[0].what == then.findings[0].message
    now = Result("a", tuple(replace(each, message="Other words.") for each in then.findings))
    assert passes(tmp_path / "now", file, now)
