"""What Rendler needs besides Python, and the packages that hold it."""

import contextlib
import ctypes.util
import os
import platform
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass

from rendler.browser.drivers import fonts, installed
from rendler.browser.drivers.webkit import library
from rendler.causes import compat_data
from rendler.model.views import USUAL_BROWSERS, BrowserType

_FONTS = {"Liberation Sans", "DejaVu Sans", "Noto Color Emoji", "WenQuanYi Micro Hei"}
MDN_DATA = "MDN data"
_DEBIAN = {
    MDN_DATA: "node-mdn-browser-compat-data",
    "Chromium": "chromium-headless-shell chromium-sandbox",
    "Firefox": "firefox-esr",
    "Mesa": "libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri",
    "WebKit": "webkit2gtk-driver gstreamer1.0-libav xvfb",
    "Graphviz": "graphviz",
    "Fonts": "fontconfig fonts-liberation2 fonts-dejavu-core fonts-noto-color-emoji "
    "fonts-wqy-microhei",
}
_INSTALLERS = {
    "debian": "apt-get install -y --no-install-recommends",
    "ubuntu": "apt-get install -y --no-install-recommends",
    "fedora": "dnf install",
    "arch": "pacman -S",
    "macos": "brew install",
}
_PACKAGES = {
    "debian": _DEBIAN,
    "ubuntu": _DEBIAN | {"Chromium": "chromium-browser", "Firefox": "firefox"},
    "fedora": {
        "Chromium": "chromium",
        "Firefox": "firefox",
        "Mesa": "mesa-libEGL mesa-libGL mesa-dri-drivers",
        "WebKit": "webkit2gtk4.1 xorg-x11-server-Xvfb",
        "Graphviz": "graphviz",
        "Fonts": "fontconfig liberation-fonts dejavu-sans-fonts google-noto-color-emoji-fonts "
        "wqy-microhei-fonts",
    },
    "arch": {
        "Chromium": "chromium",
        "Firefox": "firefox",
        "Mesa": "mesa",
        "WebKit": "webkit2gtk-4.1 xorg-server-xvfb",
        "Graphviz": "graphviz",
        "Fonts": "fontconfig ttf-liberation ttf-dejavu noto-fonts-emoji wqy-microhei",
    },
    "macos": {"Chromium": "google-chrome", "Firefox": "firefox", "Graphviz": "graphviz"},
}


@dataclass(frozen=True)
class Need:
    name: str
    purpose: str
    found: str | None
    is_optional: bool = False

    @property
    def is_missing(self) -> bool:
        return not (self.found or self.is_optional)


def survey(*, with_webkit: bool = False) -> list[Need]:
    needs = [Need(installed.NAMES[x], "to render pages", _browser(x)) for x in USUAL_BROWSERS]
    if sys.platform != "darwin":
        needs.append(Need("Mesa", "for WebGL in Firefox", ctypes.util.find_library("EGL_mesa")))
        needs.append(Need("WebKit", "for --browser webkit", _webkit(), not with_webkit))
    needs.append(Need("Graphviz", "to draw result.pdf", _graphviz()))
    if sys.platform != "darwin":  # There, all browsers use the system's own fonts.
        found = ", ".join(sorted(_FONTS)) if fonts.families() >= _FONTS else None
        needs.append(Need("Fonts", "so that all browsers set text alike", found))
    data = compat_data.data_file()
    purpose = "to say since when browsers have a feature"
    return [*needs, Need(MDN_DATA, purpose, str(data) if data else None, True)]


def system() -> str | None:
    if sys.platform == "darwin":
        return "macos"
    with contextlib.suppress(OSError):
        release = platform.freedesktop_os_release()
        names = [release["ID"], *release.get("ID_LIKE", "").split()]
        return next((name for name in names if name in _INSTALLERS), None)
    return None


def npm_command(need: Need) -> list[str] | None:
    """MDN's own package of its data is years ahead of Debian's, and other systems have none."""
    if need.name != MDN_DATA or (system() == "debian" and not shutil.which("npm")):
        return None
    prefix = str(compat_data.NPM_PREFIX)
    return ["npm", "install", "--ignore-scripts", "--prefix", prefix, compat_data.PACKAGE]


def commands(missing: list[Need]) -> list[list[str]]:
    name = system() or "debian"
    install = " ".join([_INSTALLERS[name], *(_PACKAGES[name][need.name] for need in missing)])
    return [["apt-get", "update"]] * install.startswith("apt-get") + [install.split()]


def advice(missing: list[Need]) -> str:
    if command := npm_command(missing[0]):
        return shlex.join(command)
    sudo = ["sudo"] * (os.geteuid() != 0 and system() != "macos")
    line = " && ".join(shlex.join([*sudo, *command]) for command in commands(missing))
    return line if system() else f"your system's equivalent of: {line}"


def _browser(engine: BrowserType) -> str | None:
    program = installed.find(engine)
    version = installed.version_line(program) if program else None
    return f"{version} ({program})" if version else None


def _webkit() -> str | None:
    name = installed.find(BrowserType.WEBKIT)
    return name and f"WebKitGTK {library.version()} ({name})"


def _graphviz() -> str | None:
    if not shutil.which("dot"):
        return None
    return subprocess.run(["dot", "-V"], capture_output=True, text=True).stderr.strip()
