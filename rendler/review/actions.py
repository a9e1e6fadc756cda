"""The forms. Each answers only once its change is on disk."""

from enum import StrEnum
from typing import TypeVar
from urllib.parse import quote

from rendler.net.serving import Response
from rendler.report.deciding import Decider
from rendler.review import seen
from rendler.review.exchange import bad_request, conflict, not_found, redirect
from rendler.review.state import Context
from rendler.store.review import Choice, Rating
from rendler.store.summaries import Summary

LONGEST_TEXT = 20_000
_MONTH = 30 * 24 * 3600
_Chosen = TypeVar("_Chosen", bound=StrEnum)


def decide_page(context: Context, page: int) -> Response:
    decider, summary = _decider(context), _summary(context, page)
    seen.check(context, seen.of_page(summary), "the page has changed")
    seen.check_undisputed(context, [page])
    decider.pages([summary])
    return _back(context)


def decide_group(context: Context) -> Response:
    decider, group = _decider(context), context.query.group
    with context.catalog() as catalog:
        if (found := catalog.group(group)) is None:
            raise not_found(f"Analysis {context.run.analysis} has no group {group}.")
        mark = context.request.number("mark", catalog.mark)
        reach = seen.reach_of(catalog, found, context.query, mark)
    seen.check(context, reach.seen, "the list of this group's pages has changed")
    seen.check_undisputed(context, reach.pages)
    if not (done := decider.group(found.worst, reach.pages)).is_saved:
        raise conflict(done.words)
    return _back(context)


def undo(context: Context) -> Response:
    context.review.undo(context.request.number("action"), context.author)
    return _back(context)


def add_note(context: Context, page: int) -> Response:
    if not (text := _text(context, "text")):
        raise bad_request("The note is empty.")
    context.review.add_note(_summary(context, page).page, context.author, text)
    return _back(context)


def remove_note(context: Context, note: int) -> Response:
    context.review.remove_note(note, context.author)
    return _back(context)


def sign_off(context: Context) -> Response:
    rating = _chosen(context, "rating", Rating)
    seen.check(context, seen.of_signoff(context.review.signoff), "the rating has changed")
    context.review.sign_off(rating, _text(context, "description"), context.author)
    return _back(context)


def _decider(context: Context) -> Decider:
    return Decider(context.run, context.review, context.author, _chosen(context, "choice", Choice))


def _back(context: Context) -> Response:
    response = redirect(context.request.fields.get("back", "/"))
    if context.author == context.state.author:
        response.delete_cookie(context.author_cookie)
    else:
        response.set_cookie(context.author_cookie, quote(context.author, safe=""), max_age=_MONTH)
    return response


def _summary(context: Context, page: int) -> Summary:
    if (summary := context.run.summary(page)) is None:
        raise not_found(f"Analysis {context.run.analysis} has no finished page {page}.")
    return summary


def _chosen(context: Context, name: str, choices: type[_Chosen]) -> _Chosen:
    try:
        return choices(context.request.fields.get(name, ""))
    except ValueError:
        raise bad_request(f"{name} must be one of {', '.join(choices)}.") from None


def _text(context: Context, name: str) -> str:
    text = context.request.fields.get(name, "").replace("\r\n", "\n").replace("\0", "").strip()
    if len(text) > LONGEST_TEXT:
        raise bad_request(f"The {name} is longer than {LONGEST_TEXT:,} characters.")
    return text
