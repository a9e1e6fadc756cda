"""Finding the browsers on this machine."""

import ctypes.util
import re
import shutil
import subprocess
from pathlib import Path

from rendler.common.errors import InputError, RendlerError
from rendler.model.views import Browser, BrowserType

NAMES = {
    BrowserType.CHROMIUM: "Chromium",
    BrowserType.FIREFOX: "Firefox",
    BrowserType.WEBKIT: "WebKit",
}
# The headless shell comes first: it is the same engine, and takes less CPU per page.
_PROGRAMS = {
    BrowserType.CHROMIUM: (
        "chromium-headless-shell",
        "chrome-headless-shell",
        "chromium",
        "chromium-browser",
        "google-chrome-stable",
        "google-chrome",
        "/Applications/Chromium.app/Contents/MacOS/Chromium",
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    ),
    BrowserType.FIREFOX: (
        "firefox-esr",
        "firefox",
        "/Applications/Firefox.app/Contents/MacOS/firefox",
    ),
}


def find(type_: BrowserType) -> str | None:
    if type_ is BrowserType.WEBKIT:
        return ctypes.util.find_library("webkit2gtk-4.1") if shutil.which("Xvfb") else None
    return next(filter(None, map(shutil.which, _PROGRAMS[type_])), None)


def program_of(browser: Browser) -> str:
    """For WebKit it is a library, and for a Grid a URL."""
    if browser.engine is BrowserType.GRID and browser.path:
        return browser.path
    program = shutil.which(browser.path) if browser.path else find(browser.engine)
    if program is None:
        name = browser.path or NAMES[browser.engine]
        raise RendlerError(f"{name} is not installed. `rendler doctor` says how to get a browser.")
    return program if browser.engine is BrowserType.WEBKIT else str(Path(program).absolute())


def version_line(program: str) -> str:
    try:
        process = subprocess.run(
            [program, "--version"], capture_output=True, text=True, errors="replace", timeout=30
        )
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return process.stdout.strip().rpartition("\n")[2]


def type_of(program: str) -> BrowserType:
    if type_ := _type_in(version_line(program)):
        return type_
    raise InputError(f"{program} is neither Chromium nor Firefox, going by its --version.")


def type_named_in(path: str) -> BrowserType:
    """For a program that only other machines have."""
    if type_ := _type_in(path):
        return type_
    raise InputError(f"{path} is not on this machine, so it must have firefox or chrom in it.")


def _type_in(text: str) -> BrowserType | None:
    if "firefox" in text.lower():
        return BrowserType.FIREFOX
    return BrowserType.CHROMIUM if re.search("chrom|edge", text.lower()) else None
