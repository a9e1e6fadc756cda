"""The CPU that each step of a capture takes, in the worker, its browser and the server together."""

import contextlib
import os
import pkgutil
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest import mock

import psutil

from benchmarks.speed.site import Release
from rendler.model.plan import RenderOptions
from rendler.model.views import USUAL_BROWSERS, Browser, BrowserType, View
from rendler.net.folders import Folders
from rendler.store.blobs import BlobFolder
from rendler_executors.host import ENVIRONMENT, make_executor
from rendler_executors.messages import Kind, RenderTask

_EVERY, _WARM_UP = 2, 2  # pages
_CAPTURE = "rendler.browser.capture"
_STEPS = {
    "Opening a tab": f"{_CAPTURE}.tab_pool.TabPool.open",
    "Loading and settling": f"{_CAPTURE}.loading.Loader.load",
    "Reading its styles": f"{_CAPTURE}.rendering.read_styles",
    "Reading the text, the links and the VDOM": f"{_CAPTURE}.rendering.Loaded.read",
    "The picture": f"{_CAPTURE}.rendering.Loaded.screenshot",
    "Searching for faults": f"{_CAPTURE}.rendering.examine",
    "Scrolling panes": f"{_CAPTURE}.rendering.capture_panes",
    "Wiping and leaving the page": f"{_CAPTURE}.tab_pool.TabPool.release",
    "The thumbnail, and storing": "rendler_executors.render.stored_result",
}
_ALL = "All of a capture"


def print_steps(release: Release) -> None:
    os.environ.update(ENVIRONMENT)
    urls = [release.production + path for path in release.paths[::_EVERY]]
    costs = {engine: _measure(engine, urls) for engine in USUAL_BROWSERS}
    print("| |", " | ".join(costs), "|\n|---|---|---|")
    for step in (*_STEPS, _ALL):
        cells = (f"{1000 * each[step] / (len(urls) - _WARM_UP):.0f} ms" for each in costs.values())
        print(f"| {step} |", " | ".join(cells), "|")


def _measure(engine: BrowserType, urls: list[str]) -> Counter[str]:
    view = View(Browser(engine, engine))
    options = RenderOptions(
        reuses_tab=True,
        keeps_cache_key=True,
        keeps_styles=True,
        finds_faults=True,
        keeps_panes=True,
    )
    seconds: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        executor = make_executor(Kind.RENDER, BlobFolder(Path(folder)), Folders.local({}))
        stack.callback(executor.close)
        tasks = [RenderTask("0-rndr", url, view, options) for url in urls]
        for task in tasks[:_WARM_UP]:
            executor.run(task)

        def timed(step: str, function: Callable[..., Any]) -> Callable[..., Any]:
            def call(*given: Any, **named: Any) -> Any:
                before = busy_seconds()
                result = function(*given, **named)
                seconds.update({step: busy_seconds() - before})
                return result

            return call

        for step, name in _STEPS.items():
            stack.enter_context(mock.patch(name, timed(step, pkgutil.resolve_name(name))))
        for task in tasks[_WARM_UP:]:
            timed(_ALL, executor.run)(task)
    return seconds


def busy_seconds() -> float:
    """The whole machine's, since a browser's processes come and go."""
    times = psutil.cpu_times()
    return times.user + times.nice + times.system
