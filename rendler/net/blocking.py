"""An upstream that keeps some requests from ever being sent."""

import re
import socket

from rendler.model.plan import Route
from rendler.model.reasons import Why
from rendler.net.upstream import Request, Response, Upstream, UpstreamError
from rendler.web import urls
from rendler.web.trackers import is_counter


def is_blocked(url: str, route: Route) -> bool:
    if route.blocks_beacons and is_counter(urls.hostname(url)):
        return True
    return any(re.search(pattern, url) for pattern in route.blocked)


class Blocking:
    def __init__(self, upstream: Upstream, route: Route) -> None:
        self._upstream, self._route = upstream, route

    def respond(self, request: Request) -> Response:
        if not is_blocked(request.url, self._route):
            return self._upstream.respond(request)
        # A failure would fill a frame with each browser's own error page.
        return Response(204, [("Rendler-Blocked", "1")], (chunk for chunk in [b""]))

    def connect(self, host: str, port: int) -> socket.socket:
        if is_blocked(f"https://{host}:{port}".removesuffix(":443") + "/", self._route):
            raise UpstreamError(Why.REQUEST_BLOCKED())
        return self._upstream.connect(host, port)
