"""Two screenshots are shown level, by what they have in common."""

import io
import re

import numpy as np
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from rendler.report.alignment import Alignment, shifts_of
from rendler.report.anchors import Anchor
from rendler.report.html.export import write_html
from rendler.store.run import Run
from tests.support.compared_runs import compared_run
from tests.support.reviewing import reviewing

COLOURS = ("#c00", "#080", "#00c", "#c80", "#808", "#088")
SECTIONS = [
    f'<section class="s{n}" style="height:120px;background:{colour};color:#fff">'
    f'<h2 style="margin:0">Part {n}</h2>'
    f'<p style="margin:0 0 0 {n * 20}px">{f"Words of part {n}. " * 4}</p></section>'
    for n, colour in enumerate(COLOURS)
]
BANNER = '<aside style="height:48px;background:#000;color:#fff">Sale</aside>'
BEFORE = "".join(SECTIONS)
AFTER = "".join([SECTIONS[0], BANNER, *SECTIONS[1:4], SECTIONS[5]])


def box_of(tag):
    values = dict(re.findall(r"--(\w): (-?\d+)", tag["style"]))
    return tuple(int(values.get(name, 0)) for name in "xywh")


def drawn(client, sheet, selector="img:not(.difference)"):
    """The pictures as the page places them, in RGBA. Gaps are transparent."""
    whole = Image.new("RGBA", box_of(sheet)[2:])
    for each in sheet.select(selector):
        whole.paste(
            Image.open(io.BytesIO(client.request("GET", each["src"]).body)), box_of(each)[:2]
        )
    return np.array(whole)


def gaps(sheet, selector=".blank"):
    return [box_of(each)[1::2] for each in sheet.select(selector)]


@pytest.mark.parametrize("has_vdom", [True, False])
def test_each_side_has_a_gap_where_only_the_other_has_content(tmp_path, has_vdom):
    with reviewing(compared_run(tmp_path / "run", BEFORE, AFTER, has_vdom=has_vdom)) as client:
        old, new = client.page("/pages/0").select(".sheet")
        before, after = drawn(client, old), drawn(client, new)
        marked = drawn(client, new, "img.difference")
    (added,), (missing,) = gaps(old), gaps(new)
    assert (added[1], missing[1], missing[0] - added[0]) == (48, 120, 48 + 3 * 120)
    shared = (before[:, 0, 3] > 0) & (after[:, 0, 3] > 0)
    assert shared.sum() == len(before) - 48 - 120
    assert np.array_equal(before[shared], after[shared])
    assert (gaps(new, "span.difference"), marked.any()) == ([added, missing], False)
    for sheet, gap in ((old, added), (new, missing)):
        assert gaps(sheet, ".mark.borrowed") == [gap]


@pytest.mark.parametrize(("has_vdom", "error"), [(True, 1), (False, 8)])
def test_two_browsers_are_level_too(tmp_path, has_vdom, error):
    folder = compared_run(tmp_path / "run", BEFORE, AFTER, "firefox", has_vdom=has_vdom)
    with reviewing(folder) as client:
        old, new = client.page("/pages/0").select(".sheet")
    heights = [height for _, height in gaps(old) + gaps(new) if height > error]
    assert heights == pytest.approx([48, 120], abs=error)


def test_excerpts_and_the_export_show_the_gap_of_a_missing_element(tmp_path):
    with Run(compared_run(tmp_path / "run", BEFORE, AFTER)) as run:
        write_html(run, tmp_path / "report.html")
    page = BeautifulSoup((tmp_path / "report.html").read_text(), "lxml")
    old, new = page.select_one(".excerpts").select(".sheet")
    assert gaps(old, ".mark") == gaps(new, ".mark.borrowed") == gaps(new) != []
    assert gaps(page.select_one(".stage"), "span.difference") == gaps(page.select_one(".stage"))


def test_the_diff_marks_a_change_below_a_gap_and_no_sidebar_that_has_stayed(tmp_path):
    def body(main):
        links = "<br>".join("abcdefghijkl")
        sidebar = f'<nav style="float:left;width:30px">{links}</nav>'
        return f'{sidebar}<main style="margin-left:40px">{main}</main>'

    changed = "".join(SECTIONS[1:]).replace(COLOURS[3], "#fff")
    with reviewing(compared_run(tmp_path / "run", body(BEFORE), body(changed))) as client:
        old, new = client.page("/pages/0").select(".sheet")
        rows, columns = drawn(client, new, "img.difference")[..., 3].nonzero()
    ((top, _),) = gaps(new)
    assert (gaps(old), rows.min() - top, rows.max() + 1 - top) == ([], 360, 480)
    assert columns.min() >= 40


def test_what_a_picture_of_one_screen_does_not_show_is_no_difference(tmp_path):
    folder = compared_run(tmp_path / "run", BANNER, BEFORE, has_vdom=False, is_screen=True)
    with reviewing(folder) as client:
        old, new = client.page("/pages/0").select(".sheet")
        assert len(drawn(client, old)) == len(drawn(client, new))
    assert (old.select_one(".blank").text, gaps(old)[0][0]) == ("The screenshot ends here", 240)
    assert gaps(new, ".difference") == [(0, 240)]


def test_drift_opens_a_gap_only_once_it_adds_up():
    lines = [Anchor(row * 100, row * 101, 80, 1000) for row in range(16)]
    assert [shift for _, shift in shifts_of(lines)] == [5, 10, 15]


ANCHORS = st.builds(Anchor, *[st.integers(-50, 900)] * 2, st.integers(0, 90), st.integers(1, 2000))


@given(st.lists(ANCHORS, max_size=30), st.tuples(*[st.integers(1, 800)] * 2))
def test_every_row_of_both_screenshots_is_shown_once_and_in_order(anchors, heights):
    alignment = Alignment.of(heights, shifts_of(anchors))
    for side, height in enumerate(heights):
        strips = list(alignment.strips(side))
        rows = [x.top + row for x in strips if x.top is not None for row in range(x.height)]
        assert rows == list(range(height))
        assert sum(each.height for each in strips) == alignment.height
