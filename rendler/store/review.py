"""review.sqlite: decisions, notes and the sign-off.

It is a file of its own, so that it can be written while a run holds run.sqlite.
"""

import contextlib
import itertools
import os
import sqlite3
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import Self

from msgspec import Struct
from msgspec.json import Decoder, decode, encode
from msgspec.structs import replace

from rendler.common.errors import InputError
from rendler.common.wording import shorten
from rendler.model.approvals import ERROR, UNCHECKED
from rendler.store.format1.differences import upgraded
from rendler.store.summaries import Problem

DATABASE = "review.sqlite"
_SCHEMA = Path(__file__).with_name("review.sql")
_PROBLEMS = Decoder(tuple[Problem, ...])
_WRITE_NOTE, _DELETE_NOTE = "write note", "delete note"


class Choice(StrEnum):
    APPROVE = "approve"
    REJECT = "reject"
    CLEAR = "clear"


class Rating(StrEnum):
    EXCELLENT = "Excellent!"
    GOOD = "Good"
    FAIR = "Fair"
    POOR = "Poor"
    BAD = "Bad"


class Action(Struct, frozen=True):
    id: int
    label: str
    note: tuple[int, str] | None  # the page and the text, if it wrote one


class Decision(Struct, frozen=True):
    choice: Choice
    group: str | None  # None: the whole page
    analysis: int
    author: str
    time: str
    problems: tuple[Problem, ...]

    def covers(self, other: "Decision") -> bool:
        return self.group in (None, other.group)


class Note(Struct, frozen=True):
    id: int
    author: str
    time: str
    text: str


class Signoff(Struct, frozen=True):
    rating: Rating
    description: str
    author: str
    time: str


