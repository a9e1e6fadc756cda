"""Small captures that are kept in the repository, so that rules are tested without a browser.

With RENDLER_TEST_CAPTURE=1, one that is missing is taken in a real browser and stored. Delete
the folder to take them all again.
"""

import atexit
import functools
import hashlib
import os
import tempfile
from pathlib import Path

import msgspec
import pytest

from rendler.compare.captures import compare_captures
from rendler.compare.suppressions import recording
from rendler.model.captures import Capture
from rendler.model.plan import RenderOptions
from rendler.model.views import Browser, BrowserType, View, Viewport
from rendler.net.folders import Folders
from rendler.store.blobs import BlobFolder
from rendler_executors.messages import RenderTask, recast
from rendler_executors.render import RenderExecutor
from tests.support.site import Answer, Site, page

FOLDER = Path(__file__).parents[1] / "library/compare/rules/captures"
VIEWPORT = Viewport(360, 240)
_SQUARE = '<svg xmlns="http://www.w3.org/2000/svg" style="background: %s"/>'
_FILES = {
    "/green.svg": Answer(_SQUARE % "green", type="image/svg+xml"),
    "/red.svg": Answer(_SQUARE % "red", type="image/svg+xml"),
    "/look.css": Answer("h1 { color: navy } .card { border: 0 }", type="text/css"),
}
BLOBS = {}


class Stored(msgspec.Struct):
    capture: Capture
    blobs: dict[str, bytes]


@functools.cache
def capture_of(body, browser="chromium"):
    path = FOLDER / f"{browser}-{hashlib.sha256(body.encode()).hexdigest()[:10]}.msgpack"
    if not path.exists():
        if not os.environ.get("RENDLER_TEST_CAPTURE"):
            pytest.fail("This page has no stored capture. Run once with RENDLER_TEST_CAPTURE=1.")
        FOLDER.mkdir(exist_ok=True)
        path.write_bytes(msgspec.msgpack.encode(_take(body, browser)))
    stored = msgspec.msgpack.decode(path.read_bytes(), type=Stored)
    BLOBS.update(stored.blobs)
    return stored.capture


def compare(before, after, browser="chromium", ignore=(), passes=None):
    """One body in Chromium against another in `browser`. A list has a body for each take."""
    sides = [
        [capture_of(body, name) for body in ([bodies] if isinstance(bodies, str) else bodies)]
        for bodies, name in ((before, "chromium"), (after, browser))
    ]
    with recording(passes):
        return compare_captures(*sides, BLOBS.__getitem__, ignore)[0]


def _take(body, browser):
    executor, blobs = _executor()
    with Site() as site:
        site.routes.update({"/": page(body), **_FILES})
        view = View(Browser(browser, BrowserType(browser)), VIEWPORT)
        result = executor.run(
            RenderTask("0-rndr", f"{site.url}/", view, RenderOptions(keeps_panes=True))
        )
    capture = msgspec.structs.replace(recast(result, Capture), thumbnail=None)
    return Stored(capture, {name: blobs.get(name) for name in capture.blobs})


@functools.cache
def _executor():
    folder = tempfile.TemporaryDirectory()
    executor = RenderExecutor(blobs := BlobFolder(Path(folder.name)), Folders.local({}))
    atexit.register(folder.cleanup)
    atexit.register(executor.close)
    return executor, blobs
