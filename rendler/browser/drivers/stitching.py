"""A screenshot of the whole page from a browser that shows only a screen at a time."""

import json
from collections.abc import Callable

from rendler.browser.drivers.connection import CommandError
from rendler.browser.drivers.session import Session
from rendler.browser.scripts import script
from rendler.common import images
from rendler.model.views import Box, Viewport


def detach(session: Session) -> None:
    session.evaluate(f"({script('detach.js')})()", isolated=True)


def screenshot_by_scrolling(
    session: Session, screen: Callable[[], bytes], viewport: Viewport, area: Box, seconds: float
) -> bytes:
    """The window keeps its size, and what is fixed or sticky shows once, where it first is."""
    lefts, tops = range(0, area.width, viewport.width), range(0, area.height, viewport.height)
    tiles: list[tuple[bytes, Box]] = []
    for top in tops:
        for left in lefts:
            session.connection.allow(seconds)
            if len(tiles) == 1:
                detach(session)
            move = f"({script('scrolling.js')})({left}, {top})"
            x, y = json.loads(session.evaluate(move, isolated=True))
            width = min(viewport.width, area.width - left)
            height = min(viewport.height, area.height - top)
            # A pixel may be lost to rounding.
            if left - x + width > viewport.width + 1 or top - y + height > viewport.height + 1:
                raise CommandError(f"It does not scroll to {top} px, so part of it cannot be seen.")
            tiles.append((screen(), Box(left - x, top - y, width, height)))
    return images.mosaic(tiles, len(lefts), viewport.width)