class Review:
    """A run's review. One that has not begun reads as empty, and leaves no file."""

    def __init__(self, folder: Path, *, writing: bool = False) -> None:
        path = folder / DATABASE
        if path.is_symlink():
            raise InputError(f"{path} is a link. Put the file itself in the run's folder.")
        if writing and not is_writable(folder):
            raise InputError(f"{folder} is read-only. Review a copy of it to make decisions.")
        is_begun = path.is_file() and path.stat().st_size > 0
        self._db = sqlite3.connect(path if writing or is_begun else ":memory:", timeout=60)
        try:
            # EXTRA also syncs the journal's removal, which is what commits.
            self._db.execute("PRAGMA synchronous = EXTRA")
            tables = {name for (name,) in self._db.execute("SELECT name FROM sqlite_master")}
            if not tables or (writing and "note_actions" not in tables):
                self._db.executescript(f"BEGIN IMMEDIATE; {_SCHEMA.read_text()} COMMIT")
        except sqlite3.DatabaseError as error:
            self._db.close()
            raise InputError(f"{path} cannot be used: {error}.") from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._db.close()

    @property
    def revision(self) -> int:
        return int(self._db.execute("SELECT revision FROM review").fetchone()[0])

    @property
    def signoff(self) -> Signoff | None:
        (text,) = self._db.execute("SELECT signoff FROM review").fetchone()
        return decode(text, type=Signoff) if text else None

    def last_action(self, author: str) -> Action | None:
        query = "SELECT id, label, choice FROM actions WHERE author = ? AND NOT undone"
        last = self._db.execute(f"{query} ORDER BY id DESC LIMIT 1", (author,)).fetchone()
        if not last:
            return None
        action, label, choice = last
        query = "SELECT page, text FROM note_actions WHERE action = ?"
        note = self._db.execute(query, (action,)).fetchone() if choice == _WRITE_NOTE else None
        return Action(action, label, note)

    def decided_by_others(self, author: str, since: int) -> dict[int, str]:
        """Who else has changed each page's decisions after that revision."""
        query = "SELECT page, author FROM actions CROSS JOIN decisions ON id = action"
        rows = self._db.execute(f"{query} WHERE revision > ? AND author != ?", (since, author))
        return dict(rows)

    def pages_decided(self, since: int = 0) -> set[int]:
        """The pages whose decisions have changed after that revision."""
        changed = "SELECT id FROM actions WHERE revision > ?"
        rows = self._db.execute(f"SELECT page FROM decisions WHERE action IN ({changed})", (since,))
        return {page for (page,) in rows}

    def decisions(self, page: int, analysis: int, *proposed: Decision) -> list[Decision]:
        """Those that hold in an analysis. A decision replaces the earlier ones that it covers.

        But the analysis's own outrank those of others, and approvals in several analyses add up.
        `proposed` ones count as if they were made now.
        """
        rows = self._db.execute(
            'SELECT choice, "group", analysis, author, time, problems FROM decisions '
            "JOIN actions ON id = action WHERE page = ? AND NOT undone ORDER BY action",
            (page,),
        )
        held: list[Decision] = []
        for new in (*itertools.starmap(_decision, rows), *proposed):
            others = [each for each in held if each.analysis != new.analysis]
            own = [each for each in others if each.analysis == analysis]
            if not any(each.covers(new) for each in own):
                added = [x for x in others if x.choice is new.choice is Choice.APPROVE]
                held = [x for x in held if x in own + added or not new.covers(x)] + [new]
        return [each for each in held if each.choice is not Choice.CLEAR]

    def notes(self, page: int) -> list[Note]:
        query = "SELECT id, author, time, text FROM notes WHERE page = ? ORDER BY id"
        return [Note(*row) for row in self._db.execute(query, (page,))]

    def note_counts(self) -> dict[int, int]:
        return dict(self._db.execute("SELECT page, count(*) FROM notes GROUP BY page"))

    def decide(
        self,
        choice: Choice,
        pages: Iterable[tuple[int, tuple[Problem, ...]]],
        *,
        group: str | None = None,
        analysis: int,
        label: str,
        author: str,
    ) -> None:
        with self._change():
            action = self._add_action(label, author, analysis, choice, group)
            rows = ((page, action, encode(problems).decode()) for page, problems in pages)
            self._db.executemany("INSERT INTO decisions VALUES (?, ?, ?)", rows)

    def undo(self, action: int, author: str) -> None:
        with self._change():
            query = "SELECT choice FROM actions WHERE id = ? AND author = ? AND NOT undone"
            if not (found := self._db.execute(query, (action, author)).fetchone()):
                raise InputError(f"That is undone already, or {author} did not do it.")
            query = "UPDATE actions SET undone = 1, revision = ? WHERE id = ?"
            self._db.execute(query, (self.revision, action))
            note = "FROM note_actions WHERE action = ?"
            if found[0] == _WRITE_NOTE:
                self._db.execute(f"DELETE FROM notes WHERE id = (SELECT note {note})", (action,))
            elif found[0] == _DELETE_NOTE:
                query = f"INSERT OR IGNORE INTO notes SELECT note, page, author, time, text {note}"
                self._db.execute(query, (action,))

    def add_note(self, page: int, author: str, text: str) -> None:
        with self._change():
            query = "INSERT INTO notes VALUES (NULL, ?, ?, ?, ?)"
            note = self._db.execute(query, (page, author, _now(), text)).lastrowid
            self._add_note_action(_WRITE_NOTE, "Wrote a note", note, author)

    def remove_note(self, note: int, author: str) -> None:
        with self._change():
            self._add_note_action(_DELETE_NOTE, "Deleted a note", note, author)
            self._db.execute("DELETE FROM notes WHERE id = ?", (note,))

    def sign_off(self, rating: Rating, description: str, author: str) -> None:
        with self._change():
            signoff = encode(Signoff(rating, description, author, _now())).decode()
            self._db.execute("UPDATE review SET signoff = ?", (signoff,))

    def _add_action(
        self, label: str, author: str, analysis: int, choice: str, group: str | None = None
    ) -> int | None:
        facts = label, author, _now(), analysis, choice, group, self.revision
        query = "INSERT INTO actions VALUES (NULL, ?, ?, ?, ?, ?, ?, 0, ?)"
        return self._db.execute(query, facts).lastrowid

    def _add_note_action(self, choice: str, done: str, note: int | None, author: str) -> None:
        if not (found := self._db.execute("SELECT * FROM notes WHERE id = ?", (note,)).fetchone()):
            raise InputError("That note is deleted already.")
        label = f"{done}: {shorten(' '.join(found[-1].split()), 60)}"
        action = self._add_action(label, author, 0, choice)  # A note is of no one analysis.
        self._db.execute("INSERT INTO note_actions VALUES (?, ?, ?, ?, ?, ?)", (action, *found))

    @contextlib.contextmanager
    def _change(self) -> Iterator[None]:
        with self._db:
            self._db.execute("UPDATE review SET revision = revision + 1")
            yield


def _decision(
    choice: str, group: str | None, analysis: int, author: str, time: str, text: str
) -> Decision:
    problems = tuple(map(_upgraded, _PROBLEMS.decode(text)))
    group = problems[0].group if group and problems else group
    return Decision(Choice(choice), group, analysis, author, time, problems)


def _upgraded(problem: Problem) -> Problem:
    difference = upgraded(problem.difference)
    is_reason = difference.kind in (ERROR, UNCHECKED)
    return Problem.of_reason(difference) if is_reason else replace(problem, difference=difference)


def is_writable(folder: Path) -> bool:
    return all(os.access(each, os.W_OK) for each in (folder, folder / DATABASE) if each.exists())


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
