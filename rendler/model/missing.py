"""What an archive lacks for one page, and a crawl could add."""

from collections.abc import Iterator

from msgspec import Struct

from rendler.model.pages import Found, PageRecord
from rendler.model.plan import Plan
from rendler.model.reasons import Why
from rendler.model.views import Side
from rendler.web.trackers import is_tracker


class Missing(Struct, frozen=True, gc=False, array_like=True):
    damaging: tuple[str, ...] = ()  # the worst first
    unseen: tuple[str, ...] = ()  # whose loss no screenshot shows, such as data or print styles


def missing_of(record: PageRecord, plan: Plan) -> Missing | None:
    """None unless the run checks an archive."""
    if not plan.is_qa:
        return None
    damaging = dict.fromkeys(filter(None, _damaging(record, plan)))
    captures = record.captures_in(plan.subject_views)
    unseen = dict.fromkeys(
        each.url
        for capture in captures
        for each in capture.resources
        if each.is_beyond_readers
        or (each.is_lacking and (each.type in ("fetch", "media") or each.url in capture.unused))
        if each.url not in damaging
        if not is_tracker(each.url, capture.redirect or capture.url)
    )
    return Missing(tuple(damaging), tuple(unseen))


def _damaging(record: PageRecord, plan: Plan) -> Iterator[str | None]:
    crawl = record.crawls.get(Side.SUBJECT)
    if crawl and crawl.found is Found.ABSENT and crawl.status is None:
        yield crawl.redirect or crawl.url
    for capture in record.captures_in(plan.subject_views):
        if capture.why and capture.why.involves(Why.LEADS_TO_GAP):
            yield capture.why.value("url")
    findings = (x for each in record.comparisons.values() for x in each.findings if x.missing_url)
    yield from (x.missing_url for x in sorted(findings, key=lambda x: (-x.severity, x.missing_url)))
