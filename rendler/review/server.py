"""The socket: HTTP in and out."""

import contextlib
import http.server
import socket
import socketserver
from http import HTTPStatus
from urllib.parse import parse_qsl, quote, unquote

from rendler.common.errors import InputError, RendlerError
from rendler.review.exchange import TEXT, HttpError, Request, Response, bad_request
from rendler.review.guard import Guard
from rendler.review.routes import respond
from rendler.review.state import ReviewState
from rendler.web import urls

_MAX_BODY = 500_000
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "style-src-attr 'unsafe-inline'; img-src 'self' data: blob:; connect-src 'self'; "
    "frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class PortError(RendlerError):
    pass


class Server(socketserver.ThreadingTCPServer):
    allow_reuse_address = daemon_threads = True
    request_queue_size = 256

    def __init__(self, desk: ReviewState, host: str, port: int, token: str | None) -> None:
        self.desk = desk
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host, port), _Handler, bind_and_activate=False)
        try:
            self.server_bind()
        except OSError as error:
            self.server_close()
            raise PortError(
                f"Cannot listen on {host}:{port}: {error.strerror}. Give another --port or --host."
            ) from None
        host, port = self.socket.getsockname()[:2]
        self.url = f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
        if not (token or urls.is_loopback(self.url)):
            self.server_close()
            raise InputError(f"Other machines can reach {host}, so give a --token too.")
        self.entrance = f"{self.url}?token={quote(token, safe='')}" if token else self.url
        self.guard = Guard(token, port)
        self.server_activate()


class _Handler(http.server.BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = 120

    def do_GET(self) -> None:
        try:
            request = self._request()
        except HttpError as error:
            self.close_connection = True
            self._send(Response(str(error), TEXT, error.status))
        else:
            objection = self.server.guard.objection(request, self.headers)
            self._send(objection or respond(self.server.desk, request))

    do_HEAD = do_POST = do_GET  # noqa: N815

    def handle(self) -> None:
        with contextlib.suppress(OSError):
            self._is_admitted = self.server.guard.admits(self.connection)
            super().handle()

    def log_message(self, *_: object) -> None:
        """The terminal is for the address."""

    def _request(self) -> Request:
        if not self._is_admitted:
            reason = "The review is another user's. To share it, start it with a --token."
            raise HttpError(HTTPStatus.FORBIDDEN, reason)
        length = self.headers.get("Content-Length", "0")
        if "Transfer-Encoding" in self.headers or not (length.isascii() and length.isdigit()):
            raise bad_request("A form needs a Content-Length.")
        if len(length) > 9 or int(length) > _MAX_BODY:
            raise HttpError(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "The form is too large.")
        # The request line was read as Latin-1, and clients do send raw UTF-8.
        path, _, query = self.path.encode("latin-1").decode(errors="replace").partition("?")
        form = self.rfile.read(int(length)).decode(errors="replace")
        # Other programs on this host set cookies that http.cookies would stop at.
        pairs = (each.strip().partition("=") for each in self.headers.get("Cookie", "").split(";"))
        cookies = {name: unquote(value) for name, _, value in pairs}
        method = "GET" if self.command == "HEAD" else self.command
        return Request(method, path, dict(parse_qsl(query) + parse_qsl(form)), cookies)

    def _send(self, response: Response) -> None:
        body = response.body
        body = body.encode(errors="replace") if isinstance(body, str) else body
        self.send_response(response.status)
        own = {"Content-Type": response.media_type, "Content-Length": str(len(body))}
        for name, value in {**_HEADERS, **own, **response.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)
