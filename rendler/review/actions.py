"""The forms. Each answers only once its change is on disk."""

from enum import StrEnum
from typing import TypeVar
from urllib.parse import quote, unquote

from rendler.report import naming
from rendler.review.desk import AUTHOR_COOKIE, Visit
from rendler.review.exchange import Response, bad_request, not_found, redirect
from rendler.store.review import Choice, Rating
from rendler.store.summaries import Summary
from rendler.wording import count, shorten

LONGEST_TEXT = 20_000
_DONE = {Choice.APPROVE: "Approved", Choice.REJECT: "Rejected", Choice.CLEAR: "Reopened"}
_YEAR = 365 * 24 * 3600
_Chosen = TypeVar("_Chosen", bound=StrEnum)


def decide_page(visit: Visit, page: str) -> Response:
    choice, summary = _chosen(visit, "choice", Choice), _summary(visit, page)
    name = unquote(naming.name_of(summary.url, naming.site_of(visit.run)))
    visit.review.decide(
        choice,
        [(summary.page, summary.problems)],
        analysis=visit.run.analysis,
        label=f"{_DONE[choice]} {shorten(name, 80)}",
        author=visit.author,
    )
    return _back(visit)


def decide_group(visit: Visit) -> Response:
    """It is about this one problem, so a page that has another one too stays open."""
    choice, group = _chosen(visit, "choice", Choice), visit.query.group
    with visit.catalog() as catalog:
        if (cause := catalog.cause(group)) is None:
            raise not_found(f"Analysis {visit.run.analysis} has no group {group}.")
        pages = [catalog.pages[row] for row in cause.rows]
    decided = [
        (summary.page, tuple(each for each in summary.problems if each.group == group))
        for summary in filter(None, map(visit.run.summary, pages))
    ]
    what = shorten(cause.worst.difference.what, 60)
    visit.review.decide(
        choice,
        decided,
        group=group,
        analysis=visit.run.analysis,
        label=f"{_DONE[choice]} on {count(len(decided), 'page')}: {what}",
        author=visit.author,
    )
    return _back(visit)


def undo(visit: Visit) -> Response:
    visit.review.undo(visit.request.number("action"))
    return _back(visit)


def add_note(visit: Visit, page: str) -> Response:
    if not (text := _text(visit, "text")):
        raise bad_request("The note is empty.")
    visit.review.add_note(_summary(visit, page).page, visit.author, text)
    return _back(visit)


def remove_note(visit: Visit, note: str) -> Response:
    visit.review.remove_note(int(note))
    return _back(visit)


def sign_off(visit: Visit) -> Response:
    rating = _chosen(visit, "rating", Rating)
    visit.review.sign_off(rating, _text(visit, "description"), visit.author)
    return _back(visit)


def _back(visit: Visit) -> Response:
    headers = {}
    if "author" in visit.request.fields:
        name = quote(visit.author, safe="")
        headers["Set-Cookie"] = f"{AUTHOR_COOKIE}={name}; Path=/; Max-Age={_YEAR}; SameSite=Lax"
    return redirect(visit.request.fields.get("back", "/"), headers)


def _summary(visit: Visit, page: str) -> Summary:
    if (summary := visit.run.summary(int(page))) is None:
        raise not_found(f"Analysis {visit.run.analysis} has no finished page {page}.")
    return summary


def _chosen(visit: Visit, name: str, choices: type[_Chosen]) -> _Chosen:
    try:
        return choices(visit.request.fields.get(name, ""))
    except ValueError:
        raise bad_request(f"{name} must be one of {', '.join(choices)}.") from None


def _text(visit: Visit, name: str) -> str:
    text = visit.request.fields.get(name, "").replace("\r\n", "\n").replace("\0", "").strip()
    if len(text) > LONGEST_TEXT:
        raise bad_request(f"The {name} is longer than {LONGEST_TEXT:,} characters.")
    return text
