"""What a float does to the boxes beside it, and one that browsers rightly put on other lines."""

import bisect

from rendler.compare.layout.deviations import Deviation
from rendler.compare.layout.flow import Flow, Unit
from rendler.compare.matching.sides import Sides
from rendler.compare.suppressions import Suppression
from rendler.vdom import Rect

BESIDE_A_FLOAT = Suppression("beside-a-float", "A float stands beside other lines on each side.")
_NEAREST = 20
_ROUNDING = 3
_MARGINS = 40  # px that a float may take beyond its box


class Floats:
    def __init__(self, sides: Sides, flow: Flow) -> None:
        self._is_exact = sides.tolerance.is_exact
        self._all = [each for each in flow.units if _floats(each)]

    def explain(self, deviation: Deviation) -> bool:
        unit = deviation.unit
        if _floats(unit) and not self._is_exact and _has_dropped(unit):
            return deviation.aspect in ("x", "y")
        if deviation.aspect == "height":
            return _follows_its_lines(unit)
        before = bisect.bisect_left(self._all, unit.a.order, key=lambda each: each.a.order)
        block = unit if unit.a.tag or not unit.parent else unit.parent
        return deviation.aspect in ("x", "width") and any(
            abs(deviation.by) <= max(each.a.box.w, each.b.box.w) + _MARGINS
            and any(
                _are_level(each.a.box, x.a.box) != _are_level(each.b.box, x.b.box)
                for x in (unit, block)
            )
            and not (each.a.holds(unit.a) or _floats(unit))
            for each in self._all[max(0, before - _NEAREST) : before]
        )


def _floats(unit: Unit) -> bool:
    way = unit.a.style.get("float")
    return bool(unit.a.tag) and way in ("left", "right") and way == unit.b.style.get("float")


def _are_level(float_: Rect, box: Rect) -> bool:
    return float_.y < box.bottom and box.y < float_.bottom


def _follows_its_lines(unit: Unit) -> bool:
    """Floats hang out of a box, so its height may owe nothing to them."""
    lines = [each for each in unit.members if not (each.is_placed or _floats(each))]
    if not (lines and any(map(_floats, unit.members)) and any(x.has_other_lines for x in lines)):
        return False
    old, new = (max(getattr(each, side).box.bottom for each in lines) for side in "ab")
    return bool(abs(new - old - unit.bottom) <= _ROUNDING)


def _has_dropped(unit: Unit) -> bool:
    """By a line, on the side where a field's own width makes it wider."""
    assert unit.parent
    down = unit.top - unit.parent.top
    is_by_a_line = 0.5 < abs(down) / max(1, unit.a.box.h) < 2
    is_wider_there = unit.width * down > 0 and abs(unit.width) <= unit.growth + 1
    return is_by_a_line and is_wider_there and _holds_field(unit) and not unit.differs_in("margin")


def _holds_field(unit: Unit) -> bool:
    return (unit.is_free and bool(unit.width)) or any(map(_holds_field, unit.members[:10]))
