"""Commands and events over one channel. Chromium's DevTools protocol and BiDi frame them alike."""

import contextlib
import itertools
import socket
import time
from collections.abc import Callable
from typing import Any, Protocol

import msgspec
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

Json = dict[str, Any]


class CommandError(Exception):
    """The browser refused a command, most often because the page had just navigated."""


class Channel(Protocol):
    """`receive` raises TimeoutError when nothing came, and both raise OSError once it is closed."""

    def send(self, message: bytes) -> None: ...

    def receive(self, timeout: float) -> bytes: ...

    def close(self) -> None: ...


class Connection:
    """Events are handled on the caller's thread, while it waits in `call` or `listen`."""

    def __init__(self, channel: Channel, on_event: Callable[[Json], None] = lambda _: None) -> None:
        self._channel, self.on_event = channel, on_event
        self._ids = itertools.count(1)
        self.deadline = 0.0

    def allow(self, seconds: float) -> None:
        """Set the time by which all calls from now on must have been answered."""
        self.deadline = time.monotonic() + seconds

    def send(self, method: str, params: Json | None = None, **envelope: str) -> int:
        """Send a command without waiting for its reply."""
        number = next(self._ids)
        message = {"id": number, "method": method, "params": params or {}, **envelope}
        self._channel.send(msgspec.json.encode(message))
        return number

    def call(self, method: str, params: Json | None = None, **envelope: str) -> Json:
        number = self.send(method, params, **envelope)
        while (message := self._next(self.deadline)).get("id") != number:
            pass
        if error := message.get("error"):
            raise CommandError(message.get("message") or error["message"])
        result: Json = message["result"]
        return result

    def listen(self, seconds: float) -> None:
        until = time.monotonic() + seconds
        with contextlib.suppress(TimeoutError):
            while True:
                self._next(until)

    def close(self) -> None:
        self._channel.close()

    def _next(self, deadline: float) -> Json:
        if (left := deadline - time.monotonic()) <= 0:
            raise TimeoutError
        data = self._channel.receive(left)
        try:
            message: Json = msgspec.json.decode(data)
        except (msgspec.DecodeError, UnicodeDecodeError):
            # An event that quotes half a surrogate pair from the page.
            return {}
        if "method" in message:
            self.on_event(message)
        return message


class SocketChannel:
    """Messages that end in a NUL byte."""

    def __init__(self, stream: socket.socket) -> None:
        self._stream = stream
        self._unread = bytearray()

    def send(self, message: bytes) -> None:
        self._stream.settimeout(None)
        self._stream.sendall(message + b"\0")

    def receive(self, timeout: float) -> bytes:
        self._stream.settimeout(timeout)
        searched = 0
        while (end := self._unread.find(0, searched)) < 0:
            searched = len(self._unread)
            if not (data := self._stream.recv(1 << 20)):
                raise ConnectionError
            self._unread += data
        message = bytes(self._unread[:end])
        del self._unread[: end + 1]
        return message

    def close(self) -> None:
        self._stream.close()


class WebSocketChannel:
    def __init__(self, url: str) -> None:
        self._open = contextlib.ExitStack()
        try:
            self._socket = self._open.enter_context(
                connect(
                    url,
                    proxy=None,
                    compression=None,
                    max_size=None,
                    ping_interval=None,
                    close_timeout=0,
                )
            )
        except WebSocketException as error:
            raise ConnectionError from error

    def send(self, message: bytes) -> None:
        try:
            self._socket.send(message, text=True)
        except WebSocketException as error:
            raise ConnectionError from error

    def receive(self, timeout: float) -> bytes:
        try:
            return self._socket.recv(timeout, decode=False)
        except WebSocketException as error:
            raise ConnectionError from error

    def close(self) -> None:
        self._open.close()
