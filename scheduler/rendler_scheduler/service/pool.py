"""Warm browsers, and the bounded line of requests that wait for one."""

import contextlib
import math
import queue
import threading
import time
from collections.abc import Iterator

from rendler.browser.capture.camera import Camera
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
        self._cameras = [Camera(browser, proxy) for proxy in self._proxies]
        self._idle: queue.SimpleQueue[Camera] = queue.SimpleQueue()
        self._lock = threading.Lock()
        self._admitted = 0
        self._seconds = 1.0  # that a page has taken lately
        self._options = options

    def warm_up(self) -> None:
        for camera in self._cameras:
            camera.warm_up(self._options)
            self._idle.put(camera)

    @contextlib.contextmanager
    def camera(self) -> Iterator[Camera]:
        """Wait for one. Raises FullError at once if too many are waiting already."""
        with self._lock:
            if self._admitted >= self._size + self._queue_limit:
                raise FullError
            self._admitted += 1
        camera, began = self._idle.get(), time.monotonic()
        try:
            yield camera
        finally:
            with self._lock:
                self._admitted -= 1
                self._seconds += (time.monotonic() - began - self._seconds) / 4
            self._idle.put(camera)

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
        for camera, proxy in zip(self._cameras, self._proxies, strict=True):
            camera.close()
            proxy.close()
