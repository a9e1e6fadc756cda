"""A record's bytes, read in place."""

import contextlib
import functools
from collections.abc import Iterable, Iterator

from rendler.archive.cursor import Address
from rendler.archive.inflating import Inflated, InflateError, Inflater
from rendler.archive.limits import MB, Budget
from rendler.archive.sources import Source, pieces


class Blocks:
    """The blocks of one WARC or ARC."""

    def __init__(self, source: Source, gzipped: bool, budget: Budget | None = None) -> None:
        self._source, self._gzipped, self._budget = source, gzipped, budget
        self._long_member = functools.lru_cache(2)(self._open_member)

    def read(self, block: Address, length: int) -> Iterator[bytes]:
        if not self._gzipped:
            return pieces(self._source, block.offset, length)
        if block.offset > MB:
            return pieces(self._long_member(block.member), block.offset, length)
        return self._inflate(block, length)

    def _open_member(self, member: int) -> Source:
        return Inflated(Inflater(self._source, member, self._budget))

    def _inflate(self, block: Address, length: int) -> Iterator[bytes]:
        inflater = Inflater(self._source, block.member, self._budget)
        position, end = 0, block.offset + length
        with contextlib.suppress(InflateError):
            while position < end and (data := inflater.read()):
                if wanted := data[max(0, block.offset - position) : end - position]:
                    yield wanted
                position += len(data)


def take(stream: Iterable[bytes], size: int) -> bytes:
    """At least `size` bytes, if there are that many. An iterator keeps the rest."""
    found = []
    for data in stream:
        found.append(data)
        if (size := size - len(data)) <= 0:
            break
    return b"".join(found)
