"""A run in brief: one small entry per page. The summary and the graph are both made from it."""

import sys
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit

from rapidfuzz.distance import Prefix

from rendler.common.wording import count
from rendler.model.blame import counted_of, minor_of, worst_in_words
from rendler.model.captures import Resource
from rendler.model.causes import message_of
from rendler.model.findings import Comparison, Outcome, Scores, Verdict
from rendler.model.missing import missing_of
from rendler.model.pages import Page, PageRecord
from rendler.model.plan import Plan
from rendler.model.reasons import Reason
from rendler.model.states import with_state
from rendler.model.views import Side
from rendler.net.static_host import locate
from rendler.report.groups import Group, Groups
from rendler.report.missing import MissingUrls
from rendler.store.run import Run
from rendler.store.summarizing import ranked_comparisons, thumbnail_of
from rendler.web import urls
from rendler.web.trackers import is_tracker

_MAX_REFERRERS = 8


@dataclass(slots=True)
class Entry:
    """A million of these must fit in memory. What only a card shows belongs in `Face`."""

    id: int
    url: str
    paired_with: str | None  # the reference, where a list of pairs names it
    depth: int
    verdict: Verdict
    why: str  # the reason, or the worst finding or fault
    reason: Reason | None = None
    unchecked: str = ""  # why it is, which a broken page can be too
    state: str = ""
    cause: str = ""  # of `why`, in brief
    layout: float = 0  # the score, if it is a problem
    severity: float = 0  # that of its worst finding
    group: Group | None = None  # that of its worst finding
    parent: "Entry | None" = None  # a page nearer to the seed that links here
    referrers: tuple[int, ...] = ()  # the pages that link here or, of many, the first
    referrer_count: int = 0

    @property
    def is_repeat(self) -> bool:
        """Whether its worst problem is that of an earlier page."""
        return self.group is not None and self.group.first_pages[0] != self.id

    @property
    def rank(self) -> tuple[int, float, float, int]:
        """Sorts the worst first."""
        return self.verdict.rank, -self.severity, self.layout, self.id


@dataclass(frozen=True)
class Face:
    title: str
    status: int | None
    scores: Scores
    thumbnail: str | None
    failed_resources: int


class Overview:
    def __init__(self, run: Run) -> None:
        self._run, self.plan = run, run.plan
        self.failed_resources: Counter[Resource] = Counter()  # with the number of pages
        self.entries = {page.id: _entry(page, each, run.plan) for page, each in run.outcomes()}
        self.loose_matches: Counter[Resource] = Counter()  # the same
        self.noise: Counter[str] = Counter()  # what was masked, with the number of pages
        self.pages_with_minor = 0
        self.missing, groups = MissingUrls(), Groups()
        by_url = {x.url: x for x in reversed(self.entries.values()) if not x.state}
        for record in run.finished():
            if entry := self.entries.get(record.page.id):  # The run may have gone on since.
                self.missing.add(entry.id, missing_of(record, run.plan))
                if failed := _failed_resources(record, run.plan):
                    self.failed_resources.update(failed)
                if run.plan.is_qa:
                    self.loose_matches.update(_loose_matches(record, run.plan))
                self._add_findings(entry, record, groups)
                if entry.state:
                    entry.parent = self._holder(record.page)
                for target in _targets(record, run.plan, by_url):
                    _connect(entry, target)
        self.groups = groups.ranked()
        self.verdicts = Counter(entry.verdict for entry in self.entries.values())
        first = urls.origin(next(iter(by_url))) if by_url else ""
        self._only_origin = first if all(url.startswith(first) for url in by_url) else None

    def _add_findings(self, entry: Entry, record: PageRecord, groups: Groups) -> None:
        comparisons = record.comparisons.values()
        if masked := {_short(mask.selector) for each in comparisons for mask in each.masks}:
            self.noise.update(masked)
        self.pages_with_minor += bool(minor_of(record, self.plan))
        found = counted_of(record, self.plan)
        for each in found:
            group = groups.add(entry.id, each.views, each.finding)
            entry.group = entry.group or group
            entry.severity = max(entry.severity, each.finding.severity)
        worst = _worst(record, entry.verdict) if found or entry.verdict.is_problem else None
        if worst:
            entry.layout = worst.scores.layout or 0
        if found and (entry.verdict is Verdict.BROKEN or (worst and worst.findings)):
            entry.why = sys.intern(worst_in_words(found, self.plan))
            cause = found[0].finding.shown_cause
            entry.cause = sys.intern(message_of(cause, briefly=True)) if cause else ""

    def _holder(self, page: Page) -> Entry | None:
        """Of a state: its page, or the explored state that has disclosed its control."""
        assert page.state
        before = page.state.steps[:-1] if page.state.is_explored else ()
        pages = (each for each in self._run.pages_at(page.url) if each.urls == page.urls)
        holder = next((x for x in pages if (x.state.steps if x.state else ()) == before), None)
        return self.entries.get(holder.id) if holder else None

    def face(self, entry: Entry) -> Face:
        """It is read from the run, which must still be open."""
        record, views = self._run.record(self._run.page(entry.id)), self.plan.views
        worst, crawl = _worst(record, entry.verdict), record.crawls.get(Side.SUBJECT)
        return Face(
            title=entry.state or (record.title(views) if record.captures else ""),
            status=crawl.status if crawl else None,
            scores=worst.scores if worst else Scores(),
            thumbnail=thumbnail_of(record, self.plan),
            failed_resources=len(_failed_resources(record, self.plan)),
        )

    def problems(self) -> list[Entry]:
        found = (entry for entry in self.entries.values() if entry.verdict.is_problem)
        return sorted(found, key=lambda entry: entry.rank)

    def name(self, url: str) -> str:
        """A URL for reading: only its path, where the run has but one origin."""
        return unquote(urls.path(url) if urls.origin(url) == self._only_origin else url)

    def name_of(self, entry: Entry) -> str:
        return with_state(self.name(entry.url), entry.state)

    def counts(self) -> str:
        """Such as "12 pages and 3 states"."""
        states = sum(bool(entry.state) for entry in self.entries.values())
        pages = count(len(self.entries) - states, "page")
        return f"{pages} and {count(states, 'state')}" if states else pages

    def address(self, url: str) -> str:
        """A URL for opening: a folder's made-up host answers only inside the run."""
        folder = self.plan.folders.get(urls.host(url))
        file = locate(Path(folder), urlsplit(url).path) if folder else None
        return file.as_uri() if file else url


