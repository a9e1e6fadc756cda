"""From the rows of four tables to the records of pages."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from operator import itemgetter
from typing import Any, TypeVar

from msgspec.json import Decoder
from msgspec.structs import replace

from rendler.model.captures import Capture
from rendler.model.findings import Comparison, Outcome, Verdict
from rendler.model.pages import Crawl, Page, PageRecord
from rendler.model.reasons import Reason, portable
from rendler.model.states import State
from rendler.model.views import Side
from rendler.store.format1.reasons import reason_of

Rows = Iterable[tuple[Any, ...]]
# For each of `assemble`'s arguments. A row begins with its page.
SOURCES = (
    "page, side, crawl FROM crawls",
    "page, take, view, capture FROM captures",
    "page, reference, subject, comparison FROM comparisons",
    "page, verdict, reason, why FROM outcomes",
)
_CRAWL, _CAPTURE, _COMPARISON = Decoder(Crawl), Decoder(Capture), Decoder(Comparison)
_WHY, _STATE = Decoder(Reason), Decoder(State)
_Fact = TypeVar("_Fact", Crawl, Capture, Comparison, Outcome)


def page_of(*row: Any) -> Page:
    *columns, state = row
    return replace(Page(*columns), state=_STATE.decode(state)) if state else Page(*columns)


def assemble(
    page: Page, crawls: Rows, captures: Rows, comparisons: Rows, outcomes: Rows
) -> PageRecord:
    record = PageRecord(page)
    for _, side, crawl in crawls:
        record.crawls[Side(side)] = _with_why(_CRAWL.decode(crawl), page)
    for _, take, view, capture in sorted(captures):
        if take == 1:
            record.captures[view] = _with_why(_CAPTURE.decode(capture), page)
        else:
            record.retakes.setdefault(view, []).append(_CAPTURE.decode(capture))
    for _, reference, subject, comparison in comparisons:
        record.comparisons[reference, subject] = _with_why(_COMPARISON.decode(comparison), page)
    for _, *columns in outcomes:
        record.outcome = outcome_of(page, *columns)
    return record


def outcome_of(page: Page, verdict: str, reason: str | None, why: str | None) -> Outcome:
    return _with_why(Outcome(Verdict(verdict), reason, _WHY.decode(why) if why else None), page)


def _with_why(fact: _Fact, page: Page) -> _Fact:
    """Format 1 stored only the sentence."""
    text = fact.error if isinstance(fact, Capture) else fact.reason
    return fact if fact.why or not text else replace(fact, why=reason_of(portable(text, page.urls)))


def assemble_all(pages: Iterable[Page], tables: Iterable[Rows]) -> Iterator[PageRecord]:
    """Each table is read once. All must be in the order of the pages' ids."""
    readers = [_reader(rows) for rows in tables]
    return (assemble(page, *[rows_of(page.id) for rows_of in readers]) for page in pages)


def _reader(rows: Rows) -> Callable[[int], Rows]:
    groups = itertools.groupby(rows, itemgetter(0))
    ahead = next(groups, None)

    def rows_of(page_id: int) -> Rows:
        nonlocal ahead
        while ahead and ahead[0] < page_id:
            ahead = next(groups, None)
        return ahead[1] if ahead and ahead[0] == page_id else ()

    return rows_of
