"""The upstream of a page in which --explore acts. Nothing that could change a site gets out."""

import socket

from rendler.net.upstream import Request, Response, Upstream, UpstreamError, header_value
from rendler.web.account_links import looks_destructive
from rendler.web.trackers import is_tracker

_REFUSAL = "--explore does not let it out"
_FILES = (".js", ".mjs", ".css", ".svg", ".png", ".webp", ".woff2")  # such as trash.svg


class ReadOnly:
    def __init__(self, upstream: Upstream) -> None:
        self._upstream = upstream
        self._refused: list[Request] = []

    def has_kept_in(self, page: str) -> bool:
        """Whether it has refused a request whose answer the page may need."""
        return any(
            not (is_tracker(each.url, page) or _header(each, "sec-fetch-mode") == "no-cors")
            for each in self._refused
        )

    def respond(self, request: Request) -> Response:
        is_command = looks_destructive(request.url) and not request.url.partition("?")[0].endswith(
            _FILES
        )
        if request.method in ("GET", "HEAD") and not (is_command or _is_navigation(request)):
            return self._upstream.respond(request)
        self._refused.append(request)
        if _is_navigation(request):  # With this answer a browser stays on its page.
            return Response(204, [], (chunk for chunk in [b""]))
        raise UpstreamError(_REFUSAL)

    def connect(self, host: str, port: int) -> socket.socket:
        raise UpstreamError(_REFUSAL)


def _is_navigation(request: Request) -> bool:
    """To a plain http site, a frame's request looks like a page's."""
    if destination := _header(request, "sec-fetch-dest"):
        return destination == "document"
    return bool(_header(request, "upgrade-insecure-requests"))


def _header(request: Request, name: str) -> str:
    return header_value(request.headers, name)
