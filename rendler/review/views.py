"""The pages about a whole run: the overview, the list and the sign-off."""

from rendler.common.wording import shorten
from rendler.model.blame import with_views
from rendler.net.serving import Response
from rendler.report.check import objections
from rendler.report.html.cards import cards, missing_rows
from rendler.report.standing import Standings
from rendler.review.listing import select
from rendler.review.media import ADDRESSES
from rendler.review.rendering import render
from rendler.review.state import Context
from rendler.store.review import Rating

_GROUPS, _REASONS, _ROWS, _GROUP_CHOICES = 20, 30, 50, 60
_MISSING = 5


def overview(context: Context) -> Response:
    run, start = context.run, context.request.number("start", 0)
    with context.catalog() as catalog:
        worst = catalog.worst_groups(start + _GROUPS)[start:]
        groups = list(cards(run, catalog, worst, ADDRESSES))
        reasons = list(cards(run, catalog, catalog.commonest_reasons(_REASONS), ADDRESSES))
        group_count, reason_count = len(catalog.groups), len(catalog.reasons)
        lacking = catalog.missing.ranked()
        missing = missing_rows(run, lacking[:_MISSING])
        has_failing, with_minor = any(catalog.fails), sum(catalog.results[""].has_minor)
    return render(
        context,
        "overview.html",
        groups=groups,
        group_count=group_count,
        reasons=reasons,
        reason_count=reason_count,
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
    start = min(start, max(0, len(pages) - 1) // _ROWS * _ROWS)
    standings = Standings(run, context.review)
    summaries = filter(None, map(run.summary, pages[start : start + _ROWS].tolist()))
    return render(
        context,
        "list.html",
        rows=[(each, standings.of(each), notes.get(each.page, 0)) for each in summaries],
        total=len(pages),
        start=start,
        step=_ROWS,
        groups=groups,
        card=card,
        browsers={view.label: view.label for view in run.plan.blamable_views},
    )


def finish(context: Context) -> Response:
    return render(context, "finish.html", ratings=list(Rating))


def graph(context: Context) -> Response:
    return render(context, "graph.html")


def version(context: Context) -> Response:
    """An open page polls this, to learn that it is out of date."""
    return Response(context.version)
