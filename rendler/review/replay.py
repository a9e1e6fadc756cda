"""What the replay tab asks of the server."""

import time
from datetime import datetime

import msgspec

from rendler.browser.remote import Gesture
from rendler.model.captures import Visit
from rendler.model.pages import PageRecord
from rendler.model.plan import Plan
from rendler.model.views import VIEWPORT_SIDES, Side, View, Viewport
from rendler.net.serving import Response
from rendler.review.exchange import Request, bad_request, not_found
from rendler.review.page import record_of
from rendler.review.replay_sessions import ENDED, ReplaySession, ReplayTarget
from rendler.review.state import Context, ReviewState
from rendler.web import urls


def begin(context: Context, page: int) -> Response:
    """The window is as wide as the capture's, and has the shape of the space in the tab."""
    run, record = context.run, record_of(context, page)
    side = Side.SUBJECT if run.plan.is_qa else Side.REFERENCE
    if (archive := run.plan.archives.get(side)) is None:
        raise not_found("This run has no archive to replay.")
    if not (run.folder / archive.index).resolve().is_relative_to(run.folder.resolve()):
        raise not_found("The run is damaged: its archive's index lies outside its folder.")
    if not urls.canonical(url := record.page.url_of(side)):
        raise not_found("Only http and https pages can be replayed.")
    view = _view(run.plan, side, context.request.fields.get("view", ""))
    archived = _archived_visit(record, view, archive.index)
    width = (archived.viewport or view.viewport).width
    height = width * context.request.number("height") // max(context.request.number("width"), 1)
    if width < context.request.number("width"):  # A narrow window is not enlarged.
        height = context.request.number("height")
    viewport = Viewport(width, min(max(height, VIEWPORT_SIDES[0]), VIEWPORT_SIDES[-1]))
    target = ReplayTarget(run.folder, archive, url, archived, viewport)
    return Response(context.state.replays.open(target))


def frame(state: ReviewState, request: Request, name: str) -> Response:
    latest = _session(state, name).frame_after(request.number("after", 0))
    return Response(msgspec.json.encode(latest), media_type="application/json")


def perform(state: ReviewState, request: Request, name: str) -> Response:
    try:
        gestures = msgspec.json.decode(request.fields.get("gestures", ""), type=list[Gesture])
    except msgspec.DecodeError as error:
        raise bad_request(f"These are no gestures: {error}.") from None
    session = _session(state, name)
    for each in gestures:
        session.gestures.put(each)
    return Response("")


def end(state: ReviewState, _: Request, name: str) -> Response:
    state.replays.close(name)
    return Response("")


def _session(state: ReviewState, name: str) -> ReplaySession:
    if (session := state.replays.get(name)) is None:
        raise not_found(ENDED)
    return session


def _view(plan: Plan, side: Side, subject: str) -> View:
    views = [view for view in plan.views if view.side is side]
    return next((view for view in views if view.label.startswith(subject)), views[0])


def _archived_visit(record: PageRecord, view: View, index: str) -> Visit:
    """The one that the analysis replayed. A page that it did not render has only its time."""
    crawl, taken = record.crawls.get(view.side), record.page.timestamp
    if crawl and view.label in crawl.visits:
        return msgspec.structs.replace(crawl.visits[view.label], index=index)
    return Visit(index, datetime.fromisoformat(taken).timestamp() if taken else time.time())
