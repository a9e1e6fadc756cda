"""The review as a Starlette application: its routes, and the page that each error gets."""

import sqlite3
from collections.abc import Callable
from http import HTTPStatus
from urllib.parse import parse_qsl, unquote

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.convertors import IntegerConvertor, register_url_convertor
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.requests import Request as RawRequest
from starlette.responses import Response as RawResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Scope

from rendler.common.errors import InputError, RendlerError
from rendler.net.serving import Response, guarded
from rendler.review import actions, graph, guard, media, missing, page, rendering, replay, views
from rendler.review.exchange import Request, not_found
from rendler.review.state import ReviewState

_MAX_FORM_BYTES = 500_000
_STATIC_PACKAGES = ("rendler.report.html", "rendler.review")
_ROUTES: dict[str, Callable[..., Response]] = {
    "GET /": views.overview,
    "GET /pages": views.page_list,
    "GET /pages/{page:id}": page.page_view,
    "GET /pages/{page:id}/vdom": page.vdom_view,
    "GET /pages/{page:id}/referrers": page.referrers,
    "GET /missing": missing.missing_list,
    "GET /missing.txt": missing.patch_list,
    "GET /graph": views.graph,
    "GET /graph.svg": graph.graph_svg,
    "GET /finish": views.finish,
    "GET /version": views.version,
    "POST /pages/{page:id}/replay": replay.begin,
}
_WRITING_ROUTES: dict[str, Callable[..., Response]] = {
    "POST /pages/{page:id}/decision": actions.decide_page,
    "POST /pages/{page:id}/notes": actions.add_note,
    "POST /notes/{note:id}/removal": actions.remove_note,
    "POST /groups/decision": actions.decide_group,
    "POST /undo": actions.undo,
    "POST /finish": actions.sign_off,
}
# These open no database, so they get the state and the request, and not a `Context`.
_BARE_ROUTES: dict[str, Callable[..., Response]] = {
    "GET /blobs/{path:path}.png": media.picture,
    "GET /replays/{name}/frame": replay.frame,
    "POST /replays/{name}/gestures": replay.perform,
    "POST /replays/{name}/end": replay.end,
}


class _Id(IntegerConvertor):
    regex = "[0-9]{1,15}"  # A longer one could overflow in SQLite.


register_url_convertor("id", _Id())


class _Static(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> RawResponse:
        """A key that is pressed before a page has its scripts is lost, so they are cached."""
        response = await super().get_response(path, scope)
        if scope["query_string"]:  # It names the server's start.
            response.headers["Cache-Control"] = "private, max-age=86400, immutable"
        return response


def review_app(state: ReviewState, token: str | None) -> ASGIApp:
    def route(key: str, handler: Callable[..., Response]) -> Route:
        def handle(request: Request, parameters: dict[str, object]) -> Response:
            if key in _BARE_ROUTES:
                return handler(state, request, **parameters)
            with state.context(request, writing=key in _WRITING_ROUTES) as context:
                return handler(context, **parameters)

        async def endpoint(raw: RawRequest) -> Response:
            form = parse_qsl((await raw.body()).decode(errors="replace"))
            fields = {name: value for name, value in [*raw.query_params.items(), *form] if value}
            cookies = {name: unquote(value) for name, value in raw.cookies.items()}
            request = Request(raw.scope["path"], fields, cookies)
            return await run_in_threadpool(handle, request, raw.path_params)

        method, path = key.split()
        return Route(path, endpoint, methods=[method])

    static = _Static(packages=[(package, "static") for package in _STATIC_PACKAGES])
    routes = [route(*each) for each in (_ROUTES | _WRITING_ROUTES | _BARE_ROUTES).items()]
    expected = HTTPException, RendlerError, OSError, sqlite3.Error, ClientDisconnect
    app = Starlette(
        routes=[
            *routes,
            Mount("/static", static),
            Route("/{_:path}", _no_route, methods=["GET", "POST"]),
        ],
        exception_handlers=dict.fromkeys(expected, _failure),
        max_body_size=_MAX_FORM_BYTES,
    )
    return guarded(app, lambda request: guard.refusal(request, token), guard.HEADERS)


def _failure(request: RawRequest, error: Exception) -> Response:
    is_form = request.method == "POST"
    if isinstance(error, HTTPException):
        return rendering.failure(HTTPStatus(error.status_code), error.detail)
    if isinstance(error, FileNotFoundError):
        return rendering.failure(HTTPStatus.NOT_FOUND, "The run's folder lacks that file.")
    if isinstance(error, InputError):
        status = HTTPStatus.CONFLICT if is_form else HTTPStatus.NOT_FOUND
        return rendering.failure(status, str(error))
    reason = f"Nothing was saved: {error}" if is_form else str(error)
    return rendering.failure(HTTPStatus.INTERNAL_SERVER_ERROR, reason)


def _no_route(_: RawRequest) -> Response:
    raise not_found("The review has nothing at this address.")
