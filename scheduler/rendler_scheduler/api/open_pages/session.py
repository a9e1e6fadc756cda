"""An open page as the part of a `Session` that reading and stitching use, for one take."""

import contextlib
import json
import math
from typing import Any

from rendler.browser.drivers.connection import CommandError
from rendler.browser.drivers.stitching import Shot, screenshot_by_scrolling
from rendler.browser.drivers.traffic import Traffic
from rendler.common import images
from rendler.model.views import Viewport
from rendler_scheduler.api.open_pages.drivers import Driver
from rendler_scheduler.api.open_pages.scripts import function, with_roots


class _NoDeadline:
    """The user's library has time limits of its own."""

    deadline = math.inf

    def allow(self, seconds: float) -> None: ...


class BorrowedSession:
    """The first script in a frame holds that still. `close` undoes what all scripts have done."""

    def __init__(self, driver: Driver, viewport: Viewport) -> None:
        self._driver, self._viewport = driver, viewport
        self.connection = _NoDeadline()
        self.traffic = Traffic(lambda _: None)
        self._frames: dict[str | None, Any] = {None: None}
        self._held: list[str | None] = []

    def evaluate(self, expression: str, *, isolated: bool, frame: str | None = None) -> str:
        """Neither library has an isolated world."""
        if frame not in self._held:
            self._held.append(frame)
            hold = with_roots("hold", *map(function, ("journal", "motion", "pin")))
            self._driver.evaluate(hold, self._frames[frame])
        return self._driver.evaluate(
            f"rendlerHold.run(() => ({expression}\n))", self._frames[frame]
        )

    def frame_of(self, expression: str, parent: str | None) -> str:
        name = json.dumps([parent, expression])
        self._frames[name] = self._driver.frame_of(expression, self._frames[parent])
        return name

    def screenshot(self, shot: Shot, seconds: float) -> bytes:
        return screenshot_by_scrolling(self, shot, seconds)  # type: ignore[arg-type]

    def screen(self) -> images.Pixels:
        self._driver.evaluate("rendlerHold.painted()", None)
        pixels = images.decode(self._driver.screen(), self._viewport.width)
        if abs(len(pixels) - self._viewport.height) > 2:  # Stitching would repeat its edge.
            raise CommandError("Its screenshot does not show the window. Is the page zoomed?")
        return pixels

    def close(self) -> None:
        # Frames come last, since the pointer is over them again only once the page has scrolled.
        for frame in self._held:
            with contextlib.suppress(CommandError):  # Its document is gone.
                self._driver.evaluate("rendlerHold.release()", self._frames[frame])
