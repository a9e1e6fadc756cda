"""Opening a run folder, and reading what it holds."""

import sqlite3
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Self

from msgspec.json import decode

from rendler.errors import InputError
from rendler.model import Capture, Comparison, Crawl, Outcome, Page, PageRecord, Side, Verdict
from rendler.plan import Limit, Plan
from rendler.store.blobs import BlobFolder

DATABASE = "run.sqlite"
FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"RNDL")


def is_run(folder: Path) -> bool:
    return (folder / DATABASE).is_file()


class Run:
    """A run folder, showing its newest analysis. It may be read while it is written."""

    _mode = "ro"

    def __init__(self, folder: Path) -> None:
        if not is_run(folder):
            problem = f"holds no {DATABASE}" if folder.is_dir() else "is no folder"
            raise InputError(f"{folder} is not a Rendler run: it {problem}.")
        self.folder = folder
        self.blobs = BlobFolder(folder)
        uri = f"{(folder / DATABASE).resolve().as_uri()}?mode={self._mode}"
        try:
            self._db = sqlite3.connect(uri, uri=True)
            self._check_format()
            newest = "SELECT id, plan, started FROM analyses ORDER BY id DESC LIMIT 1"
            self._analysis, plan, self.started = self._db.execute(newest).fetchone()
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorname.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
                raise
            raise InputError(f"{folder / DATABASE} cannot be read: {error}.") from None
        self.plan = decode(plan, type=Plan)

    def _check_format(self) -> None:
        (application,) = self._db.execute("PRAGMA application_id").fetchone()
        (version,) = self._db.execute("PRAGMA user_version").fetchone()
        if application != APPLICATION_ID:
            raise InputError(f"{self.folder / DATABASE} was not written by Rendler.")
        if version > FORMAT_VERSION:
            raise InputError(
                f"{self.folder} was written by a newer Rendler, in format {version}; "
                f"this one reads up to format {FORMAT_VERSION}. Upgrade Rendler."
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._db.close()

    @property
    def is_finished(self) -> bool:
        return self._select("finished FROM analyses WHERE id = ?").fetchone()[0] is not None

    @property
    def has_results(self) -> bool:
        return self._db.execute("SELECT 1 FROM crawls").fetchone() is not None

    def cuts(self) -> list[Limit]:
        return [Limit(option) for (option,) in self._select("option FROM cuts WHERE analysis = ?")]

    def verdicts(self) -> Counter[Verdict]:
        rows = self._select("verdict, count(*) FROM outcomes WHERE analysis = ? GROUP BY verdict")
        return Counter({Verdict(verdict): number for verdict, number in rows})

    def page_count(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM pages").fetchone()[0])

    def pages(self) -> Iterator[Page]:
        return (Page(*row) for row in self._db.execute("SELECT * FROM pages ORDER BY id"))

    def page(self, page_id: int) -> Page:
        return Page(*self._db.execute("SELECT * FROM pages WHERE id = ?", (page_id,)).fetchone())

    def find(self, url: str) -> PageRecord | None:
        query = "SELECT * FROM pages WHERE url = ? ORDER BY id LIMIT 1"
        row = self._db.execute(query, (url,)).fetchone()
        return self.record(Page(*row)) if row else None

    def image_beside(self, vdom: str) -> str | None:
        """The picture of a capture that has this VDOM. Both are blobs' names."""
        query = "SELECT image FROM captures WHERE vdom = ? AND image IS NOT NULL"
        return next((str(image) for (image,) in self._db.execute(query, (vdom,))), None)

    def finished(self) -> Iterator[PageRecord]:
        """The pages that have an outcome, in discovery order."""
        query = "pages.* FROM outcomes JOIN pages ON id = page WHERE analysis = ? ORDER BY page"
        return (self.record(Page(*row)) for row in self._select(query))

    def record(self, page: Page) -> PageRecord:
        def rows(columns: str, table: str) -> sqlite3.Cursor:
            return self._select(f"{columns} FROM {table} WHERE analysis = ? AND page = ?", page.id)

        record = PageRecord(page)
        for side, crawl in rows("side, crawl", "crawls"):
            record.crawls[Side(side)] = decode(crawl, type=Crawl)
        for _, view, text in sorted(rows("take, view, capture", "captures")):
            if (capture := decode(text, type=Capture)).take == 1:
                record.captures[view] = capture
            else:
                record.retakes.setdefault(view, []).append(capture)
        for *views, comparison in rows("reference, subject, comparison", "comparisons"):
            record.comparisons[views[0], views[1]] = decode(comparison, type=Comparison)
        for verdict, reason in rows("verdict, reason", "outcomes"):
            record.outcome = Outcome(Verdict(verdict), reason)
        return record

    def _select(self, query: str, *values: object) -> sqlite3.Cursor:
        """The query's first parameter is the analysis."""
        return self._db.execute(f"SELECT {query}", (self._analysis, *values))
