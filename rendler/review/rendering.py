"""Rendering a template. Every page shows the run's progress, its analyses and what to undo."""

from http import HTTPStatus
from pathlib import Path

import numpy as np

from rendler.model.findings import Verdict
from rendler.net.serving import Response
from rendler.report import naming
from rendler.report.catalog import STATES, Catalog
from rendler.report.html.cards import heading
from rendler.report.html.templating import environment
from rendler.report.standing import State
from rendler.review import query, seen
from rendler.review.analyses import differences
from rendler.review.state import Context
from rendler.store.review import is_writable

FOLDER = Path(__file__).parent


def render(
    context: Context, template: str, code: int = HTTPStatus.OK, /, **values: object
) -> Response:
    run, review = context.run, context.review
    with context.catalog() as catalog:
        counts = _counts(catalog)
    analyses = context.analyses
    fields = {name: context.request.fields.get(name) for name in ("start", "view")}
    return fragment(
        template,
        code,
        run=run,
        server_start=context.state.start,
        run_id=context.run_id,
        revision=context.revision,
        progress=context.progress,
        seen=seen,
        query=context.query,
        choices=query,
        here=context.query.url(context.request.path, **fields),
        path=context.request.path,
        site=naming.site_of(run),
        heading=heading(run),
        version=context.version,
        known=run.page_count(),
        analyses=analyses,
        settings=differences(analyses),
        running=analyses[-1].id if context.is_running else None,
        last=review.last_action(context.author),
        signoff=review.signoff,
        author=context.author,
        is_writable=is_writable(run.folder),
        **counts,
        **values,
    )


def fragment(template: str, code: int = HTTPStatus.OK, /, **values: object) -> Response:
    html = environment(FOLDER).get_template(template).render(**values)
    return Response(html, code, media_type="text/html")


def failure(status: HTTPStatus, reason: str) -> Response:
    return fragment("failure.html", status, status=status, reason=reason)


def _counts(catalog: Catalog) -> dict[str, object]:
    is_problem = np.array(catalog.results[""].verdict) <= Verdict.UNCHECKED.rank
    is_decided = np.isin(catalog.states, [STATES[State.APPROVED], STATES[State.REJECTED]])
    return {
        "verdicts": catalog.verdict_counts(),
        "states": catalog.state_counts(),
        "done": len(catalog.pages),
        "problems": np.count_nonzero(is_problem),
        "decided": np.count_nonzero(is_problem & is_decided),
        "failing": np.count_nonzero(catalog.fails),
    }
