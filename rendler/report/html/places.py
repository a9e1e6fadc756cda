"""Where on its page a problem can be seen, so that a link or an excerpt shows that very one."""

from typing import NamedTuple

from rendler.model.approvals import ERROR
from rendler.model.findings import Finding
from rendler.model.pages import PageRecord
from rendler.report.html.showings import Showing
from rendler.store.summaries import Problem, Summary


class Place(NamedTuple):
    showing: Showing
    mark: str = ""  # An error has none.
    finding: Finding | None = None


def place_of(problem: Problem, record: PageRecord, every: list[Showing]) -> Place | None:
    view, index = problem.difference.view, problem.finding
    pictured_errors = {name for name, each in record.captures.items() if each.error and each.image}
    for showing in every:
        if problem.difference.kind == ERROR and pictured_errors.intersection(showing.views):
            return Place(showing)
        if index is not None and showing.comparison and showing.subject == view:
            finding = showing.comparison.findings[index]
            if showing.has_box_of(finding):
                return Place(showing, f"finding-{index}", finding)
        for entry in (x for x in showing.own(showing.faults) if x.is_at(view, problem.fault)):
            return Place(
                showing, entry.name, next(x.finding for x in entry.faults if x.view == view)
            )
    return None


def places_of(
    summary: Summary, record: PageRecord, every: list[Showing]
) -> list[tuple[str, Place]]:
    """Each with its group, the worst first."""
    problems = sorted(summary.listed, key=lambda each: -each.severity)
    return [(x.group, place) for x in problems if (place := place_of(x, record, every))]
