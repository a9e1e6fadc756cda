"""What the HTML export shows of one page."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import NamedTuple

from rendler.model.pages import PageRecord
from rendler.report.html import stage
from rendler.report.html.places import Place, places_of
from rendler.report.html.showings import Showing, roles, showings
from rendler.report.html.texts import rows_of, texts_of
from rendler.report.html.worddiff import Row
from rendler.report.resources import Tally, resource_table
from rendler.store.run import Run
from rendler.store.summaries import Summary


class Viewer(NamedTuple):
    showing: Showing
    roles: tuple[str, ...]
    sheets: list[stage.Sheet]
    rows: list[Row]  # of the word diff, if words differ
    marks: dict[str, str]  # by the groups whose links lead here


class Details(NamedTuple):
    viewers: Iterator[Viewer]  # Only one is in memory at a time.
    unplaced: list[str]  # the groups that no viewer shows
    resources: dict[str, dict[str, Tally]]


def details_of(run: Run, addresses: stage.Addresses, summary: Summary) -> Details:
    record = run.record(run.page(summary.page))
    every = showings(record, run.plan) if record.captures else []
    places = dict(reversed(places_of(summary, record, every)))  # of each group, the worst
    shown = _worth_showing(every, {each.showing.key for each in places.values()})
    return Details(
        (_viewer(run, record, each, places, addresses) for each in shown),
        sorted({each.group for each in summary.listed} - places.keys()),
        resource_table(record, run.plan),
    )


def _viewer(
    run: Run,
    record: PageRecord,
    showing: Showing,
    places: dict[str, Place],
    addresses: stage.Addresses,
) -> Viewer:
    rows = [] if showing.of_panes else rows_of(run, record, showing, texts_of(run, record, showing))
    return Viewer(
        showing,
        roles(run.plan, showing),
        stage.sheets(run, record, showing, addresses),
        rows if any(row.differs for row in rows) else [],
        {group: each.mark for group, each in places.items() if each.showing is showing},
    )


def _worth_showing(every: list[Showing], linked: Collection[str]) -> list[Showing]:
    """The failing ones first. A fault that several browsers have is shown once."""

    def rank(showing: Showing) -> tuple[bool, float, bool]:
        severities = (each.finding.severity for each in showing.own(showing.faults))
        return not showing.findings, -max(severities, default=0), showing.key not in linked

    failing, minor, shown = list[Showing](), list[Showing](), set[object]()
    for showing in sorted(every, key=rank):
        counted, lesser = (
            {(x.finding.group, x.finding.selector, x.finding.widths) for x in showing.own(some)}
            for some in (showing.faults, showing.minor_faults)
        )
        verdict = replace(showing, faults=()).verdict
        if counted - shown or showing.key in linked or (verdict and verdict.needs_approval):
            failing.append(showing)
        elif lesser - shown or (showing.comparison and showing.comparison.minor):
            minor.append(showing)
        shown |= counted | lesser
    return [*failing, *minor] or every[:1]
