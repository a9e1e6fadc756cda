"""What stands behind the proxy."""

import socket
from collections.abc import Generator
from dataclasses import dataclass
from typing import Protocol

Headers = list[tuple[str, str]]


@dataclass(frozen=True)
class Request:
    method: str
    url: str
    headers: Headers
    body: bytes


@dataclass(frozen=True)
class Response:
    status: int
    headers: Headers
    body: Generator[bytes, None, None]  # as sent, content coding included


class UpstreamError(Exception):
    """There is no answer. The message says why, as a phrase."""


class Upstream(Protocol):
    def respond(self, request: Request) -> Response: ...

    def connect(self, host: str, port: int) -> socket.socket:
        """Open a tunnel, for https and WebSockets."""


class Nowhere:
    """For a proxy between two pages."""

    def respond(self, request: Request) -> Response:
        raise UpstreamError("no page is open")

    def connect(self, host: str, port: int) -> socket.socket:
        raise UpstreamError("no page is open")
