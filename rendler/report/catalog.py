"""An analysis in memory, as columns: enough to count, filter and sort its pages at once.

It follows a growing run and its review by reading only what is new.
"""

import bisect
import heapq
import math
from array import array
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from rendler.model.approvals import ERROR, UNCHECKED, UNLISTED, Difference, group_of
from rendler.model.causes import Cause, surest
from rendler.model.findings import Scores, Verdict
from rendler.model.pages import Page
from rendler.report.missing import MissingUrls
from rendler.report.standing import Standing, Standings, State
from rendler.store.review import Review
from rendler.store.run import Run
from rendler.store.summaries import Problem, Result, Summary

SCORES = Scores.__struct_fields__
STATES = {state: number for number, state in enumerate(State)}
VERDICTS = {verdict: verdict.rank for verdict in Verdict}
_SEARCHED_PROBLEMS = 5


class Results:
    """A column for each field of a Result. A missing score is NaN."""

    def __init__(self) -> None:
        self.verdict, self.severity, self.has_minor = array("b"), array("d"), array("b")
        self.scores = {name: array("d") for name in SCORES}

    def append(self, result: Result) -> None:
        self.verdict.append(VERDICTS[result.verdict])
        self.severity.append(result.severity)
        self.has_minor.append(bool(result.minor))
        for name, column in self.scores.items():
            column.append(math.nan if (score := getattr(result.scores, name)) is None else score)


@dataclass(slots=True)
class PageGroup:
    """The pages with one problem group, one error, or one reason for not being compared."""

    worst: Problem
    example: int  # the page that has the worst
    rows: list[int] = field(default_factory=list)
    views: set[str] = field(default_factory=set)
    approved: set[int] = field(default_factory=set)
    rejected: set[int] = field(default_factory=set)  # as a group
    cause: Cause | None = None  # as sure as any page has it
    rank: tuple[float, int, int] = (0, 0, 0)


class _Earlier(NamedTuple):
    """A row as it was before a revision of the review."""

    revision: int
    row: int
    state: int
    notes: int


