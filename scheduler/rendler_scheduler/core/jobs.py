"""A job is one step on one page. Each attempt at it is a task, with an id of its own."""

from dataclasses import dataclass

from msgspec.structs import replace

from rendler.model.captures import Capture, Visit
from rendler.model.pages import PageRecord
from rendler.model.plan import Keep, Plan, RenderOptions
from rendler.model.searches import Search
from rendler.model.states import State
from rendler.model.takes import equally_complete
from rendler.model.views import RenderEnvironment, Side, View
from rendler.web import urls
from rendler_executors.messages import CompareTask, CrawlTask, Kind, RenderTask, Task

_MOST_LEVELS = 3  # of controls that disclose further controls
_LATER = ((400 * 24 + 5) * 60 + 7) * 60 + 11  # seconds: all fields of a date and a time change


@dataclass(slots=True)
class Job:
    kind: Kind
    record: PageRecord
    view: View  # a crawl uses only its side; for a comparison, the subject
    reference: View | None = None
    partners: tuple[View, ...] = ()  # of a render: the views that it will be compared with
    take: int = 1
    search: Search | None = None  # of a render that looks for causes
    is_live: bool = True  # and so must be polite
    failures: int = 0
    place: str | None = None  # where it ran last
    failed_on: frozenset[str] = frozenset()  # machines
    avoids_until: float = 0

    @property
    def url(self) -> str:
        return self.record.page.url_of(self.view.side)

    @property
    def host(self) -> str | None:
        return urls.host(self.url) if self.is_live and self.kind is not Kind.COMPARE else None

    @property
    def browser(self) -> str | None:
        return self.view.browser.label if self.kind is Kind.RENDER else None

    @property
    def environment(self) -> RenderEnvironment:
        """The browser version and fonts that this render needs, to match its partner's."""
        for partner in self.partners:
            if (capture := self.record.captures.get(partner.label)) and capture.image:
                is_same = partner.browser == self.view.browser
                return capture.environment if is_same else RenderEnvironment(fonts=capture.fonts)
        return RenderEnvironment()

    def is_stored(self, plan: Plan) -> bool:
        """Whether the driver answers it from a run or an archive, with no executor."""
        is_archived = self.kind is Kind.CRAWL and self.view.side in plan.archives
        return is_archived or (self.kind is not Kind.COMPARE and plan.is_stored(self.view.side))

    def start(self, task_id: str, plan: Plan, long_polls: tuple[str, ...] = ()) -> Task:
        if self.reference:
            before, after = (
                tuple(map(slimmed, equally_complete(self.record.takes(view))))
                for view in (self.reference, self.view)
            )
            audits = plan.audits(self.reference)
            retakes = before[1:], after[1:]
            state = self.record.page.state
            return CompareTask(task_id, before[0], after[0], *retakes, plan.ignore, audits, state)
        render = _in_state(plan.render.in_view(self.view), self.record.page.state)
        if self.search:
            options = replace(render, record=False, sweeps=False, picture=False, explores=False)
            return RenderTask(
                task_id, self.url, self.view, options, long_polls=long_polls, search=self.search
            )
        if self.kind is Kind.RENDER:
            visit = self.record.crawls[self.view.side].visits.get(self.view.label)
            options, earlier = self._options(plan, render, visit), self._earlier(plan)
            if self.take > 1:  # It serves only to show noise.
                options = replace(options, finds_faults=False, keeps_styles=False, explores=False)
            return RenderTask(
                task_id,
                self.url,
                self.view,
                options,
                visit,
                earlier=earlier,
                follows_changes=plan.changed_only,
                long_polls=long_polls,
            )
        # A seed redirects only to a login or the like, which must be seen even if out of scope.
        scope = None if self.record.page.listed or not self.record.page.depth else plan.scope
        return CrawlTask(task_id, self.url, plan.crawl, scope)

    def _earlier(self, plan: Plan) -> Capture | None:
        if self.take > 1 or self.view.side is not plan.reusing_side:
            return None
        capture = self.record.captures.get(self.partners[0].label) if self.partners else None
        return capture if capture and capture.image and not capture.error else None

    def _options(self, plan: Plan, render: RenderOptions, visit: Visit | None) -> RenderOptions:
        if visit:
            return _varied(render.in_replay(visit), self.take)
        is_kept = self.take == 1 and self.view.side is Side.SUBJECT
        record = render.record and is_kept
        # A cache would keep requests from the recorder, and noise from a later take.
        reuses_tab = self.take == 1 and not record
        may_be_reused = plan.keep is Keep.ALL or plan.reusing_side is Side.REFERENCE
        keeps_cache_key = is_kept and may_be_reused and not plan.dumps
        options = replace(
            render, record=record, reuses_tab=reuses_tab, keeps_cache_key=keeps_cache_key
        )
        return _varied(options, self.take) if plan.varies_takes else options


def slimmed(capture: Capture) -> Capture:
    """Without what is of no use to a comparison or a search, and can be most of it."""
    return replace(capture, links=(), controls=(), cache_key=None, faults=None, minor_faults=())


def _in_state(options: RenderOptions, state: State | None) -> RenderOptions:
    if state is None:
        return options
    goes_on = state.is_explored and len(state.steps) < _MOST_LEVELS
    state = State(state.name, state.steps, state.element)  # The rest would void its cache key.
    return replace(options, state=state, explores=goes_on, record=False, sweeps=False)


def _varied(options: RenderOptions, take: int) -> RenderOptions:
    """Later takes get another clock and seed, to show what depends on time or random numbers."""
    clock, seed = options.clock, options.seed
    return replace(
        options,
        clock=None if clock is None else clock + _LATER * (take - 1),
        seed=None if seed is None else (seed + 7919 * (take - 1)) % 2**31,
    )
