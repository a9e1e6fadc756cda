"""Politeness: how many pages a host is asked for at once, and how soon."""

import heapq
import math
from collections.abc import Iterator
from dataclasses import dataclass

from rendler.model.plan import PER_HOST, Politeness
from rendler.web import urls


@dataclass(slots=True)
class _Host:
    limit: float
    delay: float | None  # None until the first answer, which brings robots.txt
    running: int = 0
    rests_until: float = -math.inf


class Hosts:
    def __init__(self, politeness: Politeness) -> None:
        self._politeness = politeness
        self._hosts: dict[str, _Host] = {}
        self._alarms: list[tuple[float, str]] = []  # a heap, by the end of a rest

    def obstacle(self, name: str, now: float) -> str | None:
        """What keeps a task for this host from starting now, if anything does."""
        host = self._host(name)
        if host.delay and (host.running or now < host.rests_until):
            return f"a crawl delay of {host.delay:g} s"
        if now < host.rests_until:
            return "it asked for a pause"
        if host.delay is None and host.running:
            return "its first answer"
        return f"--per-host {host.limit}" if host.running >= host.limit else None

    def started(self, name: str) -> None:
        self._host(name).running += 1

    def ended(self, name: str, now: float, pause: float = 0) -> None:
        self._host(name).running -= 1
        self.rest(name, now, pause)

    def set_crawl_delay(self, name: str, delay: float) -> None:
        if self._politeness.crawl_delay is None:
            self._host(name).delay = delay

    def rest(self, name: str, now: float, pause: float = 0) -> None:
        # Counted from a task's end, since only then is it sure that its requests have been made.
        host = self._host(name)
        host.delay = host.delay or 0
        host.rests_until = max(host.rests_until, now + max(pause, host.delay))
        if host.rests_until > now:
            heapq.heappush(self._alarms, (host.rests_until, name))

    def rested(self, now: float) -> Iterator[str]:
        """The hosts for which a rest has ended since the last call."""
        while self._alarms and self._alarms[0][0] <= now:
            yield heapq.heappop(self._alarms)[1]

    def _host(self, name: str) -> _Host:
        if name not in self._hosts:
            default = math.inf if urls.is_loopback(f"http://{name}/") else PER_HOST
            self._hosts[name] = _Host(
                self._politeness.per_host or default, self._politeness.crawl_delay
            )
        return self._hosts[name]
