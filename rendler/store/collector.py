"""Copying the blobs that a run keeps from its staging store, so that its folder is complete."""

import contextlib
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from rendler.common.errors import RendlerError
from rendler.store.staging import StagingError, StagingStore, new_staging_url
from rendler.store.writer import RunWriter

# In blobs. Pages finish in bursts, but an interrupted run must wait for all of them.
BACKLOG = 2048
_THREADS = 16


class Collector:
    def __init__(self, run: RunWriter, staging: StagingStore) -> None:
        self._run, self._staging = run, staging
        self._pool = ThreadPoolExecutor(_THREADS)
        self._copies: deque[Future[None]] = deque()

    def collect(self, names: Iterable[str]) -> None:
        """In the background. It waits only if the copies have fallen far behind."""
        for name in dict.fromkeys(name for name in names if not self._run.blobs.has(name)):
            self._copies.append(self._pool.submit(self._copy, name))
            self.wait(BACKLOG)

    def wait(self, backlog: int = 0) -> None:
        while self._copies and (len(self._copies) > backlog or self._copies[0].done()):
            self._copies.popleft().result()

    def finish(self) -> None:
        """Unfinished pages' pictures are copied too, so that the run can resume anywhere."""
        try:
            self.wait()
            self.collect(self._run.pictures())
            self.wait()
            self._staging.remove()
        except StagingError as error:
            note = self._run.staging_note
            advice = f"Fix that and resume the run, or give up what is there by removing {note}."
            raise StagingError(f"{error} {advice}") from None
        finally:
            self._pool.shutdown(cancel_futures=True)
        self._run.staging_url = None

    def _copy(self, name: str) -> None:
        staging, blobs = self._staging, self._run.blobs
        if staging.link(name, blobs.path(name)):
            return
        if (data := staging.get(name)) is None:
            raise StagingError(f"{staging.url_of(name)} is missing.")
        try:
            blobs.receive(name, [data])
        except ValueError:
            raise StagingError(f"{staging.url_of(name)} is damaged.") from None


def collect_leftovers(run: RunWriter) -> None:
    """What a scheduler that was killed left in its staging store."""
    if url := run.staging_url:
        Collector(run, StagingStore(url)).finish()


@contextlib.contextmanager
def collecting(run: RunWriter, parent: str | None) -> Iterator[Collector | None]:
    """A new staging store under `parent`, for as long as the block lasts."""
    if parent is None:
        yield None
        return
    staging = StagingStore(new_staging_url(parent))
    staging.create()
    run.staging_url, collector = staging.url, Collector(run, staging)
    try:
        yield collector
    except BaseException:
        with contextlib.suppress(RendlerError, OSError):  # The first error is the one to report.
            collector.finish()
        raise
    collector.finish()
