"""A page's findings as they are reported: each once, with the views that it is blamed on.

A finding is blamed on its subject. Where the first browser is the odd one out, the page has one
more comparison, with that browser as its subject. Its findings restate those of the others, which
stay as they are, and go on deciding the verdict. A fault is blamed on each view that has it.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from rendler.common.wording import listed
from rendler.model.captures import Capture
from rendler.model.faults import Fault, Faults, faults_of
from rendler.model.findings import Comparison, Finding, Outcome, Verdict
from rendler.model.pages import PageRecord
from rendler.model.plan import Plan
from rendler.model.reasons import Explanation, Why
from rendler.model.states import State
from rendler.model.unreached import unreached
from rendler.model.views import Side, View

Place = tuple[str, int]  # a comparison's subject, and a finding's index in it


class Reported(NamedTuple):
    finding: Finding
    comparison: Comparison
    place: Place

    @property
    def views(self) -> tuple[str, ...]:
        return self.finding.blamed or (self.comparison.subject,)


class Blamed(NamedTuple):
    """A comparison's finding or a fault."""

    finding: Finding
    views: tuple[str, ...]


def reported(record: PageRecord) -> list[Reported]:
    """The worst first."""
    found = [
        Reported(finding, each, (each.subject, index))
        for each in record.comparisons.values()
        for index, finding in enumerate(each.findings)
    ]
    restated = {place for each in found for place in each.finding.restates}
    kept = (each for each in found if each.place not in restated)
    return sorted(kept, key=lambda each: (-each.finding.severity, each.place))


def restatements(record: PageRecord) -> dict[Place, Reported]:
    """For each finding that is not reported itself, the one that is."""
    return {place: each for each in reported(record) for place in each.finding.restates}


def reported_faults(record: PageRecord, plan: Plan) -> Faults:
    return Faults([], []) if _is_skipped(record) else faults_of(record, plan)


def reported_outcomes(record: PageRecord, plan: Plan) -> dict[str, Outcome]:
    return {} if _is_skipped(record) else own_outcomes(record, plan)


def _is_skipped(record: PageRecord) -> bool:
    """Then its captures show something else, such as where it redirects."""
    return record.outcome is not None and record.outcome.verdict is Verdict.SKIPPED


def across_views(faults: Iterable[Fault]) -> list[list[Fault]]:
    """Each fault with the same one in the other browsers, in the order of the first."""
    seen, same = Counter[object](), dict[object, list[Fault]]()
    for fault in faults:
        finding = fault.finding
        key = finding.group or finding.message, finding.selector, finding.widths
        seen[key, fault.view] += 1
        same.setdefault((key, seen[key, fault.view]), []).append(fault)
    return list(same.values())


def blamed_faults(faults: Iterable[Fault]) -> list[Blamed]:
    return [Blamed(same[0].finding, tuple(x.view for x in same)) for same in across_views(faults)]


def counted_of(record: PageRecord, plan: Plan) -> list[Blamed]:
    """The findings come before the faults, since they give the worse verdict."""
    findings = (Blamed(each.finding, each.views) for each in reported(record))
    return [*findings, *blamed_faults(reported_faults(record, plan).counted)]


def minor_of(record: PageRecord, plan: Plan) -> list[Blamed]:
    findings = (Blamed(finding, (each.subject,)) for each, finding in record.minor())
    return [*findings, *blamed_faults(reported_faults(record, plan).minor)]


def own_outcomes(record: PageRecord, plan: Plan) -> dict[str, Outcome]:
    """By view: what a capture decides apart from its faults, where no comparison says it."""
    paired, outcomes = {view.label for pair in plan.pairs() for view in pair}, {}
    for view in plan.subject_views:
        if (capture := record.captures.get(view.label)) is None:
            continue
        if view.label not in paired:
            outcomes[view.label] = _by_itself(capture, plan, view, record.page.state)
        elif capture.is_partly_examined and Side.REFERENCE not in plan.sides:
            outcomes[view.label] = Outcome(Verdict.UNCHECKED, *Why.PARTLY_EXAMINED())
    return outcomes


def _by_itself(capture: Capture, plan: Plan, view: View, state: State | None) -> Outcome:
    if capture.error:
        return Outcome(Verdict.ERROR, *capture.failure)
    if state and (outcome := unreached(state, capture)):
        return outcome
    if capture.faults is None or not (plan.is_lint or view.viewport.device):
        return Outcome(Verdict.UNCHECKED, *Why.NOTHING_COMPARED())
    if capture.unfinished:
        cause = Explanation.of(capture.unfinished, capture.why_unfinished)
        return Outcome(Verdict.UNCHECKED, *Why.UNFINISHED(cause))
    if capture.is_partly_examined:
        return Outcome(Verdict.UNCHECKED, *Why.PARTLY_EXAMINED())
    return Outcome(Verdict.CLEAN)


def worst_in_words(found: Sequence[Blamed], plan: Plan) -> str:
    """The first, with all views that have it on its element. It is for cards and rows, so short."""
    worst = found[0].finding
    alike = (
        x for x in found if (x.finding.group, x.finding.selector) == (worst.group, worst.selector)
    )
    views = {view for each in alike for view in each.views}
    return with_views(worst.message, views, plan, briefly=True, is_fault=worst.is_fault)


def view_names(
    labels: Collection[str], plan: Plan, *, briefly: bool = False, is_fault: bool = False
) -> str:
    """Such as "firefox and webkit, at 390x844". Empty if the run has only one to find things in.

    It is empty too for a fault that all views have. Briefly, a browser's name alone stands for all
    its settings.
    """
    subjects = {view.label for view in plan.subject_views}
    if len(subjects) == 1 or (is_fault and subjects.issubset(labels)):
        return ""
    if len(labels) == 1:
        return next(iter(labels))
    sizes: dict[str, list[str]] = {view.browser.label: [] for view in plan.views}
    for view in (each for each in plan.views if each.label in labels):
        sizes[view.browser.label].append(view.setting)
    every, browsers = len({view.setting for view in plan.views}), dict[str, list[str]]()
    for browser, some in sizes.items():
        is_plain = len(some) == every and (briefly or every == 1)
        if some:
            browsers.setdefault("" if is_plain else f", at {listed(some)}", []).append(browser)
    return "; ".join(listed(some) + at for at, some in browsers.items())


def with_views(
    message: str,
    labels: Collection[str],
    plan: Plan,
    *,
    briefly: bool = False,
    is_fault: bool = False,
) -> str:
    names = view_names(labels, plan, briefly=briefly, is_fault=is_fault)
    return ": ".join(filter(None, [names, message]))
