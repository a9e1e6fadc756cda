"""Which of a judged page's findings are searched for their causes, and which take another page's.

Causes are sought once for each group of findings. A page takes a cause as confirmed only if
nothing but that cause could have changed it. Otherwise a few pages are searched, and if they
agree, the rest take their cause as likely.
"""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from rendler.model.captures import Capture
from rendler.model.causes import Cause, CauseKind, surest
from rendler.model.faults import faults_of
from rendler.model.findings import Comparison, Finding
from rendler.model.pages import PageRecord
from rendler.model.plan import Plan
from rendler.model.reasons import Change
from rendler.model.searches import Dropped, Search, SearchResult
from rendler.model.views import View
from rendler_executors.messages import Kind
from rendler_scheduler.core.events import Amend
from rendler_scheduler.core.jobs import Job, slimmed

# It yields None to wait for a search on another page, and is sent the result of each job.
Searches = Generator[Job | None, SearchResult | None, list[Amend]]
_Causes = dict[Finding, Cause | None]
_ENOUGH_PAGES, _MOST_PAGES = 3, 12  # for one group, if its pages agree and if they do not
# After a redesign every page has problems of its own, and searching them all would double the run.
_FREE_SEARCHES, _SEARCHES_PER_PAGE = 100, 0.1


class _Circumstances(NamedTuple):
    changes: tuple[Change, ...]
    stylesheets: frozenset[str]  # those that differ between two releases, or else all
    has_own_changes: bool  # of its markup or its inline styles


@dataclass(frozen=True)
class _Case:
    """One view of a page, with the comparison that has it as its subject."""

    record: PageRecord
    view: View
    reference: View | None
    comparison: Comparison | None

    @property
    def own(self) -> Capture:
        return self.record.captures[self.view.label]

    @property
    def other(self) -> Capture | None:
        return self.record.captures[self.reference.label] if self.reference else None

    @property
    def is_across_browsers(self) -> bool:
        return self.reference is not None and self.reference.browser != self.view.browser

    @property
    def has_lead(self) -> bool:
        """Whether its two sides differ in anything that a search looks at."""
        own, other = self.own, self.other
        if not (other and other.image):
            return False
        is_restyled = own.styles_digest != other.styles_digest or self._changed_stylesheets
        return bool(
            own.script_errors or (other.styles and (self.is_across_browsers or is_restyled))
        )

    @property
    def _changed_stylesheets(self) -> frozenset[str]:
        others = self.other.stylesheets.values() if self.other else ()
        return frozenset(self.own.stylesheets.values()).symmetric_difference(others)

    def key_of(self, finding: Finding) -> tuple[object, ...]:
        is_by_browser = self.is_across_browsers and not finding.is_fault
        return finding.group, finding.rule, self.view.browser if is_by_browser else None

    def circumstances_of(self, finding: Finding) -> _Circumstances:
        if self.other is None or self.is_across_browsers:
            return _Circumstances(finding.changes, frozenset(self.own.stylesheets.values()), False)
        has_own_changes = self.own.styles_digest != self.other.styles_digest
        return _Circumstances(finding.changes, self._changed_stylesheets, has_own_changes)


