"""Why a page has its verdict: the rules that fired, and the differences that were let pass."""

from collections.abc import Iterable, Iterator

from rendler.common.wording import count, listed, shorten
from rendler.compare.captures import compare_captures
from rendler.compare.findings import selectors
from rendler.compare.registry import all_rules
from rendler.compare.suppressions import TOLERANCE, Pass, Suppression, recording
from rendler.compare.tolerances import tolerance_for
from rendler.model.blame import own_outcomes, reported, reported_faults
from rendler.model.captures import Capture
from rendler.model.causes import message_of
from rendler.model.findings import Comparison, Finding, Scores, Verdict
from rendler.model.pages import PageRecord
from rendler.model.plan import Plan
from rendler.model.reasons import Change
from rendler.model.takes import equally_complete
from rendler.model.views import Side
from rendler.store.run import Run

_SHOWN = 5  # uses of each suppression
_VALUE = 100  # characters


def explain(run: Run, record: PageRecord, *, in_full: bool) -> Iterator[str]:
    """As lines. What fired is the run's record; what was let pass is worked out again."""
    page, outcome = record.page, record.outcome
    yield f"{page.name}: {outcome.verdict if outcome else 'not finished'}"
    if outcome and outcome.reason:
        yield f"  {outcome.reason}"
    if outcome and (why := outcome.why):
        yield f"  {why.rule}  {_values(why.changes)}"
    for each in (x for x in reported(record) if x.finding.blamed):
        yield from (
            "",
            f"The odd one out is {listed(each.views)}, against {each.comparison.reference}",
        )
        yield from _findings([each.finding])
        for view, index in each.finding.restates:
            yield f"    It stands for finding {index + 1} of {view}."
    for reference, subject in run.plan.pairs():
        if (comparison := record.comparisons.get((reference.label, subject.label))) is None:
            continue
        yield from ("", f"{subject.label} against {reference.label}: {comparison.verdict}")
        yield from _fired(comparison)
        if comparison.scores == Scores() and comparison.verdict is not Verdict.CLEAN:
            continue  # It was decided without its captures.
        olds, news = (equally_complete(record.takes(view)) for view in (reference, subject))
        if not news[0].image:
            yield "The run has not kept the captures (see --keep), so what was let pass is unknown."
            continue
        audits_reference = run.plan.audits(reference)
        with recording(passes := list[Pass]()):
            again, _ = compare_captures(
                olds,
                news,
                run.blobs.get,
                run.plan.ignore,
                audits_reference=audits_reference,
                state=page.state,
            )
        means = f"tolerances for {tolerance_for(olds[0], news[0]).name}; {count(len(news), 'take')}"
        yield from ("", f"{'Let pass' if passes else 'Nothing was let pass'} ({means})")
        yield from _let_pass(passes, in_full=in_full)
        if _rules(again) != _rules(comparison):
            yield from ("", f"Judged again by this version: {again.verdict}", *_fired(again))
    for subject in run.plan.subject_views:
        if capture := record.captures.get(subject.label):
            yield from _by_itself(capture, record, run.plan)


def _by_itself(capture: Capture, record: PageRecord, plan: Plan) -> Iterator[str]:
    if capture.faults is None and not capture.script_errors:
        return
    view, own = capture.view, own_outcomes(record, plan).get(capture.view)
    counted, minor = ([x for x in some if x.view == view] for some in reported_faults(record, plan))
    yield from ("", f"{view} by itself: {count(len(counted), 'fault') if counted else 'no fault'}")
    if own and own.reason and not (record.outcome and own.reason == record.outcome.reason):
        yield f"  {own.reason}"
    if counted:
        yield from ("", "Faults", *_findings(each.finding for each in counted))
    if minor:
        yield from ("", "Minor faults, so not counted")
    for fault in minor:
        yield from _findings([fault.finding])
        if fault.position < len(capture.faults or ()):
            yield f"    {_why_minor(record, plan)}"
    if capture.script_errors:
        yield from ("", "Uncaught script errors")
    for error in capture.script_errors:
        place = ":".join(str(each) for each in (error.url, error.line, error.column) if each)
        yield f"  {error.message}" + f"  at {place}" * bool(error.url)


def _why_minor(record: PageRecord, plan: Plan) -> str:
    """For a fault that would count by itself."""
    has_masks = any(each.masks for each in record.comparisons.values())
    reasons = ["the reference has it too"] * (Side.REFERENCE in plan.sides)
    reasons += ["it lies in what changes between loads"] * has_masks
    return f"It does not count, since {', or '.join(reasons)}."


def _rules(comparison: Comparison) -> list[list[str | None]]:
    return [[each.rule for each in some] for some in (comparison.findings, comparison.minor)]


def _fired(comparison: Comparison) -> Iterator[str]:
    if comparison.findings:
        yield from ("", "Fired", *_findings(comparison.findings))
    if comparison.minor:
        yield from ("", "Minor, so not counted", *_findings(comparison.minor))
    if not (comparison.findings or comparison.minor):
        yield from ("", "No rule fired.")


def _findings(findings: Iterable[Finding]) -> Iterator[str]:
    for finding in findings:
        rule = all_rules().get(finding.rule or "")
        yield f"  {rule.id}  {rule.help}" if rule else f"  {finding.kind}"
        yield f"    {finding.message}"
        yield f"    {finding.selector or 'the page'}  {_values(finding.changes)}"
        if finding.cause:
            yield f"    {message_of(finding.cause)}"


def _let_pass(passes: Iterable[Pass], *, in_full: bool) -> Iterator[str]:
    uses: dict[Suppression, list[Pass]] = {}
    for each in dict.fromkeys(passes):
        is_only_rounded = all(x.reference and x.reference == x.subject for x in each.changes)
        if not (each.changes and is_only_rounded and each.suppression is TOLERANCE):
            uses.setdefault(each.suppression, []).append(each)
    for suppression, some in uses.items():
        yield f"  {suppression.id}  {suppression.help}"
        for _, where, changes in some if in_full else some[:_SHOWN]:
            name = where if isinstance(where, str) else selectors.selector(where)
            yield f"    {name or 'the page'}  {_values(changes)}"
        if not in_full and len(some) > _SHOWN:
            yield f"    and {len(some) - _SHOWN:,} more (see --all)"


def _values(changes: Iterable[Change]) -> str:
    def one(change: Change) -> str:
        old, new = (shorten(x or "none", _VALUE) for x in (change.reference, change.subject))
        if change.reference is None:
            return f"{change.property}: {new}" if change.subject else change.property
        return f"{change.property}: {old} → {new}"

    return "; ".join(map(one, changes))
