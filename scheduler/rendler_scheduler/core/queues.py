"""A first come, first served queue in which a job that must wait holds up only its own lane."""

import heapq
import itertools
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from rendler.model import Look
from rendler_scheduler.core.jobs import Job


class Need(NamedTuple):
    """What a job asks of an offer."""

    browser: str | None
    look: Look
    shunned: frozenset[str]
    shuns_until: float


_Head = tuple[int, str]  # the ticket of a lane's first job, and the lane's host
IsOpen = Callable[[str], bool]  # whether a host may be asked for a page now


class JobQueue:
    """There is a lane for each need and host."""

    def __init__(self) -> None:
        self._tickets = itertools.count()
        self._lanes: dict[tuple[Need, str], deque[tuple[int, Job]]] = {}
        self._heads: dict[Need, list[_Head]] = {}  # heaps, with one entry per lane

    def add(self, job: Job) -> None:
        self._add(next(self._tickets), job)

    def ready(self, is_open: IsOpen) -> set[Need]:
        """The needs of the jobs that could start now."""
        return {need for need in self._heads if self._first(need, is_open)}

    def take(self, suits: Callable[[Need], bool], is_open: IsOpen) -> Job | None:
        """The oldest job that the offer suits and that may start."""
        while True:
            heads = ((self._first(need, is_open), need) for need in self._heads if suits(need))
            if not (firsts := [(head, need) for head, need in heads if head]):
                return None
            head, need = min(firsts, key=lambda each: each[0])
            job = self._remove(need, head)
            if job.look == need.look:
                return job
            self._add(head[0], job)  # A partner's capture has come while it waited.

    def _add(self, ticket: int, job: Job) -> None:
        need, host = lane = (
            Need(job.browser, job.look, job.shunned, job.shuns_until),
            job.host or "",
        )
        if lane not in self._lanes:
            self._lanes[lane] = deque()
            heapq.heappush(self._heads.setdefault(need, []), (ticket, host))
        self._lanes[lane].append((ticket, job))

    def _first(self, need: Need, is_open: IsOpen) -> _Head | None:
        heads, passed_over = self._heads[need], []
        while heads and heads[0][1] and not is_open(heads[0][1]):
            passed_over.append(heapq.heappop(heads))
        first = heads[0] if heads else None
        for head in passed_over:
            heapq.heappush(heads, head)
        return first

    def _remove(self, need: Need, head: _Head) -> Job:
        heads, passed_over = self._heads[need], []
        while (top := heapq.heappop(heads)) != head:
            passed_over.append(top)
        waiting = self._lanes[lane := (need, head[1])]
        _, job = waiting.popleft()
        if waiting:
            passed_over.append((waiting[0][0], head[1]))
        else:
            del self._lanes[lane]
        for each in passed_over:
            heapq.heappush(heads, each)
        if not heads:
            del self._heads[need]
        return job
