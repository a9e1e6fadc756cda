"""From a page's record to its summary, in which no difference names a host or a position."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from rendler.common.wording import percent
from rendler.model.approvals import ANY, UNLISTED, Difference, group_of
from rendler.model.findings import Comparison, Finding, Outcome, Scores, Verdict
from rendler.model.pages import Page, PageRecord
from rendler.model.plan import Plan
from rendler.model.reasons import Change, portable
from rendler.store.format1.differences import upgraded
from rendler.store.summaries import Problem, Result, Summary

_POSITION = re.compile(r":nth-of-type\(\d+\)")
_MOST_IN_FORMAT_1 = 20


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

    def rank(comparison: Comparison) -> tuple[int, float, bool, str]:
        result = _result(comparison.verdict, [comparison])
        return result.verdict.rank, -result.severity, not result.minor, comparison.subject

    return sorted(record.comparisons.values(), key=rank)


def _result(verdict: Verdict, comparisons: list[Comparison]) -> Result:
    def lowest(name: str) -> float | None:
        scores = (getattr(each.scores, name) for each in comparisons)
        return min((score for score in scores if score is not None), default=None)

    severity = max((x.severity for each in comparisons for x in each.findings), default=0)
    minor = sum(len(each.minor) for each in comparisons)
    return Result(verdict, severity, Scores(*map(lowest, Scores.__struct_fields__)), minor)


def _problems(record: PageRecord, comparisons: list[Comparison]) -> Iterator[Problem]:
    assert record.outcome
    page = record.page
    ends: list[Outcome | Comparison] = [record.outcome, *comparisons]
    errors = (_of_reason(each, page) for each in ends if each.verdict is Verdict.ERROR)
    yield from {each.group: each for each in errors}.values()
    for comparison in comparisons:
        where = {"view": comparison.subject, "state": page.state or ""}
        for index, finding in enumerate(comparison.findings):
            difference = replace(_difference(finding, page), **where)
            group = finding.group or group_of(difference.kind, *difference.changes)
            yield Problem(difference, group, finding.severity, index)
        # Format 1 kept nothing of the findings past the last, but the scores would show a new one.
        listed = sum(not (each.rule or each.missing_url) for each in comparison.findings)
        if comparison.unlisted or listed >= _MOST_IN_FORMAT_1:
            scores = {"pixels": comparison.scores.screenshot, "text": comparison.scores.text}
            difference = Difference(
                UNLISTED,
                "Lesser findings are not listed. `rendler explain` has them.",
                changes=tuple(Change(name, None, percent(x or 0)) for name, x in scores.items()),
                fingerprints=comparison.unlisted,
            )
            yield Problem(replace(difference, **where), UNLISTED, 0)
    unchecked = (each for each in comparisons or ends if each.verdict is Verdict.UNCHECKED)
    yield from (_of_reason(each, page) for each in unchecked)


def _of_reason(end: Outcome | Comparison, page: Page) -> Problem:
    is_error = end.verdict is Verdict.ERROR
    what = portable(end.reason or ("It failed." if is_error else "It was not compared."), page.urls)
    view = end.subject if isinstance(end, Comparison) and not is_error else ""
    rule, changes = (end.why.rule, end.why.changes) if end.why else ("", ())
    difference = Difference(end.verdict.value, what, rule, view, page.state or "", changes=changes)
    return Problem.of_reason(upgraded(difference))


def _difference(finding: Finding, page: Page) -> Difference:
    def anywhere(text: str) -> str:
        # An archive's URLs are what they are, and two that differ in their query are two gaps.
        return text if finding.missing_url else portable(text, page.urls)

    kind, what = finding.kind.value, anywhere(finding.message)
    is_abridged = kind in ("text", "missing", "added") and (finding.rule or ANY in what)
    difference = Difference(
        kind,
        what,
        rule=finding.rule or "",
        element=_POSITION.sub("", finding.selector or ""),
        label=finding.label,
        count=finding.count,
        changes=tuple(
            Change(x.property, *(value and anywhere(value) for value in (x.reference, x.subject)))
            for x in finding.changes
        ),
        fingerprints=finding.fingerprints,
        digest=finding.group or "" if is_abridged else "",
    )
    return upgraded(difference)
