"""A page in a browser's ordinary window, as the pixels of an X server.

Nothing drives the browser, and none of Rendler's scripts runs in it. It has Rendler's fonts and
user style sheet, so no scrollbars, and whatever else it needs to start without a question.
"""

import contextlib
import itertools
import json
import os
import secrets
import struct
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rendler.browser.drivers import installed
from rendler.browser.drivers.process import BrowserProcess
from rendler.browser.scripts import script
from rendler.common.images import Picture, Pixels
from rendler.model.views import BrowserType, Viewport

VISIBLE_CHANGE = 32  # of 255, in a channel
_MOST_EDGES = 0.05  # of all pixels. Where more differ, edges are not the matter.
_Places = NDArray[np.intp]
_MARGIN = 200  # px
_FIREFOX_PREFS = {
    "browser.aboutwelcome.enabled": False,
    "browser.preonboarding.enabled": False,
    "browser.shell.checkDefaultBrowser": False,
    "browser.tabs.inTitlebar": 0,
    "browser.translations.enable": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "security.sandbox.warn_unprivileged_namespaces": False,
    "termsofuse.bypassNotification": True,
    "toolkit.legacyUserProfileCustomizations.stylesheets": True,
    "webgl.force-enabled": True,  # It would refuse a driver that draws in software.
    "network.dns.disabled": True,
}


def _chromium(folder: Path, url: str, size: Viewport) -> list[str]:
    # Its offer to translate would cover the page, and `--disable-features` does not stop it.
    (folder / "Default").mkdir()
    (folder / "Default/Preferences").write_text(json.dumps({"translate": {"enabled": False}}))
    return [
        *("chromium", f"--user-data-dir={folder}", "--no-first-run", "--password-store=basic"),
        *("--test-type", *["--no-sandbox"] * (os.geteuid() == 0)),
        *("--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-gpu-watchdog"),
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        *("--hide-scrollbars", "--disable-lcd-text", "--font-render-hinting=none"),
        "--system-font-family=Liberation Sans",
        *("--kiosk", "--window-position=0,0", f"--window-size={size.width},{size.height}", url),
    ]


def _firefox(folder: Path, url: str, size: Viewport) -> list[str]:
    (folder / "chrome").mkdir()
    (folder / "chrome/userChrome.css").write_text(script("firefox/chrome.css"))
    (folder / "chrome/userContent.css").write_text(script("firefox/content.css"))
    lines = [f'user_pref("{name}", {json.dumps(x)});' for name, x in _FIREFOX_PREFS.items()]
    lines += [
        x for x in script("firefox/prefs.js").splitlines() if '"font.' in x or "gfx.text" in x
    ]
    (folder / "user.js").write_text("\n".join(lines))
    program = installed.find(BrowserType.FIREFOX) or "firefox"
    sides = ["--width", str(size.width), "--height", str(size.height)]
    return [program, "--no-remote", "--profile", str(folder), *sides, url]


def _webkit(_folder: Path, url: str, size: Viewport) -> list[str]:
    program = str(Path(__file__).with_name("plain_webkit.py"))
    return [sys.executable, "-P", program, url, str(size.width), str(size.height)]


_COMMANDS = {
    BrowserType.CHROMIUM: _chromium,
    BrowserType.FIREFOX: _firefox,
    BrowserType.WEBKIT: _webkit,
}


@contextlib.contextmanager
def _screen(size: Viewport) -> Iterator[tuple[str, Path]]:
    """Its name, and the file that holds its pixels. Its middle, where the pointer rests, is
    beside the window.
    """
    display = f":{1000 + secrets.randbelow(1_000_000)}"
    shape = f"{2 * size.width + _MARGIN}x{size.height + _MARGIN}x24"
    with tempfile.TemporaryDirectory() as folder:
        flags = ["-displayfd", "1", "-nolisten", "tcp", "-dpi", "96", "-fbdir", folder]
        command = ["Xvfb", display, *flags, "-screen", "0", shape]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
            try:
                assert server.stdout
                server.stdout.readline()
                yield display, Path(folder, "Xvfb_screen0")
            finally:
                server.terminate()


def _corner_of(dump: Path, size: Viewport) -> Pixels:
    """The file is in the format of xwd."""
    with dump.open("rb") as file:
        header = struct.unpack(">25I", file.read(100))
    start, stride = header[0] + 12 * header[19], header[12]
    rows = np.fromfile(dump, np.uint8, stride * size.height, offset=start)
    return rows.reshape(size.height, -1, 4)[:, : size.width, 2::-1]


@contextlib.contextmanager
def plain_window(engine: BrowserType, url: str, size: Viewport) -> Iterator[Callable[[], Pixels]]:
    """Gives a function that says what the window shows at that moment."""
    with _screen(size) as (display, dump), contextlib.closing(BrowserProcess()) as browser:
        environment = {
            "DISPLAY": display,
            "GDK_BACKEND": "x11",
            "DBUS_SESSION_BUS_ADDRESS": "disabled:",
            "PYTHONPATH": os.pathsep.join(sys.path),
        }
        browser.start(_COMMANDS[engine](browser.folder, url, size), environment)
        yield lambda: _corner_of(dump, size)


def first_screen(png: bytes, size: Viewport, left: int = 0) -> Pixels:
    return next(Picture(png).bands(size.height))[:, left : left + size.width, :3]


def unlike(a: Pixels, b: Pixels) -> NDArray[np.bool_]:
    """For each pixel, whether one would see the difference. An edge may be smoothed otherwise."""
    found: NDArray[np.bool_] = (np.maximum(a, b) - np.minimum(a, b) > VISIBLE_CHANGE).any(axis=2)
    if found.mean() < _MOST_EDGES:
        rows, columns = np.nonzero(found)
        found[rows, columns] = _stands_out(a, b, rows, columns) | _stands_out(b, a, rows, columns)
    return found


def _stands_out(a: Pixels, b: Pixels, rows: _Places, columns: _Places) -> NDArray[np.bool_]:
    """Whether each of these pixels of `a` is no mixture of those around its place in `b`."""
    height, width, _ = b.shape
    around = np.array(
        [
            b[(rows + down).clip(0, height - 1), (columns + across).clip(0, width - 1)]
            for down, across in itertools.product((-1, 0, 1), repeat=2)
        ],
        np.int16,
    )
    own = a[rows, columns]
    beyond = np.maximum(around.min(axis=0) - own, own - around.max(axis=0))
    return np.asarray((beyond > VISIBLE_CHANGE).any(axis=1))
