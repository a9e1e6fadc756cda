"""Writing a run folder. One process at a time may, and writing a fact twice changes nothing."""

import contextlib
import fcntl
import os
import re
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

import msgspec

from rendler.common.errors import InputError
from rendler.model.captures import Capture
from rendler.model.findings import Comparison, Outcome
from rendler.model.pages import Crawl, Page
from rendler.model.plan import Keep, Limit, Plan
from rendler.model.views import Side
from rendler.store.fault_images import fault_images
from rendler.store.files import replacing
from rendler.store.handover import Handover
from rendler.store.run import (
    APPLICATION_ID,
    DATABASE,
    FORMAT_VERSION,
    INDEXES,
    LOG,
    Run,
    check_is_run,
    is_run,
)
from rendler.store.summarizing import summarize

_PAGE_BYTES = 8192  # A crawl or a capture is often just over half of the usual 4,096.
_STAGING_NOTE = "uncollected.txt"
# A capture's own blobs, each with how SQL finds it.
_REMOVABLE = {x: x for x in ("image", "text", "vdom")} | {
    x: f"json_extract(capture, '$.{x}')" for x in ("styles", "panes_image", "panes_vdom")
}
_OWN_BLOBS = ", ".join(_REMOVABLE.values())
_SCHEMA = Path(__file__).with_name("schema.sql")


def check_vacant(folder: Path) -> None:
    if is_run(folder):
        raise InputError(
            f"{folder} already holds a run. Finish it with `rendler resume`, or give another --out."
        )
    if folder.exists() and not (folder.is_dir() and all(map(_is_draft, folder.iterdir()))):
        raise InputError(f"{folder} holds something else. Give a new or empty folder as --out.")


def is_being_written(folder: Path) -> bool:
    lock = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    finally:
        os.close(lock)
    return False


def remove_unbegun(folder: Path, *, keep_folder: bool) -> None:
    """Undo `RunWriter.create`, for a run that is closed and has no results."""
    (folder / DATABASE).unlink()
    (folder / LOG).unlink(missing_ok=True)
    (folder / _STAGING_NOTE).unlink(missing_ok=True)
    if not keep_folder:
        with contextlib.suppress(OSError):
            folder.rmdir()


