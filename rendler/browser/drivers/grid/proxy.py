"""A proxy that a browser on another machine can use, and that reports its requests."""

import contextlib
import itertools
import secrets
import socket
from collections.abc import Callable, Generator
from urllib.parse import urljoin, urlsplit

from rendler.browser.drivers.resource_types import type_by_request
from rendler.net.addresses import address_towards
from rendler.net.proxy import Proxy
from rendler.net.upstream import Request, Response, UpstreamError

_ANY_OUTSIDE_HOST = "192.0.2.1"  # RFC 5737. No packet is sent to it.
BLANK_PATH = "/.rendler-blank"


def addresses_for(grid: str) -> list[str]:
    """This machine's, as that Grid's browsers may see it. A container has its own loopback."""
    found = []
    for host in (urlsplit(grid).hostname or "", _ANY_OUTSIDE_HOST):
        with contextlib.suppress(OSError, UnicodeError):
            found.append(address_towards(host))
    return [each for each in dict.fromkeys(found) if ":" not in each]  # The proxy has only IPv4.


class GridProxy:
    """It admits only the address that last requested `probe_url`, which is a secret."""

    def __init__(self, inner: Proxy, address: str, emit: Callable[..., None]) -> None:
        self._inner, self._emit = inner, emit
        self._keys = itertools.count()
        self.admitted: str | None = None
        self.document = ""  # the URL that the top frame is about to ask for
        self.proxy = Proxy(self, opens_https=True, address=address, admits=self._admits)
        # A browser that sends this through its proxy does so for loopback too.
        self.probe_url = f"http://{secrets.token_hex(16)}.localhost:{self.proxy.port}{BLANK_PATH}"

    def _admits(self, address: str, request: Request) -> bool:
        if request.url == self.probe_url:
            self.admitted = address
        return address == self.admitted

    def connect(self, host: str, port: int) -> socket.socket:
        self.proxy.insecure, self.proxy.authorities = self._inner.insecure, self._inner.authorities
        return self._inner.upstream.connect(host, port)

    def respond(self, request: Request) -> Response:
        if request.url.endswith(BLANK_PATH):
            return Response(200, [("Content-Type", "text/html")], (part for part in [b"<p>"]))
        if (type_ := self._type_of(request)) is None:
            raise UpstreamError("it is not the page's request")
        key, emit = str(next(self._keys)), self._emit
        emit("started", key=key, url=request.url, type_=type_)
        try:
            response = self._inner.upstream.respond(request)
        except UpstreamError as error:
            emit("ended", key=key, error=str(error))
            raise
        headers = {name.lower(): value for name, value in response.headers}
        if type_ == "document" and "location" in headers:
            self.document = urljoin(request.url, headers["location"]).partition("#")[0]
        media_type = headers.get("content-type", "")
        emit("responded", key=key, status=response.status, media_type=media_type)
        next(body := self._watched(key, response))
        return Response(response.status, response.headers, body)

    def _watched(self, key: str, response: Response) -> Generator[bytes, None, None]:
        try:
            yield b""  # From here on, `finally` runs even if no chunk is asked for.
            yield from response.body
        finally:
            response.body.close()
            self._emit("ended", key=key)

    def _type_of(self, request: Request) -> str | None:
        """None for what the browser fetches for itself: icons, updates, lists."""
        headers = {name.lower(): value for name, value in request.headers}
        if request.url == self.document or headers.get("sec-fetch-dest") == "document":
            self.document = ""
            return "document"
        type_ = type_by_request(request.url, headers.get("accept", ""))
        is_own = type_ == "fetch" and not (
            "referer" in headers or headers.get("sec-fetch-site", "none") != "none"
        )
        return None if is_own or request.url.endswith("/favicon.ico") else type_
