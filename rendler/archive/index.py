"""An indexed archive: its pages, and its responses to requests."""

import functools
import json
import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from rendler.archive import bodies, keys, limits, lookup
from rendler.archive.blocks import Blocks, take
from rendler.archive.cursor import Address
from rendler.archive.files import file_fingerprint
from rendler.archive.indexing import FORMAT_VERSION
from rendler.archive.listing import json_object, pageinfo_resources
from rendler.archive.pages import address
from rendler.archive.parts import Layer
from rendler.archive.responses import ArchivedResponse, Message, make_response, split
from rendler.archive.rows import Row, State
from rendler.archive.sources import FileBytes, Source
from rendler.common.errors import InputError
from rendler.model.captures import Resource
from rendler.model.reasons import Why
from rendler.web import urls

SCREENSHOT_ROLES = ("view", "fullPage", "fullPageFinal", "scoop")
FIRST_LACKING_ID = 1 << 48  # A run's pages from this id on are those that only its reference has.
_OPEN_PARTS = 8  # one that is a long deflate stream holds up to 15 MB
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
        self._database = _connect(path)
        self._blocks = functools.lru_cache(_OPEN_PARTS)(self._open_part)
        self._source = functools.lru_cache(_OPEN_PARTS)(self._open_source)
        try:
            self._files = _located(self._query("SELECT name, fingerprint FROM files"), files)
        except InputError:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            self._database.close()
        self._blocks.cache_clear()
        self._source.cache_clear()

    def notes(self) -> list[str]:
        return [text for (text,) in self._query("SELECT text FROM notes")]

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
        return next(iter(self._pages(latest, address(url), url)), None)

    def lookup(
        self, method: str, url: str, body: bytes = b"", *, at: float, page_id: str | None = None
    ) -> ArchivedResponse | None:
        if not (wanted := keys.resource_url(url)):
            return None
        method = method.upper()
        search = lookup.Search(self._database, at, page_id)
        with self._lock:
            found = search.find("GET", wanted, b"") if method in ("GET", "HEAD") else None
            if found is None and method != "GET":
                found = search.find(method, wanted, body)
        if found is None:
            return None
        row, match = found
        own = self._message(row)
        original = self._message(self._row(row.original)) if row.original else own
        response = make_response(row, own[0], original, wanted, match)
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
        return split(row, self._blocks(row.part).read(Address(row.member, row.offset), row.length))

    def _read(self, row: Row, limit: int) -> bytes:
        head, payload = self._message(self._row(row.original) if row.original else row)
        return take(bodies.decode(payload, head) if head.size else payload, limit)[:limit]

    def _open_part(self, number: int) -> Blocks:
        query = "SELECT file, layers, gzipped FROM parts WHERE id = ?"
        ((file, layers, gzipped),) = self._query(query, number)
        return Blocks(self._source(file, *(Layer(*each) for each in json.loads(layers))), gzipped)

    def _open_source(self, file: int, *layers: Layer) -> Source:
        if not layers:
            return FileBytes(self._files[file])
        return layers[-1].of(self._source(file, *layers[:-1]))


def _connect(path: Path) -> sqlite3.Connection:
    version = None
    try:
        # An index is never changed, only replaced, so it needs no locks.
        uri = f"{path.absolute().as_uri()}?mode=ro&immutable=1"
        database = sqlite3.connect(uri, uri=True, check_same_thread=False)
        try:
            (version,) = database.execute("PRAGMA user_version").fetchone()
        finally:
            if version != FORMAT_VERSION:
                database.close()
    except sqlite3.Error as error:
        raise InputError(f"Cannot read the index {path}: {error}. Build it again.") from error
    if version != FORMAT_VERSION:
        raise InputError(f"The index {path} is from another version of Rendler. Remove it.")
    return database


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
