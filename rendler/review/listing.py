"""Which pages a query asks for, and in what order."""

import numpy as np
from numpy.typing import NDArray

from rendler.model.findings import Verdict
from rendler.report.catalog import SCORES, STATES, Catalog, Results
from rendler.report.standing import State
from rendler.review.query import REVIEW_SORTS, Query

Column = NDArray[np.float64]
_STATES = {
    "unreviewed": (State.UNREVIEWED, State.PARTLY, State.CHANGED),
    "approved": (State.APPROVED,),
    "rejected": (State.REJECTED,),
    "changed": (State.CHANGED,),
}
_MOST_WORDS = 12


def select(catalog: Catalog, query: Query, including: int | None = None) -> NDArray[np.int64]:
    """Page ids. `including` is kept even if it no longer matches, so that it has neighbours."""
    chosen = matching(catalog, query)
    if including in catalog.rows:
        chosen[catalog.rows[including]] = True
    # In discovery order first, which settles all ties.
    pages = np.array(catalog.pages)
    rows = np.flatnonzero(chosen)
    rows = rows[np.argsort(pages[rows], kind="stable")]
    key = _key(catalog, query)[rows]
    # Pages without a score stay last either way, as NaN does.
    return pages[rows[np.argsort(-key if query.order else key, kind="stable")]]


def _results(catalog: Catalog, query: Query) -> Results:
    return catalog.results.get(query.browser, catalog.results[""])


def matching(catalog: Catalog, query: Query) -> NDArray[np.bool_]:
    """For each row, whether it passes the filters."""
    chosen, results = np.ones(len(catalog.pages), bool), _results(catalog, query)
    if query.verdict == "problem":
        chosen &= np.array(results.verdict) <= Verdict.UNCHECKED.rank
    elif query.verdict == "minor":
        chosen &= np.array(results.has_minor, bool)
    elif query.verdict:
        chosen &= np.array(results.verdict) == Verdict(query.verdict).rank
    if query.review == "commented":
        chosen &= np.isin(catalog.pages, list(catalog.notes))
    elif query.review == "failing":
        chosen &= np.array(catalog.fails, bool)
    elif query.review:
        chosen &= np.isin(catalog.states, [STATES[each] for each in _STATES[query.review]])
    if query.group:
        group = catalog.group(query.group)
        chosen &= _marked(group.rows if group else [], len(chosen))
    if query.missing:
        chosen &= np.isin(catalog.pages, catalog.missing.pages_of(query.missing))
    if words := query.q.casefold().split()[:_MOST_WORDS]:
        rows, texts = np.flatnonzero(chosen).tolist(), catalog.words
        for word in words:
            rows = [row for row in rows if word in texts[row]]
        return _marked(rows, len(chosen))
    return chosen


def _key(catalog: Catalog, query: Query) -> Column:
    """Each row's sort key. The lowest comes first."""
    sort, results = query.sort, _results(catalog, query)
    if sort in SCORES:
        return np.array(results.scores[sort])
    if sort == "discovery":
        return np.array(catalog.pages, float)
    # A severity is at most 1, so this is under 100, and breaks the ties of the other keys.
    worst_first: Column = 2.0 * np.array(results.verdict) + 1 - np.array(results.severity)
    if sort in REVIEW_SORTS:
        states, notes = catalog.as_of(int(query.as_of))
        worst_first += 100 * (states if sort == "approval" else -notes)
    return worst_first


def _marked(rows: list[int], length: int) -> NDArray[np.bool_]:
    marks = np.zeros(length, bool)
    marks[rows] = True
    return marks
