"""Rendler's answers to an archive's requests, beside those of ReplayWeb.page's engine.

    python -m benchmarks.lookups ARCHIVE... [--runs FOLDER]

The requests are those that the archive holds and, with --runs, those that its pages made in a
`rendler qa` whose folder there has the archive's name. It prints each on which the two disagree.
"""

import argparse
import contextlib
import sqlite3
import tempfile
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from warcio.archiveiterator import ArchiveIterator

from rendler.archive.index import Index
from rendler.archive.indexing import build_index
from rendler.archive.rows import State
from rendler.store.run import Run
from tests.support import replayweb
from tests.support.replayweb import Asked, Served


def held(index: Path, archive: Path) -> Iterator[Asked]:
    with contextlib.closing(sqlite3.connect(index)) as database:
        query = f"SELECT url, time FROM records WHERE method = 'GET' AND state < {State.ATTACHMENT}"
        yield from (Asked(*row) for row in database.execute(query))
        if not database.execute("SELECT 1 FROM records WHERE method = 'POST'").fetchone():
            return
    with archive.open("rb") as file:
        for record in ArchiveIterator(file) if ".warc" in archive.name else ():
            if record.rec_type == "request" and record.http_headers.protocol == "POST":
                url, date = map(record.rec_headers.get, ("WARC-Target-URI", "WARC-Date"))
                time, kind = (
                    datetime.fromisoformat(date).timestamp(),
                    record.http_headers.get("Content-Type", ""),
                )
                yield Asked(url, time, "POST", kind, record.content_stream().read())


def made(folder: Path) -> Iterator[Asked]:
    with Run(folder) as run:
        for record in run.finished():
            time = datetime.fromisoformat(record.page.timestamp or "2000-01-01").timestamp()
            for capture in record.captures.values():
                yield from (Asked(each.url, time) for each in capture.resources if each.match)


def outcome(index: Index, asked: Asked, theirs: Served | None) -> str:
    ours = index.lookup(asked.method, asked.url, asked.body, at=asked.time)
    if not (ours and theirs):
        return "only Rendler" if ours else "only the peer" if theirs else "agree: missing"
    is_same = ours.status == theirs.status and (
        ours.status >= 300 or b"".join(ours.body) == theirs.body
    )
    return f"agree: {ours.match}" if is_same else "other answers"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archives", nargs="+", type=Path)
    parser.add_argument("--runs", type=Path)
    options, peer, counts = parser.parse_args(), replayweb.install(), Counter[str]()
    for archive in options.archives:
        with tempfile.TemporaryDirectory() as folder:
            build_index([archive], path := Path(folder, "index"))
            requests = {x._replace(time=0): x for x in held(path, archive)}
            if options.runs and (run := options.runs / archive.name).is_dir():
                requests = {x._replace(time=0): x for x in made(run)} | requests
            try:
                _, answers = replayweb.read(peer, archive, list(requests.values()))
            except AssertionError:
                answers = []
            if not any(answers):
                print(f"{archive.name}: the peer serves nothing from it")
                continue
            with Index(path, [archive]) as index:
                for asked, theirs in zip(requests.values(), answers, strict=True):
                    counts[found := outcome(index, asked, theirs)] += 1
                    if not found.startswith("agree"):
                        source = theirs.headers.get("content-location", "") if theirs else ""
                        print(f"{archive.name}: {found}: {asked.url[:150]} {source[:150]}")
    print(*(f"{number:6,} {name}" for name, number in sorted(counts.items())), sep="\n")


if __name__ == "__main__":
    main()
