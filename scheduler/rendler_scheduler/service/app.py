"""The service as a Starlette application: who may ask, and what the answers are."""

import hmac
import json
from http import HTTPStatus

from anyio import to_thread
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.routing import Route
from starlette.types import ASGIApp

from rendler import vdom
from rendler.common.errors import InputError, PageError, RendlerError
from rendler.model.views import Viewport
from rendler.net.guard import PrivateAddressError
from rendler.net.serving import Response, guarded, names_loopback
from rendler.web import urls
from rendler_scheduler.service.pool import Pool, QueueFullError

_JSON = "application/json"
# A browser adds at least one of these to what it sends to loopback, and no script can stop it.
_BROWSER_HEADERS = ("Sec-Fetch-Site", "Origin", "Referer")


def service_app(pool: Pool, viewport: Viewport, token: str | None) -> ASGIApp:
    async def dump(request: Request) -> Response:
        try:
            url, as_json = _parameters(request)
        except InputError as error:
            return _answer(str(error), HTTPStatus.BAD_REQUEST)
        try:
            async with pool.renderer() as renderer:
                if await request.is_disconnected():  # It gave up while it waited.
                    return _answer("", HTTPStatus.REQUEST_TIMEOUT)
                arguments = url, viewport, pool.options
                text = (
                    await to_thread.run_sync(renderer.dump, *arguments, limiter=pool.threads)
                ).vdom
        except QueueFullError:
            retry = {"Retry-After": str(pool.seconds_to_drain())}
            return _answer("The queue is full.", HTTPStatus.SERVICE_UNAVAILABLE, retry)
        except PrivateAddressError as error:
            return _answer(f"{error} See --allow-private.", HTTPStatus.FORBIDDEN)
        except PageError as error:
            return _answer(str(error), HTTPStatus.BAD_GATEWAY)
        except RendlerError as error:
            return _answer(str(error), HTTPStatus.INTERNAL_SERVER_ERROR)
        if as_json:
            text = await to_thread.run_sync(lambda: vdom.dump_json(vdom.parse(text)))
        return _answer(text, headers={"Content-Type": _JSON} if as_json else None)

    async def status(_: Request) -> Response:
        return _answer(json.dumps(pool.status()), headers={"Content-Type": _JSON})

    usage = "There are /vdom?url=URL and /status."
    other = Route("/{_:path}", lambda _: _answer(usage, HTTPStatus.NOT_FOUND))
    app = Starlette(routes=[Route("/vdom", dump), Route("/status", status), other])
    return guarded(app, lambda request: _refusal(request, token), {})


def _parameters(request: Request) -> tuple[str, bool]:
    """The page's URL, and whether its dump is wanted as JSON."""
    given = {name: value for name, value in request.query_params.items() if value}
    if stray := given.keys() - {"url", "format"}:
        advice = "If it is part of the URL, percent-encode that."
        raise InputError(f"{min(stray)} is no parameter. {advice}")
    if given.get("format", "text") not in ("text", "json"):
        raise InputError("format is text or json.")
    text = given.get("url", "")
    if urls.has_password(text) or (url := urls.from_user(text)) is None:
        raise InputError("url takes an http(s) URL without a password.")
    return url, given.get("format") == "json"


def _refusal(request: Request, token: str | None) -> Response | None:
    headers = request.headers
    if token:
        given = headers.get("Authorization", "").encode("latin-1")
        if hmac.compare_digest(given, f"Bearer {token}".encode()):
            return None
        reason = "It needs the header Authorization: Bearer TOKEN."
        return _answer(reason, HTTPStatus.UNAUTHORIZED, {"WWW-Authenticate": "Bearer"})
    is_browser = any(name in headers for name in _BROWSER_HEADERS)
    if is_browser or not names_loopback(headers.get("Host", "localhost")):
        reason = "It does not answer browsers, since any web page could send one here."
        return _answer(reason, HTTPStatus.FORBIDDEN)
    return None


def _answer(text: str, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    return Response(text.removesuffix("\n") + "\n", status, headers)