class RunWriter(Run):
    _mode, _migration = "rw", "upgrade.sql"

    def __init__(self, folder: Path, analysis: int | None = None) -> None:
        check_is_run(folder)
        with contextlib.ExitStack() as on_failure:
            self._lock = os.open(folder, os.O_RDONLY)
            on_failure.callback(os.close, self._lock)
            try:
                fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise InputError(f"Another rendler is still working on {folder}.") from None
            super().__init__(folder, analysis)
            on_failure.pop_all()
        self.handover = Handover(self._db)
        self.has_removed_blobs = False
        self._released: set[str] = set()
        self._fault_image_uses = Counter(self._fault_images() if self.plan.is_lint else ())
        self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")

    @classmethod
    def create(
        cls, folder: Path, plan: Plan, pages: Iterable[Page], cuts: Iterable[Limit] = ()
    ) -> Self:
        """The database appears with its plan and first pages, so any that exists can resume."""
        check_vacant(folder)
        folder.mkdir(parents=True, exist_ok=True)
        with (
            replacing(folder / DATABASE) as draft,
            contextlib.closing(sqlite3.connect(draft)) as db,
        ):
            db.executescript(
                f"PRAGMA page_size = {_PAGE_BYTES}; PRAGMA journal_mode = OFF;"
                f"PRAGMA application_id = {APPLICATION_ID};"
                f"PRAGMA user_version = {FORMAT_VERSION}; {_SCHEMA.read_text()}"
            )
            _add_analysis(db, 1, plan, pages, cuts)
            db.commit()
        return cls(folder)

    def add_analysis(self, plan: Plan, pages: Iterable[Page], cuts: Iterable[Limit]) -> None:
        """From now on it is the one that is shown and written."""
        with self._db:
            _add_analysis(self._db, self.analyses()[-1].id + 1, plan, pages, cuts)
        newest = self.analyses()[-1]
        self.analysis, self.plan, self.started = newest.id, newest.plan, newest.started

    def close(self) -> None:
        # As a single file, the database can be copied alone and read on a read-only disk.
        with contextlib.suppress(sqlite3.OperationalError):
            self._db.executescript("PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE")
        self.blobs.remove_drafts()
        super().close()
        os.close(self._lock)

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        self._released.clear()
        with self._db:
            yield
        if self._released:
            self._remove_unshared(self._released)

    @contextlib.contextmanager
    def durably(self) -> Iterator[None]:
        """Any commit outlasts `kill -9`. One in this block outlasts a power cut too."""
        self._db.execute("PRAGMA synchronous = FULL")
        try:
            yield
        finally:
            self._db.execute("PRAGMA synchronous = NORMAL")

    @property
    def staging_note(self) -> Path:
        return self.folder / _STAGING_NOTE

    @property
    def staging_url(self) -> str | None:
        """The URL under --blobs that may hold pictures which the folder still lacks."""
        note = self.staging_note
        return note.read_text(errors="replace").strip() if note.exists() else None

    @staging_url.setter
    def staging_url(self, url: str | None) -> None:
        if url is None:
            self.staging_note.unlink(missing_ok=True)
        else:
            with replacing(self.staging_note) as draft:
                draft.write_text(f"{url}\n")

    def pictures(self) -> Iterator[str]:
        """The names of all analyses' pictures, thumbnails, texts, VDOMs and styles."""
        query = f"SELECT {_OWN_BLOBS}, json_extract(capture, '$.thumbnail') FROM captures"
        yield from (name for row in self._db.execute(query) for name in row if name)
        yield from self._fault_images()

    def _fault_images(self) -> Iterator[str]:
        for (capture,) in self._db.execute("SELECT capture FROM captures"):
            yield from fault_images(capture).values()

    def add_page(self, page: Page) -> None:
        _add_page(self._db, self.analysis, page)

    def add_cut(self, limit: Limit, patterns: Iterable[str] = ()) -> None:
        self._insert("cuts", limit)
        for pattern in patterns:
            self._insert("cut_patterns", limit, pattern)

    def add_crawl(self, page_id: int, side: Side, crawl: Crawl) -> None:
        self._insert("crawls", page_id, side, _json(crawl))

    def add_capture(self, page_id: int, capture: Capture) -> None:
        blobs = capture.image, capture.text, capture.vdom
        self._insert("captures", page_id, capture.view, capture.take, *blobs, _json(capture))
        self._fault_image_uses.update(capture.fault_images)

    def forget_capture(self, page_id: int, view: str) -> None:
        where = "WHERE analysis = ? AND page = ? AND view = ? AND take = 1"
        self._release(where, page_id, view)
        self._db.execute(f"DELETE FROM captures {where}", (self.analysis, page_id, view))
        self._db.execute(
            "DELETE FROM comparisons WHERE analysis = ? AND page = ? AND ? IN (reference, subject)",
            (self.analysis, page_id, view),
        )

    def add_comparison(self, page_id: int, comparison: Comparison) -> None:
        views = comparison.reference, comparison.subject
        self._insert("comparisons", page_id, *views, _json(comparison))

    def amend(self, page_id: int, fact: Capture | Comparison) -> None:
        if isinstance(fact, Capture):
            update, views = "captures SET capture = ? WHERE view = ? AND take = 1", [fact.view]
        else:
            update = "comparisons SET comparison = ? WHERE reference = ? AND subject = ?"
            views = [fact.reference, fact.subject]
        self._db.execute(
            f"UPDATE {update} AND analysis = ? AND page = ?",
            (_json(fact), *views, self.analysis, page_id),
        )

    def add_outcome(self, page_id: int, outcome: Outcome) -> None:
        why = outcome.why and _json(outcome.why)
        self._insert("outcomes", page_id, outcome.verdict, outcome.reason, why)
        summary = _json(summarize(self.record(self.page(page_id)), self.plan))
        self._insert("summaries (analysis, page, summary)", page_id, summary)
        if self.plan.keep is Keep.PROBLEMS and outcome.verdict.is_sound:
            self._keep_thumbnails_only(page_id)

    def finish(self) -> None:
        with self.transaction():
            self._db.execute(
                "UPDATE analyses SET finished = ? WHERE id = ? AND finished IS NULL",
                (_now(), self.analysis),
            )

    def forget_errors(self) -> None:
        """Make the pages that ended in an error unfinished again."""
        errors = "SELECT page FROM outcomes WHERE analysis = ?1 AND verdict = 'error'"
        with self.transaction():
            self._db.execute(
                f"UPDATE analyses SET finished = NULL WHERE id = ?1 AND EXISTS ({errors})",
                (self.analysis,),
            )
            where = f"WHERE analysis = ?1 AND page IN ({errors})"
            self._release(where)
            for table in ("crawls", "captures", "comparisons", "summaries", "outcomes"):
                self._db.execute(f"DELETE FROM {table} {where}", (self.analysis,))

    def _release(self, where: str, *values: object) -> None:
        """These captures' blobs go when the transaction ends, unless another has them."""
        rows = self._select(f"capture, {_OWN_BLOBS} FROM captures {where}", *values)
        for capture, *names in rows:
            of_faults = fault_images(capture).values()
            self._fault_image_uses.subtract(of_faults)
            self._released.update(filter(None, names), of_faults)

    def _remove_unshared(self, names: Iterable[str]) -> None:
        # Hashes are the dearest keys to index, so only a run that removes a blob pays for it.
        for name, column in _REMOVABLE.items():
            self._db.execute(
                f"CREATE INDEX IF NOT EXISTS captures_by_{name} ON captures ({column}) "
                f"WHERE {column} IS NOT NULL"
            )
        query = " UNION ALL ".join(
            f"SELECT 1 FROM captures WHERE {x} = ?1" for x in _REMOVABLE.values()
        )
        for name in names:
            is_of_fault = self._fault_image_uses[name] > 0
            if not (is_of_fault or self._db.execute(query, (name,)).fetchone()):
                self.has_removed_blobs = True
                self.blobs.path(name).unlink(missing_ok=True)

    def _keep_thumbnails_only(self, page_id: int) -> None:
        where = "WHERE analysis = ? AND page = ?"
        self._release(where, page_id)
        rows = self._select(f"view, take, capture FROM captures {where}", page_id).fetchall()
        for view, take, capture in rows:
            paths = *(f"$.{name}" for name in _REMOVABLE), *fault_images(capture)
            self._db.executemany(
                "UPDATE captures SET image = NULL, text = NULL, vdom = NULL, "
                f"capture = json_remove(capture, ?) {where} AND view = ? AND take = ?",
                ((path, self.analysis, page_id, view, take) for path in paths),
            )

    def _insert(self, table: str, *values: object) -> None:
        marks = ", ?" * len(values)
        self._db.execute(
            f"INSERT OR IGNORE INTO {table} VALUES (?{marks})", (self.analysis, *values)
        )


def _add_analysis(
    db: sqlite3.Connection, number: int, plan: Plan, pages: Iterable[Page], cuts: Iterable[Limit]
) -> None:
    db.execute("INSERT INTO analyses VALUES (?, ?, NULL, ?)", (number, _now(), _json(plan)))
    for page in pages:
        _add_page(db, number, page)
    db.executemany("INSERT INTO cuts VALUES (?, ?)", ((number, each) for each in cuts))


def _add_page(db: sqlite3.Connection, analysis: int, page: Page) -> None:
    facts = (
        page.id,
        page.url,
        page.depth,
        page.listed,
        page.timestamp,
        page.state and _json(page.state),
    )
    db.execute("INSERT OR IGNORE INTO pages VALUES (?, ?, ?, ?, ?, ?)", facts)
    member = analysis, page.id, page.reference_url
    db.execute("INSERT OR IGNORE INTO members VALUES (?, ?, ?)", member)


def _is_draft(path: Path) -> bool:
    """Or an archive's index, which is built before the run begins."""
    if path.name == INDEXES and path.is_dir():
        return all(re.fullmatch(r"\.?[0-9a-f]{16}\.sqlite.*", each.name) for each in path.iterdir())
    return path.match(f".{DATABASE}.*.part")


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
