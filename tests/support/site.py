"""A real web server on a free loopback port, whose pages a test sets."""

import http.server
import socket
import threading
import time
from dataclasses import dataclass, field


def page(body="", title="Page", links=(), head=""):
    anchors = " ".join(f'<a href="{link}">link</a>' for link in links)
    return f'<!doctype html><meta charset="utf-8"><title>{title}</title>{head}<body>{body}{anchors}'


@dataclass
class Answer:
    body: str | bytes = ""
    status: int = 200
    type: str | None = "text/html"
    headers: dict = field(default_factory=dict)
    delay: float = 0


def redirect(location):
    return Answer(status=302, headers={"Location": location})


@dataclass
class Visit:
    path: str
    headers: object
    time: float

    @property
    def by_crawler(self):
        return "Mozilla" not in self.headers.get("User-Agent", "")


class _Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        site = self.server
        if self.path != "/favicon.ico":  # The full Chromium asks for it, and its shell does not.
            site.visits.append(Visit(self.path, self.headers, time.monotonic()))
        answer = site.routes.get(self.path, Answer(page("Not found"), 404))
        if callable(answer) and (answer := answer(self)) is None:
            self.close_connection = True  # The function has written its own answer, or none.
            return
        if not isinstance(answer, Answer):
            answer = Answer(answer)
        site.closing.wait(answer.delay)
        body = answer.body.encode() if isinstance(answer.body, str) else answer.body
        self.send_response(answer.status)
        headers = {"Content-Type": answer.type, "Content-Length": len(body), **answer.headers}
        for name, value in headers.items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else body)

    do_POST = do_PUT = do_DELETE = do_HEAD = do_GET  # noqa: N815

    def log_message(self, *_):
        pass


class Site(http.server.ThreadingHTTPServer):
    """A route is markup, an Answer, or a function of the request handler that gives either."""

    request_queue_size = 128

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.routes = {}
        self.visits = []
        self.closing = threading.Event()
        self.url = f"http{'s' if tls else ''}://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """Clients hang up whenever they like."""

    def paths(self, *, by_crawler=None):
        return [each.path for each in self.visits if by_crawler in (None, each.by_crawler)]


def closed_port_url():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return f"http://127.0.0.1:{listener.getsockname()[1]}"
