"""Pieces of a line: words, and boxes that flow among them.

Where lines break is up to the browser, so a piece is only held against the piece before it.
"""

import itertools
from collections.abc import Sequence
from typing import Literal

from rendler.compare.layout.flow import Unit
from rendler.compare.tolerances import Tolerance
from rendler.vdom import Rect

Found = tuple[Literal["x", "y", "width", "height", "letters", "leading"], int]
# A line is as tall as its tallest piece, and that piece may have wrapped to another line.
_TALLER_LINE = 8
_WIDEST_SPACE = 24
_LEAST_LETTERS = 4  # Fewer may all come from a fallback font, which each browser picks itself.


def place(
    unit: Unit,
    parent: Unit,
    earlier: list[Unit],
    pixels: int,
    slack: int,
    tolerance: Tolerance,
    *,
    reflowed: bool,
) -> list[Found]:
    pixels *= tolerance.in_line
    is_after_marker = not earlier and parent.a.style.get("display") == "list-item"
    slack += tolerance.bullet if is_after_marker else 0
    old, new = unit.a.lines[0], unit.b.lines[0]
    left, top = new.x - old.x, new.y - old.y
    if earlier:  # Most pieces have simply gone along with the one before.
        old_end, new_end = earlier[-1].a.lines[-1], earlier[-1].b.lines[-1]
        gap = left - (new_end.x + new_end.w - old_end.x - old_end.w)
        is_level = old.y == old_end.y and new.y == new_end.y
        if is_level and abs(gap) <= pixels:
            return []
    upright = pixels + _TALLER_LINE * reflowed + abs(new.h - old.h) + _tallest_change(parent)
    tries: list[tuple[int, int]] = []
    for before in reversed(earlier[-2:]):
        old_end, new_end = before.a.lines[-1], before.b.lines[-1]
        was_beside, is_beside = _is_beside(old_end, old), _is_beside(new_end, new)
        down = _excess(
            top - (new_end.bottom - old_end.bottom), upright + abs(new_end.h - old_end.h)
        )
        if not before.is_inline:
            continue
        if was_beside and is_beside:
            gaps = [
                left - (new_end.right - old_end.right),
                (new.right - old.right) - (new_end.x - old_end.x),
            ]
            tries.append((_excess(min(gaps, key=abs), pixels + _TALLER_LINE * reflowed), down))
        elif was_beside != is_beside and _has_wrapped(new_end, new, is_beside, reflowed=reflowed):
            return []
    # As the start of a line: it hangs on the parent's left, middle or right.
    tops = [
        parent.top,
        *(each.b.lines[-1].bottom - each.a.lines[-1].bottom for each in earlier[-2:]),
    ]
    tops += [each.bottom for each in earlier[-3:]]
    loose = [0, *(each - parent.content_growth for each in parent.stretch), *parent.stretch]
    loose += [parent.height // 2] * (parent.a.tag == "BUTTON" or parent.is_free)
    down = min((beyond(top - each, loose, upright) for each in tops), key=abs)
    across = beyond(left, [parent.left, parent.right], slack)
    tries.append((0 if reflowed else across, down))
    across, down = min(tries, key=lambda each: abs(each[0]) + abs(each[1]))
    return [("y", down), ("x", across)]


def size(unit: Unit, tolerance: Tolerance) -> list[Found]:
    """Whether the same words are set wider, or their lines further apart."""
    a, b = unit.a, unit.b
    if a.text != b.text:
        return []
    found: list[Found] = []
    letters = sum(each.isascii() and each.isalnum() for each in a.text[:100])
    old, new = (sum(line.w for line in each.lines) for each in (a, b))
    # A space at a line's end takes no room, and justified lines are stretched.
    source = a.node.text_content
    breaks = max(len(a.lines), len(b.lines)) - 1 + source[0].isspace() + source[-1].isspace()
    allowed = 2 * tolerance.position + tolerance.text_width_share * old + breaks * a.lines[0].h / 3
    allowed += unit.has_other_lines * (0.1 * old + a.lines[0].h)
    if tolerance.is_exact or letters >= max(_LEAST_LETTERS, len(a.text[:100]) / 2):
        found.append(("letters", _excess(new - old, allowed)))
    if (fewest := min(len(a.lines), len(b.lines))) > 1:
        old, new = (min(y.y - x.y for x, y in itertools.pairwise(each.lines)) for each in (a, b))
        least = tolerance.line_spacing + (fewest == 2 and not tolerance.is_exact)
        spare = max(least, int(tolerance.line_spacing_share * old))
        spare += int(tolerance.font_spacing_share * old)
        found.append(("leading", _excess(new - old, spare) if min(old, new) > 0 else 0))
    return found


def _tallest_change(parent: Unit) -> int:
    """A box in a line that has grown has moved the line's baseline."""
    boxes = (each for each in parent.members[:50] if each.is_inline and each.a.tag)
    return max((abs(each.height) for each in boxes), default=0)


def _is_beside(first: Rect, second: Rect) -> bool:
    return min(first.bottom, second.bottom) - max(first.y, second.y) > min(first.h, second.h) / 2


def _has_wrapped(end: Rect, start: Rect, is_beside: bool, *, reflowed: bool) -> bool:
    """Whether it stands where it would, had the line broken or not broken before it."""
    if is_beside:
        return min(abs(start.x - end.right), abs(end.x - start.right)) <= _WIDEST_SPACE
    return start.y > end.y and (reflowed or start.x < end.right - 2)


def beyond(value: float, explained: Sequence[float], slack: float) -> int:
    """How far the value lies outside the range of the explained ones; 0 within the slack."""
    return _excess(value - min(max(value, min(explained)), max(explained)), slack)


def _excess(value: float, slack: float) -> int:
    return round(value) if abs(value) > slack else 0
