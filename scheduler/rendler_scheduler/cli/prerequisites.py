"""What Rendler needs besides Python, and whether this machine has it."""

import ctypes.util
import shutil
import subprocess
import sys
from dataclasses import dataclass

from rendler.browser.drivers import fonts, installed
from rendler.causes import compat_data
from rendler.model.views import USUAL_BROWSERS, BrowserType

_FONTS = {"Liberation Sans", "DejaVu Sans", "Noto Color Emoji", "WenQuanYi Micro Hei"}
MDN_DATA = "MDN data"


@dataclass(frozen=True)
class Need:
    name: str
    purpose: str
    found: str | None
    is_optional: bool = False
    browser: BrowserType | None = None
    failure: str | None = None  # of one that is found, when it is tried
    notes: tuple[str, ...] = ()

    @property
    def is_missing(self) -> bool:
        return not (self.found or self.is_optional)


def survey(*, with_webkit: bool = False) -> list[Need]:
    needs = list(map(_browser, USUAL_BROWSERS))
    if sys.platform != "darwin":
        webkit = installed.find(type_ := BrowserType.WEBKIT)
        needs.append(Need("WebKit", "for --browser webkit", webkit, not with_webkit, type_))
        needs.append(Need("Mesa", "for WebGL in Firefox", ctypes.util.find_library("EGL_mesa")))
    needs.append(Need("Graphviz", "to draw result.pdf", _graphviz()))
    if sys.platform != "darwin":  # There, all browsers use the system's own fonts.
        found = ", ".join(sorted(_FONTS)) if fonts.families() >= _FONTS else None
        needs.append(Need("Fonts", "so that all browsers set text alike", found))
    data = compat_data.data_file()
    purpose = "to say since when browsers have a feature"
    return [*needs, Need(MDN_DATA, purpose, str(data) if data else None, True)]


def _browser(type_: BrowserType) -> Need:
    """One that is too old, or cannot even say its version, counts as missing."""
    name, purpose, program = installed.NAMES[type_], "to render pages", installed.find(type_)
    if program and (why := installed.why_unfit(type_, program)):
        return Need(name, purpose, None, notes=(f"{program} is not used: {why}",))
    return Need(name, purpose, program, browser=type_)


def _graphviz() -> str | None:
    if not shutil.which("dot"):
        return None
    return subprocess.run(["dot", "-V"], capture_output=True, text=True).stderr.strip()
