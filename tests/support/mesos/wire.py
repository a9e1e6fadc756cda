"""HTTP/1.1 with keep-alive, and RecordIO event streams."""

import asyncio
import json
import socket
from dataclasses import dataclass
from http import HTTPStatus


class RefusalError(Exception):
    def __init__(self, status, text="", headers=None):
        super().__init__(text)
        self.status, self.text, self.headers = status, text, headers or {}


def _head(status, headers):
    lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    return f"HTTP/1.1 {status} {HTTPStatus(status).phrase}\r\n{lines}\r\n".encode()


@dataclass
class Request:
    method: str
    path: str
    headers: dict
    body: bytes
    connection: object

    def answer(self, status, content="", headers=None):
        is_text = isinstance(content, str)
        body = (content if is_text else json.dumps(content)).encode()
        headers = {**(headers or {}), "Content-Length": len(body)}
        if body:
            headers["Content-Type"] = "text/plain; charset=utf-8" if is_text else "application/json"
        self.connection.transport.write(_head(status, headers) + body)

    def open_stream(self, headers=None):
        usual = {"Transfer-Encoding": "chunked", "Content-Type": "application/json"}
        self.connection.transport.write(_head(200, usual | (headers or {})))
        self.connection.stream = Stream(self.connection)
        return self.connection.stream

    def require(self, method):
        if self.method != method:
            text = f"Expecting one of {{ '{method}' }}, but received '{self.method}'"
            raise RefusalError(405, text, {"Allow": method})


class Stream:
    def __init__(self, connection):
        self._connection = connection
        self.open = True
        self.muted = False
        self.on_lost = None

    def send(self, kind, content=None):
        if self.open and not self.muted:
            event = {"type": kind} if content is None else {"type": kind, kind.lower(): content}
            text = json.dumps(event, separators=(",", ":")).encode()
            record = b"%d\n%s" % (len(text), text)
            self._connection.transport.write(b"%x\r\n%s\r\n" % (len(record), record))

    def end(self):
        if self.open and not self.muted:
            self._connection.transport.write(b"0\r\n\r\n")
            self._connection.stream = None
        self.open = False

    def cut(self):
        self._connection.transport.abort()
        self.lost()

    def lost(self):
        was_open, self.open = self.open, False
        if was_open and self.on_lost:
            self.on_lost()


def _take_body(buffer, start, headers):
    """The body and where it ends, or None while some of it is missing."""
    if headers.get("transfer-encoding") != "chunked":
        end = start + int(headers.get("content-length", 0))
        return (bytes(buffer[start:end]), end) if len(buffer) >= end else None
    body = b""
    while (line_end := buffer.find(b"\r\n", start)) >= 0:
        size = int(buffer[start:line_end], 16)
        start = line_end + size + 4
        if len(buffer) < start:
            break
        if not size:
            return body, start
        body += buffer[line_end + 2 : start - 2]
    return None


class _Connection(asyncio.Protocol):
    def __init__(self, server):
        self._server = server
        self._buffer = bytearray()
        self.stream = None

    def connection_made(self, transport):
        self.transport = transport
        transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._server.connections.add(self)
        if self._server.closed:
            transport.abort()

    def connection_lost(self, _):
        self._server.connections.discard(self)
        if self.stream:
            self.stream.lost()

    def data_received(self, data):
        self._buffer += data
        # Answers keep their order, so a call sent behind a subscription is never answered.
        while not self.stream and (request := self._take_request()):
            try:
                self._server.handle(request)
            except RefusalError as refusal:
                request.answer(refusal.status, refusal.text, refusal.headers)
            if not self.stream and request.headers.get("connection", "").lower() == "close":
                self.transport.close()

    def _take_request(self):
        if self._buffer and not self._buffer[:1].isalpha():  # TLS, spoken to a plain port
            return self.transport.abort()
        if (end := self._buffer.find(b"\r\n\r\n")) < 0:
            return None
        first, *lines = self._buffer[:end].decode("latin-1").split("\r\n")
        try:
            method, target, _ = first.split(" ")
            pairs = (line.split(":", 1) for line in lines)
            headers = {name.lower(): value.strip() for name, value in pairs}
            taken = _take_body(self._buffer, end + 4, headers)
        except ValueError:
            return self.transport.abort()
        if not taken:
            return None
        body, end = taken
        del self._buffer[:end]
        return Request(method, target.partition("?")[0], headers, body, self)


class Server:
    def __init__(self, handle):
        self.handle = handle
        self.connections = set()
        self.closed = False

    async def listen(self, tls, port=0):
        self._listener = await asyncio.get_running_loop().create_server(
            lambda: _Connection(self), "127.0.0.1", port, ssl=tls
        )
        self.port = self._listener.sockets[0].getsockname()[1]
        return self

    def close(self):
        """Vanish as a killed process does: no stream is ended in good order."""
        self.closed = True
        self._listener.close()
        for connection in list(self.connections):
            if connection.stream:
                connection.stream.open = False
            connection.transport.abort()
