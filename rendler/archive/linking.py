"""Ties between records, made once all files are read: request to response, revisit to original."""

import hashlib
import sqlite3
from pathlib import PurePath

from rendler.archive import keys
from rendler.archive.digests import digest_name
from rendler.archive.limits import MAX_NOTES
from rendler.archive.loading import add_note
from rendler.archive.rows import Row, State
from rendler.common.wording import count, printable, shorten

_EMPTY = {digest_name(hashlib.new(name).hexdigest()) for name in ("sha1", "sha256")}
_HAS_PAYLOAD = f"type != 'revisit' AND state != {State.DAMAGED}"


def pair_requests(database: sqlite3.Connection) -> None:
    """Key each response to another method than GET by its request."""
    database.execute("CREATE INDEX by_record_id ON records (record_id)")
    database.execute(
        "CREATE INDEX by_concurrence ON records (concurrent_to) WHERE concurrent_to IS NOT NULL"
    )
    for record_id, concurrent_to, neighbour, url, *key in database.execute(
        "SELECT * FROM requests"
    ):
        database.execute(
            """UPDATE records SET method = ?, exact = ?, loose = ?, address = ?, sent = ?
            WHERE id = coalesce(
                (SELECT id FROM records WHERE record_id = ? AND url = ?),
                (SELECT id FROM records WHERE concurrent_to = ? AND url = ?),
                ?)""",
            (*key, concurrent_to, url, record_id, url, neighbour),
        )
    database.execute("DROP INDEX by_concurrence")
    database.execute("CREATE INDEX by_exact ON records (exact, state, time)")
    database.execute("CREATE INDEX by_loose ON records (loose, state, time)")
    database.execute("CREATE INDEX by_address ON records (address, state, time)")
    database.execute("CREATE INDEX by_page ON records (page_id, loose) WHERE page_id IS NOT NULL")


def resolve_revisits(database: sqlite3.Connection) -> None:
    if not database.execute("SELECT 1 FROM revisits").fetchone():
        return
    database.execute(f"CREATE INDEX by_digest ON records (digest, state) WHERE {_HAS_PAYLOAD}")
    database.execute(f"CREATE INDEX by_url ON records (exact, time) WHERE {_HAS_PAYLOAD}")
    for number, record_id, url, time, _ in database.execute("SELECT * FROM revisits"):
        row = Row(*database.execute("SELECT * FROM records WHERE id = ?", (number,)).fetchone())
        if row.state == State.DAMAGED:
            continue
        if original := _original(database, row, record_id, url, time or row.time):
            _adopt(database, row, original)
    database.execute(
        f"""UPDATE records SET state = {State.ORPHAN}
        WHERE type = 'revisit' AND state = {State.ATTACHMENT} AND original IS NULL"""
    )
    database.execute("DROP INDEX by_digest")
    database.execute("DROP INDEX by_url")
    _note_orphans(database)


def _original(
    database: sqlite3.Connection, row: Row, record_id: str | None, url: str | None, time: float
) -> Row | None:
    def first(condition: str, *values: object) -> Row | None:
        query = f"SELECT * FROM records WHERE {_HAS_PAYLOAD} AND {condition} LIMIT 1"
        found = database.execute(query, values).fetchone()
        return Row(*found) if found else None

    if record_id and (found := first("record_id = ?", record_id)):
        return found
    # A 304's digest may be that of its own empty body.
    digest = None if row.status == 304 and row.digest in _EMPTY else row.digest
    if digest in _EMPTY:
        return row
    if digest and (found := first("digest = ? ORDER BY state", digest)):
        return found
    key = keys.exact_key(url) if url else row.exact
    found = first(
        "exact = ? AND time < ? AND status = ? ORDER BY time DESC",
        *(key, time + 1, 200 if row.status == 304 else row.status),
    )
    if found and digest and found.digest and len(digest) == len(found.digest):
        return None  # the same URL, with other content
    return found


def _adopt(database: sqlite3.Connection, row: Row, original: Row) -> None:
    if row.status == 304:
        row.status, row.location, row.title = original.status, original.location, original.title
    elif row.title is not None:
        row.title = None if original is row else original.title or ""
    if row.state == State.ORPHAN:
        partial = row.status == 206 or original.state == State.PARTIAL
        row.state = State.PARTIAL if partial else State.WHOLE
    database.execute(
        """UPDATE records SET original = ?, state = ?, status = ?, location = ?, title = ?,
        digest = ? WHERE id = ?""",
        (original.id, row.state, row.status, row.location, row.title, original.digest, row.id),
    )


def _note_orphans(database: sqlite3.Connection) -> None:
    orphans = f"""FROM revisits JOIN records ON records.id = record JOIN parts ON parts.id = part
        WHERE state = {State.ORPHAN}"""
    given = {
        PurePath(name).name
        for (name,) in database.execute("SELECT name FROM files UNION SELECT name FROM parts")
    }
    by_file = f"SELECT parts.file, count(*) {orphans} GROUP BY parts.file"
    for file, number in database.execute(by_file).fetchall():
        named = database.execute(
            f"""SELECT revisits.file {orphans} AND parts.file = :file UNION
            SELECT name FROM requirements
            WHERE collection IN (SELECT collection FROM parts WHERE file = :file) LIMIT 1000""",
            {"file": file},
        )
        names = [
            shorten(printable(n), 200) for (n,) in named if n and PurePath(n).name not in given
        ]
        which = ", ".join(names[:MAX_NOTES]) + (" and more" if len(names) > MAX_NOTES else "")
        (name,) = database.execute("SELECT name FROM files WHERE number = ?", (file,)).fetchone()
        add_note(
            database,
            f"{name} has {count(number, 'revisit')} whose original is in a file that was not "
            f"given. Give {which or 'the files of the earlier crawl'} too.",
        )
