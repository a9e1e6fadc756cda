"""Opening a run folder, and reading what it holds."""

import sqlite3
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from msgspec.json import decode, encode
from msgspec.structs import replace

from rendler.common.errors import InputError
from rendler.model.findings import Outcome, Verdict
from rendler.model.pages import Found, Page, PageRecord
from rendler.model.plan import Limit, Plan
from rendler.model.reasons import Why
from rendler.model.views import Side
from rendler.store.blobs import BlobFolder
from rendler.store.format1.differences import upgraded_approvals
from rendler.store.format1.reasons import SAMPLE_NOTE
from rendler.store.records import SOURCES, assemble, assemble_all, outcome_of, page_of
from rendler.store.summaries import Summary
from rendler.store.summarizing import summarize

DATABASE = "run.sqlite"
LOG = "run.log"
INDEXES = "indexes"  # of the archives that the run reads
FORMAT_VERSION = 2
APPLICATION_ID = int.from_bytes(b"RNDL")
_PAGE = "id, url, depth, reference_url, listed, timestamp, state"
_FORMAT_1 = Path(__file__).with_name("format1")
_PAGES = f"{_PAGE} FROM members JOIN pages ON id = members.page WHERE members.analysis = ?1"


@dataclass(frozen=True)
class Analysis:
    id: int  # from 1
    started: str  # ISO 8601, in UTC
    finished: str | None
    plan: Plan


def _plan(text: str) -> Plan:
    plan = decode(text, type=Plan)
    plan = replace(plan, approvals=upgraded_approvals(plan.approvals))
    if plan.is_qa and plan.sample_note is None:
        notes = (each for each in plan.notes if each.startswith(SAMPLE_NOTE))
        return replace(plan, sample_note=next(notes, ""))
    return plan


def is_run(folder: Path) -> bool:
    return (folder / DATABASE).is_file()


def check_is_run(folder: Path) -> None:
    if not is_run(folder):
        problem = f"holds no {DATABASE}" if folder.is_dir() else "is no folder"
        raise InputError(f"{folder} is not a Rendler run: it {problem}.")


def is_part_of_a_run(path: Path) -> bool:
    """Its databases, blobs, indexes and log. Its reports can be written again."""
    path = path.resolve()
    return any(
        is_run(each.parent) and (each.name in ("blobs", INDEXES, LOG) or ".sqlite" in each.name)
        for each in (path, *path.parents)
    )


