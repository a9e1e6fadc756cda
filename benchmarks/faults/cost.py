"""The time of a capture with the search for faults, against one without."""

import contextlib
import os
import statistics
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from benchmarks.accuracy.tables import table
from rendler.model.plan import RenderOptions
from rendler.model.views import USUAL_BROWSERS, Browser, BrowserType, View
from rendler.net.folders import Folders
from rendler.store.blobs import BlobFolder
from rendler_executors.host import ENVIRONMENT, make_executor
from rendler_executors.messages import Kind, RenderTask

_PLAIN = RenderOptions(reuses_tab=True)
_EXAMINED = RenderOptions(reuses_tab=True, finds_faults=True)
_SWEPT = RenderOptions(reuses_tab=True, finds_faults=True, sweeps=True)


def measure(urls: Sequence[str]) -> None:
    os.environ.update(ENVIRONMENT)
    rows = []
    for engine in USUAL_BROWSERS:
        kinds = {"run": _EXAMINED} | ({"lint": _SWEPT} if engine is BrowserType.CHROMIUM else {})
        plain, *others = _seconds(engine, urls, [_PLAIN, *kinds.values()])
        for name, own in zip(kinds, others, strict=True):
            ratios = [mine / base for mine, base in zip(own, plain, strict=True)]
            figures = statistics.median(ratios), statistics.quantiles(ratios, n=10)[-1]
            rows.append([name, engine, *(f"{x:.2f}" for x in (*figures, sum(own) / sum(plain)))])
    print(table(["Against a plain capture", "Browser", "Median page", "9 of 10", "All"], rows))


def _seconds(
    engine: BrowserType, urls: Sequence[str], kinds: Sequence[RenderOptions]
) -> list[list[float]]:
    """For each kind and page. The kinds take turns to go first."""
    view, seconds = View(Browser(engine, engine)), {each: list[float]() for each in kinds}
    with tempfile.TemporaryDirectory() as folder:
        executor = make_executor(Kind.RENDER, BlobFolder(Path(folder)), Folders.local({}))
        with contextlib.closing(executor):
            executor.run(RenderTask("0-rndr", urls[0], view))
            for number, url in enumerate(urls):
                turn = number % len(kinds)
                for options in (*kinds[turn:], *kinds[:turn]):
                    began = time.perf_counter()
                    executor.run(RenderTask("0-rndr", url, view, options))
                    seconds[options].append(time.perf_counter() - began)
    return list(seconds.values())
