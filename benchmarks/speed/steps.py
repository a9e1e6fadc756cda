"""The CPU that each step of a capture takes, in the worker and its browser together."""

import contextlib
import os
import pkgutil
import tempfile
import time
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

_EVERY, _WARM_UP = 5, 2  # pages
_STEPS = {
    "Loading and settling": "rendler.browser.capture.loading.Loader.load",
    "Reading the text, the links and the VDOM": "rendler.browser.capture.reading.Reader.read",
    "The picture": "rendler.browser.drivers.session.FullSession.screenshot",
    "Wiping and leaving the page": "rendler.browser.capture.tab_pool.TabPool.release",
    "The thumbnail, and storing": "rendler_executors.render.RenderExecutor._result",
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
    view, options = (
        View(Browser(engine, engine)),
        RenderOptions(reuses_tab=True, keeps_cache_key=True),
    )
    seconds: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        executor = make_executor(Kind.RENDER, BlobFolder(Path(folder)), Folders.local({}))
        stack.callback(executor.close)
        tasks = [RenderTask("0-rndr", url, view, options) for url in urls]
        for task in tasks[:_WARM_UP]:
            executor.run(task)
        pids = [each.pid for each in psutil.Process().children(recursive=True)]

        def timed(step: str, function: Callable[..., Any]) -> Callable[..., Any]:
            def call(*given: Any) -> Any:
                before = _cpu_seconds(pids)
                result = function(*given)
                seconds.update({step: _cpu_seconds(pids) - before})
                return result

            return call

        for step, name in _STEPS.items():
            stack.enter_context(mock.patch(name, timed(step, pkgutil.resolve_name(name))))
        for task in tasks[_WARM_UP:]:
            timed(_ALL, executor.run)(task)
    return seconds


def _cpu_seconds(pids: list[int]) -> float:
    """This process's includes the site's server. /proc would count in steps of 10 ms."""
    total = time.process_time()
    for pid in pids:
        with contextlib.suppress(OSError):
            total += time.clock_gettime(~pid << 3 | 2)  # what clock_getcpuclockid(3) gives
    return total
