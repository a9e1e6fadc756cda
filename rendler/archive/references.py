"""Choosing which of a page's stored captures and screenshots a view is compared with."""

from collections.abc import Callable
from dataclasses import dataclass

from rendler.archive.index import Stored
from rendler.archive.recorded import Recorded, read_recorded
from rendler.common.errors import InputError
from rendler.common.images import Picture
from rendler.model.plan import RenderOptions
from rendler.model.views import View, Viewport

MAX_PIXELS = 640_000_000
# The best first. Browsertrix takes `fullPage` before it scrolls, so lazy images are missing there.
_WINDOWS = {
    "fullPageFinal": Viewport(1920, 1080),
    "view": None,
    "fullPage": Viewport(1920, 1080),
    "scoop": Viewport(1600, 900),
}


@dataclass(frozen=True)
class Foreign:
    """A screenshot that another crawler took."""

    png: bytes
    viewport: Viewport
    is_screen: bool


def stored_viewports(stored: Stored) -> list[Viewport]:
    if own := read_recorded(stored.own):
        return list(dict.fromkeys(each.viewport for each in own))
    return [screenshot.viewport] if (screenshot := _foreign(stored.screenshots)) else []


def choose(
    stored: Stored, view: View, options: RenderOptions, *, any_size: bool
) -> Recorded | Foreign | None:
    """Only a screenshot of the same size will do, unless the view may take its size."""
    viewport, engine = view.viewport, view.browser.engine
    if stored.own:
        fitting = [x for x in read_recorded(stored.own) if any_size or x.viewport == viewport]
        return min(
            fitting,
            key=lambda x: (
                x.viewport != viewport,
                x.color_scheme != options.color_scheme,
                x.locale != options.locale,
                x.engine != engine,
            ),
            default=None,
        )
    screenshot = _foreign(stored.screenshots)
    return screenshot if screenshot and (any_size or screenshot.viewport == viewport) else None


def are_unreadable(stored: Stored) -> bool:
    """Whether another crawler stored screenshots, of which none can be opened."""
    return bool(stored.screenshots) and not any(is_image(x()) for x in stored.screenshots.values())


def is_image(png: bytes) -> bool:
    return _opened(png) is not None


def _foreign(screenshots: dict[str, Callable[[], bytes]]) -> Foreign | None:
    for role, window in _WINDOWS.items():
        if role in screenshots and (screenshot := _opened(screenshots[role]())):
            viewport = Viewport(screenshot.width, screenshot.height)
            if window:  # A wider screenshot is of a page that scrolls sideways.
                viewport = Viewport(
                    min(window.width, screenshot.width), min(window.height, screenshot.height)
                )
            if viewport.is_usable:
                return Foreign(screenshot.png, viewport, is_screen=window is None)
    return None


def _opened(png: bytes) -> Picture | None:
    try:
        screenshot = Picture(png)
    except InputError:
        return None
    return screenshot if screenshot.width * screenshot.height <= MAX_PIXELS else None
