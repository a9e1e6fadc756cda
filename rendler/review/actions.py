"""The forms. Each answers only once its change is on disk."""

from enum import StrEnum
from typing import TypeVar
from urllib.parse import quote

from rendler.common.wording import count, shorten
from rendler.net.serving import Response
from rendler.report import naming
from rendler.review.exchange import bad_request, not_found, redirect
from rendler.review.state import AUTHOR_COOKIE, Context
from rendler.store.review import Choice, Rating
from rendler.store.summaries import Summary

LONGEST_TEXT = 20_000
_DONE = {Choice.APPROVE: "Approved", Choice.REJECT: "Rejected", Choice.CLEAR: "Reopened"}
_YEAR = 365 * 24 * 3600
_Chosen = TypeVar("_Chosen", bound=StrEnum)


def decide_page(context: Context, page: int) -> Response:
    choice, summary = _chosen(context, "choice", Choice), _summary(context, page)
    name = naming.for_reading(summary, naming.site_of(context.run))
    context.review.decide(
        choice,
        [(summary.page, summary.problems)],
        analysis=context.run.analysis,
        label=f"{_DONE[choice]} {shorten(name, 80)}",
        author=context.author,
    )
    return _back(context)


def decide_group(context: Context) -> Response:
    """The decision covers this one problem, so a page that also has another stays open."""
    choice, group = _chosen(context, "choice", Choice), context.query.group
    with context.catalog() as catalog:
        if (found := catalog.group(group)) is None:
            raise not_found(f"Analysis {context.run.analysis} has no group {group}.")
        pages = [catalog.pages[row] for row in found.rows]
    decided = [
        (summary.page, tuple(each for each in summary.problems if each.group == group))
        for summary in filter(None, map(context.run.summary, pages))
    ]
    what = shorten(found.worst.difference.what, 60)
    context.review.decide(
        choice,
        decided,
        group=group,
        analysis=context.run.analysis,
        label=f"{_DONE[choice]} on {count(len(decided), 'page')}: {what}",
        author=context.author,
    )
    return _back(context)


def undo(context: Context) -> Response:
    context.review.undo(context.request.number("action"))
    return _back(context)


def add_note(context: Context, page: int) -> Response:
    if not (text := _text(context, "text")):
        raise bad_request("The note is empty.")
    context.review.add_note(_summary(context, page).page, context.author, text)
    return _back(context)


def remove_note(context: Context, note: int) -> Response:
    context.review.remove_note(note)
    return _back(context)


def sign_off(context: Context) -> Response:
    rating = _chosen(context, "rating", Rating)
    context.review.sign_off(rating, _text(context, "description"), context.author)
    return _back(context)


def _back(context: Context) -> Response:
    response = redirect(context.request.fields.get("back", "/"))
    if "author" in context.request.fields:
        response.set_cookie(AUTHOR_COOKIE, quote(context.author, safe=""), max_age=_YEAR)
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
