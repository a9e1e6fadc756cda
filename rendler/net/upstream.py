"""Upstreams: where the proxy gets its responses."""

import io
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
    """There is no response. The message says why, as a phrase."""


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


def header_value(headers: Headers, name: str) -> str:
    """The first one, by its name in lower case."""
    return next((value for each, value in headers if each.lower() == name), "")


def decoded(headers: Headers, body: bytes, limit: int) -> bytes | None:
    """Without its content coding, and unpacked no further than `limit`. None if it is damaged."""
    if not any(name.lower() == "content-encoding" for name, _ in headers):
        return body
    import urllib3

    try:
        fields = urllib3.HTTPHeaderDict(headers)
        return urllib3.HTTPResponse(io.BytesIO(body), fields, preload_content=False).read(limit)
    except urllib3.exceptions.HTTPError:
        return None
