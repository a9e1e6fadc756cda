"""An indexed archive: its pages, and its responses to requests."""

import contextlib
import functools
import json
import os
import sqlite3
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from rendler.archive import bodies, joining, keys, limits, lookup
from rendler.archive.blocks import take
from rendler.archive.files import file_fingerprint
from rendler.archive.indexing import FORMAT_VERSION, build_index
from rendler.archive.listing import json_object, pageinfo_resources
from rendler.archive.parts import Layer
from rendler.archive.records import Records
from rendler.archive.responses import ArchivedResponse, Message, make_response, part_of, redirect_to
from rendler.archive.rows import JOINED, Row, State, range_of
from rendler.common.errors import InputError
from rendler.model.captures import Resource
from rendler.model.reasons import Why
from rendler.web import urls

SCREENSHOT_ROLES = ("view", "fullPage", "fullPageFinal", "scoop")
FIRST_LACKING_ID = 1 << 48  # A run's pages from this id on are those that only its reference has.
_PAGES = f"""SELECT number, url, timestamp, title, status, depth, page_id, EXISTS (
    SELECT 1 FROM attachments JOIN records ON id = record
    WHERE page = number AND role IN {SCREENSHOT_ROLES}) FROM pages"""


@dataclass(frozen=True)
class ArchivedPage:
    number: int
    url: str
    timestamp: str
    title: str
    status: int | None
    depth: int
    page_id: str | None
    has_screenshot: bool


@dataclass(frozen=True)
class Stored:
    """What the crawl stored about a page."""

    screenshots: dict[str, Callable[[], bytes]]
    text: str | None
    resources: tuple[Resource, ...] | None
    own: list[bytes]  # the payloads of Rendler's urn:rendler records


