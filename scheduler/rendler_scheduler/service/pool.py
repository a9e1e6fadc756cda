"""Warm browsers, and the bounded line of requests that wait for one."""

import contextlib
import math
import queue
import threading
import time
from collections.abc import Iterator

from rendler.browser.capture.renderer import Renderer
from rendler.model.plan import RenderOptions
from rendler.model.views import Browser
from rendler.net.live import LiveWeb
from rendler.net.proxy import Proxy


class FullError(Exception):
    """Every browser is busy, and the queue is full."""


class Pool:
    def __init__(self, browser: Browser, options: RenderOptions, size: int, queue_limit: int):
        self._size, self._queue_limit = size, queue_limit
        route = options.route
        self._proxies = [Proxy(LiveWeb(route), insecure=route.insecure) for _ in range(size)]
        self._renderers = [Renderer(browser, proxy) for proxy in self._proxies]
        self._idle: queue.SimpleQueue[Renderer] = queue.SimpleQueue()
        self._lock = threading.Lock()
        self._admitted = 0
        self._seconds = 1.0  # that a page has taken lately
        self._options = options

    def warm_up(self) -> None:
        for renderer in self._renderers:
            renderer.warm_up(self._options)
            self._idle.put(renderer)

    @contextlib.contextmanager
    def renderer(self) -> Iterator[Renderer]:
        """Wait for one. Raises FullError at once if too many are waiting already."""
        with self._lock:
            if self._admitted >= self._size + self._queue_limit:
                raise FullError
            self._admitted += 1
        renderer, began = self._idle.get(), time.monotonic()
        try:
            yield renderer
        finally:
            with self._lock:
                self._admitted -= 1
                self._seconds += (time.monotonic() - began - self._seconds) / 4
            self._idle.put(renderer)

    def status(self) -> dict[str, int]:
        busy = min(admitted := self._admitted, self._size)
        return {
            "queued": admitted - busy,
            "queue_limit": self._queue_limit,
            "busy": busy,
            "workers": self._size,
        }

    def seconds_to_drain(self) -> int:
        return max(1, math.ceil(self._admitted * self._seconds / self._size))

    def close(self) -> None:
        for renderer, proxy in zip(self._renderers, self._proxies, strict=True):
            renderer.close()
            proxy.close()
