"""Each executor's stream of tasks, which it fetches from the endpoint. Its end ends the executor.

So no task passes through Dask, and a scheduler that is killed takes its executors with it.
"""

import queue
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import msgspec

from rendler_executors.cluster.data import Order

# An empty line this often lets a keeper look after its process, and notice a lost scheduler.
_PULSE_SECONDS = 0.5


@dataclass(frozen=True)
class Ready:
    executor: str


class Lines:
    def __init__(self, tell: Callable[[Ready], None]) -> None:
        self._tell = tell
        self._queues: dict[str, queue.SimpleQueue[bytes]] = {}
        self._unclaimed: dict[str, queue.SimpleQueue[bytes]] = {}

    def open(self, executor: str) -> None:
        self._queues[executor] = self._unclaimed[executor] = queue.SimpleQueue()

    def send(self, executor: str, order: Order) -> None:
        self._queues[executor].put(msgspec.json.encode(order) + b"\n")

    def close(self, executor: str) -> None:
        self._unclaimed.pop(executor, None)
        if line := self._queues.pop(executor, None):
            line.put(b"")

    def stream(self, executor: str) -> Iterator[bytes] | None:
        """On the endpoint's threads. It is claimed as it is first read."""
        return self._claim(executor) if executor in self._unclaimed else None

    def _claim(self, executor: str) -> Iterator[bytes]:
        """Dask may run an executor twice; the second gets nothing."""
        if (line := self._unclaimed.pop(executor, None)) is None:
            return
        self._tell(Ready(executor))
        while True:
            try:
                chunk = line.get(timeout=_PULSE_SECONDS)
            except queue.Empty:
                chunk = b"\n"
            if not chunk:
                return
            yield chunk
