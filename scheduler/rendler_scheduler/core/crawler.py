"""RenderingCrawler: takes each page through crawl, render and compare to exactly one outcome."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from msgspec.structs import replace

from rendler.model.captures import Capture
from rendler.model.findings import Comparison, Outcome, Verdict
from rendler.model.pages import Crawl, Found, Page, PageRecord
from rendler.model.plan import ATTEMPTS, Limit, Plan
from rendler.model.reasons import Why
from rendler.model.searches import SearchResult
from rendler.model.views import Side, View
from rendler.web import urls
from rendler_executors.messages import (
    CompareResult,
    CrawlResult,
    Failure,
    Kind,
    Lost,
    RenderResult,
    Reply,
    recast,
)
from rendler_scheduler.core import verdicts
from rendler_scheduler.core.causes import Causes, Searches
from rendler_scheduler.core.dispatcher import Dispatcher
from rendler_scheduler.core.events import (
    Decline,
    Event,
    Instruction,
    Kill,
    Launch,
    Offer,
    Probe,
    Record,
    RecordCrawl,
    RecordCut,
    Started,
    Supply,
    Tick,
)
from rendler_scheduler.core.frontier import Frontier
from rendler_scheduler.core.jobs import Job
from rendler_scheduler.core.judging import Judging
from rendler_scheduler.core.login_walls import LoginWalls
from rendler_scheduler.core.states import States

# Pages per host that may be open beyond the running tasks: how far crawling runs ahead.
LOOKAHEAD = 32
# All hosts together get at most this many lookaheads, so waiting captures cannot pile up.
HOSTS_AHEAD = 32
Steps = Iterator[Instruction]


@dataclass(slots=True)
class _OpenPage:
    record: PageRecord
    judging: Judging
    in_line: bool = True
    searches: Searches | None = None  # once it is judged


class RenderingCrawler:
    """It remembers the URLs it has seen and the pages it has not finished, but no results.

    A host's crawl results are acted on in the order of their pages, whatever order they arrive
    in. So ids, depths and what a limit cuts off do not depend on timing.
    """

    def __init__(
        self,
        plan: Plan,
        *,
        first_task: int = 0,
        lookahead: int = LOOKAHEAD,
        reference_urls: Iterable[str] = (),
    ) -> None:
        self._plan = plan
        self._sides = plan.sides
        self._lookahead = lookahead
        self.frontier = Frontier(plan, reference_urls)
        self.dispatcher = Dispatcher(plan, first_task)
        self._login_walls = LoginWalls(plan)
        self._causes = Causes(plan)
        self._states = States(plan)
        self._awaiting_causes: list[_OpenPage] = []  # which other pages are searched for
        self._finished = 0
        self._open: dict[int, _OpenPage] = {}
        self._lines: dict[str, deque[_OpenPage]] = {}
        self._dead_links: list[tuple[Page, Outcome]] = []

    @property
    def is_done(self) -> bool:
        return self._finished == self.frontier.page_count

    def restore(self, pages: Iterable[Page], records: Iterable[PageRecord], now: float) -> None:
        """Take over from the store: all its pages, then the record of each. A new run has seeds."""
        self.dispatcher.now = now
        for page in pages:
            self.frontier.restore(page)
            if page.state:
                self._states.count(page, page.state)
        for record in records:
            for side, links in self._followed_links(record):
                self.frontier.restore_links(record.page, links, side)
            for side, crawl in record.crawls.items():
                self.dispatcher.note_probe(Probe(record.page.url_of(side), crawl.delay))
                self._note_destructive(crawl)
                self._login_walls.note(crawl)
            if record.outcome:
                self._finished += 1
                self._states.note(record, record.outcome.verdict)
            else:
                self.frontier.backlog.add(record if record.crawls else record.page)

    def _followed_links(self, record: PageRecord) -> Iterator[tuple[Side, tuple[str, ...]]]:
        is_redirect = not record.captures and verdicts.shared_redirect(record, self._plan)
        if record.captures or (record.outcome and not is_redirect):
            yield from ((side, crawl.links) for side, crawl in record.crawls.items())
        for view in self._plan.views:
            if capture := record.captures.get(view.label):
                yield view.side, capture.links

    def handle(self, event: Event) -> list[Instruction]:
        match event:
            case Probe():
                self.dispatcher.note_probe(event)
            case Started():
                self.dispatcher.start_clock(event.task_id)
            case Supply():
                self.dispatcher.supply = event
            case Offer():
                tasks = self.dispatcher.fill(event)
                return [Launch(event.id, tasks) if tasks else Decline(event.id)]
            case _:
                steps = self._tick(event.now) if isinstance(event, Tick) else self._receive(event)
                return [*steps, *self._open_pages(), *self._finish_crawl()]
        return []

    def _tick(self, now: float) -> Steps:
        self.dispatcher.now = now
        for task_id in self.dispatcher.overdue():
            yield Kill(task_id)
            yield from self._receive(Failure(task_id, "The executor stopped answering."))
        for job in self.dispatcher.due():
            yield from self.dispatcher.submit(job)

    def _receive(self, reply: Reply) -> Steps:
        # Delivery is at least once: only the first reply to a task counts.
        if (job := self.dispatcher.end(reply)) is None:
            return
        match reply:
            case RenderResult() | Failure() if job.search:  # It is not worth another attempt.
                found = reply.found if isinstance(reply, RenderResult) else None
                yield from self._searched(job.record, found or SearchResult())
            case CrawlResult():
                yield from self._crawled(job, recast(reply, Crawl))
            case RenderResult(error=str(reason)) if job.is_live:
                # A later take that shows a substitute for the page must not be taken for noise.
                shown = recast(reply, Capture) if job.take == 1 else None
                yield from self._failed(job, Failure(reply.task_id, reason, why=reply.why), shown)
            case RenderResult():
                yield from self._captured(job, recast(reply, Capture))
            case CompareResult():
                yield from self._compared(job, recast(reply, Comparison), reply.more_takes)
            case Failure():
                yield from self._failed(job, reply)
            case Lost():
                yield from self.dispatcher.submit(job)

    def _failed(self, job: Job, failure: Failure, shown: Capture | None = None) -> Steps:
        job.failures += 1
        reason, view = failure.explanation, job.view.label
        if job.failures < ATTEMPTS:
            self.dispatcher.retry(job, failure.task_id)
            if job.kind is Kind.CRAWL:  # It gives up its place, or it would hold up the host.
                self._open[job.record.page.id].in_line = False
                yield from self._advance_line(job.record.page)
        elif job.reference:
            text, why = Why.COMPARISON_FAILED(reason)
            comparison = Comparison(
                reference=job.reference.label, subject=view, verdict=Verdict.ERROR
            )
            comparison = replace(comparison, reason=text, why=why)
            yield from self._compared(job, comparison)
        elif job.kind is Kind.RENDER:
            capture = shown or Capture(view=view, url=job.url)
            yield from self._captured(job, capture.failed_with(reason))
        else:
            crawl = Crawl(url=job.url, status=failure.status).without_page(Found.FAILED, reason)
            yield from self._crawled(job, crawl)

    def _open_pages(self) -> Steps:
        # Stored results do not count: opening a page can read one, which would open the next.
        ahead, busy = self._lookahead, self.dispatcher.launched
        while record := self.frontier.backlog.open_next(ahead + busy, ahead * HOSTS_AHEAD + busy):
            plan = self._plan.for_page(record.page)
            judging = Judging(record, plan, plan.pairs(), self.dispatcher.can_render)
            state = self._open[record.page.id] = _OpenPage(record, judging)
            self._lines.setdefault(urls.host(record.page.url), deque()).append(state)
            is_destructive = record.page.depth and record.page.url in self.frontier.destructive_urls
            for side in self._sides:
                if side not in record.crawls and is_destructive:
                    crawl = Crawl(url=record.page.url_of(side))
                    record.crawls[side] = crawl.without_page(Found.UNKNOWN, Why.DESTRUCTIVE())
                    yield RecordCrawl(record.page.id, side, record.crawls[side])
                elif side not in record.crawls:
                    yield from self.dispatcher.submit(Job(Kind.CRAWL, record, View(side=side)))
            yield from self._advance_line(record.page)

    def _crawled(self, job: Job, crawl: Crawl) -> Steps:
        record, side = job.record, job.view.side
        if record.page.state:
            crawl = replace(crawl, links=())
        sessions = urls.session_parameters(crawl.links, job.url)
        fields = ("links", "destructive", "login_links")
        cleaned = {name: self._cleaned(getattr(crawl, name), sessions) for name in fields}
        record.crawls[side] = verdicts.with_portable_why(replace(crawl, **cleaned), record.page)
        self._note_destructive(record.crawls[side])
        self._login_walls.note(record.crawls[side])
        yield RecordCrawl(record.page.id, side, record.crawls[side])
        if self._open[record.page.id].in_line:
            yield from self._advance_line(record.page)
        elif len(record.crawls) == len(self._sides):
            yield from self._act_on_crawls(record)

    def _advance_line(self, page: Page) -> Steps:
        line = self._lines.get(host := urls.host(page.url))
        while line and (not line[0].in_line or len(line[0].record.crawls) == len(self._sides)):
            if (state := line.popleft()).in_line:
                yield from self._act_on_crawls(state.record)
        if not line:
            self._lines.pop(host, None)

    def _act_on_crawls(self, record: PageRecord) -> Steps:
        page, subject = record.page, record.crawls[Side.SUBJECT]
        outcome = verdicts.without_rendering(record, self._plan)
        target = verdicts.shared_redirect(record, self._plan)
        if target and not self._login_walls.must_render(page, target):
            if subject.found is Found.PAGE:
                yield from self.frontier.follow_redirect(page, target)
            is_unchecked = outcome and outcome.verdict is Verdict.UNCHECKED
            if target in self.frontier.processed_urls and not is_unchecked:
                yield from self._close(page, Outcome(Verdict.SKIPPED, *Why.REDIRECT(url=target)))
                return
        for side in reversed(self._sides):
            yield from self.frontier.follow(page, record.crawls[side].links, side)
        if outcome:
            yield from self._close(page, outcome)
            return
        judging = self._open[page.id].judging
        yield from self._follow(judging.first_renders())
        yield from self._judge(judging)

    def _captured(self, job: Job, capture: Capture) -> Steps:
        record, side = job.record, job.view.side
        if job.take == 1:
            capture = self._login_walls.judged_capture(record.page, capture)
        in_html = set(record.crawls[side].links)
        # A later take's links would make the crawl depend on which pages happened to differ.
        links = capture.links if job.take == 1 and not record.page.state else ()
        links = self._cleaned(links, urls.session_parameters(links, job.url))
        capture = replace(capture, take=job.take, links=tuple(x for x in links if x not in in_html))
        judging = self._open[record.page.id].judging
        yield from self._follow(judging.captured(job.view, capture))
        yield from self.frontier.follow(record.page, capture.links, side)
        if side is Side.SUBJECT and self._plan.reusing_side is Side.REFERENCE:
            yield from self._follow(judging.first_renders())
        yield from self._judge(judging)

    def _compared(self, job: Job, comparison: Comparison, more_takes: int = 0) -> Steps:
        assert job.reference
        judging, pair = self._open[job.record.page.id].judging, (job.reference, job.view)
        comparison = self._login_walls.judged_comparison(job.record, comparison)
        yield from self._follow(judging.compared(pair, comparison, more_takes))
        yield from self._judge(judging)

    def _judge(self, judging: Judging) -> Steps:
        yield from self._follow(judging.advance())
        if judging.is_complete:
            state = self._open[judging.record.page.id]
            state.searches = self._causes.searches(judging.record)
            yield from self._search(state)

    def _searched(self, record: PageRecord, result: SearchResult) -> Steps:
        waiting, self._awaiting_causes = self._awaiting_causes, []
        yield from self._search(self._open[record.page.id], result)
        for state in waiting:
            yield from self._search(state)

    def _search(self, state: _OpenPage, result: SearchResult | None = None) -> Steps:
        """The page's next search for causes or, after the last, its outcome."""
        assert state.searches
        try:
            job = state.searches.send(result)
        except StopIteration as end:
            yield from end.value
            yield from self._follow(state.judging.blame())
            outcome = verdicts.final(state.record, state.judging.plan)
            yield from self._close(state.record.page, outcome)
            return
        if job:
            yield from self.dispatcher.submit(job)
        else:
            self._awaiting_causes.append(state)

    def _follow(self, steps: Iterable[Job | Instruction]) -> Steps:
        for step in steps:
            yield from self.dispatcher.submit(step) if isinstance(step, Job) else [step]

    def _close(self, page: Page, outcome: Outcome) -> Steps:
        record = self._open.pop(page.id).record
        self.frontier.backlog.close(page)
        own_fault = verdicts.internal_error(record)
        outcome = verdicts.with_portable_why(own_fault or outcome, page)
        is_unlinked = page.url in self.frontier.unlinked_urls
        may_be_dropped = is_unlinked and not (own_fault or self._plan.asks_for(page))
        if may_be_dropped and outcome.verdict is Verdict.ERROR and verdicts.is_dead_link(record):
            self._dead_links.append((page, outcome))
        else:
            self._finished += 1
            self._states.note(record, outcome.verdict)
            yield Record(page.id, outcome)

    def _finish_crawl(self) -> Steps:
        """The steps that must wait until the crawl finds no more pages."""
        while (pages := self.frontier.page_count) == self._finished + len(self._dead_links):
            yield from self.frontier.add_waiting()
            if self.frontier.page_count == pages:
                yield from self._close_dead_links()
                yield from self._add_states()
            if self.frontier.page_count == pages:
                return
            yield from self._open_pages()

    def _add_states(self) -> Steps:
        states, cut_urls = self._states.next_round()
        yield from (self.frontier.add_state(*each) for each in states)
        if cut_urls:
            yield RecordCut(Limit.MAX_STATES, tuple(cut_urls))

    def _close_dead_links(self) -> Steps:
        """A dead link is no error if the subject no longer links to it."""
        dropped = Outcome(Verdict.SKIPPED, *Why.DROPPED_LINK())
        while self._dead_links:
            page, outcome = self._dead_links.pop()
            self._finished += 1
            yield Record(page.id, dropped if page.url in self.frontier.unlinked_urls else outcome)

    def _note_destructive(self, crawl: Crawl) -> None:
        if self._plan.crawl.skips_destructive:
            links = self._cleaned(crawl.destructive)
            self.frontier.destructive_urls.update(map(urls.untracked, links))

    def _cleaned(self, links: tuple[str, ...], sessions: Collection[str] = ()) -> tuple[str, ...]:
        """Without session ids, and on the subject."""
        to_subject = self._plan.scope.mirror.to_subject
        return tuple(dict.fromkeys(to_subject(urls.without_session(x, sessions)) for x in links))