class Catalog:
    def __init__(self, run: Run) -> None:
        self._views = [view.label for view in run.plan.blamable_views]
        self._clear()

    def _clear(self) -> None:
        self.pages = array("q")  # by row
        self.rows: dict[int, int] = {}  # by page
        self.marks = array("q")  # of their summaries, so a page that is redone has another
        self.words: list[str] = []  # what a search looks at
        self.states, self.fails = array("b"), array("b")
        self.rejected_by_itself: set[int] = set()  # rows
        self.results = {view: Results() for view in ["", *self._views * (len(self._views) > 1)]}
        self.groups: dict[str, PageGroup] = {}
        self.reasons: dict[str, PageGroup] = {}
        self.missing = MissingUrls()
        self.notes: dict[int, int] = {}  # how many, by page
        self.mark = self._revision = 0
        self._history: list[_Earlier] = []
        self._holders: dict[int, list[Page]] = {}

    def refresh(self, run: Run, review: Review) -> None:
        if run.summary_count(up_to=self.mark) != len(self.pages):
            self._clear()  # `resume --retry-errors` has taken pages back.
        standings, revision = Standings(run, review), review.revision
        if revision != self._revision:
            notes = review.note_counts()
            noted = {page for page, _ in notes.items() ^ self.notes.items()}
            for page in (review.pages_decided(self._revision) | noted) & self.rows.keys():
                row = self.rows[page]
                earlier = _Earlier(revision, row, self.states[row], self.notes.get(page, 0))
                self._history.append(earlier)
                if summary := run.summary(page):
                    self._set_standing(summary, standings.of(summary))
            self.notes, self._revision = notes, revision
        decided = None if self.pages else review.pages_decided()
        for mark, summary in run.summaries_after(self.mark):
            standing = standings.of(summary, is_decided=decided is None or summary.page in decided)
            self._add(summary)
            self.marks.append(mark)
            self._set_standing(summary, standing)
            self.mark = mark

    def as_of(self, revision: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Each row's state and number of notes, as they were at a revision of the review."""
        states, notes = np.array(self.states, float), np.zeros(len(self.pages))
        for page in self.notes.keys() & self.rows.keys():
            notes[self.rows[page]] = self.notes[page]
        later = bisect.bisect(self._history, revision, key=attrgetter("revision"))
        for each in reversed(self._history[later:]):
            states[each.row], notes[each.row] = each.state, each.notes
        return states, notes

    def holder_of(self, run: Run, summary: Summary) -> Page | None:
        """The first page that links to it. That can take all pages' links, so it is read once."""
        if summary.page not in self._holders:
            self._holders[summary.page] = run.linking_to(summary.url, 1)
        return next(iter(self._holders[summary.page]), None)

    def verdict_counts(self) -> Counter[Verdict]:
        numbers = np.bincount(self.results[""].verdict, minlength=len(Verdict))
        return Counter(dict(zip(Verdict, numbers.tolist(), strict=True)))

    def state_counts(self, rows: list[int] | None = None) -> Counter[State]:
        states = np.array(self.states)[slice(None) if rows is None else rows]
        numbers = np.bincount(states, minlength=len(State))
        return Counter(dict(zip(State, numbers.tolist(), strict=True)))

    def pages_in(self, rows: Iterable[int]) -> list[int]:
        return [self.pages[row] for row in rows]

    def rows_in(self, state: State) -> list[int]:
        return list(np.flatnonzero(np.array(self.states) == STATES[state]).tolist())

    def group(self, name: str) -> PageGroup | None:
        return self.groups.get(name) or self.reasons.get(name)

    def worst_groups(self, number: int) -> list[PageGroup]:
        return heapq.nsmallest(number, self.groups.values(), key=attrgetter("rank"))

    def commonest_reasons(self, number: int) -> list[PageGroup]:
        """Those of errors first, and those of skipped pages last."""
        return heapq.nsmallest(
            number,
            self.reasons.values(),
            key=lambda each: (Verdict(each.worst.difference.kind).rank, each.rank),
        )

    def _add(self, summary: Summary) -> None:
        row = self.rows[summary.page] = len(self.pages)
        self.pages.append(summary.page)
        self.states.append(0)
        self.fails.append(0)
        self.missing.add(summary.page, summary.missing)
        worst = (each.difference.what for each in summary.listed[:_SEARCHED_PROBLEMS])
        texts = {
            summary.name,
            unquote(summary.url),
            summary.title,
            summary.why,
            summary.cause,
            *worst,
            *(word for each in summary.listed for word in (each.difference.kind, *each.views)),
        }
        self.words.append("\n".join(texts).casefold())
        for view, results in self.results.items():
            results.append(summary.views.get(view, summary.result))
        for problem in summary.listed or _reason_of(summary):
            if problem.difference.kind != UNLISTED:
                self._add_to_group(problem, row)

    def _add_to_group(self, problem: Problem, row: int) -> None:
        is_reason = problem.difference.kind in (ERROR, UNCHECKED, Verdict.SKIPPED)
        groups, page = self.reasons if is_reason else self.groups, self.pages[row]
        if (group := groups.get(problem.group)) is None:
            group = groups[problem.group] = PageGroup(problem, page)
        if (problem.severity, -page) > (group.worst.severity, -group.example):
            group.worst, group.example = problem, page
        group.views.update(problem.views)
        group.cause = surest(group.cause, problem.cause)
        if group.rows[-1:] != [row]:
            group.rows.append(row)
        group.rank = -group.worst.severity, -len(group.rows), group.example

    def _set_standing(self, summary: Summary, standing: Standing) -> None:
        row = self.rows[summary.page]
        self.states[row], self.fails[row] = STATES[standing.state], standing.fails
        _include(self.rejected_by_itself, row, standing.is_rejected_by_itself)
        still_open = {each.group for each in summary.problems if each not in standing.approved}
        for problem in summary.problems:
            if group := self.group(problem.group):
                _include(group.approved, row, problem.group not in still_open)
                _include(group.rejected, row, problem.group in standing.rejected_groups)


def _include(rows: set[int], row: int, is_member: bool) -> None:
    (rows.add if is_member else rows.discard)(row)


def _reason_of(summary: Summary) -> list[Problem]:
    """Why it was skipped, if it was."""
    if (verdict := summary.result.verdict) is not Verdict.SKIPPED:
        return []
    why = "It redirects." if summary.is_redirect else summary.why
    return [Problem(Difference(verdict.value, why), group_of(verdict, why), 0)]
