"""Which of the faults in a page's captures count against it.

A fault is a finding about one capture by itself. One that a reference site or run has too is
minor, so that a release is blamed only for what it broke. So is one in what varies between loads.
"""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from rendler.model.captures import Capture
from rendler.model.findings import Comparison, Finding, FindingKind, Verdict
from rendler.model.pages import PageRecord
from rendler.model.plan import Plan
from rendler.model.reasons import Why
from rendler.model.states import State
from rendler.model.views import Box, Side

_WORSE = 0.05  # of severity; a fault that has grown by more is no longer the reference's


class Fault(NamedTuple):
    finding: Finding  # with the group of a comparison's finding that is about the same thing
    view: str
    position: int  # among its capture's faults, and then its minor faults


class Faults(NamedTuple):
    """Both have the worst first."""

    counted: list[Fault]
    minor: list[Fault]


def faults_of(record: PageRecord, plan: Plan) -> Faults:
    found = Faults([], [])
    for view in plan.subject_views:
        if not (capture := record.captures.get(view.label)) or capture.error:
            continue
        comparisons = [x for pair, x in record.comparisons.items() if view.label in pair]
        if any(map(_is_no_page, comparisons)):
            continue
        faults = capture.faults or ()
        for position, finding in enumerate((*faults, *capture.minor_faults)):
            if finding.kind in plan.ignore:
                continue
            counts = position < len(faults) and not _is_noise(finding, view.label, comparisons)
            if state := record.page.state:
                counts = counts and not is_of_the_page(finding, state, capture, capture)
            if counts and Side.REFERENCE in plan.sides:
                counts = all(_is_new(finding, x, record.captures[x.reference]) for x in comparisons)
            if counts and (twin := _same_harm(finding, view.label, comparisons, record)):
                # That finding has a before and after, so it is to stand for both.
                severity = min(finding.severity, twin.severity)
                cause = finding.cause and replace(finding.cause, group=None)
                finding = replace(finding, group=twin.problem, severity=severity, cause=cause)
            (found.counted if counts else found.minor).append(Fault(finding, view.label, position))
    for each in found:
        each.sort(key=lambda fault: -fault.finding.severity)
    return found


def is_of_the_page(finding: Finding, state: State, reference: Capture, subject: Capture) -> bool:
    """Whether a state only repeats what its page has, away from all that the steps have shown."""
    sides = (finding.reference_box, reference.acted), (finding.subject_box, subject.acted)
    return finding.group in state.known_groups and not any(
        box.area_in(each) for box, acted in sides if box and acted for each in acted.boxes
    )


def _is_no_page(comparison: Comparison) -> bool:
    """It is a login that was expected, lies out of scope, or is a state that was not reached."""
    is_ignored = comparison.why and comparison.why.involves(Why.ONE_SIDE_IGNORED)
    return comparison.verdict is Verdict.SKIPPED and not is_ignored


def _is_noise(fault: Finding, view: str, comparisons: Iterable[Comparison]) -> bool:
    return any(
        _share_in(fault.subject_box, mask.subject_box if x.subject == view else mask.reference_box)
        > 0.9
        for x in comparisons
        for mask in x.masks
    )


def _is_new(fault: Finding, comparison: Comparison, reference: Capture) -> bool:
    if reference.error or not (reference.image or reference.text or reference.thumbnail):
        return True
    if _has_too(reference, fault):
        return False
    if reference.faults is None or reference.is_partly_examined:
        # Such as an archive's picture, or a run of format 1. What looks the same there was there.
        return any(_share_in(fault.subject_box, each.subject_box) for each in comparison.findings)
    return True


def _has_too(other: Capture, fault: Finding) -> bool:
    return any(
        old.group == fault.group
        and old.count >= fault.count
        and old.severity + _WORSE >= fault.severity
        for old in (*(other.faults or ()), *other.minor_faults)
    )


def _same_harm(
    fault: Finding, view: str, comparisons: Iterable[Comparison], record: PageRecord
) -> Finding | None:
    """A finding that says the same, of a comparison whose other side lacks the fault."""
    for comparison in comparisons:
        is_subject = comparison.subject == view
        if _has_too(
            record.captures[comparison.reference if is_subject else comparison.subject], fault
        ):
            continue
        for each in (x for x in comparison.findings if x.kind is fault.kind):
            own, box = fault.subject_box, each.subject_box if is_subject else each.reference_box
            if own and box and fault.kind is FindingKind.OVERFLOW:
                own = own._replace(x=box.x, width=box.width)  # It lies beyond what it overflows.
            if _share_in(own, box) > 0.5:
                return each
    return None


def _share_in(box: Box | None, other: Box | None) -> float:
    return box.area_in(other) / max(box.width * box.height, 1) if box and other else 0
