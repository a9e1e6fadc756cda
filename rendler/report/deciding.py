"""Approving and rejecting, for the review and for the command line."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from rendler.common.wording import count, listed, shorten
from rendler.report import naming
from rendler.report.standing import Standing, Standings, State
from rendler.store.review import Choice, Decision, Review
from rendler.store.run import Run
from rendler.store.summaries import Problem, Summary

_DONE = {Choice.APPROVE: "Approved", Choice.REJECT: "Rejected", Choice.CLEAR: "Reopened"}


class Done(NamedTuple):
    words: str
    is_saved: bool = True  # False if it would have changed nothing


class _Effect(NamedTuple):
    summary: Summary
    kept_as: str = ""  # such as "rejected by itself", if something else outranks the choice
    is_change: bool = True


class Decider(NamedTuple):
    """Each method is one action, which can be undone."""

    run: Run
    review: Review
    author: str
    choice: Choice

    def pages(self, summaries: Sequence[Summary]) -> Done:
        words = f"{_DONE[self.choice]} {count(len(summaries), 'page')}"
        if len(summaries) == 1:
            name = shorten(naming.for_reading(summaries[0], naming.site_of(self.run)), 80)
            words = f"{_DONE[self.choice]} {name}"
            if kept_as := next(self._effects(summaries, None)).kept_as:
                words = f"Took back the decision on {name}, which is {kept_as}"
        return self._save(words, summaries, None)

    def group(self, problem: Problem, pages: Sequence[int]) -> Done:
        """The decision covers this one problem, so a page that also has another stays open."""
        effects = list(self._effects(filter(None, map(self.run.summary, pages)), problem.group))
        kept = Counter(each.kept_as for each in effects if each.kept_as)
        where = count(len(effects), "page")
        if kept:
            why = listed([f"{number:,} {kept_as}" for kept_as, number in kept.items()])
            where = f"{len(effects) - kept.total():,} of {where} ({why})"
        words = f"{_DONE[self.choice]} on {where}: {shorten(problem.difference.what, 60)}"
        if not (changed := [each.summary for each in effects if each.is_change]):
            return Done(words, is_saved=False)
        return self._save(words, changed, problem.group)

    def _effects(self, summaries: Iterable[Summary], group: str | None) -> Iterator[_Effect]:
        standings, decided = Standings(self.run, self.review), self.review.pages_decided()
        for summary in summaries:
            before = standings.of(summary, is_decided=summary.page in decided)
            if before.state is State.UNREVIEWED or self.choice is Choice.REJECT:
                yield _Effect(summary)
                continue
            problems = _covered(summary, group)
            proposed = Decision(self.choice, group, self.run.analysis, self.author, "", problems)
            after = standings.after(proposed, summary)
            kept_as = self._kept_as(summary, after, group)
            yield _Effect(summary, kept_as, not kept_as or _seen(before) != _seen(after))

    def _kept_as(self, summary: Summary, after: Standing, group: str | None) -> str:
        if after.is_rejected_by_itself:
            return "rejected by itself"
        if after.state is State.REJECTED and not after.decision:
            return "rejected in the earlier run"
        is_approved = after.approves(summary, group) if group else after.state is State.APPROVED
        if self.choice is Choice.CLEAR and is_approved:
            decisions = self.review.decisions(summary.page, self.run.analysis)
            is_own = group and any(each.group is None for each in decisions)
            return "approved by itself" if is_own else "approved in the approvals file"
        return ""

    def _save(self, words: str, summaries: Iterable[Summary], group: str | None) -> Done:
        decided = [(each.page, _covered(each, group)) for each in summaries]
        analysis, author = self.run.analysis, self.author
        self.review.decide(
            self.choice, decided, group=group, analysis=analysis, label=words, author=author
        )
        return Done(words)


def _covered(summary: Summary, group: str | None) -> tuple[Problem, ...]:
    return tuple(each for each in summary.problems if group in (None, each.group))


def _seen(standing: Standing) -> object:
    """What a reviewer sees of it."""
    return standing.state, standing.approved, standing.rejected_groups
