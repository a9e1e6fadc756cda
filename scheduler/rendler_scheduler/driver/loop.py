"""The scheduler's main loop."""

import contextlib
import itertools
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from rendler.auth.login import Login
from rendler.common.errors import RendlerError
from rendler.model.captures import Capture
from rendler.model.findings import Comparison, Outcome
from rendler.model.pages import Page
from rendler.model.views import Side
from rendler.store.collector import Collector
from rendler.store.run import Run
from rendler.store.staging import is_staged
from rendler.store.writer import RunWriter
from rendler_executors.messages import (
    Breakdown,
    CrawlTask,
    Failure,
    Lost,
    RenderResult,
    RenderTask,
    Reply,
    Task,
)
from rendler_scheduler.core import events
from rendler_scheduler.core.crawler import RenderingCrawler
from rendler_scheduler.driver.archived import ArchivedPages
from rendler_scheduler.driver.disk import (
    DiskForecast,
    check_scratch_space,
    disk_full,
    naming_a_full_disk,
)
from rendler_scheduler.driver.earlier_run import EarlierRun
from rendler_scheduler.driver.log import RunLog
from rendler_scheduler.driver.login import LoginWatch
from rendler_scheduler.driver.observer import Observer
from rendler_scheduler.driver.screenshots import read_screenshot
from rendler_scheduler.engines.engine import Engine, Notice, Status

_POLL_SECONDS, _LOG_SECONDS = 0.1, 0.01
# Task numbers are stored as used this far ahead, so that not even a power cut makes one repeat.
_NUMBERS_AHEAD = 1000
_EVENTS_PER_COMMIT = 500
_WHY_REPLACED = "its first take was incomplete, or had other fonts or another browser version."


