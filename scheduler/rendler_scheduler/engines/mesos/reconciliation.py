"""After a break, asking the master about each task until it has answered for all."""

import math

from rendler_scheduler.engines.mesos.fleet import Fleet

_FIRST_PAUSE, _LONGEST_PAUSE = 1, 16


class Reconciliation:
    """A new master says nothing of a task until its agent has come back."""

    def __init__(self, fleet: Fleet) -> None:
        self._fleet = fleet
        self._in_doubt: set[str] = set()
        self._next_at, self._pause = math.inf, _FIRST_PAUSE

    def begin(self) -> None:
        self._in_doubt = set(self._fleet.holders)
        self._next_at, self._pause = self._fleet.now, _FIRST_PAUSE

    def hear(self, task_id: str) -> None:
        self._in_doubt.discard(task_id)

    def due(self) -> list[tuple[str, str]]:
        """The (task, agent) ids to ask about now."""
        holders, now = self._fleet.holders, self._fleet.now
        self._in_doubt.intersection_update(holders.keys() if self._in_doubt else ())
        if now < self._next_at or not self._in_doubt:
            return []
        self._next_at, self._pause = now + self._pause, min(2 * self._pause, _LONGEST_PAUSE)
        return [(task_id, holders[task_id].agent.id) for task_id in sorted(self._in_doubt)]
