"""Warm browsers, and the bounded queue of requests that wait for one."""

import asyncio
import contextlib
import math
import time
from collections.abc import AsyncIterator

import anyio

from rendler.auth.login import Login
from rendler.browser.capture.renderer import Renderer
from rendler.model.plan import RenderOptions
from rendler.model.views import Browser
from rendler.net.live import LiveWeb
from rendler.net.proxy import Proxy


class QueueFullError(Exception):
    """Every browser is busy, and the queue is full."""


class Pool:
    """While it is served, only the event loop uses it."""

    def __init__(
        self,
        browser: Browser,
        options: RenderOptions,
        size: int,
        queue_limit: int,
        login: Login | None,  # for the outbound proxy
    ):
        self.options, self._size, self._queue_limit = options, size, queue_limit
        self.threads = anyio.CapacityLimiter(size)  # The default would allow only 40.
        web = LiveWeb(options.route, login=login)
        self._proxies = [Proxy(web) for _ in range(size)]
        for proxy in self._proxies:
            proxy.use(web, options.route)
        self._renderers = [Renderer(browser, proxy) for proxy in self._proxies]
        self._idle: asyncio.Queue[Renderer] = asyncio.Queue()
        self._admitted = 0
        self._seconds_per_page = 1.0  # a moving average

    def warm_up(self) -> None:
        for renderer in self._renderers:
            renderer.warm_up(self.options)
            self._idle.put_nowait(renderer)

    @contextlib.asynccontextmanager
    async def renderer(self) -> AsyncIterator[Renderer]:
        """Wait for one. Raises QueueFullError at once if too many are waiting already."""
        if self._admitted >= self._size + self._queue_limit:
            raise QueueFullError
        self._admitted += 1
        renderer, began = await self._idle.get(), time.monotonic()
        try:
            yield renderer
        finally:
            self._admitted -= 1
            self._seconds_per_page += (time.monotonic() - began - self._seconds_per_page) / 4
            self._idle.put_nowait(renderer)

    def status(self) -> dict[str, int]:
        busy = min(self._admitted, self._size)
        return {
            "queued": self._admitted - busy,
            "queue_limit": self._queue_limit,
            "busy": busy,
            "workers": self._size,
        }

    def seconds_to_drain(self) -> int:
        return max(1, math.ceil(self._admitted * self._seconds_per_page / self._size))

    def close(self) -> None:
        for renderer, proxy in zip(self._renderers, self._proxies, strict=True):
            renderer.close()
            proxy.close()