class Driver:
    """Starting a run and resuming one are the same: the core takes over from the store."""

    def __init__(
        self,
        run: RunWriter,
        engine: Engine,
        observer: Observer,
        login: Login | None = None,
        collector: Collector | None = None,
        log: RunLog | None = None,
    ) -> None:
        self._collector, self._log = collector, log or RunLog()
        self._login = LoginWatch(login)
        self._run, self._engine, self._observer = run, engine, observer
        self._numbers_stored = run.handover.tasks
        self._core = RenderingCrawler(
            run.plan, first_task=self._numbers_stored, reference_urls=self._reference_urls()
        )
        self._verdicts = run.verdicts()
        self._forecast = DiskForecast(run, has_staging=collector is not None)
        self._events: deque[events.Event | Breakdown | Notice] = deque()
        self._earlier: EarlierRun | None = None
        self._archived = ArchivedPages(run)

    def drive(self, probes: Iterable[events.Probe], should_stop: Callable[[], bool]) -> None:
        run, core = self._run, self._core
        with contextlib.ExitStack() as stack:
            stack.enter_context(naming_a_full_disk(run.folder))
            stack.callback(self._archived.close)
            if run.plan.earlier_run:
                earlier = stack.enter_context(Run(Path(run.plan.earlier_run)))
                self._earlier = EarlierRun(earlier, run.plan, run.blobs)
            core.restore(run.pages(), run.records(), time.monotonic())
            self._events.extend(probes)
            while not core.is_done and not should_stop():
                news = self._engine.poll(_POLL_SECONDS)
                self._events.extend([events.Tick(time.monotonic()), *news])
                self._handle_events()
                self._engine.dispatch(self)
                self._report()
                if not core.is_done:
                    self._login.check()
            if core.is_done:
                run.finish()

    def take(self, offer: events.Offer) -> tuple[Task, ...]:
        (answer,) = self._core.handle(offer)
        number = self._core.dispatcher.next_number
        if number > self._numbers_stored - _NUMBERS_AHEAD / 2:
            with self._run.durably():
                self._run.handover.tasks = self._numbers_stored = number + _NUMBERS_AHEAD
        tasks = answer.tasks if isinstance(answer, events.Launch) else ()
        for task in tasks:
            self._log.launched(task.task_id, self._core.dispatcher.running[task.task_id])
        return tuple(map(self._login.with_login, tasks))

    def wanted(self) -> set[events.Role]:
        return self._core.dispatcher.wanted()

    def status(self) -> Status:
        core = self._core
        return Status(self._verdicts, core.frontier.expected_count, core.dispatcher.held_up_by)

    def _reference_urls(self) -> Iterator[str]:
        """A stored reference's pages, on the subject. A crawl checks them even without a link."""
        plan = self._run.plan
        if plan.seeds and (self._earlier or plan.archives):
            stored = self._earlier.run if self._earlier else self._archived.index_of(Side.REFERENCE)
            yield from map(plan.scope.mirror.to_subject, stored.page_urls())

    def _handle_events(self) -> None:
        """Those that have come together share a commit, so a busy scheduler makes fewer."""
        while self._events:
            with self._run.transaction():
                error = self._handle_some()
            if error:
                raise error

    def _handle_some(self) -> RendlerError | None:
        """What ends the run between two events is returned, so that those before it are kept."""
        for _ in range(min(len(self._events), _EVENTS_PER_COMMIT)):
            if isinstance(event := self._events.popleft(), Notice):
                self._warn(event.message)
                continue
            try:
                checked = self._checked(event)
            except RendlerError as error:
                return error
            self._log_event(checked)
            for instruction in self._core.handle(checked):
                self._carry_out(instruction)
        return None

    def _log_event(self, event: events.Event) -> None:
        dispatcher = self._core.dispatcher
        if isinstance(event, Reply) and (job := dispatcher.running.get(event.task_id)):
            self._log.ended(event, job)
        elif isinstance(event, events.Supply):
            for machine in sorted(event.places ^ dispatcher.supply.places):
                change = "takes tasks" if machine in event.places else "is lost, full or left out"
                self._log.add(f"The machine {machine} {change}.")

    def _checked(self, event: events.Event | Breakdown) -> events.Event:
        if isinstance(event, Breakdown | Failure):
            check_scratch_space()
        if isinstance(event, Breakdown):
            raise disk_full(self._run.folder) if event.disk_full else RendlerError(event.reason)
        if isinstance(event, RenderResult):
            due = (x for x in event.blobs if not (self._collector and is_staged(x)))
            if not all(map(self._run.blobs.has, due)):
                # An equal picture of another page may have just been removed.
                if self._run.has_removed_blobs:
                    return Lost(event.task_id)
                return Failure(event.task_id, "The executor did not store its picture.")
        return event

    def _carry_out(self, instruction: events.Instruction) -> None:
        match instruction:
            case events.Kill(task_id):
                self._log.killed(task_id)
                self._engine.kill(task_id)
            case events.ReadStored(task, page, side):
                self._log.launched(task.task_id, self._core.dispatcher.running[task.task_id])
                self._events.append(self._stored(task, page, side))
            case events.RecordPage(page):
                self._run.add_page(page)
            case events.RecordCut(limit, patterns):
                self._log.add(f"{limit} cuts the run short.")
                self._run.add_cut(limit, patterns)
            case events.RecordCrawl(page_id, side, crawl):
                self._run.add_crawl(page_id, side, crawl)
            case events.Record(page_id, Capture() as capture):
                self._run.add_capture(page_id, capture)
            case events.Forget(page_id, view):
                url = self._run.page(page_id).url
                self._log.add(f"{url} is taken anew in {view}: {_WHY_REPLACED}")
                self._run.forget_capture(page_id, view)
            case events.Record(page_id, Comparison() as comparison):
                self._run.add_comparison(page_id, comparison)
            case events.Amend(page_id, fact):
                self._run.amend(page_id, fact)
            case events.Record(page_id, Outcome() as outcome):
                self._run.add_outcome(page_id, outcome)
                self._verdicts[outcome.verdict] += 1
                self._login.note(outcome)
                self._collect(page_id)
                self._forecast.sample(page_id)
                page = self._run.page(page_id)
                self._log.add(f"{outcome.verdict}: {page.name} {outcome.reason or ''}")
                self._observer.finished(page, outcome)

    def _stored(self, task: CrawlTask | RenderTask, page: Page, side: Side) -> Reply:
        if self._run.plan.is_of_screenshots:
            return read_screenshot(task, self._run.plan, self._run.blobs)
        if self._earlier and side is Side.REFERENCE:
            return self._earlier.answer(task, page)
        return self._archived.answer(task, page, side)

    def _collect(self, page_id: int) -> None:
        """Only now is it known which of the page's pictures are kept."""
        if self._collector:
            record = self._run.record(self._run.page(page_id))
            takes = itertools.chain(record.captures.values(), *record.retakes.values())
            self._collector.collect(name for each in takes for name in each.blobs)
            if self._forecast.is_sampling:
                self._collector.wait()

    def _report(self) -> None:
        self._observer.update(status := self.status())
        if warning := self._forecast.warning(status.pages - status.verdicts.total()):
            self._warn(warning)
        self._log.flush(unless_within=_LOG_SECONDS)

    def _warn(self, message: str) -> None:
        self._log.add(message)
        self._observer.warn(message)
