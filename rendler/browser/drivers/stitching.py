"""A screenshot of the whole page, from what the window shows as it scrolls."""

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from rendler.browser.drivers.connection import CommandError
from rendler.browser.scripts import script
from rendler.common import images
from rendler.model.views import Box, Viewport

if TYPE_CHECKING:
    from rendler.browser.drivers.session import Session


class Shot(NamedTuple):
    """What a screenshot is to show."""

    area: Box  # from the first screen's corner, so on a right-to-left page `x` may be negative
    viewport: Viewport
    stops: tuple[int, ...] = ()  # where a new screen begins: the tops of fixed backgrounds
    needs_scrolling: bool = False  # since the page drawn at once is not what a visitor sees


def screenshot_by_scrolling(session: "Session", shot: Shot, seconds: float) -> bytes:
    """The window keeps its size. scripts/read/pinned.js says what becomes of fixed elements."""
    area, viewport = shot.area, shot.viewport

    def part(left: int, right: int, top: int, bottom: int) -> images.Pixels:
        session.connection.allow(seconds)
        move = f"({script('scrolling.js')})({left}, {top})"
        x, y = json.loads(session.evaluate(move, isolated=True))
        # A pixel may be lost to rounding.
        if x - left > 1 or right - x > viewport.width + 1 or bottom - y > viewport.height + 1:
            raise CommandError(f"It does not scroll to {top} px, so part of it cannot be seen.")
        return images.part_of(session.screen(), (left - x, top - y, right - left, bottom - top))

    # The first screen comes first, while all that is fixed still shows.
    columns = _spans([max(area.x, 0)], area.x + area.width, viewport.width)
    columns += [(-right, -left) for left, right in _spans([0], -area.x, viewport.width)]
    starts = [area.y, *(each for each in shot.stops if each > area.y)]

    def bands() -> Iterator[images.Pixels]:
        for rows in _spans(starts, area.y + area.height, viewport.height):
            parts = {each: part(*each, *rows) for each in columns}
            row = [parts[each] for each in sorted(parts)]
            yield np.hstack(row) if len(row) > 1 else row[0]

    return images.encode_bands(bands())


def _spans(starts: list[int], end: int, longest: int) -> list[tuple[int, int]]:
    """From each start to the next, in pieces."""
    starts = [each for each in starts if each < end]
    return [
        (at, min(at + longest, until))
        for start, until in zip(starts, [*starts[1:], end], strict=False)
        for at in range(start, until, longest)
    ]
