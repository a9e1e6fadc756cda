"""Rendler's first screen is what an ordinary window of the same browser shows."""

import mimetypes
import shutil
import time
from pathlib import Path

import numpy as np
import pytest

from benchmarks.browsers.plain_window import first_screen, plain_window, unlike
from rendler.model.views import BrowserType, Viewport
from tests.support.pictures import opened, png
from tests.support.site import Answer

PAGES = Path(__file__).parents[2] / "pages"
# A browser takes seconds to start, so most pages lie side by side, in frames of one window.
FRAMED = [
    "drawing/effects.html",
    *sorted(
        str(each.relative_to(PAGES))
        for folder in ("across-browsers", "sound")
        for each in (PAGES / folder).glob("*.html")
    ),
]
ACROSS, WIDTH, HEIGHT = 4, 800, 400
PATIENCE = 60  # seconds; only a failure waits that long


@pytest.fixture
def differences(render, site, engine, tmp_path):
    """Which pixels still differ when the window has had time to load the page."""
    if engine is BrowserType.CHROMIUM and not shutil.which("chromium"):
        pytest.skip("Chromium with a window is not installed.")
    for each in PAGES.rglob("*.*"):
        type_ = mimetypes.guess_type(each)[0] or "text/plain"
        site.routes[f"/{each.relative_to(PAGES)}"] = Answer(each.read_bytes(), type=type_)

    def differences(path, size):
        rendering = render(path=path, viewport=size)
        ours = first_screen(rendering.png, size, rendering.left)
        assert ours.std() > 10, "A window that has not loaded yet would be as blank."
        give_up_at = time.monotonic() + PATIENCE
        with plain_window(engine, site.url + path, size) as look:
            while (found := unlike(ours, theirs := look())).any() and time.monotonic() < give_up_at:
                time.sleep(0.3)
        if found.any():
            (tmp_path / "rendler.png").write_bytes(png(ours))
            (tmp_path / "window.png").write_bytes(png(theirs))
            print(f"Both pictures are in {tmp_path}")
        return found

    return differences


def test_each_case_looks_as_in_a_plain_window(differences, site):
    frames = "".join(f'<iframe src="/{x}" width={WIDTH} height={HEIGHT}></iframe>' for x in FRAMED)
    style = "<style>body{margin:0}iframe{float:left;border:0}</style>"
    site.routes["/"] = f"<!doctype html>{style}{frames}"
    size = Viewport(ACROSS * WIDTH, -(-len(FRAMED) // ACROSS) * HEIGHT)
    counts = differences("/", size).reshape(-1, HEIGHT, ACROSS, WIDTH).sum(axis=(1, 3)).flat
    assert {name: count for name, count in zip(FRAMED, counts, strict=False) if count} == {}


@pytest.mark.parametrize("name", ["fixed", "right-to-left"])
def test_the_first_screen_of_a_larger_page_looks_as_in_a_plain_window(differences, name):
    assert differences(f"/drawing/{name}.html", Viewport()).sum() == 0


def test_canvases_and_webgl_of_both_versions_are_drawn(render):
    """A plain window without WebGL would agree with a screenshot without it."""
    image = opened(render((PAGES / "drawing/effects.html").read_text()).png)
    assert (np.array(image) == (0, 255, 0)).all(axis=2).sum() == 3 * 100 * 100
