"""Holds Rendler's first screen against a plain window, on a page of each sound site.

    python -m benchmarks.browsers.windows --batch 1 --batch 2

It prints the share of pixels that differ, and whether two takes of the whole page are equal.
What keeps moving in the window is left out, since Rendler stops it on purpose.
The sites name outside hosts, so build them first, and run this where there is only loopback.
"""

import argparse
import contextlib
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.browsers.plain_window import first_screen, plain_window, unlike
from benchmarks.browsers.sites import SITES, build
from benchmarks.sites import serve
from rendler.browser.capture.renderer import Renderer
from rendler.common import images
from rendler.common.errors import PageError
from rendler.common.images import Pixels
from rendler.model.plan import RenderOptions
from rendler.model.views import LOCAL_BROWSERS, Browser, BrowserType, Viewport
from rendler.net.live import LiveWeb
from rendler.net.proxy import Proxy

SIZE = Viewport()
_LOADING_SECONDS, _WATCHING_SECONDS = 15, 3


def _differences(ours: Pixels, look: Callable[[], Pixels]) -> tuple[Pixels, np.ndarray]:
    """What the window shows, and the pixels that differ in it at every look once it has loaded."""
    loaded_at = time.monotonic() + _LOADING_SECONDS
    while True:
        found = unlike(ours, theirs := look())
        if not found.any() or time.monotonic() > loaded_at:
            break
        time.sleep(0.3)
    while found.any() and time.monotonic() < loaded_at + _WATCHING_SECONDS:
        time.sleep(0.3)
        found &= ~unlike(theirs, look())
    return theirs, found


def _check(renderer: Renderer, engine: BrowserType, url: str, picture: Path) -> str:
    options = RenderOptions(clock=int(time.time()), seed=1)
    try:
        first, second = (renderer.render(url, SIZE, options) for _ in range(2))
    except PageError as error:
        return str(error)
    ours = first_screen(first.png, SIZE, first.left)
    with plain_window(engine, url, SIZE) as look:
        theirs, found = _differences(ours, look)
    if found.any():
        marks = np.dstack([found * np.uint8(255)] * 3)
        picture.write_bytes(images.encode(np.hstack([ours, theirs, marks])))
    takes = "equal" if first.png == second.png else "UNEQUAL"
    return f"{found.mean():7.3%} differ, takes {takes}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--batch", type=int, action="append")
    parser.add_argument("--site", action="append")
    parser.add_argument("--browser", type=BrowserType, action="append")
    parser.add_argument("--out", type=Path, default=Path("windows"), help="for those that differ")
    given = parser.parse_args()
    sites = [x for x in SITES if x.batch in (given.batch or [x.batch])]
    sites = [x for x in sites if x.name in (given.site or [x.name])]
    given.out.mkdir(parents=True, exist_ok=True)
    for engine in given.browser or LOCAL_BROWSERS:
        with (
            contextlib.closing(Proxy(LiveWeb())) as proxy,
            contextlib.closing(Renderer(Browser(engine, engine), proxy)) as renderer,
        ):
            for site in sites:
                build(site)
                url = serve(site.root) + site.pages[0].lstrip("/")
                result = _check(renderer, engine, url, given.out / f"{site.name}-{engine}.png")
                print(f"{engine:9}{site.name:24}{result}", flush=True)


if __name__ == "__main__":
    main()
