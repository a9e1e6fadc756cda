"""A reading position in WARC or ARC data, gzipped or not, that can say where it is."""

import re
from typing import NamedTuple

from rendler.archive.inflating import Inflater
from rendler.archive.limits import Budget
from rendler.archive.parts import WARC_START
from rendler.archive.sources import PIECE, Source

_LONGEST_MARK = 9000  # an ARC record's header line


class Address(NamedTuple):
    member: int  # the offset of a gzip member; 0 in plain data
    offset: int  # in the unpacked bytes from there on


class Cursor:
    """In gzipped data, any method can raise `InflateError`."""

    def __init__(self, source: Source, gzipped: bool, start: Address, budget: Budget) -> None:
        self._source, self._budget = source, budget
        self._inflater = Inflater(source, start.member, budget) if gzipped else None
        self._data, self._at = b"", 0
        self._member = start.member
        self._base = 0 if gzipped else start.offset  # the address of `_data[0]`
        self._newest: tuple[int, int] | None = None  # a member that begins in `_data`, and where
        if gzipped:
            self.skip(start.offset, across_records=True)

    @property
    def address(self) -> Address:
        if self._newest and self._at >= self._newest[1]:
            self._member, self._base, self._newest = self._newest[0], -self._newest[1], None
        return Address(self._member, self._base + self._at)

    def _more(self) -> bool:
        """Add a piece to what is not yet read."""
        member, offset = self.address
        left = self._data[self._at :]
        if self._inflater:
            piece = self._inflater.read()
        else:
            piece = self._source.read(offset + len(left), PIECE // 4)
            self._budget.spend(len(piece))
        if not piece:
            return False
        if self._inflater and self._inflater.given == len(piece):
            self._newest = (self._inflater.member, len(left))
        elif self._newest:
            self._newest = (self._newest[0], self._newest[1] - self._at)
        self._data, self._at, self._member, self._base = left + piece, 0, member, offset
        return True

    def _begins_record(self) -> bool:
        """Whether the piece that was just added opens a gzip member with a record."""
        return bool(self._newest and WARC_START.match(self._data, self._newest[1]))

    def skip_newlines(self) -> int:
        count = 0
        while self._at < len(self._data) or self._more():
            if self._data[self._at] not in b"\r\n":
                break
            self._at += 1
            count += 1
            if count % 1024 == 0:
                self._budget.spend(PIECE)  # a byte at a time is slow, and no real file has these
        return count

    def at_end(self) -> bool:
        return self._at == len(self._data) and not self._more()

    def looking_at(self, mark: re.Pattern[bytes]) -> bool:
        while self._data.find(b"\n", self._at, self._at + _LONGEST_MARK) < 0:
            if len(self._data) - self._at >= _LONGEST_MARK or not self._more():
                return False
        return mark.match(self._data[self._at : self._data.index(b"\n", self._at) + 1]) is not None

    def advance_to(self, mark: re.Pattern[bytes]) -> bool:
        """Go to the next match after this position."""
        start = 1
        while not (found := mark.search(self._data, self._at + start)):
            line = self._data.rfind(b"\n", self._at)
            self._at = max(self._at, line, len(self._data) - _LONGEST_MARK)
            if not self._more():
                return False
        self._at = found.start()
        return True

    def read_through(self, end: re.Pattern[bytes], limit: int) -> bytes | None:
        while not (found := end.search(self._data, self._at, self._at + limit)):
            if len(self._data) - self._at >= limit or not self._more():
                return None
        data, self._at = self._data[self._at : found.end()], found.end()
        return data

    def read(self, size: int) -> bytes:
        """It stops short where a gzip member begins with another record."""
        data = self._data[self._at : self._at + size]
        self._at += len(data)
        if len(data) == size:
            return data
        found = [data]
        size -= len(data)
        while size and self._more() and not self._begins_record():
            found.append(self._data[:size])
            self._at = len(found[-1])
            size -= self._at
        return b"".join(found)

    def skip(self, size: int, *, across_records: bool = False) -> bool:
        """False if there is not that much, or another record begins first, as in `read`."""
        while size > len(self._data) - self._at:
            size -= len(self._data) - self._at
            self._at = len(self._data)
            if not self._inflater:
                self._base += size - 1  # the last byte is read, to see that it is there
                size = 1
            if not self._more() or (self._begins_record() and not across_records):
                return False
        self._at += size
        return True
