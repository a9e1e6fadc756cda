"""Choosing which of a page's stored captures and screenshots a view is compared with."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rendler.archive.index import Stored
from rendler.archive.recorded import Recorded, read_recorded
from rendler.common.errors import InputError
from rendler.common.images import Picture
from rendler.model.plan import RenderOptions
from rendler.model.views import SCROLLBAR, Scrollbars, View, Viewport

MAX_PIXELS = 640_000_000
# The best first. Browsertrix takes `fullPage` before it scrolls, so lazy images are missing there.
_ROLES = ("fullPageFinal", "view", "fullPage", "scoop")
_SCOOP = Viewport(1600, 900)
# Browsertrix's tab has the size of its screen, until a view or a thumbnail is taken in it.
_SCREEN, _VIEW = Viewport(1360, 1020), Viewport(1920, 1080)
_WIDEST_SCROLLBAR = 40  # px, where a page styles its own


@dataclass(frozen=True)
class Foreign:
    """A screenshot that another crawler took."""

    png: bytes
    viewport: Viewport
    is_screen: bool
    scrollbars: Scrollbars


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
    screenshot = _foreign(stored.screenshots, () if any_size else [viewport])
    return screenshot if screenshot and (any_size or screenshot.viewport == viewport) else None


def are_unreadable(stored: Stored) -> bool:
    """Whether another crawler stored screenshots, of which none can be opened."""
    return bool(stored.screenshots) and not any(is_image(x()) for x in stored.screenshots.values())


def is_image(png: bytes) -> bool:
    return _opened(png) is not None


def _foreign(
    screenshots: dict[str, Callable[[], bytes]], given: Sequence[Viewport] = ()
) -> Foreign | None:
    """`given` has the window that the user has named, for a crawl with another screen."""
    for role in _ROLES:
        if role not in screenshots or not (picture := _opened(screenshots[role]())):
            continue
        if role == "view":
            window, scrollbars = Viewport(picture.width, picture.height), Scrollbars.SHOWN
        elif role == "scoop":
            window, scrollbars = _within(picture, _SCOOP), Scrollbars.NONE
        else:
            is_second = role == "fullPageFinal" and "fullPage" in screenshots
            window = _window_of(picture, given, has_view="view" in screenshots)
            scrollbars = Scrollbars.HIDDEN_BEFORE if is_second else Scrollbars.HIDDEN_BY_IT
        if window.is_usable:
            return Foreign(picture.png, window, role == "view", scrollbars)
    return None


def _window_of(picture: Picture, given: Sequence[Viewport], *, has_view: bool) -> Viewport:
    """For Browsertrix's screenshot of a whole page, which may lack the room of the scrollbars."""
    for window in (_VIEW,) if has_view else (*given, _VIEW, _SCREEN):
        across, down = window.width - picture.width, window.height - picture.height
        if 0 <= across <= _WIDEST_SCROLLBAR and down <= _WIDEST_SCROLLBAR:
            return window
    usual = _VIEW if has_view else _SCREEN
    if picture.width > usual.width:  # The page scrolls sideways.
        return usual
    # Screens have even widths.
    return Viewport(picture.width + SCROLLBAR * (picture.width % 2), _within(picture, usual).height)


def _within(picture: Picture, window: Viewport) -> Viewport:
    return Viewport(min(window.width, picture.width), min(window.height, picture.height))


def _opened(png: bytes) -> Picture | None:
    try:
        screenshot = Picture(png)
    except InputError:
        return None
    return screenshot if screenshot.width * screenshot.height <= MAX_PIXELS else None
