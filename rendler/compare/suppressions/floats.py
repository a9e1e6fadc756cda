"""Shifts that a float explains: browsers may put it beside other lines of a text."""

import bisect

from rendler.compare.api import Sides
from rendler.compare.boxes import are_level
from rendler.compare.layout.deviations import Deviation
from rendler.compare.layout.flow import Flow, Unit, shift_of_bottom
from rendler.compare.suppressions import Suppression
from rendler.compare.tolerances import TWO_BROWSERS

BESIDE_A_FLOAT = Suppression("beside-a-float", "A float stands beside other lines on each side.")
_NEAREST = 20  # floats before a box that may explain its shift


class Floats:
    def __init__(self, sides: Sides, flow: Flow) -> None:
        self._tolerance = sides.tolerance
        self._all = [each for each in flow.units if _floats(each)]

    def explain(self, deviation: Deviation) -> bool:
        unit = deviation.unit
        if _floats(unit) and not self._tolerance.is_exact and _has_dropped(unit):
            return deviation.aspect in ("x", "y")
        if deviation.aspect == "height":
            return _follows_its_lines(unit)
        before = bisect.bisect_left(self._all, unit.a.order, key=lambda each: each.a.order)
        block = unit if unit.a.tag or not unit.parent else unit.parent
        return deviation.aspect in ("x", "width") and any(
            abs(deviation.by) <= max(each.a.box.w, each.b.box.w) + self._tolerance.float_margin
            and (_is_level_on_one_side(each, unit) or _is_level_on_one_side(each, block))
            and not (each.a.holds(unit.a) or _floats(unit))
            for each in self._all[max(0, before - _NEAREST) : before]
        )


def _floats(unit: Unit) -> bool:
    way = unit.a.style.get("float")
    return bool(unit.a.tag) and way in ("left", "right") and way == unit.b.style.get("float")


def _is_level_on_one_side(x: Unit, y: Unit) -> bool:
    return are_level(x.a.box, y.a.box) != are_level(x.b.box, y.b.box)


def _follows_its_lines(unit: Unit) -> bool:
    """Floats hang out of a box, so its height may owe nothing to them."""
    lines = [each for each in unit.members if not (each.is_placed or _floats(each))]
    if not (lines and any(map(_floats, unit.members)) and any(x.has_other_lines for x in lines)):
        return False
    return abs(shift_of_bottom(lines) - unit.bottom) <= TWO_BROWSERS.position


def _has_dropped(unit: Unit) -> bool:
    """Whether it is a line lower on the side where a browser's own field makes it wider."""
    assert unit.parent
    down = unit.top - unit.parent.top
    is_by_a_line = 0.5 < abs(down) / max(1, unit.a.box.h) < 2
    is_wider_there = unit.width * down > 0 and abs(unit.width) <= unit.growth + 1
    return is_by_a_line and is_wider_there and _holds_field(unit) and not unit.differs_in("margin")


def _holds_field(unit: Unit) -> bool:
    return (unit.is_free and bool(unit.width)) or any(map(_holds_field, unit.members[:10]))
