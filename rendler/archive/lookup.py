"""Which record answers a request."""

import sqlite3
from collections.abc import Iterator

from rendler.archive import keys
from rendler.archive.rows import Row, State
from rendler.model.captures import Match
from rendler.model.reasons import Why

_NEIGHBOURS = 16  # records that are considered on each side of the wanted time
_MAX_HOPS = 8
_REASONS = {
    State.WHOLE: Why.SELF_REDIRECT,
    State.ORPHAN: Why.ORPHAN_REVISIT,
    State.DAMAGED: Why.DAMAGED_RECORD,
}


class Search:
    """Requests as they were made at one time, by one page."""

    def __init__(self, database: sqlite3.Connection, at: float, page_id: str | None) -> None:
        self._database, self._at, self._page_id = database, at, page_id

    def find(self, method: str, url: str, body: bytes) -> tuple[Row, Match] | None:
        exact, loose = keys.exact_key(url, method, body), keys.loose_key(url, method, body)
        circular = None
        for row in self.candidates(exact, loose):
            if method != "GET" or not self._leads_back(row, exact):
                return row, Match.EXACT
            if not _stays(row, loose):
                circular = circular or row
        if circular:  # the site itself went round in circles, and so must the replay
            return circular, Match.EXACT
        for row in self.candidates(None, loose):
            if not _stays(row, loose):
                return row, Match.LOOSE
        return None

    def candidates(self, exact: int | None, loose: int) -> Iterator[Row]:
        """Records with this exact key, or without one this loose key. The best come first.

        A logo has a record for every page, so no query here reads all that have its key.
        """
        database, at, page_id = self._database, self._at, self._page_id
        column, key = ("loose", loose) if exact is None else ("exact", exact)
        for state in (State.WHOLE, State.PARTIAL):
            wanted = f"{column} = :key AND state = {state}"
            values = {"key": key, "loose": loose, "at": at, "page_id": page_id}
            if page_id:
                own = f"""SELECT * FROM records INDEXED BY by_page
                    WHERE page_id = :page_id AND loose = :loose AND {wanted}
                    ORDER BY abs(time - :at), id LIMIT {_NEIGHBOURS}"""
                yield from (Row(*row) for row in database.execute(own, values).fetchall())
            near = [
                Row(*row)
                for side in ("time < :at ORDER BY time DESC", "time >= :at ORDER BY time")
                for row in database.execute(
                    f"SELECT * FROM records WHERE {wanted} AND {side} LIMIT {_NEIGHBOURS}", values
                )
            ]
            yield from sorted(near, key=lambda row: (abs(row.time - at), row.id))

    def _leads_back(self, row: Row, start: int) -> bool:
        """Sites redirect to set a cookie and then back, and only that cookie ends the loop."""
        location = row.location
        for _ in range(_MAX_HOPS):
            if location is None:
                return False
            if (exact := keys.exact_key(location)) == start:
                return True
            rows = list(self.candidates(exact, keys.loose_key(location)))
            # Where a hop has a record that is no redirect, that hop can end the loop itself.
            location = rows[0].location if rows and all(each.location for each in rows) else None
        return False


def _stays(row: Row, loose: int) -> bool:
    return row.location is not None and keys.loose_key(row.location) == loose


def explain_missing(database: sqlite3.Connection, url: str) -> Why | None:
    if Search(database, 0, None).find("GET", url, b""):
        return None
    query = "SELECT max(state) FROM records WHERE loose = ?"
    (state,) = database.execute(query, (keys.loose_key(url),)).fetchone()
    if state == State.WHOLE:
        query = "SELECT min(state) FROM records WHERE exact = ?"
        (state,) = database.execute(query, (keys.exact_key(url),)).fetchone()
    return _REASONS.get(state)
