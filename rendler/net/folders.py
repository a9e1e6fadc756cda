"""Local folders as an upstream, each under a made-up host."""

import functools
import os
import socket
from collections.abc import Callable, Collection, Mapping
from http import HTTPStatus
from urllib.parse import quote, urlsplit

from rendler.auth.login import Login
from rendler.model.plan import Route
from rendler.net.blocking import Blocking
from rendler.net.live import LiveWeb
from rendler.net.static_host import CATCH_ALL, REWRITE, serve
from rendler.net.upstream import Request, Response, Upstream, UpstreamError, header_value
from rendler.web import urls

# Under .localhost a page is a secure context, as it would be on https.
HOST = "rendler.localhost"


class Folders:
    """Responds for the folders' hosts with `serve`, and passes every other request on."""

    def __init__(
        self,
        hosts: Collection[str],
        serve: Callable[[str, str], Response],  # given a URL, and its request's Accept
        web: Upstream | None = None,
        route: Route | None = None,
    ) -> None:
        self.hosts, self._serve, self._elsewhere = hosts, serve, web or LiveWeb()
        self._route = route or Route()
        self.caught: set[str] = set()  # the URLs that only a catch-all rule has answered

    @classmethod
    def local(
        cls, folders: Mapping[str, str], elsewhere: Upstream | None = None, *, spa: bool = False
    ) -> "Folders":
        """From made-up hosts to folders on this machine."""
        return cls(folders, functools.partial(serve, folders, spa=spa), elsewhere)

    def via(self, route: Route, login: Login | None = None) -> "Folders":
        return Folders(self.hosts, self._serve, LiveWeb(route, login=login), route)

    def respond(self, request: Request) -> Response:
        if urlsplit(request.url).netloc not in self.hosts:
            return self._elsewhere.respond(request)
        response = self._serve(request.url, header_value(request.headers, "accept"))
        if response.status == HTTPStatus.USE_PROXY:
            response.body.close()
            return self._forward(request, header_value(response.headers, "location"))
        if header_value(response.headers, REWRITE.lower()) == CATCH_ALL:
            self.caught.add(urls.canonical(request.url) or request.url)
        return response

    def connect(self, host: str, port: int) -> socket.socket:
        if host in self.hosts:
            raise UpstreamError("a folder is served over plain http only")
        return self._elsewhere.connect(host, port)

    def _forward(self, request: Request, target: str) -> Response:
        """To the other host that a rule names, such as the site's API."""
        url = target.partition("#")[0]
        kept = [each for each in request.headers if each[0].lower() != "host"]
        forwarded = Request(request.method, url, [("Host", urls.host(url)), *kept], request.body)
        return Blocking(self._elsewhere, self._route).respond(forwarded)


def url_of(host: str, path: str) -> str:
    """Where a path inside the host's folder is served."""
    return f"http://{host}/" + quote(os.fsencode(path), safe="/!$&'()*+,;=@:")
