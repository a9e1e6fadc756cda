"""An upstream that adds a login's headers.

It judges each request by its own URL, so no redirect or frame carries them to another host, and no
page ever sees them.
"""

import socket
from dataclasses import replace

from rendler.auth.login import Login
from rendler.net.upstream import Request, Response, Upstream
from rendler.web import urls


class Authorizing:
    def __init__(self, upstream: Upstream, login: Login) -> None:
        self._upstream, self._login = upstream, login

    def respond(self, request: Request) -> Response:
        url = urls.canonical(request.url) if self._login.headers else None
        ours = self._login.headers_for(url) if url else ()
        # A page's own header wins: behind basic authentication, its API may want a bearer token.
        theirs = {name.lower() for name, _ in request.headers if name.lower() == "authorization"}
        added = [(name, value) for name, value in ours if name.lower() not in theirs]
        names = {name.lower() for name, _ in added}
        kept = [(name, value) for name, value in request.headers if name.lower() not in names]
        if "cookie" in names:
            sent = [value for name, value in [*request.headers, *added] if name.lower() == "cookie"]
            added = [each for each in added if each[0].lower() != "cookie"]
            added.append(("Cookie", "; ".join(sent)))
        return self._upstream.respond(replace(request, headers=kept + added))

    def connect(self, host: str, port: int) -> socket.socket:
        return self._upstream.connect(host, port)
