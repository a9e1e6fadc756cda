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
    paused_until: float = -math.inf


class Hosts:
    def __init__(self, politeness: Politeness) -> None:
        self._politeness = politeness
        self._hosts: dict[str, _Host] = {}
        self._pause_ends: list[tuple[float, str]] = []  # a heap, by the end of a pause

    def obstacle(self, name: str, now: float) -> str | None:
        """What keeps a task for this host from starting now, if anything does."""
        host = self._host(name)
        if host.delay and (host.running or now < host.paused_until):
            return f"a crawl delay of {host.delay:g} s"
        if now < host.paused_until:
            return "it asked for a pause"
        if host.delay is None and host.running:
            return "its first answer"
        return f"--per-host {host.limit}" if host.running >= host.limit else None

    def started(self, name: str) -> None:
        self._host(name).running += 1

    def ended(self, name: str, now: float, pause: float = 0) -> None:
        self._host(name).running -= 1
        self.pause(name, now, pause)

    def set_crawl_delay(self, name: str, delay: float) -> None:
        if self._politeness.crawl_delay is None:
            self._host(name).delay = delay

    def pause(self, name: str, now: float, seconds: float = 0) -> None:
        # Counted from a task's end, since only then is it sure that its requests have been made.
        host = self._host(name)
        host.delay = host.delay or 0
        host.paused_until = max(host.paused_until, now + max(seconds, host.delay))
        if host.paused_until > now:
            heapq.heappush(self._pause_ends, (host.paused_until, name))

    def after_pause(self, now: float) -> Iterator[str]:
        """The hosts for which a pause has ended since the last call."""
        while self._pause_ends and self._pause_ends[0][0] <= now:
            yield heapq.heappop(self._pause_ends)[1]

    def _host(self, name: str) -> _Host:
        if name not in self._hosts:
            default = math.inf if urls.is_loopback(f"http://{name}/") else PER_HOST
            self._hosts[name] = _Host(
                self._politeness.per_host or default, self._politeness.crawl_delay
            )
        return self._hosts[name]
