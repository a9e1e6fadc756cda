"""A made-up site of small pages, some of them hard, and the verdicts that each may get."""

import functools
import gzip
import http.server
import io
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from benchmarks.sites import Server

SOUND = frozenset({"match", "unchecked"})  # The second is for a run with one browser.
ERROR, SKIPPED = frozenset({"error"}), frozenset({"skipped"})
_PER_HUB = 20
_COSTLY_EVERY = 50  # hard pages; each costly one burns three attempts in each browser


@dataclass(frozen=True)
class Kind:
    name: str
    body: str | bytes | Callable[[io.BufferedIOBase], None] = ""
    verdicts: frozenset[str] = SOUND
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


def _script(source: str) -> str:
    return f"<p>Words</p><script>{source}</script>"


def _drip(stream: io.BufferedIOBase) -> None:
    while True:
        stream.write(b" ")
        time.sleep(1)


def _pour(stream: io.BufferedIOBase) -> None:
    for _ in range(2000):
        stream.write(bytes(1 << 20))


_LAZY = """<div style="height:4000px"></div><p id="end">Waiting</p><script>new IntersectionObserver(
    ([seen]) => seen.isIntersecting && (end.textContent = "Here")).observe(end)</script>"""
_BANDS = "".join(f'<div style="height:100px;background:#{n:03x}"></div>' for n in range(400))
_CHEAP = (
    Kind("inner scroller", f'<main style="position:fixed;inset:0;overflow:auto">{_LAZY}</main>'),
    Kind("dialogs", _script("while (!confirm('?')) alert(1); print(); open('/')")),
    Kind("download", _pour, SKIPPED, headers={"Content-Disposition": "attachment"}),
    Kind("locked", f"<style>body {{ position: fixed; overflow: hidden }}</style>{_LAZY}"),
    Kind("redirect loop", "", ERROR, 302, {"Location": "#"}),
    Kind("tall", _BANDS),
    Kind("late fetch", _script("setTimeout(() => fetch('/0').then(() => {}), 800)")),
    Kind("gzip bomb", gzip.compress(bytes(60 << 20)), ERROR, headers={"Content-Encoding": "gzip"}),
    Kind("poll", _script("setInterval(() => fetch('/robots.txt'), 100)")),
    Kind("script redirect", _script("location = '/0'")),
    Kind("lazy", _LAZY),
    Kind("beforeunload", _script("onbeforeunload = (event) => event.preventDefault()")),
    Kind("dead link", "", ERROR, 404),
    Kind("frame", '<iframe src="/0"></iframe>', headers={"Content-Security-Policy": "img-src *"}),
    Kind("storage", _script("document.write(localStorage.a); localStorage.a = 1")),
    Kind("redirect", "", SKIPPED, 302, {"Location": "/0"}),
)
_COSTLY = (
    Kind("endless script", _script("while (true) {}"), ERROR),
    Kind("memory", _script("for (const a = []; ; ) a.push(new Uint8Array(1e8).fill(1))"), ERROR),
    Kind("drip", _drip, ERROR),
)


@dataclass(frozen=True)
class Site:
    """Page N is at /N. Every twentieth is a hub, which is sound and holds all the links."""

    pages: int
    hard_every: int

    def kind_of(self, number: int) -> Kind:
        if number % _PER_HUB and number % self.hard_every == self.hard_every - 1:
            turn, place = divmod(nth := number // self.hard_every, _COSTLY_EVERY)
            return _COSTLY[turn % len(_COSTLY)] if place == 3 else _CHEAP[nth % len(_CHEAP)]
        links = "".join(f'<a href="/{each}">{each}</a> ' for each in self._links(number))
        return Kind("sound", f"<h1>Page {number}</h1><p>A few words.</p>{links}")

    def serve(self) -> str:
        """Its root URL, until the process ends."""
        server = Server(("127.0.0.1", 0), functools.partial(_Handler, self))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        return f"http://127.0.0.1:{server.server_port}/"

    def _links(self, number: int) -> list[int]:
        if number % _PER_HUB:
            return []
        hubs = (2 * number + _PER_HUB, 2 * number + 2 * _PER_HUB)
        return [x for x in (*range(number + 1, number + _PER_HUB), *hubs) if x < self.pages]


class _Handler(http.server.BaseHTTPRequestHandler):
    def __init__(self, site: Site, *rest: object) -> None:
        self._site = site
        super().__init__(*rest)  # type: ignore[arg-type]

    def do_GET(self) -> None:
        name = self.path[1:]
        kind = self._site.kind_of(int(name)) if name.isdigit() else Kind("absent", status=404)
        self.send_response(kind.status)
        for header, value in {"Content-Type": "text/html", **kind.headers}.items():
            self.send_header(header, value)
        self.end_headers()
        if isinstance(kind.body, str):
            self.wfile.write(f"<!doctype html><title>{kind.name}</title>{kind.body}".encode())
        elif isinstance(kind.body, bytes):
            self.wfile.write(kind.body)
        else:
            kind.body(self.wfile)

    def log_message(self, *_: object) -> None:
        pass
