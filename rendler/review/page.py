"""One page of the run, and its tabs."""

import numpy as np

from rendler import vdom
from rendler.model.findings import Verdict
from rendler.model.pages import PageRecord
from rendler.model.plan import Plan
from rendler.net.serving import Response
from rendler.report import naming
from rendler.report.html import stage
from rendler.report.html.places import places_of
from rendler.report.html.showings import Showing, roles, showings
from rendler.report.html.texts import rows_of, texts_of
from rendler.report.resources import resource_table
from rendler.report.reviewed import Reviewed
from rendler.report.standing import Standings
from rendler.report.viewer.page import viewer_page
from rendler.review.exchange import not_found
from rendler.review.listing import select
from rendler.review.media import ADDRESSES
from rendler.review.query import TABS
from rendler.review.rendering import fragment, render
from rendler.review.replay_target import target_of
from rendler.review.state import Context
from rendler.review.views import absent
from rendler.store.summarizing import ranked_comparisons
from rendler.vdom.reader import text_of
from rendler.web import urls

_REFERRERS = 10
# The viewer has a policy of its own. This sandbox also keeps it out of the review's origin.
_VIEWER = {"Content-Security-Policy": "sandbox allow-scripts; frame-ancestors 'self'"}


def record_of(context: Context, page: int) -> PageRecord:
    try:
        return context.run.record(context.run.page(page))
    except KeyError:
        raise not_found(f"Analysis {context.run.analysis} has no page {page}.") from None


def page_view(context: Context, page: int) -> Response:
    try:
        run, record = context.run, context.run.record(context.run.page(page))
    except KeyError:
        return absent(context, page)
    if (summary := run.summary(record.page.id)) is None:
        return render(context, "unfinished.html", page=record.page)
    with context.catalog() as catalog:
        pages = select(catalog, context.query, including=summary.page)
    place = int(np.argmax(pages == summary.page))
    every = showings(record, run.plan)
    of_group = [x for group, x in places_of(summary, record, every) if group == context.query.group]
    showing = _chosen(context, record, every, [each.showing for each in of_group])
    tabs = {name: label for name, label in TABS.items() if name != "replay" or run.plan.archives}
    tab = context.query.tab if context.query.tab in tabs else "screenshots"
    standing = Standings(run, context.review).of(summary)
    return render(
        context,
        "page.html",
        record=record,
        reviewed=Reviewed(summary, standing, context.review.notes(summary.page)),
        is_live=_is_live(summary.url, run.plan),
        place=place,
        total=len(pages),
        previous=int(pages[place - 1]) if place else None,
        next=int(pages[place + 1]) if place + 1 < len(pages) else None,
        showings=every,
        elsewhere={
            each.key: context.query.url(context.request.path, tab=None, view=each.key)
            for each in every
            if each is not showing
        },
        showing=showing,
        first_mark=next((each.mark for each in of_group if each.showing is showing), ""),
        roles=roles(run.plan, showing),
        tabs=tabs,
        tab=tab,
        **_tab(context, record, showing, tab),
    )


def vdom_view(context: Context, page: int) -> Response:
    capture = record_of(context, page).captures.get(context.request.fields.get("view", ""))
    if not (capture and capture.vdom):
        raise not_found("That capture has no VDOM.")
    blobs = context.run.blobs
    try:
        window = vdom.parse(text_of(blobs.get(capture.vdom)))
    except vdom.VdomError as error:
        raise not_found(f"The VDOM is damaged: {error}.") from None
    png = blobs.get(capture.image) if capture.image else None
    return Response(viewer_page(window, png, None), headers=_VIEWER, media_type="text/html")


def referrers(context: Context, page: int) -> Response:
    """This reads every page's links, so the browser fetches it after the page."""
    run = context.run
    pages = run.linking_to(record_of(context, page).page.url, _REFERRERS)
    return fragment("referrers.html", pages=pages, query=context.query, site=naming.site_of(run))


def _is_live(url: str, plan: Plan) -> bool:
    """Whether the reviewer's browser could open it."""
    return bool(urls.canonical(url)) and not plan.is_qa and urls.host(url) not in plan.folders


def _chosen(
    context: Context, record: PageRecord, every: list[Showing], of_group: list[Showing]
) -> Showing:
    """The one that is asked for, or else the worst that fits the list's filters."""
    asked, query = context.request.fields.get("view"), context.query
    subjects = [each.subject for each in ranked_comparisons(record)]

    def rank(showing: Showing) -> tuple[object, ...]:
        faults = [each.finding for each in showing.own(showing.faults)]
        findings = [each.finding for each in showing.findings if showing.has_box_of(each.finding)]
        return (
            showing.key != asked,
            query.browser not in showing.views,
            showing.subject != query.browser,
            of_group.index(showing) if showing in of_group else len(of_group),
            (showing.verdict or Verdict.SKIPPED).rank,
            not findings,
            0 if findings else -max((each.severity for each in faults), default=0),
            subjects.index(showing.subject) if showing.subject in subjects else len(subjects),
        )

    return min(every, key=rank)


def _tab(context: Context, record: PageRecord, showing: Showing, tab: str) -> dict[str, object]:
    run = context.run
    match tab:
        case "screenshots":
            return {"sheets": stage.sheets(run, record, showing, ADDRESSES)}
        case "text":
            texts = texts_of(run, record, showing)
            return {"texts": texts, "rows": rows_of(run, record, showing, texts)}
        case "resources":
            return {"table": resource_table(record, run.plan)}
        case "vdom":
            views = [x for x in showing.views if x in record.captures and record.captures[x].vdom]
            wanted = context.request.fields.get("of")
            return {"views": views, "shown": wanted if wanted in views else views and views[-1]}
    return {"target": target_of(run, record, showing.subject)}
