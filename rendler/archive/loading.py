"""One pass over a WARC or ARC, into the index's tables."""

import json
import sqlite3
from collections.abc import Callable

from msgspec.structs import astuple

from rendler.archive import bodies, keys, limits
from rendler.archive.blocks import Blocks, take
from rendler.archive.limits import Budget
from rendler.archive.listing import Listed, json_object, listed_page
from rendler.archive.messages import request_head
from rendler.archive.parts import Part
from rendler.archive.responses import split
from rendler.archive.rows import Row, head_of, is_altered, make_row, parse_time, range_of, target
from rendler.archive.scanning import Damage, Record, Scanner, number_in
from rendler.archive.variants import body_fields
from rendler.common.wording import count, printable, shorten

SEEDS, EXTRA_PAGES, PAGEINFO = range(3)  # where a page is listed
_BATCH = 500
_INSERT = f"INSERT INTO records VALUES ({', '.join('?' * len(Row.__struct_fields__))})"


def add_note(database: sqlite3.Connection, text: str) -> None:
    database.execute("INSERT INTO notes VALUES (?)", (text,))


def add_rows(database: sqlite3.Connection, rows: list[Row]) -> None:
    database.executemany(_INSERT, map(astuple, rows))


def add_listed(database: sqlite3.Connection, collection: int, rank: int, page: Listed) -> None:
    database.execute("INSERT INTO listed VALUES (?,?,?,?,?,?,?,?,?)", (collection, rank, *page))


