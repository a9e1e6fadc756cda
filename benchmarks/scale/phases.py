"""What is measured. Each phase gets a new process, so that the peak of memory is its own."""

import contextlib
import multiprocessing
import os
import pkgutil
import re
import signal
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from benchmarks.scale.engine import Executors, IdleEngine
from benchmarks.scale.site import Answers, Site, Stock
from rendler.model.plan import ArchiveFiles
from rendler.model.views import Side
from rendler.report.graph.draw import Graph
from rendler.report.jsonl import write_jsonl
from rendler.report.overview import Overview
from rendler.store.run import DATABASE, Run
from rendler.store.writer import RunWriter
from rendler_scheduler.cli.export import WRITERS
from rendler_scheduler.cli.running import watch as watch_run
from rendler_scheduler.cli.terminal import Terminal
from rendler_scheduler.planning.planner import Start
from rendler_scheduler.runner import running


@dataclass(frozen=True)
class Figures:
    seconds: float
    peak: int = 0  # bytes of resident memory
    per_second: float = 0  # results, until the reports begin
    most_waiting: int = 0  # captures


def alone(phase: Callable[..., Figures], *arguments: object, **options: object) -> Figures:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_quietly, phase, *arguments, **options).result()


def _quietly(phase: Callable[..., Figures], *arguments: object, **options: object) -> Figures:
    with (
        Path(os.devnull).open("w") as nowhere,
        contextlib.redirect_stdout(nowhere),
        contextlib.redirect_stderr(nowhere),
    ):
        figures = phase(*arguments, **options)
    # getrusage would count the parent's peak too.
    peak = re.search(r"VmHWM:\s*(\d+) kB", Path("/proc/self/status").read_text())
    assert peak
    return replace(figures, peak=int(peak[1]) * 1024)


def nothing() -> Figures:
    return Figures(0)


def run(
    folder: Path,
    blobs: Stock,
    site: Site,
    executors: Executors,
    half: Path | None = None,
    records: bool = False,
) -> Figures:
    """All of `rendler run` after its planning. `half` gets what `kill -9` would leave half-way."""
    answers, paused = Answers(site, blobs.sets), 0.0

    def watch(engine: IdleEngine) -> None:
        nonlocal paused, half
        if not engine.results:  # Not before, since a run begins only in an empty folder.
            paused -= time.perf_counter()
            subprocess.run(["cp", "-al", blobs.folder / "blobs", folder], check=True)
            paused += time.perf_counter()
        if half and engine.compared >= site.pages / 2:
            paused -= time.perf_counter()
            half.mkdir()
            # In another process: closing the file in this one would drop SQLite's locks.
            subprocess.run(["cp", folder / DATABASE, folder / f"{DATABASE}-wal", half], check=True)
            os.sync()
            paused, half = paused + time.perf_counter(), None

    engine, began = IdleEngine(answers, executors, watch), time.perf_counter()
    start = Start(*site.start(records=records), [], [])
    status = watch_run(lambda terminal: running.begin(start, folder, engine, terminal))
    seconds = time.perf_counter() - began - paused
    with Run(folder) as finished:
        assert (status, finished.verdicts().total()) == (0, site.pages)
    assert (folder / "result.pdf").exists()
    per_second = engine.results / (engine.closed_at - began - paused)
    return Figures(seconds, per_second=per_second, most_waiting=engine.most_waiting)


def resume(folder: Path, site: Site) -> Figures:
    """Until the first task."""
    launched_at = []

    def watch(engine: IdleEngine) -> None:
        if engine.launched:
            launched_at.append(time.perf_counter())
            signal.raise_signal(signal.SIGINT)

    began = time.perf_counter()
    with RunWriter(folder) as half_done:
        running.drive(half_done, IdleEngine(Answers(site, []), Executors(), watch), Terminal())
    return Figures(launched_at[0] - began)


def report(folder: Path, kind: str) -> Figures:
    """result.jsonl, the graph or an export."""
    own = {"result.jsonl": write_jsonl, "graph": _draw}
    write = own.get(kind) or pkgutil.resolve_name(WRITERS[kind])
    target = folder / f"measured.{'pdf' if kind == 'graph' else kind}"
    began = time.perf_counter()
    with Run(folder) as finished:
        if kind == "missing-urls":  # It reads every record, but only of an archive's check.
            archives = {Side.SUBJECT: ArchiveFiles((), "")}
            finished.plan = msgspec.structs.replace(finished.plan, archives=archives)
        write(finished, target)
    seconds = time.perf_counter() - began
    target.unlink()
    return Figures(seconds)


def _draw(finished: Run, target: Path) -> None:
    Graph(finished, Overview(finished)).write(target)
