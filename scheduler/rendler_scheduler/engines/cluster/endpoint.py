"""The scheduler's HTTPS endpoint. It serves tasks, and takes the place of a shared file system.

All but the progress page needs a token. That page is also served as plain HTTP, on the same port,
since no browser would trust the certificate.
"""

import contextlib
import functools
import http.server
import itertools
import resource
import secrets
import socket
import ssl
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import msgspec

from rendler import __version__
from rendler.archive.replay import Archives, Query
from rendler.common.errors import RendlerError
from rendler.common.wording import byte_size
from rendler.net import static_host, tls
from rendler.net.upstream import Headers
from rendler.store import blobs
from rendler.store.writer import RunWriter
from rendler_executors.cluster.protocol import EndpointInfo, pack_replay, token_digest
from rendler_scheduler.engines.cluster.addresses import listen_for_agents
from rendler_scheduler.engines.cluster.tokens import Tokens

MAX_BLOB_BYTES = 1_000_000_000
MAX_RESULT_BYTES = 200_000_000
_CHUNK, _MAX_OPEN_FILES = 1 << 18, 1 << 16
_TLS_HANDSHAKE = b"\x16"  # a TLS client's first byte: RFC 8446, 5.1
_HANDSHAKE_SECONDS, _RECHECK_SECONDS = 30, 0.5
_TEXT = "text/plain; charset=utf-8"
_PAGE_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


@dataclass(frozen=True)
class Delivery:
    """A task's answer, which has come straight from its executor."""

    data: bytes


class Endpoint(http.server.ThreadingHTTPServer):
    def __init__(
        self,
        run: RunWriter,
        master: str,
        advertise: str | None,
        notify: Callable[[Delivery | OSError | RendlerError], None],
    ) -> None:
        """`notify` gets each result, and errors of the disk or an archive, on any thread."""
        listener, url = listen_for_agents(master, advertise)
        super().__init__(listener.getsockname()[:2], _Handler, bind_and_activate=False)
        _allow_many_files()
        self.socket.close()
        self.socket = listener
        self.store, self.notify = run.blobs, notify
        self.serve_folder = functools.partial(static_host.serve, run.plan.folders, spa=run.plan.spa)
        self.archives = Archives(run.folder, run.plan.archives.values())
        self.progress_page: Callable[[], str] = lambda: "Rendler"
        # The data for a task's id or an executor's name. One request may call it many times.
        self.find_tasks: Callable[[str], Iterable[bytes] | None] = lambda name: None
        self.allows_plain_http = False
        self._tls, certificate = tls.self_signed(urlsplit(url).hostname or "")
        token, self.tokens = secrets.token_urlsafe(32), Tokens()
        self.tokens.admit(token_digest(token))
        self.info = EndpointInfo(
            url, token, __version__, tuple(run.plan.folders), run.staging_url, certificate
        )
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def close(self) -> None:
        self.shutdown()
        self.server_close()
        self.archives.close()

    def finish_request(self, request: Any, client_address: Any) -> None:
        """On the connection's own thread, so that a handshake that stalls holds up no other."""
        request.settimeout(_HANDSHAKE_SECONDS)
        if request.recv(1, socket.MSG_PEEK) == _TLS_HANDSHAKE:
            with self._tls.wrap_socket(request, server_side=True) as encrypted:
                super().finish_request(encrypted, client_address)
        else:
            super().finish_request(request, client_address)

    def handle_error(self, *_: object) -> None:
        """An executor may die or disconnect at any moment. One that lives tries again."""


