"""What the review keeps between requests, and what it opens for one request."""

import contextlib
import functools
import os
import secrets
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from rendler.common.errors import InputError
from rendler.common.wording import printable, shorten
from rendler.model.approvals import digest
from rendler.report.catalog import Catalog
from rendler.report.screenshots import Tiles
from rendler.review.exchange import Request, conflict, not_found
from rendler.review.query import Query
from rendler.review.replay_sessions import ReplaySessions
from rendler.store.blobs import BlobFolder
from rendler.store.review import Review
from rendler.store.run import Analysis, Run
from rendler.store.writer import is_being_written

_DECODED_PICTURES = 4
_LONGEST_NAME = 80


class ReviewState:
    """No database stays open, so that a run can begin, end and tidy its folder at any time."""

    def __init__(self, folder: Path, author: str) -> None:
        self.folder, self.author = folder, author
        self.blobs = BlobFolder(folder)
        self.start = secrets.token_hex(4)  # in the addresses of files that browsers may cache
        self.graphs: dict[int, tuple[str, bytes]] = {}  # by analysis, with its progress
        self.replays = ReplaySessions()
        self.graph_lock = threading.Lock()
        self._catalogs: dict[tuple[int, str], Catalog] = {}
        self._reading, self._decoding = threading.Lock(), threading.Lock()
        self._tiles = functools.lru_cache(_DECODED_PICTURES)(lambda x: Tiles(self.blobs.get(x)))
        with Run(folder) as run, Review(folder) as review, self.catalog(run, review):
            pass  # So the first request is as quick as any, and a bad folder is refused at once.

    @contextlib.contextmanager
    def catalog(self, run: Run, review: Review) -> Iterator[Catalog]:
        """Brought up to date, and locked until the block ends."""
        with self._reading:
            # Another run may have taken the folder's place.
            if (key := (run.analysis, run.started)) not in self._catalogs:
                self._catalogs[key] = Catalog(run)
            self._catalogs[key].refresh(run, review)
            yield self._catalogs[key]

    def close(self) -> None:
        self.replays.close_all()

    def tiles(self, blob: str) -> Tiles:
        with self._decoding:
            return self._tiles(blob)

    @contextlib.contextmanager
    def context(self, request: Request, *, writing: bool = False) -> Iterator["Context"]:
        with contextlib.ExitStack() as opened:
            run = opened.enter_context(self._run(None))
            analyses = run.analyses()
            run_id = digest(os.fsencode(self.folder.resolve()), analyses[0].started)
            if request.fields.get("run", run_id) != run_id:
                raise conflict("The review now shows another run. Reload this page to go on.")
            # Addresses name an analysis only while it is not the newest.
            if (analysis := request.number("analysis", 0)) == run.analysis:
                analysis = 0
            elif analysis:
                run = opened.enter_context(self._run(analysis))
            review = opened.enter_context(Review(self.folder, writing=writing))
            query = Query.of(request, analysis, revision := review.revision)
            is_running = is_being_written(self.folder)
            progress = f"{run_id} {run.last_mark()} {run.is_finished}"
            yield Context(
                self, request, query, run, review, run_id, analyses, is_running, progress, revision
            )

    def _run(self, analysis: int | None) -> Run:
        try:
            return Run(self.folder, analysis)
        except InputError as error:
            raise not_found(str(error)) from None


@dataclass(frozen=True)
class Context:
    state: ReviewState
    request: Request
    query: Query
    run: Run
    review: Review
    run_id: str  # Another run's pages have the same numbers.
    analyses: list[Analysis]
    is_running: bool
    # These two are taken before anything is read, so any later change refreshes the page.
    progress: str
    revision: int

    @property
    def version(self) -> str:
        return f"{self.progress} {len(self.analyses)} {self.is_running} {self.revision}"

    @property
    def author_cookie(self) -> str:
        """A browser's own name is for this run and this --author alone."""
        return f"rendler-author-{digest(self.run_id, printable(self.state.author))}"

    @property
    def author(self) -> str:
        names = self.request.fields.get("author"), self.request.cookies.get(self.author_cookie)
        given = next(filter(None, (printable(name or "") for name in names)), self.state.author)
        return shorten(given, _LONGEST_NAME)

    def catalog(self) -> contextlib.AbstractContextManager[Catalog]:
        return self.state.catalog(self.run, self.review)
