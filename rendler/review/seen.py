"""What a form was about when it was drawn. It is refused if that has changed since.

A request that says nothing of this is a script's, and decides on what is there now.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from rendler.model.approvals import digest
from rendler.report.catalog import Catalog, PageGroup
from rendler.review.exchange import conflict
from rendler.review.listing import matching
from rendler.review.query import Query
from rendler.review.state import Context
from rendler.store.review import Signoff
from rendler.store.summaries import Summary


@dataclass(frozen=True)
class Reach:
    """The pages of a group that its buttons decide on."""

    pages: list[int]
    mark: int  # Pages that are finished after this one are left out.
    seen: str
    approvable: int  # how many are not rejected by themselves
    is_approved: bool
    is_rejected: bool


def reach_of(catalog: Catalog, group: PageGroup, query: Query, mark: int) -> Reach:
    rows, marks = np.array(group.rows), np.array(catalog.marks)
    rows = rows[(marks[rows] <= mark) & matching(catalog, query)[rows]]
    shown = set(listed := rows.tolist())
    approvable = shown - catalog.rejected_by_itself
    return Reach(
        catalog.pages_in(listed),
        mark,
        digest(group.worst.group, marks[rows].tobytes()),
        len(approvable),
        bool(approvable) and approvable <= group.approved,
        bool(shown) and shown <= group.rejected,
    )


def of_page(summary: Summary) -> str:
    return digest(summary.name, summary.result.verdict, summary.problems)


def of_signoff(signoff: Signoff | None) -> str:
    return digest(signoff)


def check(context: Context, now: str, what: str) -> None:
    if context.request.fields.get("seen", now) != now:
        raise conflict(f"Nothing was saved: {what} since it was shown. Look at it again.")


def check_undisputed(context: Context, pages: Iterable[int]) -> None:
    """Nobody overrules a decision that they have not seen."""
    since = context.request.number("revision", context.revision)
    others = context.review.decided_by_others(context.author, since)
    if author := next((others[page] for page in pages if page in others), None):
        raise conflict(f"Nothing was saved: {author} has just decided on this. Look at it again.")
