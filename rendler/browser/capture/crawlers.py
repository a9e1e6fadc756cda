"""Capturing a replay as the crawler of its archive took the screenshot that it is compared with.

Browsertrix's window has scrollbars. For a screenshot of the whole page Chromium measures the page,
hides them and lays it out again. So that picture has the size of one layout and shows another.
The scrollbars then stay hidden until the next page, but for those of panes that kept their size.
"""

import dataclasses

import msgspec

from rendler.browser.capture.reading import Reading
from rendler.browser.capture.settle import command
from rendler.browser.drivers.chromium import Chromium
from rendler.browser.drivers.session import Session
from rendler.browser.scripts import parts, script
from rendler.model.views import SCROLLBAR, Box, Colour, Scrollbars, Viewport


def leave_room_for_scrollbar(
    session: Session, viewport: Viewport, scrollbars: Scrollbars
) -> Viewport:
    """A browser that shows none gets a window that is narrower by it."""
    if scrollbars is not Scrollbars.SHOWN or isinstance(session, Chromium):
        return viewport
    if session.evaluate(script("read/scrolls.js"), isolated=True) != "true":
        return viewport
    session.resize(narrower := Viewport(viewport.width - SCROLLBAR, viewport.height))
    command(session, "resized", width=narrower.width)
    return narrower


def hide_scrollbars(session: Session, scrollbars: Scrollbars) -> tuple[int, int] | None:
    """Where the crawler's screenshot did. Gives that one's size, if it is not the page's now."""
    if scrollbars in (Scrollbars.NONE, Scrollbars.SHOWN) or not isinstance(session, Chromium):
        return None
    size = session.hide_scrollbars()
    return size if scrollbars is Scrollbars.HIDDEN_BY_IT else None


def as_the_crawler_took_it(
    session: Session, reading: Reading, scrollbars: Scrollbars, size: tuple[int, int] | None
) -> Reading:
    """Only scrolling keeps the scrollbars. Crawlers draw a whole page at once."""
    width, height = size or (reading.width, reading.height)
    call = f"JSON.stringify(Object.values({parts('read', 'scrollbars', 'canvas')}).map(x => x()))"
    bars, canvas = msgspec.json.decode(
        session.evaluate(call, isolated=True), type=tuple[tuple[Box, ...], Colour | None]
    )
    return dataclasses.replace(
        reading,
        width=width,
        height=height,
        needs_scrolling=scrollbars is Scrollbars.SHOWN,
        widgets=reading.widgets + bars,
        canvas=canvas,
    )