class Run:
    """A run folder, showing one analysis: by default the newest. It may be read during a run."""

    _mode, _migration = "ro", "views.sql"

    def __init__(self, folder: Path, analysis: int | None = None) -> None:
        check_is_run(folder)
        self.folder = folder
        self.blobs = BlobFolder(folder)
        uri = f"{(folder / DATABASE).resolve().as_uri()}?mode={self._mode}"
        try:
            self._db = sqlite3.connect(uri, uri=True)
            if self._format() == 1:
                self._db.executescript((_FORMAT_1 / self._migration).read_text())
            analyses = {each.id: each for each in self.analyses()}
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorname.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
                raise
            raise InputError(f"{folder / DATABASE} cannot be read: {error}.") from None
        if (shown := analyses.get(max(analyses) if analysis is None else analysis)) is None:
            self._db.close()
            raise InputError(f"{folder} has no analysis {analysis}: its last is {max(analyses)}.")
        self.analysis, self.plan, self.started = shown.id, shown.plan, shown.started

    def _format(self) -> int:
        (application,) = self._db.execute("PRAGMA application_id").fetchone()
        (version,) = self._db.execute("PRAGMA user_version").fetchone()
        if application != APPLICATION_ID:
            raise InputError(f"{self.folder / DATABASE} was not written by Rendler.")
        if version > FORMAT_VERSION:
            raise InputError(
                f"{self.folder} was written by a newer Rendler, in format {version}; "
                f"this one reads up to format {FORMAT_VERSION}. Upgrade Rendler."
            )
        return int(version)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._db.close()

    def analyses(self) -> list[Analysis]:
        """The oldest first."""
        rows = self._db.execute("SELECT id, started, finished, plan FROM analyses ORDER BY id")
        return [Analysis(row[0], row[1], row[2], _plan(row[3])) for row in rows]

    @property
    def is_finished(self) -> bool:
        return self._select("finished FROM analyses WHERE id = ?").fetchone()[0] is not None

    @property
    def has_results(self) -> bool:
        return self._db.execute("SELECT 1 FROM crawls").fetchone() is not None

    def cuts(self) -> list[Limit]:
        return [Limit(option) for (option,) in self._select("option FROM cuts WHERE analysis = ?")]

    def has_cut_pages(self) -> bool:
        return any(limit is not Limit.MAX_STATES for limit in self.cuts())

    def cut_patterns(self, limit: Limit = Limit.MAX_PAGES) -> list[str]:
        """The URL patterns of which it left pages or states out, those with the most first."""
        query = "pattern FROM cut_patterns WHERE analysis = ? AND option = ? ORDER BY rowid"
        return [pattern for (pattern,) in self._select(query, limit)]

    def verdicts(self) -> Counter[Verdict]:
        rows = self._select("verdict, count(*) FROM outcomes WHERE analysis = ? GROUP BY verdict")
        return Counter({Verdict(verdict): number for verdict, number in rows})

    def internal_errors(self) -> int:
        """How many pages Rendler itself has failed on."""
        query = "count(*) FROM outcomes WHERE analysis = ? AND json_extract(why, '$.rule') = ?"
        return int(self._select(query, Why.INTERNAL_ERROR.id).fetchone()[0])

    def page_count(self) -> int:
        return int(self._select("count(*) FROM members WHERE analysis = ?").fetchone()[0])

    def pages(self) -> Iterator[Page]:
        return (page_of(*row) for row in self._select(f"{_PAGES} ORDER BY page"))

    def page(self, page_id: int) -> Page:
        """Raises KeyError if this analysis has no such page."""
        if (row := self._select(f"{_PAGES} AND page = ?2", page_id).fetchone()) is None:
            raise KeyError(page_id)
        return page_of(*row)

    def find(self, url: str, state: str = "") -> PageRecord | None:
        page = next((each for each in self.pages_at(url) if each.state_name == state), None)
        return self.record(page) if page else None

    def pages_at(self, url: str) -> list[Page]:
        """With their states."""
        same = "page IN (SELECT id FROM pages WHERE url = ?2)"
        return [page_of(*row) for row in self._select(f"{_PAGES} AND {same} ORDER BY page", url)]

    def image_beside(self, vdom: str) -> str | None:
        """The picture of a capture that has this VDOM. Both are blobs' names."""
        query = "SELECT image FROM captures WHERE vdom = ? AND image IS NOT NULL"
        return next((str(image) for (image,) in self._db.execute(query, (vdom,))), None)

    def outcomes(self) -> Iterator[tuple[Page, Outcome]]:
        """In discovery order."""
        rows = self._select(
            f"{_PAGE}, verdict, reason, why FROM outcomes JOIN members USING (analysis, page) "
            "JOIN pages ON id = page WHERE analysis = ? ORDER BY page"
        )
        return ((page := page_of(*row[:-3]), outcome_of(page, *row[-3:])) for row in rows)

    def finished(self) -> Iterator[PageRecord]:
        """The pages that have an outcome, in discovery order."""
        has_one = "EXISTS (SELECT 1 FROM outcomes WHERE analysis = ?1 AND page = id)"
        rows = self._select(f"{_PAGES} AND {has_one} ORDER BY page")
        return self._records(page_of(*row) for row in rows)

    def page_urls(self) -> Iterator[str]:
        """Those that were pages on the subject, and no redirects to others."""
        for record in self.finished():
            is_page = record.captures and record.crawls[Side.SUBJECT].found is Found.PAGE
            if is_page and not record.page.state:
                yield record.page.url

    def records(self) -> Iterator[PageRecord]:
        """Of all pages, in discovery order."""
        return self._records(self.pages())

    def record(self, page: Page) -> PageRecord:
        tables = (self._select(f"{x} WHERE analysis = ? AND page = ?", page.id) for x in SOURCES)
        return assemble(page, *tables)

    def _records(self, pages: Iterator[Page]) -> Iterator[PageRecord]:
        tables = (self._select(f"{each} WHERE analysis = ? ORDER BY page") for each in SOURCES)
        return assemble_all(pages, tables)

    def summary(self, page_id: int) -> Summary | None:
        """None until the page is finished."""
        rows = self._select("summary FROM summaries WHERE analysis = ? AND page = ?", page_id)
        return next((self._summary(text) for (text,) in rows), None)

    def summaries(self) -> Iterator[Summary]:
        """In discovery order."""
        rows = self._select("summary FROM summaries WHERE analysis = ? ORDER BY page")
        return (self._summary(text) for (text,) in rows)

    def summaries_after(self, mark: int) -> Iterator[tuple[int, Summary]]:
        """In the order in which they were written, each with its own mark."""
        rows = self._select("id, summary FROM summaries WHERE +analysis = ? AND id > ?", mark)
        return ((mark, self._summary(text)) for mark, text in rows)

    def _summary(self, text: str) -> Summary:
        stored = decode(text, type=Summary)
        if stored.is_outdated or (self.plan.is_qa and stored.missing is None):
            return summarize(self.record(self.page(stored.page)), self.plan)
        return stored

    def summary_count(self, up_to: int) -> int:
        rows = self._select("count(*) FROM summaries WHERE analysis = ? AND +id <= ?", up_to)
        return int(rows.fetchone()[0])

    def last_mark(self) -> int:
        """It grows with each page that any analysis finishes."""
        return int(self._db.execute("SELECT max(id) FROM summaries").fetchone()[0] or 0)

    def linking_to(self, url: str, limit: int) -> list[Page]:
        """This reads the links of all pages."""
        links = "EXISTS (SELECT 1 FROM json_each(crawl, '$.links') WHERE value = ?2)"
        query = f"DISTINCT page FROM crawls WHERE analysis = ?1 AND instr(crawl, ?3) AND {links}"
        rows = self._select(f"{query} LIMIT ?4", url, encode(url).decode(), limit)
        return [self.page(page) for (page,) in rows.fetchall()]

    def url_range(self) -> tuple[str, str]:
        """The first and last in the alphabet: what these two begin with, all do."""
        query = "SELECT (SELECT min(url) FROM pages), (SELECT max(url) FROM pages)"
        first, last = self._db.execute(query).fetchone()
        return first or "", last or ""

    def _select(self, query: str, *values: object) -> sqlite3.Cursor:
        """The query's first parameter is the analysis."""
        return self._db.execute(f"SELECT {query}", (self.analysis, *values))
