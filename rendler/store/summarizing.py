"""From a page's record to its summary, in which no difference names a host or a position."""

import re
from collections.abc import Iterator

from rendler.common.wording import percent
from rendler.compare.findings.grouping import MOST_FINDINGS
from rendler.model.approvals import ERROR, UNCHECKED, UNLISTED, Difference
from rendler.model.findings import Comparison, Finding, Outcome, Scores, Verdict
from rendler.model.pages import PageRecord
from rendler.model.plan import Plan
from rendler.store.summaries import Problem, Result, Summary, digest
from rendler.web import urls

_URL = re.compile(r"https?://[^\s/“”]+/[^\s“”]*?(?=[.,:)]*(\s|$|”))")
_PLACE = re.compile(r"(?<= px) at -?[\d,]+, -?[\d,]*\d")
_POSITION = re.compile(r":nth-of-type\(\d+\)")


def summarize(record: PageRecord, plan: Plan) -> Summary:
    assert record.outcome
    comparisons = ranked_comparisons(record)
    verdict, reason = record.outcome.verdict, record.outcome.reason
    findings = [finding for each in comparisons for finding in each.findings]
    labels = [label for each in comparisons for label in (each.subject, each.reference)]
    views = {each.subject: _result(each.verdict, [each]) for each in comparisons}
    return Summary(
        page=record.page.id,
        url=record.page.url,
        reference_url=record.page.reference_url,
        title=record.title(plan.views) if record.captures else "",
        why=reason or (findings[0].message if findings else ""),
        thumbnail=record.thumbnail([*labels, *record.captures]),
        result=_result(verdict, comparisons),
        views=views if len(views) > 1 else {},
        problems=tuple(_problems(record, comparisons)) if verdict.needs_approval else (),
        is_redirect=bool(record.outcome.why and record.outcome.why.is_redirect),
    )


def ranked_comparisons(record: PageRecord) -> list[Comparison]:
    """The worst first."""
    return sorted(
        record.comparisons.values(),
        key=lambda each: (each.verdict.rank, -_result(each.verdict, [each]).severity, each.subject),
    )


def _result(verdict: Verdict, comparisons: list[Comparison]) -> Result:
    def lowest(name: str) -> float | None:
        scores = (getattr(each.scores, name) for each in comparisons)
        return min((score for score in scores if score is not None), default=None)

    severity = max((x.severity for each in comparisons for x in each.findings), default=0)
    return Result(verdict, severity, Scores(*map(lowest, Scores.__struct_fields__)))


def _problems(record: PageRecord, comparisons: list[Comparison]) -> Iterator[Problem]:
    assert record.outcome
    ends: list[Outcome | Comparison] = [record.outcome, *comparisons]
    reasons = [each.reason or "It failed." for each in ends if each.verdict is Verdict.ERROR]
    for what in dict.fromkeys(_portable(reason, record) for reason in reasons):
        yield Problem(Difference(ERROR, what), digest(what), 1)
    for comparison in comparisons:
        for index, finding in enumerate(comparison.findings):
            difference = _difference(finding, comparison.subject, record)
            group = finding.group or digest(difference.what)
            yield Problem(difference, group, finding.severity, index)
        if sum(not each.missing_url for each in comparison.findings) >= MOST_FINDINGS:
            # A new fault could hide below the last finding that is kept. The scores would show it.
            pixels, text = comparison.scores.screenshot or 0, comparison.scores.text or 0
            what = (
                f"Lesser findings are not listed: pixels {percent(pixels)}, text {percent(text)}."
            )
            yield Problem(Difference(UNLISTED, what, comparison.subject), UNLISTED, 0)
    for end in comparisons if comparisons else ends:
        if end.verdict is Verdict.UNCHECKED:
            what = _portable(end.reason or "It was not compared.", record)
            view = end.subject if isinstance(end, Comparison) else ""
            yield Problem(Difference(UNCHECKED, what, view), digest(f"{UNCHECKED} {what}"), 0)


def _difference(finding: Finding, view: str, record: PageRecord) -> Difference:
    # An archive's URLs are what they are, and two that differ in their query are two gaps.
    what = finding.message if finding.missing_url else _portable(finding.message, record)
    what = _PLACE.sub("", what)
    is_abridged = "…" in what and finding.kind in ("text", "missing", "added")
    element = _POSITION.sub("", finding.selector or "")
    return Difference(finding.kind.value, what, view, element, (finding.group or "") * is_abridged)


def _portable(message: str, record: PageRecord) -> str:
    """The same wherever the site is deployed, and whatever its cache-busters are."""
    own = [url for url in (record.page.url, record.page.reference_url) if url]
    hosts = {urls.host(url) for url in own}

    def name(found: re.Match[str]) -> str:
        url = found[0].partition("?")[0]
        if found[0] in own:
            return "the page"
        if urls.host(url) in hosts or urls.is_loopback(url):
            return urls.path(url).rstrip("/").rpartition("/")[2] or "/"
        return url

    message = _URL.sub(name, message)
    for host in sorted(hosts, key=len, reverse=True):
        message = re.sub(
            rf"(?<![\w./-]){re.escape(host)}(:\d+)?(?![\w-]|\.\w)", "its host", message
        )
    return message
