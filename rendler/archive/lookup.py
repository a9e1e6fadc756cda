"""Which record answers a request."""

import json
import re
import sqlite3
from collections.abc import Iterator, Mapping

from rendler.archive import keys, variants
from rendler.archive.responses import asked_range
from rendler.archive.rows import Row, State
from rendler.model.captures import Match
from rendler.model.reasons import Why

_NEIGHBOURS = 16  # records that are considered on each side of the wanted time
_VARIANTS = 200  # the same, of those that have a request's address and other fields
_MAX_HOPS = 8
_VISIT_SECONDS = 120
_POSTED = re.compile(r"[?&]__wb_method=POST&?", re.IGNORECASE)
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
        if (sent := variants.body_fields(body)) is None:
            return None
        rows = (x for x in self._at_address(url, method) if x.status == 200)
        known = (x for x in rows if method == "GET" or x.sent is not None)
        found = [each for x in known if (each := variants.variant_of(url, sent, x))]
        return (best, Match.LOOSE) if (best := variants.best_of(found)) else None

    def is_listed(self, url: str) -> bool:
        query = "SELECT 1 FROM pages WHERE address = ?"
        return bool(self._database.execute(query, (keys.without_scheme(url),)).fetchone())

    def under_other_name(self, url: str) -> str | None:
        """The URL with `www.` or without it, if that is stored and does not lead back."""
        scheme, _, rest = url.partition("://")
        other = f"{scheme}://{rest[4:] if rest.startswith('www.') else f'www.{rest}'}"
        found = self.find("GET", other, b"")
        return other if found and not _stays(found[0], keys.loose_key(url)) else None

    def posted_page(self, url: str) -> tuple[Row, Match] | None:
        """The answer to the form that led to it. Webrecorder's tools add its data to the URL."""
        target, *form = _POSTED.split(url, 1)
        posts = [
            row
            for row in self._at_address(target, "POST")
            if keys.plain_query(row.url) == keys.plain_query(target)
            if (row.title is not None or row.location) and row.loaded_as in (None, "document")
            if not (form and row.sent)
            or json.loads(row.sent) == variants.body_fields(form[0].encode())
        ]
        # Another visit's is another page, such as the results of another search.
        own = (x for x in posts if form or self._is_of_this_visit(x))
        return next(((x, Match.LOOSE) for x in own if not _stays(x, keys.loose_key(url))), None)

    def holding(self, row: Row, wanted_range: str) -> Row | None:
        """In place of one range of a resource that cannot be joined, the one that is asked for."""
        if row.status != 206 or not wanted_range:
            return row
        query = """SELECT first, last, total, records.* FROM ranges JOIN records ON id = record
            WHERE exact = ? ORDER BY last DESC"""
        held = self._database.execute(query, (row.exact,)).fetchall()
        starting = (x for x in held if (asked_range(wanted_range, x[2]) or [None])[0] == x[0])
        return next((Row(*each[3:]) for each in starting), None if held else row)

    def _is_of_this_visit(self, row: Row) -> bool:
        if row.page_id and self._page_id:
            return row.page_id == self._page_id
        return abs(row.time - self._at) < _VISIT_SECONDS

    def _at_address(self, url: str, method: str) -> list[Row]:
        values = {"key": keys.address_key(url, method), "at": self._at}
        rows = self._nearest(f"address = :key AND state = {State.WHOLE}", values, _VARIANTS)
        return sorted(rows, key=lambda row: row.page_id is None or row.page_id != self._page_id)

    def _nearest(self, wanted: str, values: Mapping[str, object], limit: int) -> list[Row]:
        near = [
            Row(*row)
            for side in ("time < :at ORDER BY time DESC", "time >= :at ORDER BY time")
            for row in self._database.execute(
                f"SELECT * FROM records WHERE {wanted} AND {side} LIMIT {limit}", values
            )
        ]
        return sorted(near, key=lambda row: (abs(row.time - self._at), row.id))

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
            yield from self._nearest(wanted, values, _NEIGHBOURS)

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