def _allow_many_files() -> None:
    """Each executor keeps a connection open, and the usual limit is 1,024."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with contextlib.suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, _MAX_OPEN_FILES)), hard))


class _Handler(http.server.BaseHTTPRequestHandler):
    server: Endpoint
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = 120

    def do_GET(self) -> None:
        name, _, query = self.path.removeprefix("/").partition("?")
        if not name:
            policy = [("Content-Security-Policy", _PAGE_POLICY)]
            page = self.server.progress_page()
            self._send_text(HTTPStatus.OK, page, "text/html; charset=utf-8", policy)
        elif name.startswith("orders/") and isinstance(self.connection, ssl.SSLSocket):
            self._send_tasks(name.removeprefix("orders/"))
        elif not self._authorize():
            return
        elif name == "ping":
            self._send_text(HTTPStatus.OK, __version__)
        elif name == "folders":
            given = dict(parse_qsl(query))
            answer = self.server.serve_folder(given.get("url", ""), given.get("accept", ""))
            with contextlib.closing(answer.body):
                self._send(answer.status, answer.headers, answer.body)
        elif blobs.is_name(name) and (path := self.server.store.path(name)).is_file():
            with path.open("rb") as file:
                media_type = "image/png" if path.suffix == ".png" else "application/octet-stream"
                size = path.stat().st_size
                headers = [("Content-Type", media_type), ("Content-Length", str(size))]
                self._send(HTTPStatus.OK, headers, iter(lambda: file.read(_CHUNK), b""))
        else:
            self._send_text(HTTPStatus.NOT_FOUND, "There is no such blob.")

    def do_PUT(self) -> None:
        if not self._authorize():
            return
        if blobs.is_name(name := self.path.removeprefix("/")):
            self._receive(MAX_BLOB_BYTES, lambda body: self._store(name, body))
        elif name.startswith("results/"):
            self._receive(MAX_RESULT_BYTES, self._deliver)
        else:
            self._refuse(HTTPStatus.NOT_FOUND, "A blob is named blobs/XX/SHA256.SUFFIX.")

    def do_POST(self) -> None:
        if not self._authorize():
            return
        if self.path == "/replay":
            self._receive(MAX_RESULT_BYTES, self._replay)
        else:
            self._refuse(HTTPStatus.NOT_FOUND, "Only /replay takes a POST.")

    def _receive(self, limit: int, handle: Callable[[Iterator[bytes]], None]) -> None:
        length = self.headers.get("Content-Length", "")
        if not (length.isascii() and length.isdigit()):
            self._refuse(HTTPStatus.LENGTH_REQUIRED, "It has no Content-Length.")
        elif int(length) > limit:
            self._refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"It is over {byte_size(limit)}.")
            # A TLS client that is cut off while it sends does not get to read the reason.
            for _ in self._body(int(length)):
                pass
        else:
            handle(self._body(int(length)))

    def _deliver(self, body: Iterator[bytes]) -> None:
        self.server.notify(Delivery(b"".join(body)))
        self._send_text(HTTPStatus.CREATED, "")

    def _send_tasks(self, name: str) -> None:
        """The token's digest comes through the cluster, and may be later than the request."""
        while (tasks := self.server.find_tasks(name)) is not None:
            if self.server.tokens.accepts(self._token(), _RECHECK_SECONDS):
                self._stream(tasks)
                return
        self._send_text(HTTPStatus.NOT_FOUND, "It is withdrawn, or was never given.")

    def _replay(self, body: Iterator[bytes]) -> None:
        try:
            answer = self.server.archives.ask(msgspec.json.decode(b"".join(body), type=Query))
        except (msgspec.DecodeError, KeyError):
            self._send_text(HTTPStatus.BAD_REQUEST, "It is no query for one of the run's archives.")
        except RendlerError as error:
            self.server.notify(error)
            self._send_text(HTTPStatus.INTERNAL_SERVER_ERROR, str(error))
        else:
            self._stream(pack_replay(answer))

    def _stream(self, body: Iterable[bytes]) -> None:
        chunks = (b"%x\r\n%b\r\n" % (len(each), each) for each in body)
        ended = itertools.chain(chunks, [b"0\r\n\r\n"])
        self._send(HTTPStatus.OK, [("Transfer-Encoding", "chunked")], ended)

    def log_message(self, *_: object) -> None:
        pass

    def _store(self, name: str, body: Iterator[bytes]) -> None:
        try:
            self.server.store.receive(name, body)
        except ValueError as error:
            self._send_text(HTTPStatus.BAD_REQUEST, str(error))
        except OSError as error:
            self.server.notify(error)
            self._refuse(HTTPStatus.INSUFFICIENT_STORAGE, str(error.strerror))
        else:
            self._send_text(HTTPStatus.CREATED, "")

    def _body(self, length: int) -> Iterator[bytes]:
        """A sender's failure raises EOFError, so that an OSError always means the disk."""
        while length:
            chunk = b""
            with contextlib.suppress(OSError):
                chunk = self.rfile.read(min(length, _CHUNK))
            if not chunk:
                raise EOFError
            length -= len(chunk)
            yield chunk

    def _authorize(self) -> bool:
        if not (isinstance(self.connection, ssl.SSLSocket) or self.server.allows_plain_http):
            self._refuse(HTTPStatus.FORBIDDEN, "Only the progress page is served without https.")
        elif not self.server.tokens.accepts(self._token()):
            self._refuse(HTTPStatus.UNAUTHORIZED, "It needs a token of this run.")
        else:
            return True
        return False

    def _token(self) -> str:
        return self.headers.get("Authorization", "").removeprefix("Bearer ")

    def _refuse(self, status: int, text: str) -> None:
        """Also closes the connection, since the request's body has not been read."""
        self._send_text(status, text, _TEXT, [("Connection", "close")])

    def _send_text(
        self, status: int, text: str, kind: str = _TEXT, more: Headers | None = None
    ) -> None:
        body = text.encode(errors="replace")
        headers = [("Content-Type", kind), ("Content-Length", str(len(body))), *(more or [])]
        self._send(status, headers, [body])

    def _send(self, status: int, headers: Headers, body: Iterable[bytes]) -> None:
        self.send_response_only(status)
        for name, value in headers:
            self.send_header(name, value)
        self.end_headers()
        for chunk in body:
            self.wfile.write(chunk)
