"""The time of a capture with the search for faults, against one without, and so of a run."""

import contextlib
import os
import statistics
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from unittest import mock

from msgspec.structs import replace

from benchmarks.accuracy.tables import table
from rendler.model.plan import Plan, RenderOptions
from rendler.model.views import USUAL_BROWSERS, Browser, BrowserType, View
from rendler.net.folders import Folders
from rendler.store.blobs import BlobFolder
from rendler_executors.host import ENVIRONMENT, make_executor
from rendler_executors.messages import Kind, RenderTask
from rendler_scheduler.planning import planner
from rendler_scheduler.planning.options import RunOptions
from rendler_scheduler.runner.starting import start_run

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
    without, examined = (_run_seconds(urls, finds_faults=each) for each in (False, True))
    print(f"\nA run in both browsers: {examined / without:.2f}")


def _run_seconds(urls: Sequence[str], *, finds_faults: bool) -> float:
    def basic_plan(*given: Any) -> Plan:
        plan = usual(*given)
        return replace(plan, render=replace(plan.render, finds_faults=finds_faults))

    usual = planner.basic_plan
    with (
        tempfile.TemporaryDirectory() as name,
        mock.patch.object(planner, "basic_plan", basic_plan),
    ):
        (listed := Path(name, "urls.txt")).write_text("\n".join(urls))
        options = RunOptions(urls=listed, ignore_robots=True, allow_login_pages=True)
        began = time.perf_counter()
        start_run(options, Path(name, "run")).close()
        return time.perf_counter() - began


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
