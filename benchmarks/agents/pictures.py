"""What blobs cost the scheduler's machine: at its endpoint, or as it collects them from storage."""

import bisect
from collections import deque
from collections.abc import Iterable, Mapping

from benchmarks.agents.clock import Clock
from benchmarks.agents.costs import Costs, Transfer
from rendler.store.blobs import BlobFolder
from rendler.store.collector import BACKLOG
from rendler_executors.messages import CompareTask, RenderResult, Result, Task


class Pictures:
    """It is also the driver's collector. The run's blobs are empty files."""

    def __init__(
        self,
        clock: Clock,
        costs: Costs,
        storage: str | None,
        sizes: Mapping[str, int],
        blobs: BlobFolder,
    ) -> None:
        self._clock, self._costs, self._storage = clock, costs, storage
        self._sizes, self._blobs = sizes, blobs
        self._copied_at: deque[float] = deque()
        self.bytes = 0  # into the run folder or out of the endpoint

    @property
    def uncollected(self) -> int:
        """Pages that have their outcome, and not yet their pictures."""
        return len(self._copied_at) - bisect.bisect(self._copied_at, self._clock.now)

    def fetch(self, now: float, task: Task) -> float:
        """When the executor has what it reads."""
        if self._storage or not isinstance(task, CompareTask):
            return now
        takes = task.reference, task.subject, *task.reference_retakes, *task.subject_retakes
        names = [name for each in takes for name in (each.image, each.text, each.vdom) if name]
        return self._transfer(now, names, self._costs.download)

    def store(self, now: float, result: Result) -> float:
        """When the executor is rid of what it wrote."""
        if self._storage or not isinstance(result, RenderResult):
            return now
        for path in map(self._blobs.path, result.blobs):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
        return self._transfer(now, result.blobs, self._costs.upload)

    def collect(self, names: Iterable[str]) -> None:
        assert self._storage
        with self._clock.stopped():
            names = set(names)
            done_at = self._transfer(self._clock.now, names, self._costs.copies[self._storage])
            self._copied_at.append(done_at)
        self.wait(BACKLOG // max(1, len(names)))  # Here the backlog is counted in pages.

    def wait(self, backlog: int = 0) -> None:
        while len(self._copied_at) > backlog:
            self._clock.now = max(self._clock.now, self._copied_at.popleft())

    def _transfer(self, now: float, names: Iterable[str], cost: Transfer) -> float:
        sizes = [self._sizes[name] for name in names]
        self.bytes += sum(sizes)
        self._clock.charge("pictures", cost.python * len(sizes))
        return self._clock.aside(now, cost.aside_per_byte * sum(sizes))
