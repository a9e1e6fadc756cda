"""Who may use the review. Any web page can make its reader's browser send requests to loopback."""

import hmac
import socket
from email.message import Message
from http import HTTPStatus
from urllib.parse import quote, urlencode

from rendler.review.exchange import TEXT, Request, Response, redirect
from rendler.review.peers import is_from_another_user
from rendler.web import urls


class Guard:
    def __init__(self, token: str | None, port: int) -> None:
        self._token = token
        self._cookie = f"rendler-token-{port}"  # Cookies know no ports.

    def admits(self, connection: socket.socket) -> bool:
        return bool(self._token) or not is_from_another_user(connection)

    def objection(self, request: Request, headers: Message) -> Response | None:
        """The answer to give in place of the one that was asked for."""
        host = headers.get("Host", "")
        # A page could reach us under a name of its own that it has pointed at loopback. It would
        # not have the token, so with one any name will do.
        if not (self._token or _is_loopback(host)):
            return _refusal(
                HTTPStatus.FORBIDDEN, "The review answers only as 127.0.0.1 or localhost."
            )
        if _is_from_elsewhere(request, headers, host):
            return _refusal(HTTPStatus.FORBIDDEN, "The request comes from another site's page.")
        if not self._token:
            return None
        if request.method == "GET" and self._is_token(request.fields.get("token")):
            # It moves from the address, which gets copied about, into a cookie.
            rest = urlencode({k: v for k, v in request.fields.items() if k != "token"})
            cookie = f"{self._cookie}={quote(self._token, safe='')}; Path=/; HttpOnly; SameSite=Lax"
            return redirect(request.path + f"?{rest}" * bool(rest), {"Set-Cookie": cookie})
        bearer = headers.get("Authorization", "").removeprefix("Bearer ")
        if self._is_token(request.cookies.get(self._cookie)) or self._is_token(bearer):
            return None
        reason = "The review needs its token. Open the address that `rendler review` printed."
        return Response(reason, TEXT, HTTPStatus.UNAUTHORIZED, {"WWW-Authenticate": "Bearer"})

    def _is_token(self, given: str | None) -> bool:
        assert self._token
        return hmac.compare_digest((given or "").encode(errors="replace"), self._token.encode())


def _is_loopback(host: str) -> bool:
    url = urls.canonical(f"http://{host}/")
    return bool(url and urls.is_loopback(url) and not set(host) & set("@/\\?#"))


def _is_from_elsewhere(request: Request, headers: Message, host: str) -> bool:
    if headers.get("Origin") not in (None, f"http://{host}", f"https://{host}"):
        return True
    # A link from elsewhere may be followed: its page sees nothing of the answer.
    is_link = request.method == "GET" and headers.get("Sec-Fetch-Dest") == "document"
    return headers.get("Sec-Fetch-Site") in ("cross-site", "same-site") and not is_link


def _refusal(status: HTTPStatus, reason: str) -> Response:
    return Response(reason, TEXT, status)
