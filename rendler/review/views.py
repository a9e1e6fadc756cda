"""The pages about a whole run: the overview, the list and the sign-off."""

import heapq
from http import HTTPStatus

from rendler.common.wording import shorten
from rendler.model.approvals import ERROR
from rendler.model.blame import with_views
from rendler.net.serving import Response
from rendler.report.check import objections
from rendler.report.html.cards import cards, missing_rows
from rendler.report.standing import Standings, State
from rendler.review.analyses import having
from rendler.review.exchange import not_found
from rendler.review.listing import select
from rendler.review.media import ADDRESSES
from rendler.review.query import Query
from rendler.review.rendering import render
from rendler.review.rows import row_of
from rendler.review.seen import reach_of
from rendler.review.state import Context
from rendler.store.review import Rating

_GROUPS, _REASONS, _ROWS, _GROUP_CHOICES = 20, 30, 50, 60
_MISSING, _REJECTED = 5, 10


def overview(context: Context) -> Response:
    run, start = context.run, context.request.number("start", 0)
    with context.catalog() as catalog:
        worst = catalog.worst_groups(start + _GROUPS)[start:]
        groups = list(cards(run, catalog, worst, ADDRESSES))
        commonest = catalog.commonest_reasons(_REASONS)
        reasons = list(cards(run, catalog, commonest, ADDRESSES))
        reaches = {
            each.worst.group: reach_of(catalog, each, Query(), catalog.mark)
            for each in worst + commonest
        }
        dead = (x for each in reasons if each.problem.difference.kind == ERROR for x in each.named)
        holders = {each.page: catalog.holder_of(run, each) for each in dead}
        rejected = catalog.rows_in(State.REJECTED)
        # Those that no card shows come first.
        verdicts = catalog.results[""].verdict
        first = catalog.pages_in(heapq.nlargest(_REJECTED, rejected, key=verdicts.__getitem__))
        group_count, reason_count = len(catalog.groups), len(catalog.reasons)
        lacking = catalog.missing.ranked()
        missing = missing_rows(run, lacking[:_MISSING])
        has_failing, with_minor = any(catalog.fails), sum(catalog.results[""].has_minor)
    standings = Standings(run, context.review)
    return render(
        context,
        "overview.html",
        groups=groups,
        group_count=group_count,
        reasons=reasons,
        reason_count=reason_count,
        reaches=reaches,
        holders=holders,
        rejected=[(x, standings.of(x)) for x in map(run.summary, first) if x],
        with_minor=with_minor,
        missing=missing,
        missing_count=len(lacking),
        start=start,
        step=_GROUPS,
        objections=objections(run, has_failing=has_failing) if run.is_finished else [],
    )


def page_list(context: Context) -> Response:
    run, query, start = context.run, context.query, context.request.number("start", 0)
    with context.catalog() as catalog:
        pages, notes = select(catalog, query), catalog.notes
        offered = catalog.worst_groups(_GROUP_CHOICES) + catalog.commonest_reasons(_REASONS)
        chosen = list(filter(None, [catalog.group(query.group)]))
        groups = {
            each.worst.group: with_views(
                shorten(each.worst.difference.what, 80),
                each.views,
                run.plan,
                is_fault=each.worst.is_fault,
            )
            for each in offered + chosen
        }
        card = next(cards(run, catalog, chosen, ADDRESSES), None)
        reach = reach_of(catalog, chosen[0], query, catalog.mark) if chosen else None
    start = min(start, max(0, len(pages) - 1) // _ROWS * _ROWS)
    standings = Standings(run, context.review)
    summaries = filter(None, map(run.summary, pages[start : start + _ROWS].tolist()))
    return render(
        context,
        "list.html",
        rows=[(row_of(x, query.browser), standings.of(x), notes.get(x.page, 0)) for x in summaries],
        total=len(pages),
        start=start,
        step=_ROWS,
        groups=groups,
        card=card,
        reach=reach,
        browsers={view.label: view.label for view in run.plan.blamable_views},
    )


def absent(context: Context, page: int) -> Response:
    """For a page that the analysis on show does not have."""
    if not (others := having(context.run, context.analyses, page)):
        raise not_found(f"The run has no page {page}.")
    return render(context, "absent.html", HTTPStatus.NOT_FOUND, others=others)


def finish(context: Context) -> Response:
    return render(context, "finish.html", ratings=list(Rating))


def graph(context: Context) -> Response:
    return render(context, "graph.html")


def version(context: Context) -> Response:
    """An open page polls this, to learn that it is out of date."""
    return Response(context.version)
