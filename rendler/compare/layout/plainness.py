"""Across browsers: whether a box that is out of place shows at all, and whether it is plain."""

from collections.abc import Iterator
from enum import IntEnum, auto

from rendler.compare.api import Rect, Sides
from rendler.compare.boxes import are_level, grown, moved, overlap
from rendler.compare.layout.deviations import Deviation
from rendler.compare.layout.flow import Unit
from rendler.compare.pixels.difference import Difference, difference_in

_PUSHED = 120  # px below a box, in which what it has pushed is looked for
_LEAST_TILES = 3  # beside it
_SPACE = 6  # px
_FAR, _LARGE = 3, 5  # times `plain_shift`: so much is plain in a faint box, and in one of any size


class Grade(IntEnum):
    UNSEEN = auto()
    MINOR = auto()
    PLAIN = auto()


def grade_of(deviation: Deviation, sides: Sides) -> Grade:
    """A faint box must be far out of place to be plain."""
    if sides.tolerance.is_exact or (deviation.aspect == "x" and _has_closed_a_gap(deviation.unit)):
        return Grade.PLAIN
    if not _is_large(deviation, sides):
        return Grade.MINOR
    if not deviation.unit.a.tag:
        return Grade.PLAIN
    differences = list(_differences(deviation, sides))
    if not all(each.is_seen for each in differences):
        return Grade.UNSEEN
    is_far = abs(deviation.by) >= _FAR * sides.tolerance.plain_shift
    return Grade.PLAIN if is_far or all(each.is_plain for each in differences) else Grade.MINOR


def _is_large(deviation: Deviation, sides: Sides) -> bool:
    unit, by, tolerance = deviation.unit, abs(deviation.by), sides.tolerance
    match deviation.aspect:
        case "x" | "y":
            return by >= tolerance.plain_shift and not _is_repacked(unit)
        case "letters":
            return by >= tolerance.plain_font_share * unit.a.text_width
        case "leading":
            return by >= 1.5 * tolerance.plain_font_share * unit.a.lines[0].h
    axis = 2 if deviation.aspect == "width" else 3
    share = tolerance.plain_size_share * min(unit.a.box[axis], unit.b.box[axis])
    return by >= min(max(tolerance.plain_size, share), _LARGE * tolerance.plain_shift)


def _has_closed_a_gap(unit: Unit) -> bool:
    """Whether its words run into those before it on one side, and stand apart on the other."""
    before = unit.parent.members[unit.index - 1] if unit.parent and unit.index else None
    if not (before and are_level(before.a.box, unit.a.box)):
        return False
    gaps = []
    for first, second in ((before.a, unit.a), (before.b, unit.b)):
        ends = [x.outline.items[x.end - 1] for x in (first, second)]
        if not all(each.text and len(each.lines) == 1 for each in ends):
            return False
        left, right = sorted(each.box for each in ends)
        gaps.append(right.x - left.right)
    return min(gaps) <= 1 and max(gaps) >= _SPACE


def _is_repacked(unit: Unit) -> bool:
    """A script that packs tiles takes the shortest column, and one pixel may decide which."""
    parent = unit.parent
    if not (unit.is_placed and parent and abs(parent.height) < unit.a.box.h):
        return False
    tiles = [x for x in parent.members if x.is_placed and x.a.tag == unit.a.tag and x is not unit]
    has_column = any(abs(x.a.box.x + parent.left - unit.b.box.x) <= 2 for x in tiles)
    is_clear = not any(overlap(grown(x.b.box, -2), unit.b.box) for x in tiles)
    is_inside = parent.b.box.contains(grown(unit.b.box, -2))
    return len(tiles) >= _LEAST_TILES and has_column and is_clear and is_inside


def _differences(deviation: Deviation, sides: Sides) -> Iterator[Difference]:
    """Of the screenshots around it, for each way to align them as if it were in place."""
    a, b, by = deviation.unit.a, deviation.unit.b, deviation.by
    dx, dy = a.shift_from(b)
    if deviation.aspect in ("x", "y"):
        across, down = (by, 0) if deviation.aspect == "x" else (0, by)
        shifts = [(dx + across, dy + down)]
    else:  # It may hang on either edge.
        shifts = [(dx, dy), (a.box.right - b.box.right, a.box.bottom - b.box.bottom)]
    below = 0 if deviation.unit.is_placed or deviation.aspect in ("x", "width") else _PUSHED
    for shift in shifts:
        area = grown(Rect.around([b.box, moved(a.box, (-shift[0], -shift[1]))]), 1)
        yield difference_in(sides.rasters, area._replace(h=area.h + below), shift)
