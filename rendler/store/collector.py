"""Bringing what a run keeps from its depot into its folder, so that the folder stands alone."""

import contextlib
import itertools
import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future

from rendler.common.errors import RendlerError
from rendler.store.copier import Copier
from rendler.store.staging import StagingError, StagingStore, new_staging_url
from rendler.store.writer import RunWriter

BATCH = 8  # blobs: those of a page in two views
# Batches for each copier. Pages finish in bursts, but an interrupted run must wait for all of them.
BACKLOG = 256
_BEHIND, _MOST_COPIERS = 16, 8


class Collector:
    def __init__(self, run: RunWriter, depot: StagingStore) -> None:
        self._run, self._depot = run, depot
        self._copiers = [Copier(depot, run.folder)]
        self._most_copiers = min(_MOST_COPIERS, (os.cpu_count() or 1) - 1)
        self._copies: deque[Future[None]] = deque()

    def collect(self, names: Iterable[str]) -> None:
        """In the background. It waits only if the copies have fallen far behind."""
        lacking = (name for name in names if not self._run.blobs.has(name))
        while batch := list(dict.fromkeys(itertools.islice(lacking, BATCH))):
            self._copies.append(self._copier().copy(batch))
            self.wait(BACKLOG * len(self._copiers))

    def wait(self, backlog: int = 0) -> None:
        while self._copies and (len(self._copies) > backlog or self._copies[0].done()):
            self._copies.popleft().result()

    def finish(self) -> None:
        """Unfinished pages' pictures come too, so that the run can resume anywhere."""
        try:
            self.wait()
            self.collect(self._run.pictures())
            self.wait()
            self._depot.remove()
        except StagingError as error:
            note = self._run.depot_note
            advice = f"Mend that and resume the run, or give up what is there by removing {note}."
            raise StagingError(f"{error} {advice}") from None
        finally:
            for copier in self._copiers:
                copier.close()
        self._run.depot = None

    def _copier(self) -> Copier:
        copier = min(self._copiers, key=lambda each: each.backlog)
        if copier.backlog > _BEHIND and len(self._copiers) < self._most_copiers:
            self._copiers.append(copier := Copier(self._depot, self._run.folder))
        return copier


def collect_leftovers(run: RunWriter) -> None:
    """What a scheduler that was killed left in its depot."""
    if url := run.depot:
        Collector(run, StagingStore(url)).finish()


@contextlib.contextmanager
def collecting(run: RunWriter, parent: str | None) -> Iterator[Collector | None]:
    """A new depot under `parent`, for as long as the block lasts."""
    if parent is None:
        yield None
        return
    depot = StagingStore(new_staging_url(parent))
    depot.create()
    run.depot, collector = depot.url, Collector(run, depot)
    try:
        yield collector
    except BaseException:
        with contextlib.suppress(RendlerError, OSError):  # The first error is the one to tell.
            collector.finish()
        raise
    collector.finish()
