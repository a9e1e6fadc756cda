"""An upstream that keeps what passes through it. scrubbing.py takes the secrets out."""

import contextlib
import socket
import threading
import time
from collections.abc import Generator
from dataclasses import replace
from typing import NamedTuple

from rendler.net.upstream import Headers, Request, Response, Upstream, UpstreamError

MAX_BODY_BYTES = 200_000_000
_FINISH_SECONDS = 10
# With these, a server may answer with a part of the resource, or none of it.
_PARTIAL = frozenset(
    {"if-match", "if-modified-since", "if-none-match", "if-range", "if-unmodified-since", "range"}
)
_STREAMS = ("text/event-stream", "multipart/x-mixed-replace")


class Exchange(NamedTuple):
    time: float
    request: Request
    status: int
    headers: Headers
    body: bytes  # without chunks, but with its content coding


class Recorder:
    """For one page."""

    def __init__(self, upstream: Upstream) -> None:
        self._upstream = upstream
        self._exchanges: list[Exchange] = []
        self._changed = threading.Condition()
        self._finishing = 0

    def respond(self, request: Request) -> Response:
        began = time.time()
        dropped = _PARTIAL | {"accept-encoding"}
        headers = [each for each in request.headers if each[0].lower() not in dropped]
        request = replace(request, headers=[*headers, ("Accept-Encoding", "gzip")])
        response = self._upstream.respond(request)
        next(body := self._kept(began, request, response))
        return replace(response, body=body)

    def connect(self, host: str, port: int) -> socket.socket:
        return self._upstream.connect(host, port)

    def start_over(self) -> None:
        with self._changed:
            self._exchanges.clear()

    def exchanges(self) -> list[Exchange]:
        """Those that are whole, once the page has been closed."""
        with self._changed:
            self._changed.wait_for(lambda: not self._finishing, _FINISH_SECONDS)
            return sorted(self._exchanges, key=lambda each: each.time)

    def _kept(
        self, began: float, request: Request, response: Response
    ) -> Generator[bytes, None, None]:
        fields = {name.lower(): value for name, value in response.headers}
        has_end = not fields.get("content-type", "").startswith(_STREAMS)
        is_awaited = has_end and ("content-length" in fields or response.status != 200)
        body, is_whole = bytearray(), False
        with self._changed:
            self._finishing += is_awaited
        try:
            yield b""  # From here on, `finally` runs even if no chunk is asked for.
            for chunk in response.body:
                body += chunk[: MAX_BODY_BYTES + 1 - len(body)]
                yield chunk
            is_whole = True
        except GeneratorExit:
            # Browsers drop videos and error pages half-way. The rest is still wanted.
            is_whole = has_end and _read_on(response, body)
        finally:
            response.body.close()
            with self._changed:
                if is_whole and len(body) <= MAX_BODY_BYTES:
                    kept = Exchange(began, request, response.status, response.headers, bytes(body))
                    self._exchanges.append(kept)
                self._finishing -= is_awaited
                self._changed.notify_all()


def _read_on(response: Response, body: bytearray) -> bool:
    deadline = time.monotonic() + _FINISH_SECONDS
    with contextlib.suppress(UpstreamError):
        for chunk in response.body:
            body += chunk
            if len(body) > MAX_BODY_BYTES or time.monotonic() > deadline:
                return False
        return True
    return False
