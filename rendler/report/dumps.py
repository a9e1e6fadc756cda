"""A run's Visual DOMs as files of their own, with an index."""

import gzip
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from rendler import vdom
from rendler.model.pages import PageRecord
from rendler.model.plan import DumpFormat
from rendler.model.views import Side
from rendler.store.files import replacing
from rendler.store.run import Run

INDEX = "index.jsonl"
_LONGEST_NAME = 200


@dataclass(frozen=True)
class Dump:
    url: str
    status: int | None
    title: str
    blob: str | None
    error: str | None


def dumps_of(run: Run) -> Iterator[Dump]:
    """One for each finished page, in the list's order."""
    for record in run.finished():
        assert record.outcome
        crawl, shown = record.crawls[Side.SUBJECT], record
        if crawl.redirect and not record.captures:  # Its target is listed too, and has the dump.
            shown = run.find(crawl.redirect) or record
        blob = _blob(shown)
        error = None if blob else (shown.outcome or record.outcome).reason
        yield Dump(record.page.url, crawl.status, shown.title(run.plan.views), blob, error)


def content(run: Run, blob: str, form: DumpFormat) -> bytes:
    data = gzip.decompress(run.blobs.get(blob))
    return vdom.dump_json(vdom.parse(data.decode())).encode() if form is DumpFormat.JSON else data


def write_dumps(run: Run, folder: Path, form: DumpFormat, suffix: str | None = None) -> list[Dump]:
    """A file is named as vdomkit names it, with a number where two URLs give one name."""
    dumps, taken = list(dumps_of(run)), set[str]()
    with replacing(folder / INDEX) as draft, draft.open("w", encoding="ascii") as index:
        for number, dump in enumerate(dumps, 1):
            stem = re.sub(r"[^A-Za-z0-9_-]", "_", dump.url.partition("://")[2])[:_LONGEST_NAME]
            stem += f".{number}" * (stem.lower() in taken)  # Some file systems ignore case.
            taken.add(stem.lower())
            name = f"{stem}.{suffix or form}" if dump.blob else None
            if name and dump.blob:
                with replacing(folder / name) as file:
                    file.write_bytes(content(run, dump.blob, form))
            line = {"url": dump.url, "file": name, "status": dump.status, "title": dump.title}
            index.write(json.dumps({**line, "error": dump.error}) + "\n")
    return dumps


def _blob(record: PageRecord) -> str | None:
    return next((capture.vdom for capture in record.captures.values()), None)
