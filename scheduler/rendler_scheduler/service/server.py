"""The HTTP side: who may ask, and what the answers are."""

import contextlib
import hmac
import http.server
import json
import selectors
import socket
import socketserver
from dataclasses import dataclass
from email.message import Message
from http import HTTPStatus
from urllib.parse import parse_qs

from rendler import vdom
from rendler.common.errors import InputError, PageError, RendlerError
from rendler.model.plan import RenderOptions
from rendler.model.views import Viewport
from rendler.net import guard
from rendler.web import urls
from rendler_scheduler.service.pool import FullError, Pool

_TEXT, _JSON = "text/plain; charset=utf-8", "application/json"
# A browser adds at least one of these to what it sends to loopback, and no script can stop it.
_BROWSER_HEADERS = ("Sec-Fetch-Site", "Origin", "Referer")


@dataclass(frozen=True)
class _Answer:
    status: HTTPStatus
    text: str
    media_type: str = _TEXT
    headers: tuple[tuple[str, str], ...] = ()


class Server(socketserver.ThreadingTCPServer):
    allow_reuse_address = daemon_threads = True
    request_queue_size = 256

    def __init__(
        self,
        address: tuple[str, int],
        token: str | None,
        pool: Pool,
        viewport: Viewport,
        options: RenderOptions,
    ) -> None:
        self.token, self.pool, self.viewport, self.options = token, pool, viewport, options
        host, port = address
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            super().__init__(address, _Handler, bind_and_activate=False)
            self.server_bind()
        except OSError as error:
            raise RendlerError(f"Cannot listen on {host}:{port}: {error.strerror}.") from None
        host, port = self.socket.getsockname()[:2]
        self.url = f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
        if not (token or urls.is_loopback(self.url)):
            self.server_close()
            raise InputError(f"Other machines can reach {host}, so give a --token too.")
        self.server_activate()

    def objection(self, headers: Message) -> _Answer | None:
        if self.token:
            given = headers.get("Authorization", "").encode("latin-1")
            if hmac.compare_digest(given, f"Bearer {self.token}".encode()):
                return None
            challenge = (("WWW-Authenticate", "Bearer"),)
            reason = "It needs the header Authorization: Bearer TOKEN."
            return _Answer(HTTPStatus.UNAUTHORIZED, reason, headers=challenge)
        # A page could also reach us under a name of its own that it has pointed at loopback.
        host = urls.canonical(f"http://{headers.get('Host', 'localhost')}/")
        if any(name in headers for name in _BROWSER_HEADERS) or not (
            host and urls.is_loopback(host)
        ):
            reason = "It does not answer browsers, since any web page could send one here."
            return _Answer(HTTPStatus.FORBIDDEN, reason)
        return None


class _Handler(http.server.BaseHTTPRequestHandler):
    server: Server
    timeout = 30

    def do_GET(self) -> None:
        answer = self.server.objection(self.headers) or self._route()
        body = (answer.text.removesuffix("\n") + "\n").encode(errors="replace")
        usual = [("Content-Type", answer.media_type), ("Content-Length", str(len(body)))]
        usual += [("X-Content-Type-Options", "nosniff"), ("Cache-Control", "no-store")]
        self.send_response(answer.status)
        for name, value in [*usual, *answer.headers]:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):
            super().handle()

    def log_message(self, *_: object) -> None:
        """The URLs are the clients' business."""

    def _route(self) -> _Answer:
        # The request line was read as Latin-1, and clients do send raw UTF-8.
        path, _, query = self.path.encode("latin-1").decode(errors="replace").partition("?")
        if path == "/status":
            return _Answer(HTTPStatus.OK, json.dumps(self.server.pool.status()), _JSON)
        if path != "/vdom":
            return _Answer(HTTPStatus.NOT_FOUND, "There are /vdom?url=URL and /status.")
        given = {name: values[-1] for name, values in parse_qs(query).items()}
        if stray := given.keys() - {"url", "format"}:
            reason = f"{min(stray)} is no parameter. If it is part of the URL, percent-encode that."
            return _Answer(HTTPStatus.BAD_REQUEST, reason)
        if given.get("format", "text") not in ("text", "json"):
            return _Answer(HTTPStatus.BAD_REQUEST, "format is text or json.")
        text = given.get("url", "")
        if urls.has_password(text) or (url := urls.from_user(text)) is None:
            return _Answer(HTTPStatus.BAD_REQUEST, "url takes an http(s) URL without a password.")
        return self._dump(url, as_json=given.get("format") == "json")

    def _dump(self, url: str, *, as_json: bool) -> _Answer:
        server = self.server
        try:
            with server.pool.renderer() as renderer:
                self._check_client()
                text = renderer.dump(url, server.viewport, server.options).vdom
        except FullError:
            later = (("Retry-After", str(server.pool.seconds_to_drain())),)
            return _Answer(HTTPStatus.SERVICE_UNAVAILABLE, "The queue is full.", headers=later)
        except PageError as error:
            if guard.REFUSAL in str(error):
                return _Answer(HTTPStatus.FORBIDDEN, f"{error} See --allow-private.")
            return _Answer(HTTPStatus.BAD_GATEWAY, str(error))
        except RendlerError as error:
            return _Answer(HTTPStatus.INTERNAL_SERVER_ERROR, str(error))
        if as_json:
            return _Answer(HTTPStatus.OK, vdom.dump_json(vdom.parse(text)), _JSON)
        return _Answer(HTTPStatus.OK, text)

    def _check_client(self) -> None:
        """One that has given up while it waited is not worth a page load."""
        with selectors.DefaultSelector() as selector:
            selector.register(self.connection, selectors.EVENT_READ)
            if selector.select(0) and not self.connection.recv(1, socket.MSG_PEEK):
                raise ConnectionError
