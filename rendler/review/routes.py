"""Which function answers which address, and how a failure is told."""

import re
import sqlite3
from collections.abc import Callable
from http import HTTPStatus

from rendler.common.errors import InputError, RendlerError
from rendler.review import actions, frame, graph, media, page, replay, views
from rendler.review.exchange import HttpError, Request, Response, not_found
from rendler.review.state import ReviewState

Handler = Callable[..., Response]
_REPLAY = r"/replays/([0-9a-f]{32})"
_PAGE = r"/pages/(\d{1,15})"


def _in_context(view: Handler, *, writing: bool = False) -> Handler:
    def handler(desk: ReviewState, request: Request, *parts: str) -> Response:
        with desk.context(request, writing=writing) as context:
            return view(context, *parts)

    return handler


def _writing(action: Handler) -> Handler:
    return _in_context(action, writing=True)


_ROUTES: dict[str, dict[str, Handler]] = {
    "GET": {
        "/": _in_context(views.overview),
        "/pages": _in_context(views.page_list),
        _PAGE: _in_context(page.page_view),
        f"{_PAGE}/vdom": _in_context(page.vdom_view),
        f"{_PAGE}/referrers": _in_context(page.referrers),
        f"{_REPLAY}/frame": replay.frame,
        "/graph": _in_context(views.graph),
        r"/graph\.svg": _in_context(graph.graph_svg),
        "/finish": _in_context(views.finish),
        "/version": _in_context(frame.version),
        r"/(blobs/[0-9a-f]{2}/[0-9a-f]{64}\.png)": media.picture,
        r"/static/([\w.]+)": media.static,
    },
    "POST": {
        f"{_PAGE}/decision": _writing(actions.decide_page),
        f"{_PAGE}/notes": _writing(actions.add_note),
        r"/notes/(\d{1,12})/removal": _writing(actions.remove_note),
        "/groups/decision": _writing(actions.decide_group),
        f"{_PAGE}/replay": _in_context(replay.begin),
        f"{_REPLAY}/gestures": replay.perform,
        f"{_REPLAY}/end": replay.end,
        "/undo": _writing(actions.undo),
        "/finish": _writing(actions.sign_off),
    },
}


def respond(desk: ReviewState, request: Request) -> Response:
    try:
        for pattern, handler in _ROUTES[request.method].items():
            if found := re.fullmatch(pattern, request.path, re.ASCII):
                return handler(desk, request, *found.groups())
        raise not_found("The review has nothing at this address.")
    except HttpError as error:
        return frame.failure(error.status, str(error))
    except FileNotFoundError:
        return frame.failure(HTTPStatus.NOT_FOUND, "The run's folder lacks that file.")
    except InputError as error:
        status = HTTPStatus.CONFLICT if request.method == "POST" else HTTPStatus.NOT_FOUND
        return frame.failure(status, str(error))
    except (RendlerError, OSError, sqlite3.Error) as error:
        lost = "Nothing was saved: " * (request.method == "POST")
        return frame.failure(HTTPStatus.INTERNAL_SERVER_ERROR, f"{lost}{error}")
