"""What an archive lacks: the whole list, and the patch list to download."""

from rendler.net.serving import Response
from rendler.report import missing
from rendler.report.html.cards import missing_rows
from rendler.review.exchange import not_found
from rendler.review.rendering import render
from rendler.review.state import Context

_ROWS = 100
_DOWNLOAD = {"Content-Disposition": 'attachment; filename="seeds.txt"'}


def missing_list(context: Context) -> Response:
    _check_is_qa(context)
    with context.catalog() as catalog:
        ranked = catalog.missing.ranked()
        start = min(context.request.number("start", 0), max(0, len(ranked) - 1) // _ROWS * _ROWS)
        rows = missing_rows(context.run, ranked[start : start + _ROWS])
    values = {"missing": rows, "missing_count": len(ranked), "start": start, "step": _ROWS}
    return render(context, "missing.html", **values)


def patch_list(context: Context) -> Response:
    _check_is_qa(context)
    with context.catalog() as catalog:
        return Response(missing.patch_list(catalog.missing.ranked()), headers=_DOWNLOAD)


def _check_is_qa(context: Context) -> None:
    if not context.run.plan.is_qa:
        raise not_found("This run is no check of an archive.")
