"""Where a page stands: from the review, the approvals file and the earlier run's review."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from rendler.model.approvals import ERROR, UNCHECKED, Approval, Approvals
from rendler.model.findings import Verdict
from rendler.report import naming
from rendler.report.looks import are_alike, has_look, look_of
from rendler.store.review import Choice, Decision, Review
from rendler.store.run import Run
from rendler.store.summaries import Problem, Summary


class State(StrEnum):
    REJECTED = "rejected"
    CHANGED = "changed"  # it was approved, and has another difference now
    PARTLY = "partly"  # some of its differences are approved
    UNREVIEWED = "unreviewed"
    APPROVED = "approved"


@dataclass(frozen=True, slots=True)
class Standing:
    state: State
    fails: bool  # --check
    approved: tuple[Problem, ...] = ()
    decision: Decision | None = None  # the one in this review that counts most
    rejected_groups: tuple[str, ...] = ()

    @property
    def source(self) -> str:
        """Who decided, as a phrase."""
        if self.decision:
            return f"by {self.decision.author}"
        if self.state is State.UNREVIEWED:
            return ""
        return "in the earlier run" if self.state is State.REJECTED else "in the approvals file"


class Standings:
    def __init__(self, run: Run, review: Review, approvals: Approvals | None = None) -> None:
        """`approvals` take the place of those that the run was given."""
        self._run, self._review = run, review
        self._approvals = approvals or run.plan.approvals
        self._site = naming.site_of(run)

    @functools.cached_property
    def _on_file(self) -> dict[str, list[Approval]]:
        by_page: dict[str, list[Approval]] = {}
        for approval in self._approvals.approved:
            for name in approval.pages:
                by_page.setdefault(name, []).append(approval)
        return by_page

    def all(self) -> Iterator[tuple[Summary, Standing]]:
        """In discovery order."""
        decided = self._review.pages_decided()
        for summary in self._run.summaries():
            yield summary, self.of(summary, is_decided=summary.page in decided)

    def of(self, summary: Summary, *, is_decided: bool = True) -> Standing:
        """A caller who knows that the page has no decisions saves the look-up."""
        decisions = self._review.decisions(summary.page) if is_decided else []
        verdict, last = summary.result.verdict, decisions[-1] if decisions else None
        was_rejected = summary.reference_url in self._run.plan.rejected
        if was_rejected and not decisions and verdict not in (Verdict.DIFFER, Verdict.SKIPPED):
            return Standing(State.REJECTED, True)
        on_file = self._filed_for(summary) if summary.problems and self._on_file else []
        if not (decisions or on_file):
            return Standing(State.UNREVIEWED, verdict.needs_approval)
        approved = tuple(
            each
            for each in summary.problems
            if self._is_decided(summary.page, each, decisions)
            or self._is_on_file(summary.page, each, on_file)
        )
        if rejections := [each for each in decisions if each.choice is Choice.REJECT]:
            groups = tuple(each.group for each in rejections if each.group)
            # What was approved as a group stays so on a page that has another fault.
            kept = tuple(x for x in approved if rejections[0].group and x.group not in groups)
            return Standing(State.REJECTED, True, kept, rejections[-1], groups)
        if len(approved) == len(summary.problems):
            return Standing(State.APPROVED, False, approved, last)
        is_partly = approved and all(each.group for each in decisions)
        return Standing(State.PARTLY if is_partly else State.CHANGED, True, approved, last)

    def _filed_for(self, summary: Summary) -> list[Approval]:
        names = naming.names_of(summary.url, self._site, self._approvals.site)
        return [each for name in names for each in self._on_file.get(name, ())]

    def _is_on_file(self, page: int, problem: Problem, approvals: list[Approval]) -> bool:
        return any(
            not each.look or are_alike(each.look, look_of(self._run, page, problem))
            for each in approvals
            if each.key == problem.difference.key
        )

    def _is_decided(self, page: int, problem: Problem, decisions: list[Decision]) -> bool:
        approvals = [each for each in decisions if each.choice is Choice.APPROVE]
        # Older decisions do not list this kind of problem.
        if problem.difference.kind == UNCHECKED and any(map(self._saw_the_page, approvals)):
            return True
        return any(
            self._looks_as_it_did(page, problem, seen, decision.analysis)
            for decision in approvals
            for seen in decision.problems
            if seen.difference == problem.difference
            or seen.difference.key == problem.difference.key
        )

    def _saw_the_page(self, decision: Decision) -> bool:
        """Whole, and as it is now. Within an analysis, only a page with an error is redone."""
        is_final = all(each.difference.kind != ERROR for each in decision.problems)
        return is_final and decision.group is None and decision.analysis == self._run.analysis

    def _looks_as_it_did(self, page: int, problem: Problem, seen: Problem, analysis: int) -> bool:
        if analysis == self._run.analysis or not has_look(problem):
            return True
        with Run(self._run.folder, analysis) as then:
            return are_alike(look_of(then, page, seen), look_of(self._run, page, problem))


def rejected_urls(run: Run) -> frozenset[str]:
    """For a run against this one to keep, since this one may be deleted."""
    with Review(run.folder) as review:
        pages = Standings(run, review).all()
        return frozenset(page.url for page, each in pages if each.state is State.REJECTED)
