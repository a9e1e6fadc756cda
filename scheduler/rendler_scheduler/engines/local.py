"""The local engine: this machine's cores, offered to worker processes."""

import itertools
import math
import os
import selectors
import sys
import time
from collections import Counter
from pathlib import Path

import psutil

from rendler.browser.drivers.memory import machine_total
from rendler.model.plan import Plan
from rendler_executors.messages import Failure, Kind, Sources
from rendler_executors.process import STOP_SECONDS, how_it_ended
from rendler_scheduler.core.events import Offer, Role
from rendler_scheduler.engines.engine import EngineEvent, Work
from rendler_scheduler.engines.local_workers import DeadLauncherError, Launcher, Worker

BYTES_PER_BROWSER = 1_500_000_000


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def default_workers(*, has_one_browser: bool = False) -> int:
    """One browser per core. While a browser waits for a page, its core compares pictures.

    Pictures from one browser are mostly equal and need no decoding, so such a run gets one more.
    """
    memory = min(psutil.virtual_memory().available, machine_total())
    return max(1, min(max(2, _cores() + has_one_browser), memory // BYTES_PER_BROWSER))


class LocalEngine:
    """A worker holds one executor and one browser, and starts when it is first needed."""

    def __init__(self, run_folder: Path, plan: Plan, browsers_at_once: int) -> None:
        self._run_folder, self._launcher = run_folder, Launcher(run_folder)
        self._sources = Sources(plan.folders, tuple(plan.archives.values()), plan.spa)
        # Later browsers get the remainder, since the first is usually Chromium, which is faster.
        labels = list(dict.fromkeys(view.browser.label for view in plan.views))
        self._per_browser = {
            label: max(1, (browsers_at_once + index) // len(labels))
            for index, label in enumerate(labels)
        }
        self._slots = {
            Kind.RENDER: browsers_at_once,
            Kind.COMPARE: min(math.ceil(browsers_at_once / 2), _cores()),
            Kind.CRAWL: min(8, max(2, browsers_at_once // 2)),
        }
        self._workers: list[Worker] = []
        self._selector = selectors.DefaultSelector()
        self._offer_ids = itertools.count()

    def poll(self, timeout: float) -> list[EngineEvent]:
        pending: list[EngineEvent] = []
        for key, _ in self._selector.select(timeout):
            worker: Worker = key.data
            try:
                if reply := worker.read():
                    pending.append(reply)
            except ConnectionError:
                status = self._remove(worker)
                if worker.task_id:
                    ending = "died" if status is None else how_it_ended(status)
                    pending.append(Failure(worker.task_id, f"The worker process {ending}."))
        return pending

    def dispatch(self, work: Work) -> None:
        for task in work.take(self._offer()):
            self._idle_worker(Role.of(task)).give(task)

    def kill(self, task_id: str) -> None:
        for worker in [each for each in self._workers if each.task_id == task_id]:
            self._remove(worker)

    def close(self) -> None:
        for worker in self._workers:
            worker.close_input()
        deadline = time.monotonic() + STOP_SECONDS
        for worker in self._workers:
            worker.stop(max(0, deadline - time.monotonic()))
        self._launcher.close()
        self._selector.close()

    def _offer(self) -> Offer:
        busy = [worker.role for worker in self._workers if worker.task_id]
        kinds, browsers = Counter(kind for kind, _ in busy), Counter(label for _, label in busy)
        return Offer(
            f"local-{next(self._offer_ids)}",
            {kind: slots - kinds[kind] for kind, slots in self._slots.items()},
            {label: slots - browsers[label] for label, slots in self._per_browser.items()},
        )

    def _idle_worker(self, role: Role) -> Worker:
        for worker in self._workers:
            if worker.role == role and worker.task_id is None:
                return worker
        try:
            worker = Worker(role, self._launcher, self._sources)
        except DeadLauncherError:  # Only asking tells: one that is dying still seems to run.
            self._launcher.close()
            self._launcher = Launcher(self._run_folder)
            worker = Worker(role, self._launcher, self._sources)
        self._workers.append(worker)
        self._selector.register(worker.channel, selectors.EVENT_READ, worker)
        return worker

    def _remove(self, worker: Worker) -> int | None:
        self._selector.unregister(worker.channel)
        self._workers.remove(worker)
        return worker.stop()