class Causes:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._found: dict[tuple[object, ...], list[tuple[_Circumstances, Cause | None]]] = {}
        self._sought: set[tuple[object, ...]] = set()
        self._searches_left: float = _FREE_SEARCHES

    def searches(self, record: PageRecord) -> Searches:
        """It puts the causes into the record, and returns what must be stored anew."""
        amended: list[Amend] = []
        self._searches_left += _SEARCHES_PER_PAGE
        for case, findings in self._cases(record):
            while self._sought.intersection(map(case.key_of, findings)):
                yield None
            causes = dict(filter(None, (self._recalled(case, each) for each in findings)))
            unknown = [each for each in findings if each not in causes]
            if unknown and self._searches_left >= 1:
                self._searches_left -= 1
                self._sought.update(keys := set(map(case.key_of, unknown)))
                found = yield from self._search(case, unknown)
                self._sought -= keys
                for each in unknown:
                    result = case.circumstances_of(each), found.get(each)
                    self._found.setdefault(case.key_of(each), []).append(result)
                causes |= found
            amended += (Amend(record.page.id, each) for each in _amended(case, causes))
        return amended

    def _cases(self, record: PageRecord) -> Iterator[tuple[_Case, list[Finding]]]:
        plan = self._plan.for_page(record.page)
        if any(each.acted and each.acted.problem for each in record.captures.values()):
            return
        references = {subject: reference for reference, subject in plan.pairs()}
        faults = faults_of(record, plan).counted
        for view in plan.subject_views:
            own, reference = record.captures[view.label], references.get(view)
            if own.error or not own.styles or not plan.is_live(view.side):
                continue
            comparison = record.comparisons[reference.label, view.label] if reference else None
            case = _Case(record, view, reference, comparison)
            findings = [*(comparison.findings if comparison and case.has_lead else ())]
            findings += [(own.faults or ())[x.position] for x in faults if x.view == view.label]
            if unexplained := [each for each in findings if each.group and not each.cause]:
                yield case, unexplained

    def _recalled(self, case: _Case, finding: Finding) -> tuple[Finding, Cause | None] | None:
        """None if it must be searched."""
        found, here = self._found.get(case.key_of(finding), []), case.circumstances_of(finding)
        for there, cause in found if not here.has_own_changes else ():
            if there == here and (cause is None or _is_in_all_such_pages(cause, case.own)):
                return finding, cause and replace(cause, explains_all=False)
        do_agree = len({cause and (cause.group or cause.what) for _, cause in found}) == 1
        if len(found) < (_ENOUGH_PAGES if do_agree else _MOST_PAGES):
            return None
        cause = found[0][1] if do_agree else None
        return finding, cause and replace(cause, confirmed=False, explains_all=False)

    def _search(
        self, case: _Case, findings: list[Finding]
    ) -> Generator[Job, SearchResult | None, _Causes]:
        """Across browsers, each is asked what it drops, and the other tries the page without."""
        shared = {each.group for each in (case.other and case.other.faults) or ()}
        differences = [x for x in findings if not (x.is_fault and x.group in shared)]
        if not (case.reference and case.is_across_browsers and differences):
            return _paired(findings, (yield self._job(case, case.view, findings)))
        first = (yield self._job(case, case.reference, [])) or SearchResult()
        second = (yield self._job(case, case.view, findings, first.dropped)) or SearchResult()
        causes = _paired(findings, second)
        rest = [each for each in differences if not _is_settled(causes.get(each))]
        if rest:
            third = yield self._job(case, case.reference, rest, second.dropped)
            for finding, cause in _paired(rest, third).items():
                causes[finding] = cause if _is_settled(cause) else causes.get(finding) or cause
        return causes

    def _job(
        self, case: _Case, view: View, findings: Sequence[Finding], dropped: Dropped | None = None
    ) -> Job:
        other = case.reference if view == case.view else case.view
        search = Search(
            own=slimmed(case.record.captures[view.label]),
            findings=tuple(findings),
            comparison=case.comparison,
            other=slimmed(case.record.captures[other.label]) if other else None,
            is_other_live=bool(other and self._plan.is_live(other.side)),
            is_across_browsers=case.is_across_browsers,
            dropped_by_other=dropped or {},
        )
        return Job(Kind.RENDER, case.record, view, partners=(view,), search=search)


def with_restated_causes(blame: Comparison, firsts: Sequence[Comparison]) -> Comparison:
    """The odd one out's findings have the causes of those that they restate."""
    findings = {each.subject: each.findings for each in firsts}

    def with_cause(finding: Finding) -> Finding:
        causes = (findings[view][index].cause for view, index in finding.restates)
        return replace(finding, cause=surest(*causes, finding.cause))

    return replace(blame, findings=tuple(map(with_cause, blame.findings)))


def _is_settled(cause: Cause | None) -> bool:
    """For a fault of one browser, what that lacks says more than the declaration that does it."""
    return cause is not None and cause.confirmed and cause.kind is CauseKind.SUPPORT


def _is_in_all_such_pages(cause: Cause, capture: Capture) -> bool:
    is_in_shared_file = cause.kind is CauseKind.SCRIPT or cause.url in capture.stylesheets
    return is_in_shared_file and not cause.has_rival


def _paired(findings: Sequence[Finding], result: SearchResult | None) -> _Causes:
    return dict(zip(findings, result.causes if result else (), strict=False))


def _amended(case: _Case, causes: _Causes) -> Iterator[Capture | Comparison]:
    def with_causes(findings: Sequence[Finding]) -> tuple[Finding, ...]:
        return tuple(x if x.cause else replace(x, cause=causes.get(x)) for x in findings)

    record, explained = case.record, [each for each in causes if causes[each]]
    if any(each.is_fault for each in explained):
        capture = replace(case.own, faults=with_causes(case.own.faults or ()))
        record.captures[capture.view] = capture
        yield capture
    if case.comparison and not all(each.is_fault for each in explained):
        comparison = replace(case.comparison, findings=with_causes(case.comparison.findings))
        record.comparisons[comparison.reference, comparison.subject] = comparison
        yield comparison
