"""Simulated time. It passes as the scheduler's code really computes, and as costs are charged."""

import contextlib
import heapq
import itertools
import time
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any


class Clock:
    """The scheduler's Python has one core, whichever of its threads runs. `spare_cores` help it."""

    def __init__(self, spare_cores: int) -> None:
        self.now = 0.0
        self.spent: Counter[str] = Counter()  # of the scheduler's own core, by what for
        self.spare_cores = spare_cores
        self._set_aside = self._spare_at = 0.0
        self._agenda: list[tuple[float, int, Callable[..., None], tuple[Any, ...]]] = []
        self._tickets = itertools.count()
        self._mark = time.thread_time()

    @property
    def spent_aside(self) -> float:
        """Of each spare core."""
        return self._set_aside - max(0, self._spare_at - self.now)

    def charge(self, purpose: str, seconds: float) -> None:
        self.now += seconds
        self.spent[purpose] += seconds

    def aside(self, at: float, seconds: float) -> float:
        """When the spare cores will have done this work."""
        self._set_aside += seconds / self.spare_cores
        self._spare_at = max(at, self._spare_at) + seconds / self.spare_cores
        return self._spare_at

    @contextlib.contextmanager
    def stopped(self) -> Iterator[None]:
        """For the simulation's own work. All that this thread does otherwise is the scheduler's."""
        self.charge("rules", time.thread_time() - self._mark)
        yield
        self._mark = time.thread_time()

    def at(self, moment: float, action: Callable[..., None], *arguments: Any) -> None:
        """The action is given its moment, since a busy scheduler's `now` may be past that."""
        heapq.heappush(self._agenda, (moment, next(self._tickets), action, arguments))

    def wait(self, timeout: float, has_events: Callable[[], object]) -> None:
        """Do all that is due, and then sleep until there is an event."""
        due, deadline = self.now, self.now + timeout
        while self._agenda and (moment := self._agenda[0][0]) <= (
            due if has_events() else deadline
        ):
            _, _, action, arguments = heapq.heappop(self._agenda)
            self.now, due = max(self.now, moment), max(due, moment)
            action(moment, *arguments)
        if not has_events():
            self.now = max(self.now, deadline)
