"""Responses that are stored in pieces: segments (WARC 1.1, 7), and ranges (RFC 9110, 14)."""

import itertools
import sqlite3
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from rendler.archive import bodies, digests
from rendler.archive.limits import MAX_NOTES
from rendler.archive.loading import add_note, add_rows
from rendler.archive.responses import Message, sliced, split
from rendler.archive.rows import JOINED, Row, State
from rendler.common.wording import shorten

Read = Callable[[Row], Iterator[bytes]]  # a record's block
PIECES = """SELECT skip, records.* FROM pieces JOIN records ON id = record
    WHERE whole = ? ORDER BY pieces.rowid"""


def message_of(row: Row, pieces: list[tuple[int, Row]], read: Read) -> Message:
    """Each piece comes with how much of its start the ones before it have already."""
    if row.type != JOINED:
        blocks = map(read, [row, *(each for _, each in pieces)])
        return split(row, itertools.chain.from_iterable(blocks))

    def payload(skip: int, piece: Row) -> Iterator[bytes]:
        head, stored = split(piece, read(piece))
        return sliced(bodies.unchunked(stored, head), skip, None)

    head, _ = split(row, read(row))
    return head, itertools.chain.from_iterable(itertools.starmap(payload, pieces))


def join_segments(database: sqlite3.Connection, read: Read) -> None:
    """The first segment stands for the whole. Without all the others, it stays partial."""
    faults = []
    firsts = "SELECT stated, records.* FROM segments JOIN records ON id = record WHERE number = 1"
    database.execute("CREATE INDEX by_origin ON segments (origin, number)")
    for stated, *fields in database.execute(firsts).fetchall():
        first = Row(*fields)
        found = database.execute(
            """SELECT number, total, records.* FROM segments JOIN records ON id = record
            WHERE origin = ? AND number > 1 GROUP BY number ORDER BY number""",
            (first.record_id,),
        ).fetchall()
        pieces = [(0, Row(*fields)) for _, _, *fields in found]
        length = first.length + sum(each.length for _, each in pieces)
        if not found or found[-1][:2] != (len(found) + 1, length):
            faults.append(f"{shorten(first.url, 200)} lacks some of its segments.")
            continue
        _add_pieces(database, first, pieces)
        if first.state == State.PARTIAL and first.status != 206:
            database.execute("UPDATE records SET state = ? WHERE id = ?", (State.WHOLE, first.id))
        if not _fits(stated, first, pieces, read):
            faults.append(f"{shorten(first.url, 200)} does not fit its digest.")
    for fault in faults[:MAX_NOTES]:
        add_note(database, fault)


def _fits(stated: str, first: Row, pieces: list[tuple[int, Row]], read: Read) -> bool:
    head, _ = message_of(first, pieces, read)
    return digests.payload_fits(stated, head, lambda: message_of(first, pieces, read)[1])


def join_ranges(database: sqlite3.Connection) -> None:
    """Ranges of one version of a resource that leave no gap get a record for the whole."""
    ranges = database.execute(
        f"""SELECT exact, validator, total, first, last, records.* FROM ranges
        JOIN records ON id = record WHERE state = {State.PARTIAL} AND method = 'GET'
        ORDER BY exact, validator, total, first, last DESC"""
    )
    wholes = []
    for (_, _, total), parts in itertools.groupby(ranges, key=lambda each: each[:3]):
        pieces, reached = [], 0
        for _, _, _, first, last, *fields in parts:
            if first <= reached <= last:
                pieces.append((reached - first, Row(*fields)))
                reached = last + 1
        if reached == total:
            wholes.append(pieces)
    for pieces in wholes:
        (number,) = database.execute("SELECT max(id) + 1 FROM records").fetchone()
        whole = replace(pieces[0][1], id=number, type=JOINED, status=200, state=State.WHOLE.value)
        add_rows(database, [replace(whole, digest=None, record_id=None)])
        _add_pieces(database, whole, pieces)


def _add_pieces(database: sqlite3.Connection, whole: Row, pieces: list[tuple[int, Row]]) -> None:
    rows = ((whole.id, each.id, skip) for skip, each in pieces)
    database.executemany("INSERT INTO pieces VALUES (?, ?, ?)", rows)
