"""After a break, asking the master about each task until it has answered for all."""

import math

from rendler.common.wording import count
from rendler_scheduler.engines.engine import Notice
from rendler_scheduler.engines.mesos.fleet import Fleet

_FIRST_PAUSE, _LONGEST_PAUSE = 1, 16
_NOTICE_SECONDS = 10


class Reconciliation:
    """A new master says nothing of a task until its agent has come back."""

    def __init__(self, fleet: Fleet) -> None:
        self._fleet = fleet
        self._ask_at = self._warn_at = math.inf
        self._pause = _FIRST_PAUSE

    def begin(self) -> None:
        self._ask_at, self._pause = self._fleet.now, _FIRST_PAUSE
        self._warn_at = self._fleet.now + _NOTICE_SECONDS

    def due(self) -> list[tuple[str, str]]:
        """The (task, agent) ids to ask about now."""
        if self._fleet.now < self._ask_at:
            return []
        tasks = self._unconfirmed()
        self._ask_at = self._fleet.now + self._pause if tasks else math.inf
        self._pause = min(2 * self._pause, _LONGEST_PAUSE)
        return tasks

    def notices(self) -> list[Notice]:
        if self._fleet.now < self._warn_at:
            return []
        self._warn_at = math.inf
        agents = len({agent for _, agent in self._unconfirmed()})
        return [Notice(f"Waiting for {count(agents, 'agent')} to find the master.")] * bool(agents)

    def _unconfirmed(self) -> list[tuple[str, str]]:
        return [
            (task_id, executor.agent.id)
            for task_id, executor in self._fleet.by_task.items()
            if executor.tasks[task_id].is_unconfirmed
        ]
