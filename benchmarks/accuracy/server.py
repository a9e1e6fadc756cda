"""Serves every version of every case on loopback.

Each version of a site has a port of its own, so that root-relative links work. So has each version
of a case that changes files other than its page.
"""

import http.server
import mimetypes
import selectors
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Self
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from benchmarks.accuracy.cases import Case, Mode
from benchmarks.accuracy.renaming import rename_in_css
from benchmarks.accuracy.sites import SITES
from benchmarks.accuracy.versions import Version, page_of
from benchmarks.accuracy.walls import LOGIN_PATH, WALLS
from benchmarks.sites import Server

_SLOW_SECONDS = 12


class Pair(NamedTuple):
    """With two browsers, both load the same URL."""

    reference: str
    subject: str


class Urls(NamedTuple):
    sound: Pair
    broken: Pair


class _Answer(NamedTuple):
    type: str
    body: bytes
    location: str | None = None  # of a redirect


@dataclass
class _Origin:
    root: Path
    version: Version
    owner: Case | None
    cases: dict[str, Case] = field(default_factory=dict)

    def answer(self, target: str, user_agent: str) -> _Answer | None:
        url = urlsplit(target)
        path, query = unquote(url.path), dict(parse_qsl(url.query))
        case = self.cases.get(query.get("case", ""))
        if path == "/slow-api":
            time.sleep(_SLOW_SECONDS)
            return _Answer("text/plain", f"Your balance is ${query.get('balance')}".encode())
        if path == LOGIN_PATH:
            return _Answer("text/html", WALLS["login-wall"].encode())
        if case and case.wall and self.version.can_be_broken:
            login = f"{LOGIN_PATH}?next={quote(target)}" if case.wall == "login-wall" else None
            return _Answer("text/html", WALLS[case.wall].encode(), login)
        file = self.root / path.lstrip("/")
        file = file / "index.html" if file.is_dir() else file
        if ".." in file.parts or not file.is_file() or self._has_lost(path, user_agent):
            return None
        body = file.read_bytes()
        # Latin-1 gives every byte back as it was, whatever the file's real encoding.
        if case:
            body = page_of(case, self.version, body.decode("latin-1"), user_agent).encode("latin-1")
        elif file.suffix == ".css" and self.owner and self.version.is_release:
            names = frozenset(self.owner.renamed)
            body = rename_in_css(body.decode("latin-1"), names).encode("latin-1")
        return _Answer(mimetypes.guess_type(file)[0] or "application/octet-stream", body)

    def _has_lost(self, path: str, user_agent: str) -> bool:
        fault = self.owner and self.owner.fault
        return bool(fault and fault.file == path and self.version.is_broken_for(user_agent))


class _Listener(Server):
    origin: _Origin


class _Handler(http.server.BaseHTTPRequestHandler):
    server: _Listener

    def do_GET(self) -> None:
        answer = self.server.origin.answer(self.path, self.headers.get("User-Agent", ""))
        if not answer:
            self.send_error(404)
            return
        self.send_response(302 if answer.location else 200)
        if answer.location:
            self.send_header("Location", answer.location)
        self.send_header("Content-Type", answer.type)
        self.send_header("Content-Length", str(len(answer.body)))
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(answer.body)

    def log_message(self, *_: object) -> None:
        pass


class CaseServer:
    """A URL stays the same for as long as the server lives."""

    def __init__(self, roots: Mapping[str, Path] | None = None) -> None:
        self._roots = roots or {site.name: site.root for site in SITES}
        self._listeners: dict[tuple[str, Version, Case | None], _Listener] = {}
        self._selector = selectors.DefaultSelector()
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._accept, daemon=True)
        self._thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self._thread.join()
        self._selector.close()
        for listener in self._listeners.values():
            listener.server_close()

    def urls(self, case: Case, mode: Mode) -> Urls:
        original = self.url(case, Version.ORIGINAL)
        if mode == Mode.TWO_BROWSERS:
            broken = self.url(case, Version.BROKEN_IN_FIREFOX)
            return Urls(Pair(original, original), Pair(broken, broken))
        reference = self.url(case, Version.BROKEN_IN_FIREFOX) if case.wall else original
        return Urls(
            Pair(original, self.url(case, Version.RELEASE)),
            Pair(reference, self.url(case, Version.BROKEN_RELEASE)),
        )

    def url(self, case: Case, version: Version) -> str:
        loses_file = case.fault and case.fault.file and version.is_broken_for("Firefox/")
        owner = case if loses_file or (case.renamed and version.is_release) else None
        with self._lock:
            if not (listener := self._listeners.get(key := (case.site, version, owner))):
                listener = self._listeners[key] = _Listener(("127.0.0.1", 0), _Handler)
                listener.origin = _Origin(self._roots[case.site], version, owner)
                self._selector.register(listener, selectors.EVENT_READ, listener)
            listener.origin.cases[case.id] = case
        return f"http://127.0.0.1:{listener.server_port}/{quote(case.page)}?case={case.id}"

    def _accept(self) -> None:
        while not self._closed.is_set():
            for key, _ in self._selector.select(0.2):
                key.data.handle_request()
