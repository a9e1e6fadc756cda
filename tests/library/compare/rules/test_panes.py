"""What a scrolling pane holds beyond its edge."""

import pytest

from rendler.model.findings import Verdict
from tests.support.stored_captures import compare

GAP = "<p style='height: 200px'>Top</p>"
SIDEBAR = (
    f"<nav style='height: 80px; overflow: auto; background: #123; color: #fff'>{GAP}{{}}</nav>"
)
PANES = {
    "sidebar": SIDEBAR,
    "code": "<pre style='width: 200px; overflow: auto'>" + "code " * 12 + "{}</pre>",
    "right to left": "<pre dir=rtl style='width: 200px; overflow: auto'>{}"
    + " code" * 12
    + "</pre>",
    "frame": f'<iframe srcdoc="{GAP}{{}}"></iframe>',
    "pane in a pane": SIDEBAR.format("<pre style='overflow: auto'>" + "code " * 12 + "{}</pre>"),
}
PLAIN, PINK = "<b>Price</b>", "<b style='color: #ff00aa'>Price</b>"


@pytest.mark.parametrize("pane", PANES.values(), ids=PANES)
def test_a_colour_that_must_be_scrolled_to_is_a_finding(pane):
    (finding,) = compare(pane.format(PLAIN), pane.format(PINK)).findings
    assert (finding.rule, finding.changes[0].subject) == ("text-colour", "#ff00aa")
    assert finding.message.endswith("where it must be scrolled to.")
    assert finding.subject_box.y + finding.subject_box.height < 240


def test_an_image_that_must_be_scrolled_to_is_compared_by_its_pixels():
    before, after = (
        SIDEBAR.format(f"<img src=/{x}.svg width=40 height=40>") for x in ("green", "red")
    )
    (finding,) = compare(before, after).findings
    assert (finding.kind, finding.pane_boxes[1].y > 200) == ("image", True)


def test_a_change_that_shows_on_the_page_too_is_one_finding():
    assert (
        len(compare(SIDEBAR.format(PLAIN), SIDEBAR.replace("#fff", "#fd0").format(PLAIN)).findings)
        == 1
    )


def test_what_varies_there_is_noise():
    takes = [SIDEBAR.format(f"Request {each}") for each in ("a1", "b2", "c3", "d4")]
    assert compare(takes[:2], takes[2:]).verdict is Verdict.MATCH


@pytest.mark.parametrize("browser", ["firefox", "webkit"])
def test_panes_are_compared_across_browsers(browser):
    assert compare(SIDEBAR.format(PLAIN), SIDEBAR.format(PLAIN), browser).verdict is Verdict.MATCH
    (finding,) = compare(SIDEBAR.format(PLAIN), SIDEBAR.format(PINK), browser).findings
    assert finding.kind == "color"
