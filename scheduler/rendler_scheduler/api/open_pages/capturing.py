"""Takes of an open page, until it stands still."""

import contextlib
import gzip
import json
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from rendler.browser.capture.reading import Reader
from rendler.browser.capture.screenshots import screenshot
from rendler.browser.drivers import resource_types
from rendler.browser.drivers.connection import CommandError
from rendler.browser.scripts import script
from rendler.common.errors import PageError
from rendler.common.images import Picture
from rendler.compare.captures import compare_captures
from rendler.model import captures
from rendler.model.plan import MAX_TAKES, RenderOptions
from rendler.model.reasons import Why
from rendler.model.views import Viewport
from rendler.store.blobs import name_of
from rendler_scheduler.api.open_pages.drivers import Driver
from rendler_scheduler.api.open_pages.scripts import with_roots
from rendler_scheduler.api.open_pages.session import BorrowedSession
from rendler_scheduler.api.results import Capture

TIMEOUT = 10.0
_MOTION_SECONDS = 2  # for which animations that are about to end may go on
_NOISE_TAKES = 3
_WIDEST_SCROLLBAR = 20


@dataclass(frozen=True)
class Settings:
    mask: tuple[str, ...] = ()
    hide: tuple[str, ...] = ()
    timeout: float = TIMEOUT


def steady_capture(
    driver: Driver, settings: Settings, is_expected: Callable[[Capture], bool] = lambda _: False
) -> Capture:
    """The first take that is as expected, or like the one before it.

    Of a page that never stands still it has the last few, which show what changes by itself.
    """
    files: dict[str, bytes] = {}
    takes: list[captures.Capture] = []  # the newest first
    with _using(driver):
        while len(takes) < MAX_TAKES:
            takes.insert(0, _take(driver, settings, files))
            newest = Capture((takes[0],), files.__getitem__)
            if takes[0].unfinished or is_expected(newest) or _is_steady(takes, files):
                return newest
    return Capture(tuple(takes[:_NOISE_TAKES]), files.__getitem__)


def view_of(driver: Driver) -> str:
    with _using(driver):
        return f"{driver.name} {_window(driver)[0]}"


@contextlib.contextmanager
def _using(driver: Driver) -> Iterator[None]:
    try:
        with driver.in_use():
            yield
    except CommandError as error:
        raise PageError(Why.CAPTURE_FAILED(text=error).text) from error


def _window(driver: Driver) -> tuple[Viewport, str]:
    facts = "JSON.stringify([innerWidth, innerHeight, visualViewport.width, navigator.platform])"
    width, height, shown, platform = json.loads(driver.evaluate(facts, None))
    if shown < width - _WIDEST_SCROLLBAR:  # Scripts cannot scroll to the rest.
        raise CommandError(
            f"It is {width} px wide, and the screen shows {shown:.0f}. "
            "It is zoomed in, or too wide for the emulated device."
        )
    return Viewport(width, height), platform


def _is_steady(takes: list[captures.Capture], files: dict[str, bytes]) -> bool:
    if len(takes) == 1:
        return False
    return not compare_captures(takes[1:2], takes[:1], files.__getitem__)[0].findings


def _take(driver: Driver, settings: Settings, files: dict[str, bytes]) -> captures.Capture:
    def put(data: bytes, suffix: str) -> str:
        files[name := name_of(data, suffix)] = data
        return name

    awaited = _wait(driver, settings.timeout)
    viewport, platform = _window(driver)
    options = RenderOptions(mask=settings.mask, hide=settings.hide)
    with contextlib.closing(BorrowedSession(driver, viewport)) as session:
        _note_requests(driver, session)
        reading = Reader(session, options).read()  # type: ignore[arg-type]
        if not (reading.is_page or reading.url.startswith("file:")):
            raise CommandError(f"It shows a page of its own, {reading.url}")
        png = screenshot(session, reading, viewport, settings.timeout)  # type: ignore[arg-type]
    picture = Picture(png)
    return captures.Capture(
        view=f"{driver.name} {viewport}",
        url=reading.url,
        image=put(png, ".png"),
        text=put(reading.text.encode(), ".txt"),
        vdom=put(gzip.compress(reading.vdom.encode(), 6, mtime=0), ".vdom.gz"),
        resources=session.traffic.resources(),
        masks=reading.masks,
        widgets=reading.widgets,
        cut=(picture.width, picture.height) != (reading.width, reading.height),
        browser=f"{driver.name} {driver.version}",
        fonts=platform,  # All that is known of them.
        unfinished=f"{awaited} did not arrive in {settings.timeout:g} s" if awaited else None,
    )


def _wait(driver: Driver, timeout: float) -> str:
    """Gives what is still loading when the time is up."""
    began = time.monotonic()
    while True:
        waited = time.monotonic() - began
        call = with_roots("pending", str(1000 * (_MOTION_SECONDS - waited)))
        awaited, is_moving = json.loads(driver.evaluate(call, None))
        if not (is_moving or (awaited and waited < timeout)):
            return str(awaited)


def _note_requests(driver: Driver, session: BorrowedSession) -> None:
    """As the page itself has timed them, so that a finding can name a file that failed."""
    for url, initiator, status in json.loads(driver.evaluate(script("timing.js").rstrip(), None)):
        is_css = url.partition("?")[0].endswith(".css")
        guess = resource_types.type_by_request(url, "text/css" if is_css else "")
        session.traffic.started(
            url, url, resource_types.Entry(url, initiator, status).type or guess
        )
        session.traffic.responded(url, status)
        session.traffic.ended(url)
