"""What the replay tab asks of the server."""

import msgspec

from rendler.browser.remote import Gesture
from rendler.net.serving import Response
from rendler.review.exchange import Request, bad_request, not_found
from rendler.review.page import record_of
from rendler.review.replay_sessions import ENDED, ReplaySession
from rendler.review.replay_target import target_of
from rendler.review.state import Context, ReviewState
from rendler.web import urls


def begin(context: Context, page: int) -> Response:
    run, record = context.run, record_of(context, page)
    if not run.plan.archives:
        raise not_found("This run has no archive to replay.")
    target = target_of(run, record, context.request.fields.get("view", ""))
    if not (run.folder / target.archive.index).resolve().is_relative_to(run.folder.resolve()):
        raise not_found("The run is damaged: its archive's index lies outside its folder.")
    if not urls.canonical(target.page.url):
        raise not_found("Only http and https pages can be replayed.")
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
