"""A run's pages with their review, as every export needs them."""

from collections.abc import Iterator
from dataclasses import dataclass

from rendler.report.standing import Standing, Standings, State
from rendler.store.review import Note, Review
from rendler.store.run import Run
from rendler.store.summaries import Summary

STATE_WORDS = {
    State.REJECTED: "Rejected",
    State.CHANGED: "Changed since approval",
    State.PARTLY: "Partly approved",
    State.UNREVIEWED: "Unreviewed",
    State.APPROVED: "Approved",
}


@dataclass(frozen=True)
class Reviewed:
    summary: Summary
    standing: Standing
    notes: list[Note]

    @property
    def decision_line(self) -> str:
        joint = " " if self.standing.state is not State.CHANGED else ", which was "
        return joint.join(filter(None, [STATE_WORDS[self.standing.state], self.standing.source]))

    @property
    def note_lines(self) -> list[str]:
        return [f"{note.author}, {note.time}: {note.text}" for note in self.notes]


def reviewed_pages(run: Run, review: Review) -> Iterator[Reviewed]:
    """In discovery order."""
    noted = review.note_counts()
    for summary, standing in Standings(run, review).all():
        yield Reviewed(
            summary, standing, review.notes(summary.page) if summary.page in noted else []
        )
