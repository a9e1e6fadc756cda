"""Where a page stands: from the review, the approvals file and the earlier run's review."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from msgspec.structs import replace

from rendler.model.approvals import (
    ERROR,
    UNCHECKED,
    Approval,
    Approvals,
    Difference,
    are_alike,
    is_covered,
    overlaps,
)
from rendler.model.findings import FindingKind, Verdict
from rendler.model.states import with_state
from rendler.report import naming
from rendler.report.looks import look_of
from rendler.store.format1.differences import was_hidden_by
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
    outgrown: tuple[Problem, ...] = ()  # An approval has their fields, but not their fingerprints.
    is_rejected_by_itself: bool = False  # Then no group's decision changes its state.

    def approves(self, summary: Summary, group: str) -> bool:
        return all(each in self.approved for each in summary.problems if each.group == group)

    @property
    def awaits_decision(self) -> bool:
        return self.fails and self.state is not State.REJECTED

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
        decisions = self._review.decisions(summary.page, self._run.analysis) if is_decided else []
        return self._by(decisions, summary)

    def after(self, proposed: Decision, summary: Summary) -> Standing:
        """Where the page would stand."""
        return self._by(self._review.decisions(summary.page, self._run.analysis, proposed), summary)

    def _by(self, decisions: list[Decision], summary: Summary) -> Standing:
        verdict, last = summary.result.verdict, decisions[-1] if decisions else None
        before = with_state(summary.reference_url or "", summary.state_name)
        was_rejected = before in self._run.plan.rejected
        if was_rejected and not decisions and verdict not in (Verdict.DIFFER, Verdict.SKIPPED):
            return Standing(State.REJECTED, True)
        on_file = self._filed_for(summary) if summary.problems and self._on_file else []
        if not (decisions or on_file):
            return Standing(State.UNREVIEWED, verdict.needs_approval)
        approvals = [each for each in decisions if each.choice is Choice.APPROVE]
        approved = self._approved(summary, approvals, on_file)
        if rejections := [each for each in decisions if each.choice is Choice.REJECT]:
            groups = tuple(each.group for each in rejections if each.group)
            # What was approved as a group stays so on a page that has another fault.
            is_whole = len(groups) < len(rejections)
            kept = () if is_whole else tuple(x for x in approved if x.group not in groups)
            return Standing(
                State.REJECTED, True, kept, rejections[-1], groups, is_rejected_by_itself=is_whole
            )
        if len(approved) == len(summary.problems):
            return Standing(State.APPROVED, False, approved, last)
        is_partly = approved and all(each.group for each in decisions)
        known = _known(approvals, on_file)
        outgrown = tuple(
            each
            for each in summary.problems
            if each not in approved
            and any(overlaps(x, replace(each.difference, fingerprints=())) for x in known)
        )
        state = State.PARTLY if is_partly else State.CHANGED
        return Standing(state, True, approved, last, outgrown=outgrown)

    def _filed_for(self, summary: Summary) -> list[Approval]:
        names = naming.names_of(summary.url, self._site, self._approvals.site)
        filed = (each for name in names for each in self._on_file.get(name, ()))
        return [each for each in filed if each.state == summary.state_name]

    def _approved(
        self, summary: Summary, decisions: list[Decision], on_file: list[Approval]
    ) -> tuple[Problem, ...]:
        approved, loose = set[Problem](), list[Problem]()
        for problem in summary.problems:
            fitting = list(self._fitting(summary.page, problem, decisions, on_file))
            # Decisions of format 1 do not list this kind of problem.
            is_unlisted = problem.difference.kind == UNCHECKED and any(
                map(self._saw_the_page, decisions)
            )
            if is_unlisted or is_covered(problem.difference, fitting):
                approved.add(problem)
            if problem.blamed and not all(each.fingerprints for each in fitting):
                approved.update(summary.restated_by(problem))  # One table by hand is enough.
            if problem.difference.fingerprints and any(each.loose for each in fitting):
                loose.append(problem)
        approved |= {x for x in summary.problems if any(_goes_with(x, first) for first in loose)}
        known = _known(decisions, on_file)
        return tuple(
            each
            for each in summary.problems
            if (_is_accepted(each, summary, approved, known) if each.blamed else each in approved)
        )

    def _fitting(
        self, page: int, problem: Problem, decisions: list[Decision], on_file: list[Approval]
    ) -> Iterator[Difference]:
        """The approvals that are about it. One without fingerprints may have a look instead."""
        for approval in (each for each in on_file if overlaps(each, problem.difference)):
            if not approval.look or are_alike(approval.look, look_of(self._run, page, problem)):
                yield approval
        for decision in decisions:
            for seen in (
                x for x in decision.problems if overlaps(x.difference, problem.difference)
            ):
                if self._looks_as_it_did(page, problem, seen, decision.analysis):
                    yield seen.difference

    def _saw_the_page(self, decision: Decision) -> bool:
        """Whole, and as it is now. Within an analysis, only a page with an error is redone."""
        is_final = all(each.difference.kind != ERROR for each in decision.problems)
        return is_final and decision.group is None and decision.analysis == self._run.analysis

    def _looks_as_it_did(self, page: int, problem: Problem, seen: Problem, analysis: int) -> bool:
        if (
            analysis == self._run.analysis
            or (seen.difference.fingerprints and problem.difference.fingerprints)
            or seen.finding is None
        ):
            return True
        with Run(self._run.folder, analysis) as then:
            return are_alike(look_of(then, page, seen), look_of(self._run, page, problem))


def _known(decisions: list[Decision], on_file: list[Approval]) -> list[Difference]:
    return [*on_file, *(x.difference for each in decisions for x in each.problems)]


def _is_accepted(
    blamed: Problem, summary: Summary, approved: set[Problem], known: list[Difference]
) -> bool:
    """A problem of the odd one out needs the approvals of those that it restates.

    They are enough, as from a run in which nobody was outvoted, unless it has outgrown its own.
    """
    view, element = blamed.difference.view, blamed.difference.element
    own = [each for each in known if each.view == view]
    if restated := summary.restated_by(blamed):
        own = [each for each in own if each.element == element]
    elif blamed in approved:  # It shows only from this side.
        return True
    else:
        restated = [x for x in summary.problems if x.restated_by and x.restated_by[0] == view]
    return approved.issuperset(restated) and (blamed in approved or not own)


def _goes_with(problem: Problem, first: Problem) -> bool:
    """Whether a loose approval of the first covers it too."""
    if first.difference.kind == FindingKind.RESOURCE:
        return (problem.group, problem.difference.view) == (first.group, first.difference.view)
    return was_hidden_by(first.difference, problem.difference)


def rejected_names(run: Run) -> frozenset[str]:
    """For a run against this one to keep, since this one may be deleted."""
    with Review(run.folder) as review:
        pages = Standings(run, review).all()
        return frozenset(page.name for page, each in pages if each.state is State.REJECTED)
