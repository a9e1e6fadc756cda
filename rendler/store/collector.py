"""Bringing what a run keeps from its depot into its folder, so that the folder stands alone."""

import contextlib
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from rendler.errors import RendlerError
from rendler.store.depot import Depot, DepotError, new_depot_url
from rendler.store.writer import RunWriter

_THREADS, _BACKLOG = 8, 256


class Collector:
    def __init__(self, run: RunWriter, depot: Depot) -> None:
        self._run, self._depot = run, depot
        self._pool = ThreadPoolExecutor(_THREADS)
        self._copies: deque[Future[None]] = deque()

    def collect(self, names: Iterable[str]) -> None:
        """In the background. It waits only if the copies have fallen far behind."""
        for name in names:
            if not self._run.blobs.path(name).exists():
                self._copies.append(self._pool.submit(self._copy, name))
                self.wait(_BACKLOG)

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
        except DepotError as error:
            note = self._run.depot_note
            advice = f"Mend that and resume the run, or give up what is there by removing {note}."
            raise DepotError(f"{error} {advice}") from None
        finally:
            self._pool.shutdown(cancel_futures=True)
        self._run.depot = None

    def _copy(self, name: str) -> None:
        if (data := self._depot.get(name)) is None:
            raise DepotError(f"{self._depot.url_of(name)} is missing.")
        try:
            self._run.blobs.receive(name, [data])
        except ValueError:
            raise DepotError(f"{self._depot.url_of(name)} is damaged.") from None


def collect_leftovers(run: RunWriter) -> None:
    """What a scheduler that was killed left in its depot."""
    if url := run.depot:
        Collector(run, Depot(url)).finish()


@contextlib.contextmanager
def collecting(run: RunWriter, parent: str | None) -> Iterator[Collector | None]:
    """A new depot under `parent`, for as long as the block lasts."""
    if parent is None:
        yield None
        return
    depot = Depot(new_depot_url(parent))
    depot.create()
    run.depot, collector = depot.url, Collector(run, depot)
    try:
        yield collector
    except BaseException:
        with contextlib.suppress(RendlerError, OSError):  # The first error is the one to tell.
            collector.finish()
        raise
    collector.finish()
