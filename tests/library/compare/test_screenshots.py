"""Captures without a VDOM."""

import pytest
from PIL import Image, ImageDraw

from rendler.compare.captures import compare_captures
from rendler.model.captures import Capture, Resource
from rendler.model.findings import Verdict
from rendler.model.views import Box
from rendler.store.blobs import BlobFolder
from tests.support.pictures import png

ICON = (800, 2000, 807, 2007)


@pytest.fixture
def compare(tmp_path):
    blobs = BlobFolder(tmp_path)

    def capture(shapes=(), height=3000, text="", browser="Chromium 1", **fields):
        image = Image.new("RGB", (1280, height), "white")
        for corners, colour in shapes:
            ImageDraw.Draw(image).rectangle(corners, colour)
        names = {"image": blobs.put(png(image), ".png"), "text": blobs.put(text.encode(), ".txt")}
        return Capture(view=browser, url="http://a/", browser=browser, **names, **fields)

    return lambda a, b: compare_captures([capture(**a)], [capture(**b)], blobs.get)[0]


def test_in_one_browser_a_small_faint_change_counts(compare):
    comparison = compare({}, {"shapes": [(ICON, "#f4f4f4")]})
    assert comparison.verdict is Verdict.DIFFER
    assert [each.subject_box for each in comparison.findings] == [Box(800, 2000, 8, 8)]
    assert (comparison.scores.screenshot, comparison.scores.text) == (1, 1)


def test_rows_that_were_only_pushed_down_are_not_marked(compare):
    def stripes(start):
        return [((50, start + 20 * n, 200 + 7 * n, start + 20 * n + 9), "navy") for n in range(99)]

    taller = {"shapes": [((0, 0, 1279, 46), "gold"), *stripes(107)], "height": 3007}
    comparison = compare({"shapes": [((0, 0, 1279, 39), "gold"), *stripes(100)]}, taller)
    (finding,) = comparison.findings
    assert (finding.subject_box.height, finding.subject_box.y < 47) == (7, True)
    assert comparison.scores.layout is None


def test_a_mask_covers_its_area_and_no_more(compare):
    masks = (Box(790, 1990, 30, 30),)
    assert compare({"masks": masks}, {"shapes": [(ICON, "red")]}).verdict is Verdict.MATCH
    beside = [((820, 2000, 821, 2001), "red")]
    assert compare({"masks": masks}, {"shapes": beside}).verdict is Verdict.DIFFER


def test_across_browsers_a_drift_down_the_page_is_no_fault(compare):
    def boxes(step):
        return [((50, n * step, 200 + 37 * (n % 9), n * step + 40), "navy") for n in range(28)]

    drifted = {"shapes": boxes(103), "height": 3090, "browser": "Firefox 1"}
    comparison = compare({"shapes": boxes(100)}, drifted)
    assert comparison.verdict is Verdict.MATCH
    assert comparison.scores.screenshot < 0.9


@pytest.mark.parametrize(
    "shapes", [[], [((400, 900, 519, 939), "red")], [((900, 900, 1019, 939), "navy")]]
)
def test_across_browsers_a_button_gone_recoloured_or_moved_is(compare, shapes):
    button = {"shapes": [((400, 900, 519, 939), "navy")]}
    comparison = compare(button, {"shapes": shapes, "browser": "Firefox 1"})
    assert comparison.verdict is Verdict.DIFFER
    assert any(
        x <= 460 < x + w and y <= 920 < y + h
        for x, y, w, h in (each.reference_box for each in comparison.findings)
    )


def test_a_resource_counts_where_it_fails_on_one_side_and_does_damage(compare):
    def loaded(host, status):
        return {
            "resources": (Resource(f"http://{host}/{host}/a.css?v={host}", "stylesheet", status),)
        }

    def kinds(a, b):
        return [each.kind for each in compare(a, b).findings]

    damage = {"shapes": [(ICON, "red")]}
    assert kinds(loaded("old", 200), loaded("new", 404) | damage) == ["resource", "appearance"]
    assert kinds(loaded("old", 404), loaded("new", 404) | damage) == ["appearance"]
    assert kinds(loaded("old", 200), loaded("new", 404)) == []


def test_a_cut_page_is_never_a_match(compare):
    assert compare({"cut": True}, {"cut": True}).verdict is Verdict.UNCHECKED
    assert (
        compare({"cut": True}, {"cut": True, "shapes": [(ICON, "red")]}).verdict is Verdict.DIFFER
    )
