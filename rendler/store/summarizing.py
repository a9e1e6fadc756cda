"""From a page's record to its summary, in which no difference names a host or a position."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from rendler.common.wording import percent
from rendler.model.approvals import ANY, UNLISTED, Difference, group_of
from rendler.model.blame import (
    Blamed,
    across_views,
    counted_of,
    own_outcomes,
    reported,
    reported_faults,
    reported_outcomes,
    restatements,
    worst_in_words,
)
from rendler.model.causes import message_of
from rendler.model.faults import Fault
from rendler.model.findings import Comparison, Finding, Outcome, Scores, Verdict, worst
from rendler.model.missing import missing_of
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
    found, faults = counted_of(record, plan), reported_faults(record, plan)
    views = _view_results(record, plan, found, faults.minor)
    problems = _problems(record, plan, comparisons, faults.counted)
    is_of_reason = reason and verdict is not Verdict.BROKEN
    cause = found[0].finding.shown_cause if found and not is_of_reason else None
    return Summary(
        page=record.page.id,
        url=record.page.url,
        reference_url=record.page.reference_url,
        title=record.title(plan.views) if record.captures else "",
        why=reason if reason and is_of_reason else _worst_finding(found, plan),
        thumbnail=thumbnail_of(record, plan),
        result=_result(verdict, comparisons, found, faults.minor),
        views=views if len(views) > 1 else {},
        problems=tuple(problems) if verdict.needs_approval else (),
        is_redirect=bool(record.outcome.why and record.outcome.why.is_redirect),
        cause=message_of(cause) if cause else "",
        state_name=record.page.state_name,
        missing=missing_of(record, plan),
    )


def thumbnail_of(record: PageRecord, plan: Plan) -> str | None:
    """Of the view that gives the page its verdict."""
    labels = [x for each in ranked_comparisons(record) for x in (each.subject, each.reference)]
    if record.outcome and record.outcome.verdict is Verdict.BROKEN:
        labels[:0] = (each.view for each in reported_faults(record, plan).counted)
    return record.thumbnail([*labels, *(view.label for view in plan.views)])


def ranked_comparisons(record: PageRecord) -> list[Comparison]:
    """The worst first."""
    found = reported(record)

    def rank(comparison: Comparison) -> tuple[int, float, bool, str]:
        own = (each.finding.severity for each in found if each.comparison is comparison)
        severity = max(own, default=-1)
        return comparison.verdict.rank, -severity, not comparison.minor, comparison.subject

    return sorted(record.comparisons.values(), key=rank)


def _view_results(
    record: PageRecord, plan: Plan, found: list[Blamed], minor_faults: list[Fault]
) -> dict[str, Result]:
    results, by_itself = {}, reported_outcomes(record, plan)
    for label in (view.label for view in plan.blamable_views):
        own = [each for each in record.comparisons.values() if each.subject == label]
        blamed = [each for each in found if label in each.views]
        verdicts = [Verdict.BROKEN if each.finding.is_fault else Verdict.DIFFER for each in blamed]
        if Verdict.DIFFER not in verdicts and (compared := _unblamed_verdict(record, label)):
            verdicts.append(compared)
        if label in by_itself:
            verdicts.append(by_itself[label].verdict)
        if verdicts:
            minor = [each for each in minor_faults if each.view == label]
            results[label] = _result(worst(verdicts), own, blamed, minor)
    return results


def _unblamed_verdict(record: PageRecord, view: str) -> Verdict | None:
    """A view differs if it is blamed. So one that differs only from the odd one out matches."""
    comparisons = record.comparisons.values()
    if own := next((each for each in comparisons if each.subject == view), None):
        is_cleared = own.verdict is Verdict.DIFFER and own.findings and not own.unlisted
        return Verdict.MATCH if is_cleared else own.verdict
    # The first browser is as sound as its best comparison.
    against = (each.verdict for each in comparisons if each.reference == view)
    verdicts = (Verdict.MATCH if each is Verdict.DIFFER else each for each in against)
    return max(verdicts, key=lambda each: each.rank, default=None)


def _worst_finding(found: list[Blamed], plan: Plan) -> str:
    if not found:
        return ""
    has_choice = found[0].finding.is_fault or len(plan.pairs()) > 1
    return worst_in_words(found, plan) if has_choice else found[0].finding.message


def _result(
    verdict: Verdict, comparisons: list[Comparison], found: list[Blamed], minor_faults: list[Fault]
) -> Result:
    def lowest(name: str) -> float | None:
        scores = (getattr(each.scores, name) for each in comparisons)
        return min((score for score in scores if score is not None), default=None)

    severity = max((each.finding.severity for each in found), default=0)
    minor = sum(len(each.minor) for each in comparisons) + len(across_views(minor_faults))
    return Result(verdict, severity, Scores(*map(lowest, Scores.__struct_fields__)), minor)


def _problems(
    record: PageRecord, plan: Plan, comparisons: list[Comparison], faults: list[Fault]
) -> Iterator[Problem]:
    page, ends = record.page, _ends(record, plan, comparisons)
    yield from _of_reasons(ends, Verdict.ERROR, page)
    yield from _of_comparisons(record, comparisons)
    for finding, view, position in faults:
        difference = replace(_difference(finding, page), view=view, state=page.state_name)
        group = finding.problem or group_of(difference.kind, *difference.changes)
        yield _named(Problem(difference, group, finding.severity, fault=position), finding)
    yield from _of_reasons(ends, Verdict.UNCHECKED, page)


def _ends(
    record: PageRecord, plan: Plan, comparisons: list[Comparison]
) -> list[Outcome | Comparison]:
    """All that may have a reason. The page's outcome has only the worst one's."""
    assert record.outcome
    outcome, urls = record.outcome, record.page.urls
    own = [
        replace(x, why=x.why and x.why.portable(urls)) for x in own_outcomes(record, plan).values()
    ]
    if outcome.verdict is Verdict.BROKEN and outcome.reason:
        outcome = replace(outcome, verdict=Verdict.UNCHECKED)
    others: list[Outcome | Comparison] = [*comparisons, *own]
    is_repeated = any((x.verdict, x.reason) == (outcome.verdict, outcome.reason) for x in others)
    return others if is_repeated and outcome.verdict is Verdict.UNCHECKED else [outcome, *others]


def _of_reasons(
    ends: Sequence[Outcome | Comparison], verdict: Verdict, page: Page
) -> list[Problem]:
    problems = (_of_reason(each, page) for each in ends if each.verdict is verdict)
    return list({(each.group, each.difference.view): each for each in problems}.values())


def _of_comparisons(record: PageRecord, comparisons: list[Comparison]) -> Iterator[Problem]:
    page, restated = record.page, restatements(record)
    for comparison in comparisons:
        where = {"view": comparison.subject, "state": page.state_name}
        for index, finding in enumerate(comparison.findings):
            difference = replace(_difference(finding, page), **where)
            shown, place = difference, None
            if other := restated.get((comparison.subject, index)):
                shown, place = _difference(other.finding, page), other.place
                difference = replace(difference, what=f"{place[0]} is blamed: {shown.what}")
            group = (other.finding if other else finding).problem
            group = group or group_of(shown.kind, *shown.changes)
            problem = Problem(difference, group, finding.severity, index, finding.blamed, place)
            yield _named(problem, finding)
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
            causes = (each.cause for each in comparison.findings if each.cause)
            group = next((each.group for each in causes if each.explains_all), None)
            yield Problem(replace(difference, **where), group or UNLISTED, 0)


def _named(problem: Problem, finding: Finding) -> Problem:
    selector = _POSITION.sub("", finding.selector or "") if finding.path else None
    return replace(problem, cause=finding.shown_cause, selector=selector)


def _of_reason(end: Outcome | Comparison, page: Page) -> Problem:
    is_error = end.verdict is Verdict.ERROR
    what = portable(end.reason or ("It failed." if is_error else "It was not compared."), page.urls)
    view = end.subject if isinstance(end, Comparison) and not is_error else ""
    rule, changes = (end.why.rule, end.why.changes) if end.why else ("", ())
    difference = Difference(end.verdict.value, what, rule, view, page.state_name, changes=changes)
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
        element=_POSITION.sub("", finding.path or finding.selector or ""),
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