def _short(selector: str | None) -> str:
    """Its last step, which is the same on every page."""
    return (selector or "an area").rpartition(" > ")[2].partition(":nth")[0]


def _entry(page: Page, outcome: Outcome, plan: Plan) -> Entry:
    paired_with = page.reference_url if page.reference_url and plan.is_from_pairs_file else None
    why = sys.intern(outcome.reason or "")
    unchecked = why if outcome.verdict in (Verdict.UNCHECKED, Verdict.BROKEN) else ""
    return Entry(
        page.id,
        page.url,
        paired_with,
        page.depth,
        outcome.verdict,
        why,
        outcome.why,
        unchecked,
        page.state_name,
    )


def _worst(record: PageRecord, verdict: Verdict) -> Comparison | None:
    return next((each for each in ranked_comparisons(record) if each.verdict is verdict), None)


def _failed_resources(record: PageRecord, plan: Plan) -> list[Resource]:
    captures = record.captures_in(plan.subject_views)
    failed = {each.url: each for capture in captures for each in capture.visible_failures}
    page = record.page.url
    return [x for x in failed.values() if not (x.is_lacking and is_tracker(x.url, page))]


def _loose_matches(record: PageRecord, plan: Plan) -> Iterable[Resource]:
    captures = record.captures_in(plan.subject_views)
    loose = {each.url: each for capture in captures for each in capture.resources if each.served}
    return (each for each in loose.values() if not is_tracker(each.url, record.page.url))


def _targets(record: PageRecord, plan: Plan, by_url: dict[str, Entry]) -> Iterable[Entry]:
    """The other pages that it links or redirects to."""
    redirect = record.crawls[Side.SUBJECT].redirect
    links = record.links(plan.views) if record.captures else filter(None, [redirect])
    found = (by_url.get(link) or by_url.get(urls.untracked(link)) for link in links)
    return {each.id: each for each in found if each and each.id != record.page.id}.values()


def _connect(source: Entry, target: Entry) -> None:
    target.referrer_count += 1
    if target.referrer_count <= _MAX_REFERRERS:
        target.referrers += (source.id,)
    elif target.referrer_count == _MAX_REFERRERS + 1:
        target.referrers = target.referrers[:1]
    # Parents come before their children, so the links to them form a tree.
    if source.id < target.id and (
        target.parent is None or _is_closer(source, target.parent, target)
    ):
        target.parent = source


def _is_closer(source: Entry, parent: Entry, target: Entry) -> bool:
    """Of the pages nearer to the seed, the one that shares the most folders is the best parent."""
    if source.depth >= target.depth or parent.depth >= target.depth:
        return source.depth < target.depth
    steps = target.url.split("/")
    new, old = (Prefix.similarity(each.url.split("/"), steps) for each in (source, parent))
    return new > old
