"""Upstreams and helpers that keep a copy of the bodies which pass through."""

import socket
from collections.abc import Callable, Generator
from dataclasses import replace

from rendler.net.upstream import Request, Response, Upstream, decoded, header_value
from rendler.web import urls

MAX_BYTES = 20_000_000


def watched(response: Response, on_end: Callable[[bytes | None], None]) -> Response:
    """`on_end` gets the decoded body, or None if that is not whole or is over `MAX_BYTES`."""

    def chunks() -> Generator[bytes, None, None]:
        body, is_whole = bytearray(), False
        try:
            yield b""  # From here on, `finally` runs even if no chunk is asked for.
            for chunk in response.body:
                body += chunk[: MAX_BYTES + 1 - len(body)]
                yield chunk
            is_whole = len(body) <= MAX_BYTES
        finally:
            response.body.close()
            plain = decoded(response.headers, bytes(body), MAX_BYTES + 1) if is_whole else None
            on_end(plain if plain is not None and len(plain) <= MAX_BYTES else None)

    next(body := chunks())
    return replace(response, body=body)


class Keeping:
    """Keeps the bodies of some media types, by URL. It does not see into tunnels."""

    def __init__(self, upstream: Upstream, *subtypes: str) -> None:
        self._upstream, self._subtypes = upstream, subtypes
        self.bodies: dict[str, bytes] = {}

    def respond(self, request: Request) -> Response:
        response = self._upstream.respond(request)
        media_type = header_value(response.headers, "content-type").partition(";")[0]
        if response.status != 200 or not media_type.strip().lower().endswith(self._subtypes):
            return response

        def keep(body: bytes | None) -> None:
            if body is not None and (url := urls.canonical(request.url)):
                self.bodies[url] = body

        return watched(response, keep)

    def connect(self, host: str, port: int) -> socket.socket:
        return self._upstream.connect(host, port)
