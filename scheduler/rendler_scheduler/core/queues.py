"""A first come, first served queue in which a job that must wait holds up only its own lane."""

import heapq
import itertools
from collections import deque
from collections.abc import Callable
from operator import itemgetter
from typing import NamedTuple

from rendler.model.views import RenderEnvironment
from rendler_scheduler.core.jobs import Job


class Need(NamedTuple):
    """What a job asks of an offer."""

    browser: str | None
    environment: RenderEnvironment
    failed_on: frozenset[str]
    avoids_until: float


_Head = tuple[int, str]  # the ticket of a lane's first job, and the lane's host
IsOpen = Callable[[str], bool]  # whether a host may be asked for a page now


class JobQueue:
    """There is a lane for each need and host.

    A lane whose host is found closed is set aside until `wake` names that host, so that an offer
    costs the same however many hosts are busy.
    """

    def __init__(self) -> None:
        self._tickets = itertools.count()
        self._lanes: dict[tuple[Need, str], deque[tuple[int, Job]]] = {}
        self._heads: dict[Need, list[_Head]] = {}  # heaps, with one entry per lane
        self._asleep: dict[Need, dict[str, None]] = {}  # hosts, whose lanes have no such entry

    def add(self, job: Job) -> None:
        self._add(next(self._tickets), job)

    def wake(self, host: str) -> None:
        for need in [need for need, hosts in self._asleep.items() if host in hosts]:
            del self._asleep[need][host]
            if not self._asleep[need]:
                del self._asleep[need]
            heapq.heappush(self._heads.setdefault(need, []), (self._lanes[need, host][0][0], host))

    def closed_host(self, suits: Callable[[Need], bool]) -> str | None:
        """One for which a job waits that the offer suits."""
        return next((next(iter(x)) for need, x in self._asleep.items() if suits(need)), None)

    def ready(self, is_open: IsOpen) -> set[Need]:
        """The needs of the jobs that could start now."""
        return {need for need in list(self._heads) if self._first(need, is_open)}

    def take(self, suits: Callable[[Need], bool], is_open: IsOpen) -> Job | None:
        """The oldest job that the offer suits and that may start."""
        while True:
            heads = ((self._first(x, is_open), x) for x in list(self._heads) if suits(x))
            if not (firsts := [(head, need) for head, need in heads if head]):
                return None
            (ticket, _), need = min(firsts, key=itemgetter(0))
            job = self._remove_first(need)
            if job.environment == need.environment:
                return job
            self._add(ticket, job)  # A partner's capture has come while it waited.

    def _add(self, ticket: int, job: Job) -> None:
        need = Need(job.browser, job.environment, job.failed_on, job.avoids_until)
        if (lane := (need, host := job.host or "")) not in self._lanes:
            self._lanes[lane] = deque()
            heapq.heappush(self._heads.setdefault(need, []), (ticket, host))
        self._lanes[lane].append((ticket, job))

    def _first(self, need: Need, is_open: IsOpen) -> _Head | None:
        heads = self._heads[need]
        while heads and heads[0][1] and not is_open(heads[0][1]):
            self._asleep.setdefault(need, {})[heapq.heappop(heads)[1]] = None
        if not heads:
            del self._heads[need]
        return heads[0] if heads else None

    def _remove_first(self, need: Need) -> Job:
        heads = self._heads[need]
        _, host = heapq.heappop(heads)
        _, job = (waiting := self._lanes[need, host]).popleft()
        if waiting:
            heapq.heappush(heads, (waiting[0][0], host))
        else:
            del self._lanes[need, host]
        if not heads:
            del self._heads[need]
        return job
