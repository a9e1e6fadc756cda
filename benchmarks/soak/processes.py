"""Watching the processes of one run, and killing some of them."""

import contextlib
import random
import time
from collections import Counter
from collections.abc import Iterable

import psutil

_SECONDS_TO_DIE = 5


class Tree:
    def __init__(self, pid: int) -> None:
        self.root = psutil.Process(pid)
        self.kills: Counter[str] = Counter()
        self.orphans = 0  # processes that outlived their killed worker
        self._seen: set[psutil.Process] = set()
        self._random = random.Random(0)

    def note(self) -> None:
        """Remember the members, since one that loses its parent is no longer found here."""
        self._seen = {*filter(_is_alive, self._seen), *_below(self.root)}

    def kill_one(self) -> None:
        """By turns a browser, a worker that has a browser, and any worker."""
        launchers = _below(self.root, recursive=False)
        workers = [worker for each in launchers for worker in _below(each, recursive=False)]
        browsers = {
            child: worker
            for worker in workers
            for child in _below(worker, recursive=False)
            if "watchdog.sh" not in _command(child)
        }
        turns = [("browser", [*browsers]), ("worker", [*browsers.values()]), ("worker", workers)]
        name, candidates = turns[self.kills.total() % len(turns)]
        if not candidates:
            return
        target = self._random.choice(candidates)
        dependants = _below(target)
        with contextlib.suppress(psutil.NoSuchProcess):
            target.kill()
            self.kills[name] += 1
        if name == "worker":
            self.orphans += len(_survivors(dependants))

    def left(self) -> list[psutil.Process]:
        return _survivors(self._seen)


def _survivors(processes: Iterable[psutil.Process]) -> list[psutil.Process]:
    deadline = time.monotonic() + _SECONDS_TO_DIE
    while (alive := list(filter(_is_alive, processes))) and time.monotonic() < deadline:
        time.sleep(0.1)
    return alive


def _is_alive(process: psutil.Process) -> bool:
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def _below(process: psutil.Process, *, recursive: bool = True) -> list[psutil.Process]:
    with contextlib.suppress(psutil.NoSuchProcess):
        return list(filter(_is_alive, process.children(recursive)))
    return []


def _command(process: psutil.Process) -> str:
    with contextlib.suppress(psutil.Error):
        return " ".join(process.cmdline())
    return ""
