"""Killing a browser whose page takes too much memory, before the machine runs out of it."""

import contextlib
import functools
import os
import signal
import threading
from pathlib import Path

import psutil

MAX_BYTES = 4_000_000_000
_LEAST_LIMIT = 1_500_000_000  # what a run plans for each browser
_CGROUP_LIMIT = Path("/sys/fs/cgroup/memory.max")
_POLL_SECONDS = 0.25  # A script fills about 2 GB a second.


def limit() -> int:
    return min(MAX_BYTES, max(_LEAST_LIMIT, machine_total() // 2))


@functools.cache
def machine_total() -> int:
    """Or a container's share of it."""
    total = psutil.virtual_memory().total
    with contextlib.suppress(OSError, ValueError):
        total = min(total, int(_CGROUP_LIMIT.read_text()))
    return total


class MemoryWatch:
    """Kills a process group that passes the limit.

    An rlimit would not do: browsers reserve terabytes of addresses that they never use.
    """

    def __init__(self, group: int) -> None:
        self._group = group
        self._recent = [0]
        self._other_pids: set[int] = set()
        self._stopped = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    @property
    def is_exhausted(self) -> bool:
        """Also near the limit, since a script's heap has one of its own, at which the tab dies."""
        return max(self._recent) > limit() / 2

    def stop(self) -> None:
        self._stopped.set()

    def _watch(self) -> None:
        while not self._stopped.wait(_POLL_SECONDS):
            self._recent = [*self._recent[-3:], used := self._used()]
            if used > limit():
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(self._group, signal.SIGKILL)
                return

    def _used(self) -> int:
        """What the processes share counts once. PSS would be exact, but takes long to read."""
        own, shared = 0, 0
        self._other_pids &= (pids := set(psutil.pids()))
        for pid in pids - self._other_pids:
            with contextlib.suppress(psutil.Error, OSError):
                if os.getpgid(pid) != self._group:
                    self._other_pids.add(pid)
                    continue
                memory = psutil.Process(pid).memory_info()
                common = getattr(memory, "shared", 0)  # Only Linux reports it.
                own, shared = own + memory.rss - common, max(shared, common)
        return own + shared
