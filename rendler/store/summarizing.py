"""From a page's record to its summary, in which no difference names a host or a position."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from rendler.common.wording import percent
from rendler.model.approvals import ANY, UNLISTED, Difference, group_of
from rendler.model.blame import Reported, reported, restatements, worst_in_words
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
    found = reported(record)
    labels = [label for each in comparisons for label in (each.subject, each.reference)]
    views = _view_results(record, plan, found)
    return Summary(
        page=record.page.id,
        url=record.page.url,
        reference_url=record.page.reference_url,
        title=record.title(plan.views) if record.captures else "",
        why=reason or _worst_finding(found, plan),
        thumbnail=record.thumbnail([*labels, *record.captures]),
        result=_result(verdict, comparisons, found),
        views=views if len(views) > 1 else {},
        problems=tuple(_problems(record, comparisons)) if verdict.needs_approval else (),
        is_redirect=bool(record.outcome.why and record.outcome.why.is_redirect),
    )


def ranked_comparisons(record: PageRecord) -> list[Comparison]:
    """The worst first."""
    found = reported(record)

    def rank(comparison: Comparison) -> tuple[int, float, bool, str]:
        own = (each.finding.severity for each in found if each.comparison is comparison)
        severity = max(own, default=-1)
        return comparison.verdict.rank, -severity, not comparison.minor, comparison.subject

    return sorted(record.comparisons.values(), key=rank)


def _view_results(record: PageRecord, plan: Plan, found: list[Reported]) -> dict[str, Result]:
    """A view differs if it is blamed. So one that differs only from the odd one out matches."""
    results = {}
    for view in plan.blamable_views:
        own = [each for each in record.comparisons.values() if each.subject == view.label]
        against = [each for each in record.comparisons.values() if each.reference == view.label]
        blamed = [each for each in found if view.label in each.views]
        if blamed:
            results[view.label] = _result(Verdict.DIFFER, own, blamed)
        elif own:
            is_cleared = (
                own[0].verdict is Verdict.DIFFER and own[0].findings and not own[0].unlisted
            )
            results[view.label] = _result(Verdict.MATCH if is_cleared else own[0].verdict, own, [])
        elif against:  # It is the first browser, which is as sound as its best comparison.
            verdicts = (
                Verdict.MATCH if x.verdict is Verdict.DIFFER else x.verdict for x in against
            )
            results[view.label] = _result(max(verdicts, key=lambda each: each.rank), [], [])
    return results


def _worst_finding(found: list[Reported], plan: Plan) -> str:
    if not found:
        return ""
    return worst_in_words(found, plan) if len(plan.pairs()) > 1 else found[0].finding.message


def _result(verdict: Verdict, comparisons: list[Comparison], found: list[Reported]) -> Result:
    def lowest(name: str) -> float | None:
        scores = (getattr(each.scores, name) for each in comparisons)
        return min((score for score in scores if score is not None), default=None)

    severity = max((each.finding.severity for each in found), default=0)
    minor = sum(len(each.minor) for each in comparisons)
    return Result(verdict, severity, Scores(*map(lowest, Scores.__struct_fields__)), minor)


def _problems(record: PageRecord, comparisons: list[Comparison]) -> Iterator[Problem]:
    assert record.outcome
    page, restated = record.page, restatements(record)
    ends: list[Outcome | Comparison] = [record.outcome, *comparisons]
    errors = (_of_reason(each, page) for each in ends if each.verdict is Verdict.ERROR)
    yield from {each.group: each for each in errors}.values()
    for comparison in comparisons:
        where = {"view": comparison.subject, "state": page.state or ""}
        for index, finding in enumerate(comparison.findings):
            difference = replace(_difference(finding, page), **where)
            shown, place = difference, None
            if other := restated.get((comparison.subject, index)):
                shown, place = _difference(other.finding, page), other.place
                difference = replace(difference, what=f"{place[0]} is blamed: {shown.what}")
            group = (other.finding if other else finding).group
            group = group or group_of(shown.kind, *shown.changes)
            yield Problem(difference, group, finding.severity, index, finding.blamed, place)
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
