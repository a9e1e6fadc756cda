"""Boxes that were only pushed, and white space in which browsers may differ."""

from collections.abc import Iterable

from rendler.compare.api import Sides
from rendler.compare.layout.deviations import Deviation
from rendler.compare.layout.flow import Flow, with_other_margin
from rendler.compare.registry import pixels_change
from rendler.compare.suppressions import TOLERANCE, Suppression, is_recording

PUSHED = Suppression("pushed", "Its parent, neighbours or contents explain its place and size.")
BLOCK_GAP = Suppression("block-gap", "Browsers differ in this gap, and no margin has changed.")


def note_explained_boxes(flow: Flow, deviations: Iterable[Deviation], slack: int) -> None:
    """Those that are no deviations, and have not simply gone along with their parents."""
    if not is_recording():
        return
    deviating = {each.unit for each in deviations}
    for unit in flow.units:
        if (parent := unit.parent) is None or unit in deviating:
            continue
        shifts = unit.left - parent.left, unit.top - parent.top, unit.width, unit.height
        values = zip(("x", "y", "width", "height"), unit.a.box, unit.b.box, shifts, strict=True)
        if changes := [pixels_change(name, old, new) for name, old, new, by in values if by]:
            (TOLERANCE if max(map(abs, shifts)) <= slack else PUSHED).note(unit.b, *changes)


def is_browsers_gap(deviation: Deviation, sides: Sides) -> bool:
    """White space that no style asks for, and that all below has gone along with."""
    unit, parent, tolerance = deviation.unit, deviation.unit.parent, sides.tolerance
    assert parent
    is_in_flow = parent.a.display in ("block", "list-item") and not unit.is_placed
    if deviation.aspect != "y" or abs(deviation.by) > tolerance.block_gap or not is_in_flow:
        return False
    below = next((each.top for each in unit.later_siblings() if not each.is_placed), parent.bottom)
    is_repositioned = unit.a.position != unit.b.position
    is_styled = with_other_margin(unit) or is_repositioned
    return abs(below - unit.bottom) <= tolerance.position and not (is_styled or unit.is_inline)
