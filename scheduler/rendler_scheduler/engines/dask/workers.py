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
_YIELD_SECONDS = 1
# An executor that takes longer to start may be waiting behind other work on its worker.
_START_SECONDS = 2
# Of the workers. One role must not fill them all before another has had its turn.
_SHARE_AT_ONCE = 0.1


@dataclass(eq=False)
class Worker(Machine):
    threads: int
    memory: int | None
    is_running: bool = True  # and neither paused nor retiring
    heard_at: float = -math.inf  # from any of its executors
    executors: list["Executor"] = field(default_factory=list)

    def room(self, kind: Kind) -> int:
        """Executors that are leaving still count, since their browsers do."""
        browsers = max(1, min(self.threads, (self.memory or math.inf) // BYTES_PER_BROWSER))
        limit = browsers if kind is Kind.RENDER else math.ceil(browsers / 2)
        return int(limit) - sum(each.role.kind is kind for each in self.executors)

    def is_in_use(self, now: float) -> bool:
        return now - self.heard_at < 2 * IDLE_SECONDS or any(x.task for x in self.executors)

    def serving(self, role: Role) -> list["Executor"]:
        return [each for each in self.executors if each.role == role and not each.is_leaving]


@dataclass(eq=False)
class Executor:
    name: str
    worker: Worker
    role: Role
    since: float  # when it was asked for, became ready, or last answered
    task: Task | None = None
    is_ready: bool = False
    is_leaving: bool = False
    has_answered: bool = False

    @property
    def is_idle(self) -> bool:
        return self.is_ready and not (self.task or self.is_leaving)


def hosts_for(role: Role, workers: Collection[Worker], now: float) -> list[Worker]:
    """Where to start others. Their number at most doubles at a time, so small runs stay small."""
    serving = [each for worker in workers for each in worker.serving(role)]
    starting = sum(not each.is_ready and now - each.since < _START_SECONDS for each in serving)
    allowed = max(1, sum(each.is_ready for each in serving)) - starting
    if allowed <= 0:
        return []
    roomy = [each for each in _candidates(role, workers, now) if each.room(role.kind) > 0]
    roomy.sort(key=lambda each: (len(each.serving(role)), -each.room(role.kind)))
    return roomy[: min(allowed, math.ceil(len(workers) * _SHARE_AT_ONCE))]


def victim_for(role: Role, workers: Collection[Worker], now: float) -> Executor | None:
    """An idle browser whose place the role could use, if it can get none otherwise."""
    candidates = _candidates(role, workers, now)
    if any(each.room(role.kind) > 0 for each in candidates):
        return None
    rivals = [x for worker in candidates for x in worker.executors if x.role.kind is role.kind]
    if any(each.is_leaving and now - each.since < _START_SECONDS for each in rivals):
        return None
    return next((x for x in rivals if x.is_idle and now - x.since > _YIELD_SECONDS), None)


def supply(roles: Collection[Role], workers: Collection[Worker], now: float) -> Supply:
    """For looks only workers in use count, so that no task waits for one that never starts."""
    usable = {
        role: [each for each in workers if each.is_running and not each.objection(role, now)]
        for role in roles
    }
    environments = {
        role.browser: frozenset(each.environment(role) for each in able if each.is_in_use(now))
        for role, able in usable.items()
        if role.browser
    }
    return Supply(environments, frozenset(each.id for able in usable.values() for each in able))


def _candidates(role: Role, workers: Collection[Worker], now: float) -> list[Worker]:
    """If one of a worker's executors is free and work is left, that work is not for this worker."""
    return [
        worker
        for worker in workers
        if worker.is_running and not worker.objection(role, now)
        if all(each.task for each in worker.serving(role))
    ]