class Index:
    """Threads can share one. Each process opens its own."""

    def __init__(self, path: Path, files: Sequence[Path]) -> None:
        self._lock = threading.Lock()
        self._database, located = _opened(path, files)
        self._records = Records(lambda query, values: self._query(query, *values), located)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            self._database.close()
        self._records.close()

    def notes(self) -> list[str]:
        return [text for (text,) in self._query("SELECT text FROM notes")]

    def warnings(self) -> list[str]:
        """What keeps readers from it, though all its records are sound."""
        parts = self._query("SELECT name, layers FROM parts WHERE name LIKE '%.wacz/%'")
        packed = [name for name, layers in parts if Layer(*json.loads(layers)[-1]).deflated]
        return [
            f"{name} is compressed in its ZIP file, so ReplayWeb.page cannot show its pages. "
            "Pack the WACZ again with `zip -0`."
            for name in packed[:1]
        ]

    def pages(self) -> Iterator[ArchivedPage]:
        start = 0
        while batch := self._pages("WHERE number >= ? ORDER BY number LIMIT 1000", start):
            yield from batch
            start += len(batch)

    def page_urls(self) -> Iterator[str]:
        """Those that answered 200."""
        return (each.url for each in self.pages() if each.status == 200)

    def page(self, number: int) -> ArchivedPage:
        if not (found := self._pages("WHERE number = ?", number)):
            raise IndexError(number)
        return found[0]

    def find_page(self, url: str) -> ArchivedPage | None:
        """The latest capture of a URL, over http or https."""
        url = urls.canonical(url) or ""
        latest = "WHERE address = ? ORDER BY status / 100 IS 3, time DESC, url != ? LIMIT 1"
        return next(iter(self._pages(latest, keys.without_scheme(url), url)), None)

    def lookup(
        self,
        method: str,
        url: str,
        body: bytes = b"",
        *,
        at: float,
        page_id: str | None = None,
        wanted_range: str = "",  # the request's Range header
    ) -> ArchivedResponse | None:
        if not (wanted := keys.resource_url(url)):
            return None
        method = method.upper()
        search = lookup.Search(self._database, at, page_id)
        with self._lock:
            found = search.find("GET", wanted, b"") if method in ("GET", "HEAD") else None
            if found is None and method != "GET":
                found = search.find(method, wanted, body)
            if found is None and method == "GET" and search.is_listed(wanted):
                if twin := search.under_other_name(wanted):
                    return redirect_to(twin)
                found = search.posted_page(wanted)
            if found is None:
                return None
            row, match = search.holding(found[0], wanted_range), found[1]
        if row is None:
            return None
        own = self._message(row)
        original = self._message(self._row(row.original)) if row.original else own
        response = make_response(row, own[0], original, wanted, match)
        if row.type == JOINED and (held := range_of(own[0])):
            response = part_of(response, wanted_range, held[2])
        if method == "HEAD":
            response.body.close()
        return response

    def explain_missing(self, url: str) -> Why | None:
        """Why a URL that the archive knows has no response, as a phrase."""
        if not (wanted := keys.resource_url(url)):
            return None
        with self._lock:
            return lookup.explain_missing(self._database, wanted)

    def stored(self, page: ArchivedPage) -> Stored:
        ((time, text),) = self._query("SELECT time, text FROM pages WHERE number = ?", page.number)
        query = "SELECT records.* FROM attachments JOIN records ON id = record WHERE page = ?"
        rows = [Row(*row) for row in self._query(f"{query} ORDER BY record", page.number)]
        # Records with another id are from a visit that found the same page again.
        rows = [row for row in rows if row.page_id in (None, page.page_id)] or rows
        best = {row.role: row for row in sorted(rows, key=lambda row: -abs(row.time - time))}
        if found := best.get("text") or best.get("textFinal"):
            text = self._read(found, limits.MAX_TEXT).decode(errors="replace")
        pageinfo = best.get("pageinfo")
        info = pageinfo and json_object(self._read(pageinfo, limits.MAX_JSON))
        own: list[bytes] = []
        room = limits.MAX_TEXT
        for row in rows:
            if row.role == "rendler" and row.length <= room:
                own.append(self._read(row, room))
                room -= len(own[-1])
        screenshots: dict[str, Callable[[], bytes]] = {
            role: functools.partial(self._read, best[role], limits.MAX_STORED)
            for role in SCREENSHOT_ROLES
            if role in best and best[role].length <= limits.MAX_STORED
        }
        return Stored(screenshots, text, pageinfo_resources(info, page.url) if info else None, own)

    def payload(self, record_id: str) -> bytes | None:
        """Of a `urn:` record. None if there is none, or it is too large."""
        query = "SELECT * FROM records WHERE record_id = ? AND state = ? AND length <= ? LIMIT 1"
        name = f"<{record_id.strip('<>')}>"
        found = self._query(query, name, State.ATTACHMENT, limits.MAX_STORED)
        return self._read(Row(*found[0]), limits.MAX_STORED) if found else None

    def _query(self, query: str, *values: object) -> list[Any]:
        with self._lock:
            return self._database.execute(query, values).fetchall()

    def _pages(self, condition: str, *values: object) -> list[ArchivedPage]:
        found = self._query(f"{_PAGES} {condition}", *values)
        return [ArchivedPage(*row[:-1], bool(row[-1])) for row in found]  # type: ignore[call-arg]

    def _row(self, number: int) -> Row:
        return Row(*self._query("SELECT * FROM records WHERE id = ?", number)[0])

    def _message(self, row: Row) -> Message:
        pieces = [(skip, Row(*fields)) for skip, *fields in self._query(joining.PIECES, row.id)]
        return joining.message_of(row, pieces, self._records.block)

    def _read(self, row: Row, limit: int) -> bytes:
        head, payload = self._message(self._row(row.original) if row.original else row)
        return take(bodies.decode(payload, head) if head.size else payload, limit)[:limit]


def _opened(path: Path, files: Sequence[Path]) -> tuple[sqlite3.Connection, list[Path]]:
    """One of an earlier version is built anew, from its files in their order, so page ids last."""
    try:
        with contextlib.closing(_connect(path)) as database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > FORMAT_VERSION:
                raise InputError(f"The index {path} is from a newer Rendler. Upgrade Rendler.")
            indexed = database.execute("SELECT name, fingerprint FROM files").fetchall()
    except sqlite3.Error as error:
        raise InputError(f"Cannot read the index {path}: {error}. Build it again.") from error
    located = _located(indexed, files)
    if version == FORMAT_VERSION:
        return _connect(path), located
    with tempfile.TemporaryDirectory() as scratch:  # An open file outlasts its folder.
        target = path if os.access(path.parent, os.W_OK) else Path(scratch, path.name)
        build_index(located, target)
        return _connect(target), located


def _connect(path: Path) -> sqlite3.Connection:
    # An index is never changed, only replaced, so it needs no locks.
    uri = f"{path.absolute().as_uri()}?mode=ro&immutable=1"
    return sqlite3.connect(uri, uri=True, check_same_thread=False)


def _located(indexed: list[tuple[str, str]], files: Sequence[Path]) -> list[Path]:
    """Files are known by their content, since moving them can change their order."""
    given: dict[str, list[Path]] = {}
    for path in files:
        given.setdefault(file_fingerprint(path), []).append(path)
    found = []
    for name, fingerprint in indexed:
        if not given.get(fingerprint):
            raise InputError(
                f"{name} is gone, or has changed since it was indexed. "
                "Put it back, or start again with another --out."
            )
        found.append(given[fingerprint].pop(0))
    return found
