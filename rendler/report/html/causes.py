"""What an overview says of a run, and of each of its problem groups and reasons."""

import heapq
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from rendler.model.approvals import ERROR
from rendler.model.blame import view_names
from rendler.model.views import Side
from rendler.report import naming, sources
from rendler.report.catalog import Catalog, Cause
from rendler.report.html.stage import Addresses, Sheet, excerpts, showings
from rendler.report.standing import State
from rendler.store.run import Run
from rendler.store.summaries import Problem, Summary
from rendler.web import urls

_NAMED_PAGES = 5


@dataclass(frozen=True)
class Card:
    problem: Problem
    views: str  # that have it, in words
    example: int
    named: list[Summary]  # its first pages
    pages: int
    approved: int
    rejected: int
    is_rejected: bool  # as a group
    sheets: list[Sheet]


def cards(
    run: Run, catalog: Catalog, causes: Iterable[Cause], addresses: Addresses
) -> Iterator[Card]:
    for cause in causes:
        first = heapq.nsmallest(_NAMED_PAGES, map(catalog.pages.__getitem__, cause.rows))
        yield Card(
            cause.worst,
            view_names(cause.views, run.plan),
            cause.example,
            list(filter(None, map(run.summary, first))),
            len(cause.rows),
            len(cause.approved),
            catalog.state_counts(cause.rows)[State.REJECTED],
            len(cause.rejected) == len(cause.rows),
            _sheets(run, cause, addresses),
        )


def heading(run: Run) -> tuple[str, str]:
    """What was checked, and how."""
    plan, site = run.plan, naming.site_of(run)
    views = ", ".join(view.label for view in plan.subject_views)
    name = site or "Pages of several sites"
    if plan.is_qa:
        name = sources.archive_of(plan, Side.SUBJECT)
    elif site and urls.host(site) in plan.folders:
        home = run.summary(0)
        name = (home and home.title) or plan.folders[urls.host(site)]
    if Side.REFERENCE not in plan.sides:
        return name, f"Seen in {views}"
    return name, f"Seen in {views}, against {sources.reference_of(plan)}"


def _sheets(run: Run, cause: Cause, addresses: Addresses) -> list[Sheet]:
    record, index = run.record(run.page(cause.example)), cause.worst.finding
    is_error = cause.worst.difference.kind == ERROR
    pictured_errors = {view for view, each in record.captures.items() if each.error and each.image}
    for showing in showings(record, run.plan):
        if is_error and pictured_errors.intersection(showing.views):
            return excerpts(run, record, showing, None, addresses)
        if (
            index is not None
            and showing.comparison
            and showing.subject == cause.worst.difference.view
        ):
            return excerpts(run, record, showing, showing.comparison.findings[index], addresses)
    return []