class Loader:
    def __init__(
        self, database: sqlite3.Connection, part: Part, number: int, collection: int, budget: Budget
    ) -> None:
        self._database, self._part, self._budget = database, part, budget
        self._number, self._collection = number, collection
        self._blocks = Blocks(part.source, part.gzipped, budget)
        self._last_id: int = database.execute("SELECT max(id) FROM records").fetchone()[0] or 0
        self._rows: list[Row] = []
        self._unpaired: tuple[Record, int | None] | None = None  # the record before, and its rowid
        self._damaged = 0

    def load(self, on_batch: Callable[[], None]) -> None:
        try:
            for item in Scanner(self._part, self._budget):
                if isinstance(item, Damage):
                    state = "damaged" if item.end else "cut off or damaged"
                    self._note(f"{state}: skipped {self._extent(item)}")
                else:
                    self._add(item)
                if len(self._rows) >= _BATCH:
                    self._flush()
                    on_batch()
        finally:
            self._flush()
        if (more := self._damaged - limits.MAX_NOTES) > 0:
            add_note(
                self._database, f"{self._part.name} is damaged in {count(more, 'more place')}."
            )

    def _flush(self) -> None:
        add_rows(self._database, self._rows)
        self._rows.clear()

    def _add(self, record: Record) -> None:
        kind = record.fields.get("warc-type")
        if kind == "request" and record.whole:
            self._pair(record, None if record.head.startswith(b"GET ") else self._request(record))
        elif kind in ("response", "resource", "revisit", "continuation") and (
            row := make_row(self._last_id + 1, self._number, record, self._blocks, self._budget)
        ):
            self._last_id = row.id
            self._rows.append(row)
            if kind != "continuation":
                self._pair(record, row.id)
            if row.type == "revisit":
                self._revisit(record, row)
                return
            if row.role == "pageinfo":
                self._pageinfo(record, row)
            if record.whole:
                self._piece(record, row)
                if is_altered(row, record, self._blocks):
                    self._note(
                        f"damaged: {shorten(printable(row.url), 200)} does not fit its digest"
                    )

    def _piece(self, record: Record, row: Row) -> None:
        """Notes a segment or a range, for joining.py."""
        fields = record.fields
        if number := number_in(fields, "warc-segment-number"):
            total = number_in(fields, "warc-segment-total-length")
            origin, stated = fields.get("warc-segment-origin-id"), fields.get("warc-payload-digest")
            values = (row.id, origin, number, total, stated or "")
            self._database.execute("INSERT INTO segments VALUES (?,?,?,?,?)", values)
        elif row.status == 206 and (held := range_of(head := head_of(row, record.head))):
            size = record.length - head.size
            if head.get("transfer-encoding"):
                _, payload = split(row, self._blocks.read(record.block, record.length))
                size = sum(map(len, bodies.unchunked(payload, head)))
            if size == held[1] - held[0] + 1:
                version = head.get("etag") or head.get("last-modified")
                insert = "INSERT INTO ranges VALUES (?,?,?,?,?)"
                self._database.execute(insert, (row.id, *held, version))

    def _pair(self, record: Record, rowid: int | None) -> None:
        """Neighbours belong together, unless WARC-Concurrent-To says otherwise."""
        before, self._unpaired = self._unpaired, (record, rowid)
        if before is None:
            return
        is_request = record.fields["warc-type"] == "request"
        if is_request == (before[0].fields["warc-type"] == "request"):
            return
        if target(record) != target(before[0]):
            return
        self._unpaired = None
        request, response = (rowid, before[1]) if is_request else (before[1], rowid)
        link = "warc-concurrent-to"
        if request is not None and record.fields.get(link) == before[0].fields.get(link):
            update = "UPDATE requests SET neighbour = ? WHERE rowid = ?"
            self._database.execute(update, (response, request))

    def _block(self, record: Record, limit: int) -> bytes:
        if len(record.head) == record.length:
            return record.head
        return take(self._blocks.read(record.block, record.length), limit)

    def _request(self, record: Record) -> int | None:
        method = record.head[:20].partition(b" ")[0].decode("latin-1").upper()
        if not (url := keys.resource_url(target(record))) or not method.isalpha():
            return None
        block = self._block(record, limits.MAX_REQUEST_BODY)
        head = request_head(block)
        body = block[head.size :]
        if head.get("transfer-encoding"):
            body = b"".join(bodies.unchunked(iter([body]), head))
        elif head.get("content-length") == str(len(body.rstrip(b"\r\n"))):
            body = body.rstrip(b"\r\n")
        links = (record.fields.get("warc-record-id"), record.fields.get("warc-concurrent-to"))
        both = (keys.exact_key(url, method, body), keys.loose_key(url, method, body))
        sent = None if (fields := body_fields(body)) is None else json.dumps(fields)
        values = (*links, url, method, *both, keys.address_key(url, method), sent)
        insert = "INSERT INTO requests VALUES (?, ?, NULL, ?, ?, ?, ?, ?, ?)"
        return self._database.execute(insert, values).lastrowid

    def _revisit(self, record: Record, row: Row) -> None:
        refers_to = (
            record.fields.get("warc-refers-to"),
            keys.resource_url(target(record, "warc-refers-to-target-uri")),
            parse_time(record.fields.get("warc-refers-to-date", "")),
            record.fields.get("warc-refers-to-filename")
            or record.fields.get("warc-refers-to-container", "").removeprefix("file://"),
        )
        self._database.execute("INSERT INTO revisits VALUES (?,?,?,?,?)", (row.id, *refers_to))

    def _pageinfo(self, record: Record, row: Row) -> None:
        info = json_object(self._block(record, limits.MAX_JSON)) or {}
        if page := listed_page(info, row.url):
            row.page_id = row.page_id or page.page_id
            page = page._replace(page_id=row.page_id, time=page.time or row.time)
            add_listed(self._database, self._collection, PAGEINFO, page)

    def _note(self, fault: str) -> None:
        self._damaged += 1
        if self._damaged <= limits.MAX_NOTES:
            add_note(self._database, f"{self._part.name} is {fault}.")

    def _extent(self, damage: Damage) -> str:
        start, end = damage.start, damage.end
        if self._part.gzipped and (start.offset or (end and end.member == start.member)):
            same = end is not None and end.member == start.member
            size = count(end.offset - start.offset, "byte") if end and same else "the rest"
            stream = f"the gzip stream at offset {start.member:,}"
            return f"{size} from unpacked offset {start.offset:,} of {stream}"
        which = 0 if self._part.gzipped else 1
        first, last = start[which], end[which] if end else self._part.size
        if not (end or self._part.source.read(last - 1, 1)):
            return f"all from offset {first:,}"
        return f"{count(last - first, 'byte')} from offset {first:,}"
