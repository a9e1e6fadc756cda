"""From the rows of four tables to the records of pages."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from operator import itemgetter
from typing import Any

from msgspec.json import Decoder

from rendler.model.captures import Capture
from rendler.model.findings import Comparison, Outcome, Verdict
from rendler.model.pages import Crawl, Page, PageRecord
from rendler.model.views import Side

Rows = Iterable[tuple[Any, ...]]
# For each of `assemble`'s arguments. A row begins with its page.
SOURCES = (
    "page, side, crawl FROM crawls",
    "page, take, view, capture FROM captures",
    "page, reference, subject, comparison FROM comparisons",
    "page, verdict, reason FROM outcomes",
)
_CRAWL, _CAPTURE, _COMPARISON = Decoder(Crawl), Decoder(Capture), Decoder(Comparison)


def assemble(
    page: Page, crawls: Rows, captures: Rows, comparisons: Rows, outcomes: Rows
) -> PageRecord:
    record = PageRecord(page)
    for _, side, crawl in crawls:
        record.crawls[Side(side)] = _CRAWL.decode(crawl)
    for _, take, view, capture in sorted(captures):
        if take == 1:
            record.captures[view] = _CAPTURE.decode(capture)
        else:
            record.retakes.setdefault(view, []).append(_CAPTURE.decode(capture))
    for _, reference, subject, comparison in comparisons:
        record.comparisons[reference, subject] = _COMPARISON.decode(comparison)
    for _, verdict, reason in outcomes:
        record.outcome = Outcome(Verdict(verdict), reason)
    return record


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
