"""Whether a box that is out of place makes a difference that anyone could see."""

from rendler.compare.api import Sides
from rendler.compare.boxes import are_level, grown
from rendler.compare.layout.deviations import Deviation
from rendler.compare.layout.flow import Unit
from rendler.compare.suppressions import Suppression

UNSEEN_BOX = Suppression("unseen-box", "The box paints nothing, and has moved nothing that shows.")


def shows(deviation: Deviation, sides: Sides) -> bool:
    """A box that paints nothing matters only by what it moves."""
    unit, aspect = deviation.unit, deviation.aspect
    a, b, clips = unit.a, unit.b, unit.a.clips or unit.b.clips
    if aspect == "height":
        return a.is_painted or b.is_painted or _has_pushed(unit) or clips
    if not (a.is_seen or b.is_seen):
        return aspect != "x" and _has_pushed(unit)
    if aspect in ("letters", "leading") or (a.is_painted and (a.shown.area or b.shown.area)):
        return aspect != "x" or not _is_beside_a_float(unit, sides)
    parent, limit = unit.parent, sides.tolerance.position
    assert parent
    inside = [each for each in sides.before.within(a, 400) if each.is_painted and each.is_seen]
    pairs = [(each.box, each.twin.box) for each in inside if each.twin]
    if aspect == "y":
        return any(abs(new.y - old.y - (unit.top - deviation.by)) > limit for old, new in pairs)
    start = parent.left if len(deviation.row) == 1 else unit.left
    if aspect == "x":
        start = unit.left - deviation.by
    has_moved = any(
        abs(new.x - old.x - start) > limit + unit.growth or abs(new.w - old.w) > limit + unit.growth
        for old, new in pairs
    )
    others = (each for each in deviation.row if each is not unit and each.a.is_seen)
    return has_moved or clips or any(abs(each.left - parent.left) > limit for each in others)


def _has_pushed(unit: Unit) -> bool:
    """Whether something that shows has gone along with its lower edge."""
    while (parent := unit.parent) and not unit.is_placed:
        later = unit.later_siblings()
        if below := next((each for each in later if each.a.is_seen and not each.is_placed), None):
            if below.top != unit.top and abs(below.top - unit.bottom) <= abs(below.top - unit.top):
                return True
            last = parent.members[-1]
            is_pushed = abs(last.top - unit.bottom) < abs(last.top - unit.top)
            return is_pushed and last.index > unit.index + 1
        if not parent.height:
            return False
        if parent.a.is_painted and parent.parent:
            return True
        unit = parent
    return not unit.is_placed and unit.parent is None and bool(unit.height)


def _is_beside_a_float(unit: Unit, sides: Sides) -> bool:
    """A line beside a float is indented, and which lines those are depends on all before."""
    a, slack = unit.a, sides.tolerance.position + unit.growth
    old, new = a.lines[0], unit.b.lines[0]
    earlier = sides.before.items[max(0, a.order - 1000) : a.order] if unit.is_inline else []
    for each in earlier:
        if each.style.get("float", "none") == "none" or not each.tag or each.holds(a):
            continue
        twin = each.twin
        if are_level(each.box, old) != bool(twin and are_level(twin.box, new)):
            return True
        if twin and are_level(grown(each.box, 2), old):
            shifts = twin.box.x - each.box.x, twin.box.right - each.box.right
            if any(shift and abs(shift - unit.left) <= slack for shift in shifts):
                return True
    return False
