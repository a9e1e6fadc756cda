"""The upstream of a tab in which edits are undone."""

import socket
from collections.abc import Collection
from dataclasses import replace

from rendler.net.upstream import Request, Response, Upstream, UpstreamError, header_value
from rendler.web import urls

_READABLE = ("Access-Control-Allow-Origin", "*")
_REFUSAL = "no load of the page asks for it"


class Trying:
    """Stylesheets may be read from any origin, so that their rules can be changed.

    An undone edit can name any file. So from `restrict` on, only those are asked for that a load of
    the page has asked for, on one side or the other.
    """

    def __init__(self, upstream: Upstream) -> None:
        self._upstream = upstream
        self._loaded: set[str] | None = None
        self._others: dict[str, str] = {}  # by path
        self._is_other_live = False

    def restrict(
        self, own: Collection[str], others: Collection[str], *, is_other_live: bool
    ) -> None:
        """By the URLs that each side has loaded. A live one is asked for its own files."""
        self._loaded, self._is_other_live = {*own, *others}, is_other_live
        self._others = {urls.path(each): each for each in others}

    def respond(self, request: Request) -> Response:
        if self._loaded is not None:
            request = self._admitted(request, self._loaded)
        response = self._upstream.respond(request)
        is_css = header_value(response.headers, "content-type").startswith("text/css")
        if is_css and not header_value(response.headers, _READABLE[0].lower()):
            return replace(response, headers=[*response.headers, _READABLE])
        return response

    def connect(self, host: str, port: int) -> socket.socket:
        if self._loaded is not None:
            raise UpstreamError(_REFUSAL)
        return self._upstream.connect(host, port)

    def _admitted(self, request: Request, loaded: set[str]) -> Request:
        url = urls.canonical(request.url) or ""
        other = url and self._others.get(urls.path(url))
        if request.method != "GET" or not (other or url in loaded):
            raise UpstreamError(_REFUSAL)
        if url in loaded or not (other and self._is_other_live):
            return request
        accept = header_value(request.headers, "accept")
        return Request("GET", other, [("Host", urls.host(other)), ("Accept", accept)], b"")
