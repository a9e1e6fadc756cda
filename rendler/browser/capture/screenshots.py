"""The screenshot of a page that has been read."""

from collections.abc import Callable

from rendler.browser.capture.reading import MAX_WIDTH, Reading
from rendler.browser.drivers.session import Session
from rendler.browser.drivers.stitching import Shot
from rendler.common import images
from rendler.model.views import Box, Viewport

MAX_HEIGHT = 500_000
MAX_PIXELS = 1280 * MAX_HEIGHT


def screenshot(
    session: Session,
    reading: Reading,
    viewport: Viewport,
    seconds: float,
    release: Callable[[], None] = lambda: None,
) -> bytes:
    """After steps, the window is taken as it is. `release` is called before it is scrolled."""
    area = Box(-reading.left, reading.top, *size_of_picture(reading))
    shot = Shot(area, viewport, reading.stops, reading.needs_scrolling)
    if reading.window is None:
        return session.screenshot(shot, seconds)
    window, screen = Box(*reading.window, viewport.width, viewport.height), session.screen()
    release()
    x, y = area.x - window.x, area.y - window.y
    if area.area_in(window) == area.width * area.height:
        return images.encode_bands([images.part_of(screen, (x, y, area.width, area.height))])
    return images.pasted(session.screenshot(shot, seconds), screen, -x, -y)


def size_of_picture(reading: Reading) -> tuple[int, int]:
    width = min(reading.width, MAX_WIDTH)
    return width, min(reading.height, MAX_HEIGHT, MAX_PIXELS // width)
