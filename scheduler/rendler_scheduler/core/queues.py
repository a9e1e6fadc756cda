"""A first come, first served queue in which a job that must wait holds up only its own lane."""

import heapq
import itertools
from collections import deque
from collections.abc import Callable

from rendler_scheduler.core.jobs import Job

_Lane = tuple[str | None, str | None]  # host and browser


class JobQueue:
    def __init__(self) -> None:
        self._tickets = itertools.count()
        self._lanes: dict[_Lane, deque[tuple[int, Job]]] = {}
        self._heads: list[tuple[int, _Lane]] = []  # a heap, with one entry per lane

    def add(self, job: Job) -> None:
        ticket, lane = next(self._tickets), (job.host, job.browser)
        if lane not in self._lanes:
            self._lanes[lane] = deque()
            heapq.heappush(self._heads, (ticket, lane))
        self._lanes[lane].append((ticket, job))

    def take(self, may_start: Callable[[Job], bool]) -> Job | None:
        """The oldest job that may start. Only the first of each lane is asked about."""
        passed_over, job = [], None
        while self._heads and job is None:
            head = heapq.heappop(self._heads)
            waiting = self._lanes[lane := head[1]]
            if not may_start(waiting[0][1]):
                passed_over.append(head)
                continue
            _, job = waiting.popleft()
            if waiting:
                heapq.heappush(self._heads, (waiting[0][0], lane))
            else:
                del self._lanes[lane]
        for head in passed_over:
            heapq.heappush(self._heads, head)
        return job
