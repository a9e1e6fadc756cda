"""Progress, on standard error: a bar on a terminal, and plain lines elsewhere."""

import contextlib
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from rich.console import Console, Group
from rich.live import Live
from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from rendler.common.wording import byte_size, count, duration, printable
from rendler.model.findings import Outcome, Verdict
from rendler.model.pages import Page
from rendler.model.views import Side
from rendler.store.run import Run
from rendler.web.scope import Scope
from rendler_scheduler.cli.summary import STYLES, tally
from rendler_scheduler.driver.loop import Observer
from rendler_scheduler.engines.engine import Status

_REDRAW_SECONDS, _LINE_SECONDS = 0.2, 10
_PACE_PAGES = 200  # the time left goes by this many of the latest pages


@contextlib.contextmanager
def show_progress(run: Run, where: str, target: Path | str) -> Iterator[Observer]:
    console = Console(stderr=True, soft_wrap=True)
    views = ", ".join(view.label for view in run.plan.subject_views)
    heading = (
        _describe_replay(run) if run.plan.is_qa else _describe(run.plan.scope),
        f"Rendering in {views}{where}",
        f"Writing to {target}",
    )
    for line in heading:
        console.print(Text(printable(line), "dim"))
    if not sys.stderr.isatty() or console.is_dumb_terminal:
        yield _Progress(console, None)
        return
    with Live(console=console, auto_refresh=False, transient=True) as live:
        yield _Progress(console, live)


@contextlib.contextmanager
def show_indexing(files: Sequence[Path]) -> Iterator[Callable[[int, int], None]]:
    console, size = Console(stderr=True, soft_wrap=True), sum(x.stat().st_size for x in files)
    name = files[0].name if len(files) == 1 else count(len(files), "file")
    console.print(Text(printable(f"Indexing {name}, {byte_size(size)}"), "dim"))
    columns = BarColumn(30), DownloadColumn(), TimeRemainingColumn()
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("", total=size)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _describe_replay(run: Run) -> str:
    plan, reference = run.plan, "the live web"
    if Side.REFERENCE not in plan.sides:
        reference = plan.views[0].browser.label
    elif plan.against_crawl:
        reference = "what the crawl stored"
    elif not plan.is_live(Side.REFERENCE):
        reference = plan.earlier_run or "the other archive"
    again = f", as analysis {run.analysis}" * (run.analysis > 1)
    return f"Replaying {count(run.page_count(), 'page')} against {reference}{again}"


def _describe(scope: Scope) -> str:
    if not scope.folders:
        return "Checking a list"
    if scope.include:
        return f"Crawling what matches {', '.join(scope.include)}"
    return f"Crawling under {', '.join(scope.folders)}"


class _Progress:
    def __init__(self, console: Console, live: Live | None) -> None:
        self._console, self._live = console, live
        self._shown_at = time.monotonic()
        self._finished_at = deque([self._shown_at], maxlen=_PACE_PAGES)
        self._held_up: deque[str | None] = deque(maxlen=20)

    def update(self, status: Status) -> None:
        now = time.monotonic()
        self._held_up.append(status.held_up_by)
        if now - self._shown_at < (_REDRAW_SECONDS if self._live else _LINE_SECONDS):
            return
        self._shown_at = now
        done = status.verdicts.total()
        numbers = Text(
            f"{done:,}/{status.pages:,} pages{self._time_left(status.pages - done, now)}"
        )
        details = tally(status.verdicts)
        reasons = list(filter(None, self._held_up))
        if len(reasons) > len(self._held_up) / 2:
            details.append(f"{'; ' * bool(done)}waiting for {printable(reasons[-1])}", "dim")
        if self._live:
            row = Table.grid(padding=(0, 1))
            row.add_row(ProgressBar(status.pages, done, width=30), numbers)
            self._live.update(Group(row, details), refresh=True)
        else:
            self._console.print(numbers + (Text(": ") + details if details else ""))

    def finished(self, page: Page, outcome: Outcome) -> None:
        if outcome.verdict is not Verdict.SKIPPED:
            self._finished_at.append(time.monotonic())
        if outcome.verdict.is_problem:
            verdict = (f"{outcome.verdict:<6}", STYLES[outcome.verdict])
            self._console.print(Text.assemble("  ", verdict, "  ", printable(page.url)))

    def warn(self, message: str) -> None:
        self._console.print(Text(printable(message), "bold yellow"))

    def _time_left(self, pages: int, now: float) -> str:
        if (measured := len(self._finished_at) - 1) < 3:
            return ""
        return f", about {duration(pages * (now - self._finished_at[0]) / measured)} left"
