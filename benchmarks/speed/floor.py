"""Warm browsers that only load each URL of a list and take its PNG, on all cores.

Each keeps one tab and its cache. There is no proxy, no waiting past the load event, and no script
but the one that measures the page.
"""

import base64
import contextlib
import json
import os
import queue
import re
import socket
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from rendler.browser.drivers import installed
from rendler.browser.drivers.chromium import FLAGS, WITH_PIPE
from rendler.browser.drivers.connection import Connection, Json, SocketChannel, WebSocketChannel
from rendler.browser.drivers.firefox import write_profile
from rendler.browser.drivers.process import BrowserProcess
from rendler.model.views import Browser, BrowserType

Shoot = Callable[[str], str]
_SIZE = {"width": 1280, "height": 800}
_SECONDS = 3600


def _chromium(process: BrowserProcess, program: str) -> Shoot:
    ours, theirs = socket.socketpair()
    flags = [*FLAGS, f"--user-data-dir={process.folder}", *["--no-sandbox"] * (os.geteuid() == 0)]
    process.start([*WITH_PIPE, program, *flags], {"TMPDIR": "."}, theirs.fileno())
    connection, events = Connection(SocketChannel(ours)), []
    connection.on_event = lambda event: events.append(event["method"])
    connection.allow(_SECONDS)
    target = connection.call("Target.createTarget", {"url": "about:blank"})
    session = connection.call("Target.attachToTarget", {**target, "flatten": True})["sessionId"]

    def call(method: str, **params: object) -> Json:
        return connection.call(method, params, sessionId=session)

    def shoot(url: str) -> str:
        events.clear()
        call("Page.navigate", url=url)
        while "Page.loadEventFired" not in events:
            connection.listen(0.005)
        clip = {**call("Page.getLayoutMetrics")["cssContentSize"], "scale": 1}
        fast = {"captureBeyondViewport": True, "optimizeForSpeed": True}
        return str(call("Page.captureScreenshot", clip=clip, **fast)["data"])

    call("Page.enable")
    call("Emulation.setDeviceMetricsOverride", **_SIZE, deviceScaleFactor=1, mobile=False)
    return shoot


def _firefox(process: BrowserProcess, program: str) -> Shoot:
    write_profile(process.folder, 0, {"network.proxy.type": 0})
    flags = ["--headless", "--no-remote", "--remote-debugging-port=0", "--profile"]
    process.start([program, *flags, str(process.folder), "about:blank"], {})
    while not (found := re.search(r"BiDi listening on (ws://\S+)\n", process.output())):
        assert process.is_running, process.last_error()
        time.sleep(0.02)
    connection = Connection(WebSocketChannel(f"{found[1]}/session"))
    connection.allow(_SECONDS)
    connection.call("session.new", {"capabilities": {}})
    tab = {"context": connection.call("browsingContext.create", {"type": "tab"})["context"]}
    connection.call("browsingContext.setViewport", {**tab, "viewport": _SIZE})

    def shoot(url: str) -> str:
        connection.call("browsingContext.navigate", {**tab, "url": url, "wait": "complete"})
        whole = {**tab, "origin": "document"}
        return str(connection.call("browsingContext.captureScreenshot", whole)["data"])

    return shoot


def _drain(engine: BrowserType, urls: Iterator[str]) -> int:
    with contextlib.closing(BrowserProcess()) as process:
        start = _chromium if engine is BrowserType.CHROMIUM else _firefox
        shoot = start(process, installed.program_of(Browser(engine, engine)))
        return sum(len(base64.b64decode(shoot(url))) for url in urls)


def main(listed: str, *names: str) -> None:
    """One browser after the other, each with one more at once than there are cores."""
    count, sizes = len(os.sched_getaffinity(0)) + 1, {}
    for engine in map(BrowserType, names):
        urls: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        for url in [*Path(listed).read_text().split(), *[None] * count]:
            urls.put(url)
        with ThreadPoolExecutor(count) as pool:
            jobs = [pool.submit(_drain, engine, iter(urls.get, None)) for _ in range(count)]
            sizes[engine] = sum(job.result() for job in jobs)
    Path("done").write_text(json.dumps(sizes))


if __name__ == "__main__":
    main(*sys.argv[1:])
