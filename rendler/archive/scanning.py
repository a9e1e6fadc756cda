"""Records from WARC (ISO 28500) and ARC data, and the damaged stretches between them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from rendler.archive.cursor import Address, Cursor
from rendler.archive.inflating import GZIP_MAGIC, InflateError
from rendler.archive.limits import ITEM_COST, MAX_HEAD, MB, Budget
from rendler.archive.parts import ARC_START, WARC_START, Kind, Part
from rendler.archive.sources import find

_KEPT = 8 * MB
_BLANK_LINE = re.compile(rb"\n\r?\n")
_LINE_END = re.compile(rb"\n")
_ARC_FIELDS = re.compile(r"(.+?) \S+ (\d{14}) .* (\d+)\s*")


@dataclass(slots=True)
class Record:
    fields: dict[str, str]  # the WARC header, with names in lower case
    block: Address
    length: int
    head: bytes = b""  # how the block begins
    rest: bytes = b""  # how it goes on, if that was kept
    whole: bool = False


@dataclass(frozen=True)
class Damage:
    start: Address
    end: Address | None  # None if nothing after it is readable


class Scanner:
    def __init__(self, part: Part, budget: Budget) -> None:
        self._part, self._budget = part, budget
        self._mark = WARC_START if part.kind is Kind.WARC else ARC_START
        self._damage: Address | None = None  # where the stretch that is being skipped began
        self._start = Address(0, 0)  # of the record that is being read
        self._record: Record | None = None

    def __iter__(self) -> Iterator[Record | Damage]:
        """Records that are not whole come too, if their header could be read."""
        member: int | None = 0
        while member is not None:
            self._budget.spend(ITEM_COST)
            try:
                yield from self._read_on(member)
                break
            except InflateError as error:
                yield from self._break_off(error)
                member = find(self._part.source, GZIP_MAGIC, error.member + 1)
        if self._damage:
            yield Damage(self._damage, None)

    def _cursor(self, start: Address) -> Cursor:
        return Cursor(self._part.source, self._part.gzipped, start, self._budget)

    def _read_on(self, member: int) -> Iterator[Record | Damage]:
        cursor = self._cursor(Address(member, 0))
        cursor.skip_newlines()
        while not cursor.at_end():
            self._budget.spend(ITEM_COST)
            self._start = cursor.address
            record = self._read_record(cursor) if cursor.looking_at(self._mark) else None
            yield from self._finish()
            if record and record.whole:
                continue
            self._damage = self._damage or self._start
            if cursor.address != self._start:  # a wrong length may have swallowed sound records
                cursor = self._cursor(self._start)
            if not cursor.advance_to(self._mark):
                return

    def _read_record(self, cursor: Cursor) -> Record | None:
        is_warc = self._part.kind is Kind.WARC
        header = cursor.read_through(_BLANK_LINE if is_warc else _LINE_END, MAX_HEAD)
        fields = (_warc_fields if is_warc else _arc_fields)(header) if header else {}
        length = -1 if (stated := number_in(fields, "content-length")) is None else stated
        block = Address(self._start.member, self._start.offset + len(header or b""))
        record = self._record = Record(fields, block, length)
        # Two headers run together where the end of the first one is lost.
        if length < 0 or (is_warc and WARC_START.search(header or b"", 1)):
            return record
        record.head = cursor.read(min(length, MAX_HEAD))
        if len(record.head) == min(length, MAX_HEAD) and self._pass_rest(cursor, record):
            record.whole = True  # unless what follows shows that its length was wrong
            newlines = cursor.skip_newlines()
            record.whole = newlines >= 4 or cursor.at_end() or cursor.looking_at(self._mark)
        return record

    def _pass_rest(self, cursor: Cursor, record: Record) -> bool:
        """What had to be inflated anyway is kept, so that its digests need no second pass."""
        left = record.length - len(record.head)
        if not self._part.gzipped or left > _KEPT:
            return cursor.skip(left)
        record.rest = cursor.read(left)
        return len(record.rest) == left

    def _finish(self) -> Iterator[Record | Damage]:
        record, self._record = self._record, None
        if record and record.whole and self._damage:
            yield Damage(self._damage, self._start)
            self._damage = None
        if record:
            yield record

    def _break_off(self, error: InflateError) -> Iterator[Record | Damage]:
        record = self._record
        if record and error.member == self._start.member and not error.cut_off:
            record.whole = False  # its checksum is wrong
        sound = record is not None and record.whole
        yield from self._finish()
        if error.member != self._start.member and (sound or record is None):
            self._start = Address(error.member, 0)
        elif record and sound:
            self._start = Address(error.member, record.block.offset + record.length)
        self._damage = self._damage or self._start


def number_in(fields: dict[str, str], name: str) -> int | None:
    text = fields.get(name, "")
    return int(text) if text.isdecimal() and len(text) < 16 else None


def _warc_fields(header: bytes) -> dict[str, str]:
    try:
        text = header.decode()
    except UnicodeDecodeError:
        # Bytes that are not UTF-8 can only be meant as a URL's own.
        text = re.sub(rb"[\x80-\xff]", lambda byte: b"%%%02X" % byte[0][0], header).decode()
    if "\n " in text or "\n\t" in text:
        text = re.sub(r"\r?\n[ \t]+", " ", text)
    fields = {}
    for line in text.split("\n")[1:-2]:
        name, _, value = line.partition(":")
        fields[name.lower()] = value.strip()
    return fields


def _arc_fields(line: bytes) -> dict[str, str]:
    text = re.sub(rb"[\x80-\xff]", lambda byte: b"%%%02X" % byte[0][0], line).decode()
    if not (found := _ARC_FIELDS.fullmatch(text)):
        return {}
    url, date, length = found.groups()
    return {
        "warc-type": "response",
        "warc-target-uri": url,
        "warc-date": f"{date[:8]}T{date[8:]}Z",
        "content-length": length,
    }
