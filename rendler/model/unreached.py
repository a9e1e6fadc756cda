"""The verdict of a state that its steps have not reached."""

from rendler.model.captures import Capture
from rendler.model.findings import Outcome, Verdict
from rendler.model.reasons import Why
from rendler.model.states import State


def unreached(state: State, *captures: Capture) -> Outcome | None:
    """None if any of them has reached it. What only --explore has asked for is no error."""
    acted = [each.acted for each in captures if each.acted]
    if len(acted) < len(captures):
        return Outcome(Verdict.UNCHECKED, *Why.STEPS_IGNORED())
    if len({len(each.targets) for each in acted}) > 1:
        return None
    last = acted[-1]
    if (failure := last.failure) and state.is_explored:
        return Outcome(Verdict.SKIPPED, *Why.NOT_OPERATED(failure))
    if failure:
        step = state.step_name(len(last.targets))
        return Outcome(Verdict.ERROR, *Why.STEP_FAILED(failure, step=step))
    if state.is_explored and not any(each.has_opened for each in acted):
        reason = Why.NOT_LET_OUT() if last.refused else Why.OPENS_NOTHING()
        return Outcome(Verdict.SKIPPED, *reason)
    return None
