"""What the review keeps between requests, and what it opens for one request."""

import contextlib
import functools
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from rendler.common.errors import InputError
from rendler.common.wording import printable, shorten
from rendler.report.catalog import Catalog
from rendler.report.screenshots import Tiles
from rendler.review.exchange import Request, not_found
from rendler.review.query import Query
from rendler.review.replay_sessions import ReplaySessions
from rendler.store.blobs import BlobFolder
from rendler.store.review import Review
from rendler.store.run import Run
from rendler.store.writer import is_being_written

AUTHOR_COOKIE = "rendler-author"
_DECODED_PICTURES = 4
_LONGEST_NAME = 80


class ReviewState:
    """No database stays open, so that a run can begin, end and tidy its folder at any time."""

    def __init__(self, folder: Path, author: str) -> None:
        self.folder, self.author = folder, author
        self.blobs = BlobFolder(folder)
        self.graphs: dict[int, tuple[int, bytes]] = {}  # by analysis, with the catalog's mark
        self.replays = ReplaySessions()
        self.graph_lock = threading.Lock()
        self._catalogs: dict[int, Catalog] = {}
        self._reading, self._decoding = threading.Lock(), threading.Lock()
        self._tiles = functools.lru_cache(_DECODED_PICTURES)(lambda x: Tiles(self.blobs.get(x)))
        with Run(folder) as run, Review(folder) as review, self.catalog(run, review):
            pass  # So the first request is as quick as any, and a bad folder is refused at once.

    @contextlib.contextmanager
    def catalog(self, run: Run, review: Review) -> Iterator[Catalog]:
        """Brought up to date, and locked until the block ends."""
        with self._reading:
            if run.analysis not in self._catalogs:
                self._catalogs[run.analysis] = Catalog(run)
            self._catalogs[run.analysis].refresh(run, review)
            yield self._catalogs[run.analysis]

    def close(self) -> None:
        self.replays.close_all()

    def tiles(self, blob: str) -> Tiles:
        with self._decoding:
            return self._tiles(blob)

    @contextlib.contextmanager
    def context(self, request: Request, *, writing: bool = False) -> Iterator["Context"]:
        query = Query.of(request)
        try:
            run = Run(self.folder, query.analysis or None)
        except InputError as error:
            raise not_found(str(error)) from None
        with run, Review(self.folder, writing=writing) as review:
            is_running = is_being_written(self.folder)
            facts = run.analysis, run.last_mark(), run.is_finished, is_running, review.revision
            yield Context(self, request, query, run, review, is_running, " ".join(map(str, facts)))


@dataclass(frozen=True)
class Context:
    state: ReviewState
    request: Request
    query: Query
    run: Run
    review: Review
    is_running: bool
    version: str  # taken before anything is read, so any later change refreshes the page

    @property
    def author(self) -> str:
        names = self.request.fields.get("author"), self.request.cookies.get(AUTHOR_COOKIE)
        given = next(filter(None, (printable(name or "") for name in names)), self.state.author)
        return shorten(given, _LONGEST_NAME)

    def catalog(self) -> contextlib.AbstractContextManager[Catalog]:
        return self.state.catalog(self.run, self.review)
