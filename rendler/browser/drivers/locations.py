"""Where packages, macOS and Playwright put Chromium and Firefox."""

import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from rendler.browser.drivers import snaps
from rendler.model.views import BrowserType

# The headless shell comes first: it is the same engine, and takes less CPU per page.
_COMMANDS = {
    BrowserType.CHROMIUM: (
        "chromium-headless-shell",
        "chrome-headless-shell",
        "chromium",
        "chromium-browser",
        "google-chrome-stable",
        "google-chrome",
    ),
    BrowserType.FIREFOX: ("firefox-esr", "firefox"),
}
_MAC_APPS = {
    BrowserType.CHROMIUM: (
        "Google Chrome.app/Contents/MacOS/Google Chrome",
        "Chromium.app/Contents/MacOS/Chromium",
    ),
    BrowserType.FIREFOX: ("Firefox.app/Contents/MacOS/firefox",),
}
# In each of Playwright's downloads, whose folders are named NAME-REVISION.
_PLAYWRIGHT_PROGRAMS = {
    "chromium_headless_shell": ("*/chrome-headless-shell", "*/headless_shell"),
    "chromium": ("*/chrome", "*/*.app/Contents/MacOS/*"),
}


def programs(type_: BrowserType) -> list[str]:
    """The best first. Snaps come last, since they cannot be given Rendler's font settings."""
    places = [*_COMMANDS[type_], *_mac_apps(type_)]
    if type_ is BrowserType.CHROMIUM:  # Playwright's Firefox is patched, and no release.
        places += map(str, _playwright_downloads())
    plain: dict[Path, str] = {}  # by the file, which may have several names
    confined: dict[Path, str] = {}
    for program in filter(None, map(shutil.which, places)):
        if not (launcher := snaps.launcher_of(program)):
            plain.setdefault(Path(program).resolve(), program)
        elif launcher.exists():
            confined[launcher] = str(launcher)
    return [*plain.values(), *confined.values()]


def _mac_apps(type_: BrowserType) -> list[str]:
    folders = ["/Applications", f"{_home()}/Applications"] if sys.platform == "darwin" else []
    return [f"{folder}/{app}" for app in _MAC_APPS[type_] for folder in folders]


def _playwright_downloads() -> Iterator[Path]:
    for name, patterns in _PLAYWRIGHT_PROGRAMS.items():
        marks = _playwright_folder().glob(f"{name}-*/INSTALLATION_COMPLETE")
        newest_first = sorted(marks, key=lambda x: (len(x.parent.name), x), reverse=True)
        for mark in newest_first:
            yield from (found for each in patterns for found in mark.parent.glob(each))


def _playwright_folder() -> Path:
    """https://playwright.dev/docs/browsers#managing-browser-binaries"""
    if named := os.environ.get("PLAYWRIGHT_BROWSERS_PATH"):
        return Path("node_modules/playwright-core/.local-browsers" if named == "0" else named)
    if sys.platform == "darwin":
        return Path(_home(), "Library/Caches/ms-playwright")
    return Path(os.environ.get("XDG_CACHE_HOME") or f"{_home()}/.cache", "ms-playwright")


def _home() -> str:
    return os.path.expanduser("~")  # noqa: PTH111 - Path's raises for a container's nameless user
