"""Who may use the review. Any web page can make its reader's browser send requests to loopback."""

import hmac
from http import HTTPStatus
from urllib.parse import quote, unquote, urlencode

from starlette.requests import Request

from rendler.net.serving import Response, names_loopback
from rendler.review.exchange import redirect
from rendler.review.peers import is_from_another_user

HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "style-src-attr 'unsafe-inline'; img-src 'self' data: blob:; connect-src 'self'; "
    "frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
}


def refusal(request: Request, token: str | None) -> Response | None:
    """The answer to give in place of the one that was asked for."""
    if _is_from_another_site(request):
        return Response("The request comes from another site's page.", HTTPStatus.FORBIDDEN)
    if token:
        return _token_refusal(request, token)
    if is_from_another_user(request.state.socket):
        reason = "The review is another user's. To share it, start it with a --token."
        return Response(reason, HTTPStatus.FORBIDDEN)
    if not names_loopback(request.headers.get("Host", "")):
        return Response("The review answers only as 127.0.0.1 or localhost.", HTTPStatus.FORBIDDEN)
    return None


def _token_refusal(request: Request, token: str) -> Response | None:
    def is_token(given: str) -> bool:
        return hmac.compare_digest(given.encode(errors="replace"), token.encode())

    # A browser sends a host's cookies to all its ports, so each review's has its own name.
    cookie, query = f"rendler-token-{request.scope['server'][1]}", dict(request.query_params)
    if request.method != "POST" and is_token(query.pop("token", "")):
        # People copy and share the address, so the token moves into a cookie.
        response = redirect(request.scope["path"] + (f"?{urlencode(query)}" if query else ""))
        response.set_cookie(cookie, quote(token, safe=""), httponly=True)
        return response
    bearer = request.headers.get("Authorization", "").removeprefix("Bearer ")
    if is_token(unquote(request.cookies.get(cookie, ""))) or is_token(bearer):
        return None
    reason = "The review needs its token. Open the address that `rendler review` printed."
    return Response(reason, HTTPStatus.UNAUTHORIZED, {"WWW-Authenticate": "Bearer"})


def _is_from_another_site(request: Request) -> bool:
    headers, host = request.headers, request.headers.get("Host", "")
    if headers.get("Origin") not in (None, f"http://{host}", f"https://{host}"):
        return True
    # A link from another site may be followed: its page sees nothing of the answer.
    is_link = request.method == "GET" and headers.get("Sec-Fetch-Dest") == "document"
    return headers.get("Sec-Fetch-Site") in ("cross-site", "same-site") and not is_link
