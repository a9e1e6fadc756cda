"""Approving and rejecting, for the review and for the command line."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rendler.common.wording import count, shorten
from rendler.report import naming
from rendler.store.review import Choice, Review
from rendler.store.run import Run
from rendler.store.summaries import Problem, Summary

_DONE = {Choice.APPROVE: "Approved", Choice.REJECT: "Rejected", Choice.CLEAR: "Reopened"}


class Decider(NamedTuple):
    """Each method is one action, which can be undone. It gives what was done, in words."""

    run: Run
    review: Review
    author: str
    choice: Choice

    def pages(self, summaries: Sequence[Summary]) -> str:
        what = count(len(summaries), "page")
        if len(summaries) == 1:
            what = shorten(naming.for_reading(summaries[0], naming.site_of(self.run)), 80)
        return self._decide(f"{_DONE[self.choice]} {what}", summaries, None)

    def group(self, problem: Problem, pages: Sequence[int]) -> str:
        """The decision covers this one problem, so a page that also has another stays open."""
        what = shorten(problem.difference.what, 60)
        label = f"{_DONE[self.choice]} on {count(len(pages), 'page')}: {what}"
        return self._decide(label, filter(None, map(self.run.summary, pages)), problem.group)

    def _decide(self, label: str, summaries: Iterable[Summary], group: str | None) -> str:
        decided = [
            (each.page, tuple(x for x in each.problems if group in (None, x.group)))
            for each in summaries
        ]
        analysis, author = self.run.analysis, self.author
        self.review.decide(
            self.choice, decided, group=group, analysis=analysis, label=label, author=author
        )
        return label
