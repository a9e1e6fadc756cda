"""A state's step that works on one side only. The scheduler's core finds those."""

from rendler.compare.findings.messages import worded
from rendler.compare.registry import Rule
from rendler.model.approvals import digest, group_of
from rendler.model.findings import Finding
from rendler.model.findings import FindingKind as Kind
from rendler.model.reasons import Change, Why
from rendler.model.states import Acted, State

STEP_BROKEN = Rule(
    "step-broken",
    Kind.MISSING,
    "A step of the state works only on the reference.",
    "{name} {subject}, so the step “{reference}” fails",
)
STEP_NEW = Rule(
    "step-new",
    Kind.ADDED,
    "A step of the state works only on the subject.",
    "{name} {reference} on the reference, so the step “{subject}” works only on the subject",
)


def one_sided_step(state: State, before: Acted, after: Acted) -> Finding:
    failed, done = sorted((before, after), key=lambda each: len(each.targets))
    assert failed.why
    index = len(failed.targets)
    step, target = state.step_name(index), done.targets[index]
    if failed is after:
        problem = "is gone" if failed.why.involves(Why.TARGET_ABSENT) else failed.problem
        rule, change = STEP_BROKEN, Change("step", step, problem)
    else:
        rule, change = STEP_NEW, Change("step", failed.problem, step)
    facts = rule.id, step, failed.why.rule
    names = {"noun": target.noun, "label": target.label}
    return worded(
        rule.finding(change, **names, group=group_of(*facts), fingerprints=(digest(*facts),))
    )
