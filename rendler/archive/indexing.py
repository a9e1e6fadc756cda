"""Building an archive's index."""

import contextlib
import itertools
import json
import sqlite3
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from rendler.archive import joining, limits, linking, pages
from rendler.archive.atomic import writing_atomically
from rendler.archive.files import file_fingerprint, unpacked_wacz
from rendler.archive.limits import BombError, Budget
from rendler.archive.listing import read_pages_file, required_files
from rendler.archive.loading import EXTRA_PAGES, SEEDS, Loader, add_listed, add_note
from rendler.archive.packages import Packages
from rendler.archive.parts import Kind, Part, find_parts
from rendler.archive.records import Records
from rendler.archive.sources import FileBytes
from rendler.common.wording import count, printable

FORMAT_VERSION = 2
_SCHEMA = Path(__file__).with_name("schema.sql")


def build_index(
    files: Sequence[Path],
    target: Path,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> None:
    """`on_progress` gets the bytes done and the bytes in all."""
    total = sum(FileBytes(path).size for path in files)
    with (
        writing_atomically(target) as temporary,
        contextlib.closing(sqlite3.connect(temporary)) as database,
    ):
        # After a failure the file is thrown away, so it needs no journal.
        database.executescript(
            f"""PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -32000;
            PRAGMA user_version = {FORMAT_VERSION}; {_SCHEMA.read_text()}"""
        )
        builder = _Builder(database, lambda done: on_progress(done, total))
        for number, path in enumerate(files):
            builder.add_file(number, path)
        linking.pair_requests(database)
        joining.join_segments(database, Records(database.execute, files).block)
        joining.join_ranges(database)
        linking.resolve_revisits(database)
        pages.find_pages(database, builder.listed - builder.cut_lists)
        pages.attach_records(database)
        database.commit()


class _Builder:
    def __init__(self, database: sqlite3.Connection, on_progress: Callable[[int], None]) -> None:
        self._database, self._on_progress = database, on_progress
        self._collections: dict[object, int] = {}
        self._done = 0
        self.listed: set[int] = set()  # collections that have pages in a pages file
        self.cut_lists: set[int] = set()

    def add_file(self, number: int, path: Path) -> None:
        budget, problems = Budget(FileBytes(path).size), 0
        file, name = FileBytes(path, budget), printable(path.name)
        packages = Packages(file, budget)
        insert = "INSERT INTO files VALUES (?, ?, ?)"
        self._database.execute(insert, (number, name, file_fingerprint(path)))

        def report() -> None:
            self._on_progress(self._done + file.furthest)

        try:
            for part in find_parts(file, file.size, name, budget):
                file.furthest = 0  # a ZIP file's directory, at its end, is read first
                packages.add_member(part)
                if part.kind is Kind.PROBLEM:
                    if (problems := problems + 1) <= limits.MAX_NOTES:
                        add_note(self._database, f"{part.name} {part.problem}.")
                elif part.kind is Kind.PACKAGE:
                    self._add_package(self._collection(number, path, part), packages.read(part))
                elif part.kind is not Kind.OTHER:
                    self._add_part(number, path, part, budget, report)
            for fault in itertools.islice(packages.faults(), limits.MAX_NOTES):
                add_note(self._database, fault)
        except BombError:
            add_note(
                self._database,
                f"{name} unpacks to over {limits.MAX_EXPANSION} times its size, as a compression "
                "bomb does, so the rest of it was skipped. If it is sound, unpack it first.",
            )
        if (more := problems - limits.MAX_NOTES) > 0:
            add_note(self._database, f"{name} has {count(more, 'more unreadable member')}.")
        self._done += file.size
        self._on_progress(self._done)

    def _collection(self, file: int, path: Path, part: Part) -> int:
        holder = (file, part.layers[:-1]) if part.layers else unpacked_wacz(path) or file
        return self._collections.setdefault(holder, len(self._collections))

    def _add_package(self, collection: int, package: dict[str, Any]) -> None:
        rows = ((collection, name) for name in required_files(package)[:1000])
        self._database.executemany("INSERT INTO requirements VALUES (?, ?)", rows)

    def _add_part(
        self, file: int, path: Path, part: Part, budget: Budget, report: Callable[[], None]
    ) -> None:
        collection = self._collection(file, path, part)
        if part.kind is Kind.PAGES:
            self._add_pages(collection, part, budget)
        else:
            row = (file, collection, part.name, json.dumps(part.layers), part.gzipped)
            added = self._database.execute("INSERT INTO parts VALUES (NULL, ?,?,?,?,?)", row)
            Loader(self._database, part, added.lastrowid or 0, collection, budget).load(report)

    def _add_pages(self, collection: int, part: Part, budget: Budget) -> None:
        rank = EXTRA_PAGES if part.name.endswith("extraPages.jsonl") else SEEDS
        bad, last_is_bad = 0, False
        for page in read_pages_file(part, budget):
            last_is_bad = page is None
            if page is None:
                bad += 1
            else:
                add_listed(self._database, collection, rank, page)
                self.listed.add(collection)
        if bad:
            add_note(self._database, f"{part.name} has {count(bad, 'unreadable line')}.")
        if last_is_bad and part.source.read(part.size - 1, 1) != b"\n":
            self.cut_lists.add(collection)
