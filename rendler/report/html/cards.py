"""What an overview says of a run, of its problem groups and reasons, and of its missing URLs."""

import heapq
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from rendler.model.blame import view_names
from rendler.model.causes import Cause
from rendler.model.views import Side
from rendler.report import naming, sources
from rendler.report.catalog import Catalog, PageGroup
from rendler.report.html.places import place_of
from rendler.report.html.showings import showings
from rendler.report.html.stage import Addresses, Sheet, excerpts
from rendler.report.missing import MissingUrl
from rendler.report.standing import State
from rendler.store.run import Run
from rendler.store.summaries import Problem, Summary
from rendler.web import urls

_NAMED_PAGES, _NAMED_FOR_A_URL = 5, 3


class Example(NamedTuple):
    """The worst problem of a group, on its page."""

    sheets: list[Sheet]
    showing: str = ""  # its key
    mark: str = ""


@dataclass(frozen=True)
class Card:
    problem: Problem
    cause: Cause | None
    views: str  # that have it, in words
    example: int
    named: list[Summary]  # its first pages
    pages: int
    approved: int
    rejected: int
    is_rejected: bool  # as a group
    shown: Example


class MissingRow(NamedTuple):
    url: str
    pages: int
    is_damaging: bool
    named: list[Summary]  # its first pages


def missing_rows(run: Run, missing: Iterable[MissingUrl]) -> list[MissingRow]:
    return [
        MissingRow(x.url, len(x.pages), x.is_damaging, first_pages(run, x.pages)) for x in missing
    ]


def first_pages(run: Run, pages: Iterable[int], most: int = _NAMED_FOR_A_URL) -> list[Summary]:
    return list(filter(None, map(run.summary, heapq.nsmallest(most, pages))))


def cards(
    run: Run, catalog: Catalog, groups: Iterable[PageGroup], addresses: Addresses
) -> Iterator[Card]:
    for group in groups:
        yield Card(
            group.worst,
            group.cause,
            view_names(group.views, run.plan, is_fault=group.worst.is_fault),
            group.example,
            first_pages(run, catalog.pages_in(group.rows), _NAMED_PAGES),
            len(group.rows),
            len(group.approved),
            catalog.state_counts(group.rows)[State.REJECTED],
            len(group.rejected) == len(group.rows),
            _example(run, group, addresses),
        )


def heading(run: Run) -> tuple[str, str]:
    """What was checked, and how."""
    plan, site = run.plan, naming.site_of(run)
    name = site or "Pages of several sites"
    if plan.is_qa:
        name = sources.archive_of(plan, Side.SUBJECT)
    elif site and urls.host(site) in plan.folders:
        home = run.summary(0)
        name = (home and home.title) or plan.folders[urls.host(site)]
    return name, sources.how_seen(plan)


def _example(run: Run, group: PageGroup, addresses: Addresses) -> Example:
    record, problem = run.record(run.page(group.example)), group.worst
    view = problem.difference.view
    if (place := place_of(problem, record, showings(record, run.plan))) is None:
        return Example([], view)
    shown = replace(place.showing, views=(view,)) if problem.is_fault else place.showing
    sheets = excerpts(run, record, shown, place.finding, addresses)
    return Example(sheets, place.showing.key, place.mark)
