"""What is around every page: the run's progress, its analyses, and the last decision."""

from http import HTTPStatus
from pathlib import Path

import numpy as np

from rendler.model.findings import Verdict
from rendler.report import naming
from rendler.report.catalog import STATES, Catalog
from rendler.report.html.causes import heading
from rendler.report.html.templating import environment
from rendler.report.standing import State
from rendler.review import query
from rendler.review.exchange import TEXT, Response
from rendler.review.state import Context
from rendler.store.review import is_writable

FOLDER = Path(__file__).parent


def render(context: Context, template: str, **values: object) -> Response:
    run, review = context.run, context.review
    with context.catalog() as catalog:
        tallies = _tallies(catalog)
    analyses = run.analyses()
    fields = {name: context.request.fields.get(name) for name in ("start", "view")}
    page = (
        environment(FOLDER)
        .get_template(template)
        .render(
            run=run,
            query=context.query,
            choices=query,
            here=context.query.url(context.request.path, **fields),
            path=context.request.path,
            site=naming.site_of(run),
            heading=heading(run),
            version=context.version,
            known=run.page_count(),
            analyses=analyses,
            running=analyses[-1].id if context.is_running else None,
            last=review.last_action(),
            signoff=review.signoff,
            author=context.author,
            is_writable=is_writable(run.folder),
            **tallies,
            **values,
        )
    )
    return Response(page)


def fragment(template: str, **values: object) -> Response:
    return Response(environment(FOLDER).get_template(template).render(**values))


def failure(status: HTTPStatus, reason: str) -> Response:
    page = environment(FOLDER).get_template("failure.html").render(status=status, reason=reason)
    return Response(page, status=status)


def version(context: Context) -> Response:
    """An open page polls this."""
    return Response(context.version, TEXT)


def _tallies(catalog: Catalog) -> dict[str, object]:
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
