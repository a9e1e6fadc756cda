"""Which executors a Dask worker should have."""

import math
from collections.abc import Collection
from dataclasses import dataclass, field

from rendler_executors.messages import Kind, Task
from rendler_scheduler.core.events import Role, Supply
from rendler_scheduler.engines.cluster.machines import Machine
from rendler_scheduler.engines.local import BYTES_PER_BROWSER

IDLE_SECONDS = 10
# A browser that is idle for this long makes room for another that is wanted.
_EVICT_SECONDS = 1
# An executor that takes longer to start may be waiting behind other work on its worker.
_START_SECONDS = 2
# The share of workers to start on at once, so that one role cannot fill them all.
_SHARE_AT_ONCE = 0.1


@dataclass(eq=False)
class Worker(Machine):
    threads: int
    memory: int | None
    is_running: bool = True  # and neither paused nor retiring
    heard_at: float = -math.inf  # from any of its executors
    executors: list["Executor"] = field(default_factory=list)

    def room(self, kind: Kind) -> int:
        """Executors that are stopping count too, since their browsers still run."""
        browsers = max(1, min(self.threads, (self.memory or math.inf) // BYTES_PER_BROWSER))
        limit = browsers if kind is Kind.RENDER else math.ceil(browsers / 2)
        return int(limit) - sum(each.role.kind is kind for each in self.executors)

    def is_in_use(self, now: float) -> bool:
        return now - self.heard_at < 2 * IDLE_SECONDS or any(x.task for x in self.executors)

    def serving(self, role: Role) -> list["Executor"]:
        return [each for each in self.executors if each.role == role and not each.is_stopping]


@dataclass(eq=False)
class Executor:
    name: str
    worker: Worker
    role: Role
    since: float  # when it was asked for, became ready, or last answered
    task: Task | None = None
    is_ready: bool = False
    is_stopping: bool = False
    has_answered: bool = False

    @property
    def is_idle(self) -> bool:
        return self.is_ready and not (self.task or self.is_stopping)


def hosts_for(role: Role, workers: Collection[Worker], now: float) -> list[Worker]:
    """Where to start more executors. Their number at most doubles, so small runs stay small."""
    serving = [each for worker in workers for each in worker.serving(role)]
    starting = sum(not each.is_ready and now - each.since < _START_SECONDS for each in serving)
    allowed = max(1, sum(each.is_ready for each in serving)) - starting
    if allowed <= 0:
        return []
    with_room = [each for each in _candidates(role, workers, now) if each.room(role.kind) > 0]
    with_room.sort(key=lambda each: (len(each.serving(role)), -each.room(role.kind)))
    return with_room[: min(allowed, math.ceil(len(workers) * _SHARE_AT_ONCE))]


def executor_to_evict(role: Role, workers: Collection[Worker], now: float) -> Executor | None:
    """An idle browser whose place the role could use, if it can get none otherwise."""
    candidates = _candidates(role, workers, now)
    if any(each.room(role.kind) > 0 for each in candidates):
        return None
    same_kind = [x for worker in candidates for x in worker.executors if x.role.kind is role.kind]
    if any(each.is_stopping and now - each.since < _START_SECONDS for each in same_kind):
        return None
    return next((x for x in same_kind if x.is_idle and now - x.since > _EVICT_SECONDS), None)


def current_supply(roles: Collection[Role], workers: Collection[Worker], now: float) -> Supply:
    """Only workers in use give their render environments, so no task waits for an unused one."""
    usable = {
        role: [each for each in workers if each.is_running and not each.why_excluded(role, now)]
        for role in roles
    }
    environments = {
        role.browser: frozenset(each.environment(role) for each in able if each.is_in_use(now))
        for role, able in usable.items()
        if role.browser
    }
    return Supply(environments, frozenset(each.id for able in usable.values() for each in able))


def _candidates(role: Role, workers: Collection[Worker], now: float) -> list[Worker]:
    """Workers with a free executor of the role are left out: it would have taken the work."""
    return [
        worker
        for worker in workers
        if worker.is_running and not worker.why_excluded(role, now)
        if all(each.task for each in worker.serving(role))
    ]
