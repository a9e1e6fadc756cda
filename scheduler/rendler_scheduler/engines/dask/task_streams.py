"""Each executor's stream of tasks, which it fetches from the endpoint, and not through Dask.

An executor exits when its stream ends, so none outlives a scheduler that is killed.
"""

import queue
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import msgspec

from rendler_executors.cluster.protocol import StreamedTask

# An empty line this often lets a supervisor check its process, and notice a lost scheduler.
_HEARTBEAT_SECONDS = 0.5


@dataclass(frozen=True)
class Ready:
    executor: str


class TaskStreams:
    def __init__(self, notify: Callable[[Ready], None]) -> None:
        self._notify = notify
        self._queues: dict[str, queue.SimpleQueue[bytes]] = {}
        self._unclaimed: dict[str, queue.SimpleQueue[bytes]] = {}

    def open(self, executor: str) -> None:
        self._queues[executor] = self._unclaimed[executor] = queue.SimpleQueue()

    def send(self, executor: str, task: StreamedTask) -> None:
        self._queues[executor].put(msgspec.json.encode(task) + b"\n")

    def close(self, executor: str) -> None:
        self._unclaimed.pop(executor, None)
        if pending := self._queues.pop(executor, None):
            pending.put(b"")

    def stream(self, executor: str) -> Iterator[bytes] | None:
        """Called on the endpoint's threads. The first request to read the stream claims it."""
        return self._claim(executor) if executor in self._unclaimed else None

    def _claim(self, executor: str) -> Iterator[bytes]:
        """Dask may run an executor twice; the second gets nothing."""
        if (pending := self._unclaimed.pop(executor, None)) is None:
            return
        self._notify(Ready(executor))
        while True:
            try:
                chunk = pending.get(timeout=_HEARTBEAT_SECONDS)
            except queue.Empty:
                chunk = b"\n"
            if not chunk:
                return
            yield chunk
