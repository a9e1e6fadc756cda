"""Pieces of a line: words, and boxes that flow among them.

Where lines break is up to the browser, so a piece is compared only with the piece before it.
"""

import itertools
from collections.abc import Sequence
from typing import Literal

from rendler.compare.layout.flow import Unit
from rendler.compare.tolerances import OTHER_FONTS, Tolerance
from rendler.vdom import Rect

Aspect = Literal["x", "y", "width", "height", "letters", "leading"]
Found = tuple[Aspect, int]
MOST_MEMBERS = 50  # of one box that may explain each other's shifts
NEIGHBOURS = 3  # before it, any of which a box may follow: the nearest may be at fault itself
_WIDEST_SPACE = 24
_LEAST_LETTERS = 4  # Fewer may all come from a fallback font, which each browser picks itself.


def place(
    unit: Unit, earlier: list[Unit], pixels: int, slack: int, allowed: Tolerance, *, reflowed: bool
) -> list[Found]:
    parent, taller = unit.parent, allowed.rewrapped_line if reflowed else 0
    assert parent
    pixels *= allowed.in_line
    is_after_marker = not earlier and parent.a.display == "list-item"
    slack += allowed.bullet if is_after_marker else 0
    old, new = unit.a.lines[0], unit.b.lines[0]
    left, right, top = new.x - old.x, new.right - old.right, new.y - old.y
    if earlier:  # Most pieces have simply gone along with the one before.
        old_end, new_end = earlier[-1].a.lines[-1], earlier[-1].b.lines[-1]
        gap = left - (new_end.right - old_end.right)
        is_level = old.y == old_end.y and new.y == new_end.y
        if is_level and abs(gap) <= pixels:
            return []
    upright = pixels + taller + abs(new.h - old.h) + _tallest_change(parent)
    tries: list[tuple[int, int]] = []
    for before in (each for each in reversed(earlier[-2:]) if each.is_inline):
        old_end, new_end = before.a.lines[-1], before.b.lines[-1]
        was_beside, is_beside = _is_beside(old_end, old), _is_beside(new_end, new)
        if was_beside and is_beside:
            drop = top - (new_end.bottom - old_end.bottom)
            down = _excess(drop, upright + abs(new_end.h - old_end.h))
            gaps = left - (new_end.right - old_end.right), right - (new_end.x - old_end.x)
            tries.append((_excess(min(gaps, key=abs), pixels + taller), down))
        elif was_beside != is_beside and _has_wrapped(new_end, new, is_beside, reflowed=reflowed):
            return []
    # As the start of a line: it hangs on the parent's left, middle or right.
    ends = (each.b.lines[-1].bottom - each.a.lines[-1].bottom for each in earlier[-2:])
    tops = [parent.top, *ends, *(each.bottom for each in earlier[-NEIGHBOURS:])]
    loose = [0, *(each - parent.content_growth for each in parent.stretch), *parent.stretch]
    loose += [parent.height // 2] if parent.a.tag == "BUTTON" or parent.is_free else []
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
    start, old, new = a.text[:100], a.text_width, b.text_width
    letters = sum(each.isascii() and each.isalnum() for each in start)
    # A space at a line's end takes no room, and justified lines are stretched.
    source = a.node.text_content
    spaces = sum(each.isspace() for each in (source[0], source[-1]))
    breaks = max(len(a.lines), len(b.lines)) - 1 + spaces
    allowed = 2 * tolerance.position + tolerance.text_width_share * old + breaks * a.lines[0].h / 3
    allowed += tolerance.rewrapped_width_share * old + a.lines[0].h if unit.has_other_lines else 0
    is_in_its_font = letters >= max(_LEAST_LETTERS, len(start) / 2) and not b.missing_glyph
    if tolerance.is_exact or is_in_its_font:
        found.append(("letters", _excess(new - old, allowed)))
    elif len(start) >= 2 * _LEAST_LETTERS and not (a.missing_glyph or b.missing_glyph):
        found.append(("letters", _excess(new - old, allowed + OTHER_FONTS.text_width_share * old)))
    if (fewest := min(len(a.lines), len(b.lines))) > 1:
        old, new = (min(y.y - x.y for x, y in itertools.pairwise(each.lines)) for each in (a, b))
        least = tolerance.line_spacing + (1 if fewest == 2 and not tolerance.is_exact else 0)
        spare = max(least, int(tolerance.line_spacing_share * old))
        spare += int(tolerance.font_spacing_share * old)
        found.append(("leading", _excess(new - old, spare) if min(old, new) > 0 else 0))
    return found


def _tallest_change(parent: Unit) -> int:
    """A box in a line that has grown has moved the line's baseline."""
    boxes = (each for each in parent.members[:MOST_MEMBERS] if each.is_inline and each.a.tag)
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
