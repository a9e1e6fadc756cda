"""A run as the command line shows it. Progress goes to standard error, as a bar or as lines."""

import contextlib
import shlex
import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import click
from rich.console import Console, Group
from rich.live import Live
from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from rendler.common.errors import RendlerError
from rendler.common.wording import byte_size, count, duration, printable
from rendler.model.findings import Outcome, Verdict
from rendler.model.pages import Page
from rendler.model.views import Side
from rendler.report import dumps, sources
from rendler.report.overview import Overview
from rendler.store.run import Run
from rendler.web.scope import Scope
from rendler.web.storybook import is_story
from rendler_scheduler.cli.summary import STYLES, print_dump_summary, print_summary, tally
from rendler_scheduler.driver.observer import Observer
from rendler_scheduler.engines.engine import Status

_REDRAW_SECONDS, _LINE_SECONDS = 0.2, 10
_PACE_PAGES = 200  # the time left goes by this many of the latest pages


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


def _opening(run: Run, where: str) -> list[str]:
    plan, pages = run.plan, run.page_count()
    if plan.is_of_screenshots:
        return [f"Comparing {count(pages, 'screenshot')} with {sources.reference_of(plan)}{where}"]
    what = _describe_replay(run) if plan.is_qa else _describe(plan.scope)
    if is_story(next(run.pages()).url):
        what = f"Checking {pages:,} {'story' if pages == 1 else 'stories'}"
    return [what, f"Rendering in {sources.views_of(plan)}{where}"]


def _describe(scope: Scope) -> str:
    if not scope.folders:
        return "Checking a list"
    if scope.include:
        return f"Crawling what matches {', '.join(scope.include)}"
    return f"Crawling under {', '.join(scope.folders)}"


class Terminal(Observer):
    def __init__(self, target: Path | str | None = None) -> None:
        """`target` is where the results go, if not to the run's folder."""
        self._target, self._console = target, Console(stderr=True, soft_wrap=True)
        self._live: Live | None = None
        self._began: float | None = None
        self._shown_at, self._is_signalled = 0.0, False
        self._finished_at: deque[float] = deque(maxlen=_PACE_PAGES)
        self._held_up: deque[str | None] = deque(maxlen=20)
        self.reported_folder: Path | None = None

    @contextlib.contextmanager
    def indexing(self, files: Sequence[Path]) -> Iterator[Callable[[int, int], None]]:
        console, size = self._console, sum(x.stat().st_size for x in files)
        name = files[0].name if len(files) == 1 else count(len(files), "file")
        console.print(Text(printable(f"Indexing {name}, {byte_size(size)}"), "dim"))
        columns, is_plain = (
            (BarColumn(30), DownloadColumn(), TimeRemainingColumn()),
            not console.is_terminal,
        )
        with Progress(*columns, console=console, transient=True, disable=is_plain) as bar:
            task = bar.add_task("", total=size)
            yield lambda done, total: bar.update(task, completed=done, total=total)

    @contextlib.contextmanager
    def running(self, run: Run, where: str) -> Iterator[None]:
        self._began = self._shown_at = time.monotonic()
        self._finished_at.append(self._began)
        stops = [signal.SIGINT, signal.SIGTERM]
        if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # as it is under nohup
            stops.append(signal.SIGHUP)
        with contextlib.ExitStack() as stack:
            for each in stops:
                stack.callback(signal.signal, each, signal.signal(each, self._note_signal))
            for line in (*_opening(run, where), f"Writing to {self._target or run.folder}"):
                self._console.print(Text(printable(line), "dim"))
            if sys.stderr.isatty() and not self._console.is_dumb_terminal:
                live = Live(console=self._console, auto_refresh=False, transient=True)
                self._live = stack.enter_context(live)
            yield

    def _note_signal(self, *_: object) -> None:
        self._is_signalled = True

    def should_stop(self) -> bool:
        return self._is_signalled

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
            self._console.print(Text.assemble("  ", verdict, "  ", printable(page.name)))

    def warn(self, message: str) -> None:
        self._console.print(Text(printable(message), "bold yellow"))

    def reported(self, run: Run, overview: Overview | None, no_graph: RendlerError | None) -> None:
        self.reported_folder, folder = run.folder, shlex.quote(str(run.folder))
        if overview is None:
            print_dump_summary(list(dumps.dumps_of(run)), run.page_count())
            click.echo(printable(f"Index: {run.folder / dumps.INDEX}"))
            return
        print_summary(run, overview, self._began and time.monotonic() - self._began)
        graph = no_graph and f"not drawn. {no_graph} Then: rendler graph {folder}"
        click.echo(printable(f"Results: {run.folder / 'result.jsonl'}"))
        click.echo(printable(f"Graph:   {graph or run.folder / 'result.pdf'}"))
        click.echo(printable(f"Review:  rendler review {folder}"))

    def _time_left(self, pages: int, now: float) -> str:
        if (measured := len(self._finished_at) - 1) < 3:
            return ""
        return f", about {duration(pages * (now - self._finished_at[0]) / measured)} left"
