"""Sharing --max-pages among a site's URL patterns, so that an endless one cannot use it all.

Half of the limit is divided evenly among the origins, an origin's share among its folders, and so
on down. A link within its share becomes a page at once. The others wait until the crawl has nothing
else to do, and are then let in by rounds, the sections whose pages weigh the least first.

All of this follows from the pages in their order and from their links, so a resumed run finds it
again.
"""

import heapq
import itertools
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from rendler_scheduler.core.patterns import (
    Pattern,
    by_prefix,
    looks_generated,
    names_of,
    pattern_of,
)

_ROUNDS = 16  # Each waits for the slowest page before it.
_GENERATED_WEIGHT = 8  # Pages that have names of their own differ more, so they get more turns.


class Link(NamedTuple):
    """Links sort in the order of a breadth-first crawl."""

    depth: int
    source: int  # the page's id
    position: int
    url: str
    is_reference_only: bool


_Weighted = tuple[Link, int]


class Shares:
    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._round = max(1, limit // _ROUNDS)
        self._pages = Counter[str]()  # by prefix
        self._weights = Counter[str]()  # of those pages
        self._branches = Counter[str]()  # by prefix: how many longer ones have pages
        self._beyond = 0  # pages that were beyond their share
        self._waiting: dict[Pattern, dict[str, Link]] = {}
        self.waiting_count = 0

    def allows(self, url: str) -> bool:
        """If a round admitted every waiting link, its unused places go to the next links."""
        return bool(self._beyond % self._round) or self._is_within_share(pattern_of(url))

    def count(self, url: str) -> None:
        """The URL has become a page."""
        pattern = pattern_of(url)
        self._beyond += not self._is_within_share(pattern)
        weight = _weight(pattern)
        for parent, prefix in itertools.pairwise(("", *pattern)):
            self._branches[parent] += prefix not in self._pages
            self._pages[prefix] += 1
            self._weights[prefix] += weight
        if (links := self._waiting.get(pattern)) and links.pop(url, None):
            self.waiting_count -= 1
            if not links:
                del self._waiting[pattern]

    def hold(self, link: Link) -> None:
        links = self._waiting.setdefault(pattern_of(link.url), {})
        if known := links.get(link.url):
            is_reference_only = known.is_reference_only and link.is_reference_only
            links[link.url] = min(known, link)._replace(is_reference_only=is_reference_only)
            return
        links[link.url] = link
        self.waiting_count += 1
        if self.waiting_count > 2 * self._limit + 1000:
            self._drop_surplus()

    def next_round(self) -> Iterator[Link]:
        """The caller is to `count` each link before it takes the next."""
        for link, _ in self._in_turn(list(self._waiting), 0):
            yield link
            if self._beyond % self._round == 0:
                return

    def waiting_patterns(self) -> list[str]:
        return names_of(self._waiting, self._pages)

    def _is_within_share(self, pattern: Pattern) -> bool:
        share = self._limit / 2
        for parent, prefix in itertools.pairwise(("", *pattern)):
            pages = self._pages.get(prefix, 0)
            share /= self._branches.get(parent, 0) + (not pages)
            if pages + 1 > share:
                return False
        return True

    def _in_turn(self, patterns: list[Pattern], level: int) -> Iterator[_Weighted]:
        """The next link is always from the branch whose pages weigh the least by then."""
        if len(patterns) == 1:
            links = sorted(self._waiting[patterns[0]].values())
            return zip(links, itertools.repeat(_weight(patterns[0])))
        branches = [
            _with_totals(self._in_turn(group, level + 1), self._weights.get(prefix, 0))
            for prefix, group in by_prefix(patterns, level).items()
        ]
        return (weighted for _, weighted in heapq.merge(*branches))

    def _drop_surplus(self) -> None:
        """Keep as many links as the limit could admit, and one more to show that it cut."""
        kept = list(itertools.islice(self._in_turn(list(self._waiting), 0), self._limit + 1))
        self._waiting, self.waiting_count = {}, 0
        for link, _ in kept:
            self.hold(link)


def _weight(pattern: Pattern) -> int:
    return _GENERATED_WEIGHT if looks_generated(pattern) else 1


def _with_totals(links: Iterator[_Weighted], total: int) -> Iterator[tuple[int, _Weighted]]:
    for link, weight in links:
        total += weight
        yield total, (link, weight)
