"""A page's screenshots in the review and the export, in each browser."""

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image

from rendler.model.findings import Mask
from rendler.model.views import Box, Browser, BrowserType, View
from rendler.report.html.export import write_html
from rendler.store.run import Run
from tests.support.pictures import png
from tests.support.results import Result, finding, run_of
from tests.support.runs import VIEWS

GONE = Box(0, 8000, 1280, 445)
TOPS = "all('.stage .pane').map((pane) => Math.round(pane.scrollTop))"
CHOSEN = "all('.mark.current').map((mark) => mark.dataset.mark).join()"
IS_IN_VIEW = """((box) => box.top > 0 && box.top < innerHeight && box.right <= innerWidth + 1)(
  all({!r}).at(-1).getBoundingClientRect())""".format
FEET = """all('.sheet').map((sheet) => [...sheet.querySelectorAll('img:not(.difference)')].at(-1))
  .map((last) => Math.round(last.getBoundingClientRect().bottom))"""
MIDDLE_ROW = """((pane) => (pane.scrollTop + pane.clientHeight / 2) / pane.scrollHeight * 9000)(
  all('.pane').at(-1))"""


def stripes(width, rows):
    shades = np.random.default_rng(1).integers(0, 256, (9000, 1, 3), np.uint8)
    return png(Image.fromarray(np.repeat(shades[rows], width, axis=1)))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A long page that lacks something near its foot, and a phone's page, in many views."""
    gone = replace(finding("Gone.", "missing", severity=0.2, box=GONE), subject_box=None)
    long = stripes(1280, np.r_[:9000]), stripes(1280, np.r_[:8000, 8445:9000])
    mask = Mask("time", *[Box(9, 2000, 50, 20)] * 2)
    more = [
        View(Browser(f"a-browser-with-a-very-long-name-indeed-{n}", BrowserType.FIREFOX))
        for n in range(3)
    ]
    return run_of(
        tmp_path_factory.mktemp("pictures") / "run",
        Result("", (finding("High."), gone), pictures=long, masks=(mask,)),
        Result("phone", (finding("High."),), pictures=(stripes(390, np.r_[:240]),) * 2),
        views=(*VIEWS, *more),
    )


@pytest.fixture(scope="module")
def report(folder):
    with Run(folder) as run:
        write_html(run, folder.parent / "report")
    return (folder.parent / "report").rename(folder.parent / "moved") / "index.html"


def test_the_panes_stay_level_and_keep_their_place(client, any_tab):
    tab = any_tab
    tab.open(f"{client.url}/pages/0?group=Gone.")
    tab.wait(f"{CHOSEN} === 'finding-1,finding-1'")
    assert tab(f"{IS_IN_VIEW('.mark.current')} && {IS_IN_VIEW('.tabs [aria-current=true]')}")
    assert len(set(tab(FEET))) == 1

    start, _ = tab(TOPS)
    tab.mouse("Wheel", *tab.middle(".pane"), deltaX=0, deltaY=-600)
    tab.wait(f"{TOPS}.every((top) => top === {start - 600})")
    is_kept = f"Math.abs({MIDDLE_ROW} - {tab(MIDDLE_ROW)}) < 3 && new Set({TOPS}).size === 1"
    tab.press("m")
    assert tab.middle(".pane") == tab.middle("figure + figure .pane")
    tab.wait(is_kept)
    for width in (600, 1440):
        tab.resize(width, 900)
        tab.wait(is_kept)

    tab.press("m", "F", "f")
    tab.wait(f"{IS_IN_VIEW('span.difference')} && {IS_IN_VIEW('.mark.current')}")
    tab.wait("$('img.difference[data-state=loaded]')?.offsetHeight")
    tab.open(tab("location.href"))
    assert tab("$('.switch :checked').value") == "diff"

    tab.open(f"{client.url}/pages/1?mode=wipe")
    x, y = tab.middle(".wipe")
    assert (x, y) == pytest.approx(tab.middle(".sheet"), abs=20)
    tab.drag((x, y), (x - 50, y), (x - 120, y))
    on_top = "document.elementFromPoint({}, 700).closest('.pane').ariaLabel".format
    assert [tab(on_top(x - 150)), tab(on_top(x - 90))] == ["Reference", "Subject"]


def test_a_link_in_the_report_opens_that_problem_with_its_diff(report, any_tab):
    tab = any_tab
    tab.open(report.as_uri())
    for card, mark in ((2, "finding-1"), (1, "finding-0"), (2, "finding-1")):
        tab.click(f"article:nth-of-type({card}) .excerpts")
        tab.wait(f"{CHOSEN} === '{mark},{mark}' && {IS_IN_VIEW('.mark.current')}")
    tab.click(".switch label:last-child")
    tab.wait(IS_IN_VIEW("#page-0 span.difference"))
    tab.wait("$('.stage img[data-state=loaded]')?.naturalWidth === 1280")


def test_a_picture_that_is_loading_or_has_failed_says_so(client, tab):
    def background():
        return tab("getComputedStyle($('.sheet img')).backgroundImage")

    tab.call("Fetch.enable", patterns=[{"urlPattern": "*/blobs/*"}])
    tab.session.navigate(f"{client.url}/pages/1")
    tab.wait("$('.mark.current')")
    assert "Loading" in background()
    tab.call("Fetch.disable")
    tab.wait("$('.sheet img').dataset.state === 'loaded'")
    assert background() == "none"
    tab("$('.sheet img').src = '/blobs/none.png'")
    tab.wait("$('.sheet img').dataset.state === 'failed'")
    assert "did not load" in background()
