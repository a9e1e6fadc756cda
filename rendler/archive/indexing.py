"""Building an archive's index."""

import contextlib
import json
import re
import sqlite3
from collections.abc import Callable, Sequence
from pathlib import Path

from rendler.archive import limits, linking, pages
from rendler.archive.atomic import writing_atomically
from rendler.archive.files import file_fingerprint, unpacked_wacz
from rendler.archive.limits import BombError, Budget
from rendler.archive.listing import json_object, read_pages_file, required_files, stated_sizes
from rendler.archive.loading import EXTRA_PAGES, SEEDS, Loader, add_listed, add_note
from rendler.archive.parts import Kind, Part, find_parts
from rendler.archive.sources import FileBytes
from rendler.common.wording import count, printable, shorten

FORMAT_VERSION = 1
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
        linking.resolve_revisits(database)
        pages.find_pages(database, builder.listed - builder.cut_lists)
        pages.attach_records(database)
        database.commit()


class _Builder:
    def __init__(self, database: sqlite3.Connection, on_progress: Callable[[int], None]) -> None:
        self._database, self._on_progress = database, on_progress
        self._collections: dict[object, int] = {}
        self._done = 0
        self._stated: dict[str, int | None] = {}  # sizes in this file's data packages, by part
        self.listed: set[int] = set()  # collections that have pages in a pages file
        self.cut_lists: set[int] = set()

    def add_file(self, number: int, path: Path) -> None:
        budget, problems = Budget(FileBytes(path).size), 0
        sizes: dict[str, int] = {}
        file, name = FileBytes(path, budget), printable(path.name)
        insert = "INSERT INTO files VALUES (?, ?, ?)"
        self._database.execute(insert, (number, name, file_fingerprint(path)))

        def report() -> None:
            self._on_progress(self._done + file.furthest)

        try:
            for part in find_parts(file, file.size, name, budget):
                file.furthest = 0  # a ZIP file's directory, at its end, is read first
                sizes[part.name] = part.size
                if part.kind is not Kind.PROBLEM:
                    self._add_part(number, path, part, budget, report)
                elif (problems := problems + 1) <= limits.MAX_NOTES:
                    add_note(self._database, f"{part.name} {part.problem}.")
            self._compare_with_packages(sizes)
        except BombError:
            add_note(
                self._database,
                f"{name} unpacks to over {limits.MAX_EXPANSION} times its size, as a compression "
                "bomb does, so the rest of it was skipped. If it is sound, unpack it first.",
            )
        if (more := problems - limits.MAX_NOTES) > 0:
            add_note(self._database, f"{name} has {count(more, 'more unreadable member')}.")
        self._stated.clear()
        self._done += file.size
        self._on_progress(self._done)

    def _compare_with_packages(self, sizes: dict[str, int]) -> None:
        """A WACZ that was packed again has a sound ZIP directory, whatever it has lost."""
        holders = {name[: x.start()] for name in sizes for x in re.finditer("/", name)}
        faults = [
            f"{name} has {count(sizes[name], 'byte')}, but datapackage.json says {size:,}."
            if name in sizes
            else f"{shorten(name, 300)} is listed in datapackage.json, but is not there."
            for name, size in self._stated.items()
            if name not in holders and not (name in sizes and size in (None, sizes[name]))
        ]
        for fault in faults[: limits.MAX_NOTES]:
            add_note(self._database, fault)

    def _add_part(
        self, file: int, path: Path, part: Part, budget: Budget, report: Callable[[], None]
    ) -> None:
        holder = (file, part.layers[:-1]) if part.layers else unpacked_wacz(path) or file
        collection = self._collections.setdefault(holder, len(self._collections))
        if part.kind is Kind.PAGES:
            self._add_pages(collection, part, budget)
        elif part.kind is Kind.PACKAGE:
            package = json_object(part.source.read(0, limits.MAX_JSON)) or {}
            folder, names = part.name.removesuffix("datapackage.json"), required_files(package)
            self._stated |= {folder + printable(x): n for x, n in stated_sizes(package).items()}
            insert = "INSERT INTO requirements VALUES (?, ?)"
            self._database.executemany(insert, ((collection, name) for name in names[:1000]))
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
