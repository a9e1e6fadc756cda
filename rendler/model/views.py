"""Ways of seeing a page: a browser, a viewport and a side."""

import functools
from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct

VIEWPORT_SIDES = range(100, 4097)
LINT_WIDTHS = range(320, 1441)
SCROLLBAR = 15  # px, in Chromium on Linux
_MOST_PIXEL_RATIO = 4
Colour = tuple[int, int, int]


class BrowserType(StrEnum):
    CHROMIUM = "chromium"
    FIREFOX = "firefox"
    WEBKIT = "webkit"
    GRID = "grid"  # whichever a remote WebDriver gives
    NONE = "none"  # for another tool's screenshots


USUAL_BROWSERS = (BrowserType.CHROMIUM, BrowserType.FIREFOX)
LOCAL_BROWSERS = (*USUAL_BROWSERS, BrowserType.WEBKIT)


class Side(StrEnum):
    """Where a page comes from. A run across browsers has a subject only."""

    REFERENCE = "reference"
    SUBJECT = "subject"


class ColorScheme(StrEnum):
    LIGHT = "light"
    DARK = "dark"


class Scrollbars(StrEnum):
    """How they were in the screenshot that another crawler took."""

    NONE = "none"
    SHOWN = "shown"  # in one of the window
    HIDDEN_BY_IT = "hidden-by-it"  # in the first of the whole page
    HIDDEN_BEFORE = "hidden-before"  # in a later one


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    def area_in(self, other: "Box") -> int:
        across = min(self.x + self.width, other.x + other.width) - max(self.x, other.x)
        down = min(self.y + self.height, other.y + other.height) - max(self.y, other.y)
        return max(across, 0) * max(down, 0)


class Device(Struct, frozen=True):
    """A phone or a tablet. It has a touch screen, no mouse, and obeys a page's viewport tag."""

    name: str
    pixel_ratio: float
    user_agent: str  # `{version}` stands for the browser's own major version

    @property
    def is_phone(self) -> bool:
        return "iPad" not in self.user_agent and "Mobile" in self.user_agent


class Viewport(Struct, frozen=True):
    width: int = 1280
    height: int = 800
    device: Device | None = None

    @property
    def is_usable(self) -> bool:
        if self.device and not 1 <= self.device.pixel_ratio <= _MOST_PIXEL_RATIO:
            return False
        return self.width in VIEWPORT_SIDES and self.height in VIEWPORT_SIDES

    def __str__(self) -> str:
        return self.device.name if self.device else f"{self.width}x{self.height}"


class Browser(Struct, frozen=True):
    """A browser as the user names it. Without a path, each machine finds its own."""

    label: str
    engine: BrowserType
    path: str | None = None  # for a Grid, its URL


class View(Struct, frozen=True, dict=True, cache_hash=True):
    """One way of seeing pages."""

    browser: Browser = Browser("chromium", BrowserType.CHROMIUM)
    viewport: Viewport = Viewport()
    side: Side = Side.SUBJECT
    # Where a run has several. None stands for those of its options.
    color_scheme: ColorScheme | None = None
    locale: str | None = None

    @functools.cached_property
    def setting(self) -> str:
        """Such as "390x844 dark". Only views with one setting are compared."""
        return " ".join(filter(None, [str(self.viewport), self.color_scheme, self.locale]))

    @functools.cached_property
    def label(self) -> str:
        label = self.browser.label + f" {self.setting}" * (self.browser.engine != BrowserType.NONE)
        return label if self.side is Side.SUBJECT else f"{label} reference"


class RenderEnvironment(NamedTuple):
    """The browser version and fonts of a screenshot. An empty field is unknown, or may be any."""

    browser: str = ""
    fonts: str = ""

    def is_like(self, other: "RenderEnvironment") -> bool:
        return all(a == b or not (a and b) for a, b in zip(self, other, strict=True))
