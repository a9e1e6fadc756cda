"""A run in brief: one small entry per page. The summary and the graph are both made from it."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urlsplit

from rapidfuzz.distance import Prefix

from rendler import urls
from rendler.model import Finding, PageRecord, Resource, Scores, Side, Verdict
from rendler.net.folders import locate
from rendler.plan import Plan
from rendler.report.groups import Group, Groups
from rendler.report.missing import MissingUrls
from rendler.store.run import Run
from rendler.trackers import is_tracker

_MAX_REFERRERS = 8


@dataclass(slots=True)
class Entry:
    id: int
    url: str
    paired_with: str | None  # the reference, where a list of pairs names it
    depth: int
    verdict: Verdict
    title: str
    why: str  # the reason, or the worst finding
    status: int | None
    scores: Scores
    thumbnail: str | None
    failed_resources: int
    severity: float = 0  # that of its worst finding
    group: Group | None = None  # that of its worst finding
    parent: "Entry | None" = None  # a page nearer to the seed that links here
    referrers: list[int] = field(default_factory=list)  # the first few pages that link here
    referrer_count: int = 0

    @property
    def is_repeat(self) -> bool:
        """Whether its worst problem is that of an earlier page."""
        return self.group is not None and self.group.first_pages[0] != self.id

    @property
    def rank(self) -> tuple[int, float, float, int]:
        """Sorts the worst first."""
        return self.verdict.rank, -self.severity, self.scores.layout or 0, self.id


class Overview:
    def __init__(self, run: Run) -> None:
        self.plan = run.plan
        self.failed_resources: Counter[Resource] = Counter()  # with the number of pages
        self.entries: dict[int, Entry] = {}
        self.noise: Counter[str] = Counter()  # what was masked, with the number of pages
        self.missing, groups = MissingUrls(run.plan), Groups()
        for record in run.finished():
            self.missing.add(record)
            failed = _failed_resources(record, run.plan)
            self.failed_resources.update(failed)
            entry = self.entries[record.page.id] = _entry(record, run.plan, len(failed))
            comparisons = record.comparisons.values()
            self.noise.update({_short(m.selector) for each in comparisons for m in each.masks})
            for comparison in comparisons:
                for finding in comparison.findings:
                    group = groups.add(entry.id, comparison.subject, finding)
                    if entry.group is None or finding.severity > entry.severity:
                        entry.group, entry.severity = group, finding.severity
        self.groups = groups.ranked()
        self.verdicts = Counter(entry.verdict for entry in self.entries.values())
        self._origins = {urls.origin(entry.url) for entry in self.entries.values()}
        by_url = {entry.url: entry for entry in reversed(self.entries.values())}
        for record in run.finished():
            redirect = record.crawls[Side.SUBJECT].redirect
            links = record.links(run.plan.views) if record.captures else filter(None, [redirect])
            for link in dict.fromkeys(x if x in by_url else urls.untracked(x) for x in links):
                if link in by_url and by_url[link].id != record.page.id:
                    _connect(self.entries[record.page.id], by_url[link])

    def problems(self) -> list[Entry]:
        found = (entry for entry in self.entries.values() if entry.verdict.is_problem)
        return sorted(found, key=lambda entry: entry.rank)

    def name(self, url: str) -> str:
        """A URL for reading: only its path, where the run has but one origin."""
        return unquote(urls.path(url) if self._origins == {urls.origin(url)} else url)

    def address(self, url: str) -> str:
        """A URL for opening: a folder's made-up host answers only inside the run."""
        folder = self.plan.folders.get(urls.host(url))
        file = locate(Path(folder), urlsplit(url).path) if folder else None
        return file.as_uri() if file else url


def worded(finding: Finding, view: str, plan: Plan) -> str:
    """With its view, unless the run has only one to find things in."""
    is_obvious = len(plan.pairs()) == 1 and Side.REFERENCE in plan.sides
    return finding.message if is_obvious else f"{view}: {finding.message}"


def _short(selector: str | None) -> str:
    """Its last step, which is the same on every page."""
    return (selector or "an area").rpartition(" > ")[2].partition(":nth")[0]


def _entry(record: PageRecord, plan: Plan, failed_resources: int) -> Entry:
    assert record.outcome
    verdict = record.outcome.verdict
    worst = min(
        (each for each in record.comparisons.values() if each.verdict is verdict),
        key=lambda each: -max((finding.severity for finding in each.findings), default=0),
        default=None,
    )
    why = record.outcome.reason or ""
    labels = [view.label for view in plan.views]
    if worst:
        labels = [worst.subject, worst.reference]
        if worst.findings:
            why = worded(worst.findings[0], worst.subject, plan)
    thumbnails = (record.captures[label].thumbnail for label in labels if label in record.captures)
    return Entry(
        id=record.page.id,
        url=record.page.url,
        paired_with=record.page.reference_url if plan.is_from_pairs_file else None,
        depth=record.page.depth,
        verdict=verdict,
        title=record.title(plan.views) if record.captures else "",
        why=why,
        status=record.crawls[Side.SUBJECT].status,
        scores=worst.scores if worst else Scores(),
        thumbnail=next(filter(None, thumbnails), None),
        failed_resources=failed_resources,
    )


def _failed_resources(record: PageRecord, plan: Plan) -> list[Resource]:
    captures = filter(None, (record.captures.get(view.label) for view in plan.subject_views))
    failed = {each.url: each for capture in captures for each in capture.visible_failures}
    page = record.page.url
    return [x for x in failed.values() if not (x.is_lacking and is_tracker(x.url, page))]


def _connect(source: Entry, target: Entry) -> None:
    target.referrer_count += 1
    if len(target.referrers) < _MAX_REFERRERS:
        target.referrers.append(source.id)
    # Parents come before their children, so the links to them form a tree.
    if source.id < target.id and (
        target.parent is None or _kinship(source, target) > _kinship(target.parent, target)
    ):
        target.parent = source


def _kinship(source: Entry, target: Entry) -> tuple[bool, int]:
    """Of the pages nearer to the seed, the one that shares the most folders is the best parent."""
    if source.depth >= target.depth:
        return False, 0
    return True, Prefix.similarity(source.url.split("/"), target.url.split("/"))
