"""The parts of a box whose pixels are not compared. Across browsers, other rules read their ink."""

import itertools
import re
from collections.abc import Iterator

from rendler.compare.boxes import grown
from rendler.compare.matching.item import NOWHERE, SHADED, Item
from rendler.vdom import Rect

MARKER = 44  # px beside a list item's first line, for its bullet or number
FOCUS_RING = "3px auto"  # as the VDOM has each browser's own
_INSIDE = 24  # px of its box that a marker may take
_FREE_BORDER = re.compile(rf"border: ((?:[\d.]+px )+)[^;]*?(?:{'|'.join(SHADED)}|dashed|dotted)")
_RADIUS = re.compile(r"border-radius: ([\d.]+)(px|%)")


def holes_of(item: Item, *, is_exact: bool, has_shifted: bool) -> Iterator[Rect]:
    box, is_list_item = item.box, item.display == "list-item"
    if item.position == "fixed" and radius_of(item):  # Its corners show what is behind.
        yield from _tips(box, radius_of(item))
    if is_exact:
        if is_list_item and has_shifted:
            yield Rect(box.x - MARKER, box.y, MARKER + _INSIDE, min(box.h, 48))
        return
    if is_list_item:
        yield marker_area(item)
    if item.shows_a_value:  # Its words lie within its padding, and the page's icons do not.
        _, right, _, left = (max(0, round(each) - 2) for each in item.edges("padding"))
        inside = grown(box, -3)
        yield inside._replace(x=inside.x + left, w=inside.w - left - right)
    if FOCUS_RING in item.paint:
        yield from _frame(grown(box, 3), 7)
    # No standard says how a border is shaded, or where its dashes fall.
    if border := _FREE_BORDER.search(item.paint):
        yield from _frame(box, round(max(map(float, border[1].split("px")[:-1]))) + 1)


def radius_of(item: Item) -> float:
    """Of its first corner."""
    found = _RADIUS.search(item.paint)
    return float(found[1]) * (item.box.w / 100 if found[2] == "%" else 1) if found else 0


def marker_area(item: Item) -> Rect:
    """Where a list item's bullet or number may be, within its box or beside it."""
    if "list-style" not in item.paint and item.tag != "SUMMARY":
        return NOWHERE
    x = item.box.right - _INSIDE if item.is_right_to_left else item.box.x - MARKER
    first = next((each.lines[0] for each in item.outline.within(item, 20) if each.text), item.box)
    return Rect(x, first.y - 2, MARKER + _INSIDE, min(first.h, 48) + 4)


def initial_area(text: Item) -> Rect:
    """Where a paragraph's large first letter may be, if either side gives that a box."""
    owners = [each for each in (text, text.twin) if each and each.has_an_initial]
    if not owners:
        return NOWHERE
    letter, block = owners[0].node.child_nodes[0].box, text.element.box
    x = block.right - letter.w if text.is_right_to_left else block.x
    return Rect(x - 2, block.y - letter.h // 2, letter.w + 4, 2 * letter.h)


def _tips(box: Rect, radius: float) -> list[Rect]:
    width, height = (round(min(radius, length / 2)) + 1 for length in box[2:])
    corners = itertools.product((box.x, box.right - width), (box.y, box.bottom - height))
    return [Rect(x, y, width, height) for x, y in corners]


def _frame(box: Rect, thickness: int) -> list[Rect]:
    x, y, width, height = grown(box, 1)
    across = [Rect(x, top, width, thickness + 1) for top in (y, box.bottom - thickness)]
    return across + [Rect(left, y, thickness + 1, height) for left in (x, box.right - thickness)]
