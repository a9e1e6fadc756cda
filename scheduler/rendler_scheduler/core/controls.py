"""--explore: from the controls that each view has found in a page to its states."""

from typing import NamedTuple

from msgspec.structs import replace

from rendler.model.approvals import digest
from rendler.model.pages import PageRecord
from rendler.model.plan import Plan
from rendler.model.states import Control, State, Step
from rendler.model.views import Side, View

_Same = dict[View, Control]  # one control, as each view has it


class Explored(NamedTuple):
    state: State
    is_stored: bool  # the earlier run has it, on this page
    is_guess: bool
    is_repeat: bool  # an earlier control of the page has the same label


def explored_states(record: PageRecord, plan: Plan) -> list[Explored]:
    return [_explored(same, record.page.state) for same in _paired(record, plan)]


def _paired(record: PageRecord, plan: Plan) -> list[_Same]:
    """By their labels, and those that are left by their places."""
    paired: list[_Same] = []
    for view in sorted(plan.views, key=lambda each: each.side is Side.REFERENCE):
        by_label = {(x.label, x.nth): same for same in paired for x in same.values()}
        left = []
        for control in record.captures[view.label].controls:
            if (same := by_label.get((control.label, control.nth))) and view not in same:
                same[view] = control
            else:
                left.append(control)
        by_path = {x.path: same for same in paired if view not in same for x in same.values()}
        for control in left:
            if (same := by_path.get(control.path)) and view not in same:
                same[view] = control
            else:
                paired.append({view: control})
    return paired


def _explored(same: _Same, within: State | None) -> Explored:
    controls = list(same.values())
    first = max(controls, key=lambda each: each.has_stored_state)
    has_other_labels = len({each.label for each in controls}) > 1
    control = replace(
        first, key="", is_guess=False, has_stored_state=False, has_other_labels=has_other_labels
    )
    state = State(
        control.state_name(within),
        (*(within.steps if within else ()), Step(control.action, control)),
        settings=tuple(dict.fromkeys(view.setting for view in same)),
        key=digest(sorted((view.label, each.key) for view, each in same.items())),
    )
    return Explored(state, first.has_stored_state, all(x.is_guess for x in controls), first.nth > 0)
