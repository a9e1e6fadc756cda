"""Which of an archive's records are its pages, and which were stored about each page."""

import re
import sqlite3
from collections.abc import Collection
from datetime import UTC, datetime

from rendler.archive import keys
from rendler.archive.listing import Listed
from rendler.archive.loading import PAGEINFO
from rendler.archive.lookup import Search
from rendler.archive.rows import Row, State

# Servers answer these with their HTML error page, and call it 200.
_NO_PAGE = re.compile(r"[^?]*(/robots\.txt|\.(ico|css|png|jpe?g|gif|woff2?))", re.IGNORECASE)
_SCOOP_TITLE = "High-Fidelity Web Capture of "


def timestamp(time: float) -> str:
    moment = datetime.fromtimestamp(time, UTC).replace(tzinfo=None)
    digits = "microseconds" if moment.microsecond % 1000 else "milliseconds"
    return moment.isoformat(timespec=digits if moment.microsecond else "seconds") + "Z"


def find_pages(database: sqlite3.Connection, complete: Collection[int]) -> None:
    """`complete` holds the collections whose pages files list all their pages."""
    with_pageinfo = set()
    for collection, rank, *fields in database.execute(
        "SELECT * FROM listed ORDER BY collection, rank, rowid"
    ):
        page = Listed(*fields)
        if rank == PAGEINFO:
            with_pageinfo.add(collection)
        if rank != PAGEINFO or not (collection in complete or _is_known(database, page.page_id)):
            _add_listed(database, collection, page)
    database.execute("CREATE INDEX listed_by_id ON listed (page_id)")
    database.execute("CREATE INDEX listed_by_url ON listed (url, collection)")
    database.execute("CREATE TEMP TABLE visits (page_id PRIMARY KEY)")
    for collection, *fields in database.execute(
        f"""SELECT collection, records.* FROM records JOIN parts ON parts.id = part
        WHERE title IS NOT NULL AND status = 200 AND method = 'GET' AND state < {State.DAMAGED}
        ORDER BY state = {State.ORPHAN}, time, records.id"""
    ):
        row = Row(*fields)
        if collection not in complete and _is_page(database, row, collection, with_pageinfo):
            page = Listed(row.url, row.time, row.title or "", 200, page_id=row.page_id)
            _add(database, collection, page, row.digest)


def _is_known(database: sqlite3.Connection, page_id: str | None) -> bool:
    return bool(database.execute("SELECT 1 FROM pages WHERE page_id = ?", (page_id,)).fetchone())


def _is_page(
    database: sqlite3.Connection, row: Row, collection: int, with_pageinfo: set[int]
) -> bool:
    if _NO_PAGE.fullmatch(row.url) or row.loaded_as not in (None, "document"):
        return False
    listed = "SELECT 1 FROM listed WHERE page_id = ? OR (url = ? AND collection = ?)"
    # Rendler's further views of a page have its id, a slash and their number.
    page_id = row.page_id and row.page_id.partition("/")[0]
    if database.execute(listed, (page_id, row.url, collection)).fetchone():
        return False
    if row.page_id and (row.loaded_as or collection in with_pageinfo):
        # A visit whose pageinfo is lost. Its first document is the page, and the rest are frames.
        visit = database.execute("INSERT OR IGNORE INTO visits VALUES (?)", (row.page_id,))
        return visit.rowcount == 1
    return collection not in with_pageinfo


def _add_listed(database: sqlite3.Connection, collection: int, page: Listed) -> None:
    url = page.url.partition("#")[0]
    search = Search(database, page.time or 0, page.page_id)
    row = next(search.candidates(keys.exact_key(url), keys.loose_key(url)), None)
    if row is None:
        _add(database, collection, page, None)
        return
    title = "" if page.title.startswith(_SCOOP_TITLE) else page.title
    page = page._replace(
        time=page.time or row.time, title=title or row.title or "", status=page.status or row.status
    )
    # Redirects are all alike, wherever they lead.
    _add(database, collection, page, row.digest if row.status == 200 else None)


def _add(database: sqlite3.Connection, collection: int, page: Listed, digest: str | None) -> None:
    time = page.time or 0
    stamp = timestamp(time)
    shown = (page.url, stamp, page.title, page.status, page.depth, page.page_id)
    database.execute(
        """INSERT OR IGNORE INTO pages
        VALUES ((SELECT coalesce(max(number) + 1, 0) FROM pages), ?,?,?,?,?,?,?,?,?,?,?)""",
        (*shown, time, keys.without_scheme(page.url), digest or stamp, collection, page.text),
    )


def attach_records(database: sqlite3.Connection) -> None:
    """Each belongs to one page: that with its id, or else the nearest in time with its URL."""
    for number, role, url, time, page_id, collection in database.execute(
        f"""SELECT records.id, role, url, time, page_id, collection
        FROM records JOIN parts ON parts.id = part WHERE state = {State.ATTACHMENT}"""
    ):
        by_id = "SELECT number FROM pages WHERE page_id = ? ORDER BY url != ? LIMIT 1"
        page = database.execute(by_id, (page_id, url)).fetchone() or _nearest(database, url, time)
        if page is None and role == "scoop":
            main = "SELECT number FROM pages WHERE collection = ? LIMIT 1"
            page = database.execute(main, (collection,)).fetchone()
        if page:
            database.execute("INSERT INTO attachments VALUES (?, ?)", (page[0], number))


def _nearest(database: sqlite3.Connection, url: str, time: float) -> tuple[int] | None:
    query = "SELECT abs(time - ?1), number FROM pages WHERE address = ?2 AND +url = ?3 AND time "
    found = [
        page
        for side in ("<= ?1 ORDER BY time DESC LIMIT 1", "> ?1 ORDER BY time LIMIT 1")
        for page in database.execute(query + side, (time, keys.without_scheme(url), url))
    ]
    return (min(found)[1],) if found else None
