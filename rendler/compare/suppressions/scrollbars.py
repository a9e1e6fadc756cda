"""Scrollbars that a script draws. They follow their content's height, which browsers differ in."""

from collections.abc import Iterator

from rendler.compare.api import Item, Outline, Rect, Sides
from rendler.compare.boxes import grown
from rendler.compare.suppressions import Suppression

SCROLLBAR = Suppression("scrollbar", "It is a scrollbar, and no browser's own is drawn either.")
_THICKNESS = range(2, 17)  # px
_EDGE = 6  # px from the edge of what it scrolls
_LEAST_PANE = 100  # px
_DEPTH = 4  # ancestors among which that is looked for


def mask_scrollbars(sides: Sides) -> list[list[Rect]]:
    """Marks them, so that no rule looks at them. Gives their boxes on each side."""
    bars = {each for outline in (sides.before, sides.after) for each in _scrollbars(outline)}
    boxes: list[list[Rect]] = [[], []]
    for bar in bars | {each.twin for each in bars if each.twin}:
        SCROLLBAR.note(bar)
        boxes[bar.outline is sides.after].append(grown(bar.box, 1))
        for each in bar.outline.within(bar):
            each.is_masked = each.is_noise = True
    return boxes


def _scrollbars(outline: Outline) -> Iterator[Item]:
    for item in outline.items:
        thickness, length = sorted(item.box[2:])
        if item.tag and thickness in _THICKNESS and length > 2 * thickness and item.is_out_of_flow:
            panes = list(item.ancestors())[:_DEPTH]
            if not outline.words(item) and any(_scrolls(item.box, each) for each in panes):
                yield item


def _scrolls(bar: Rect, pane: Item) -> bool:
    """Whether it lies along an edge of the pane, which holds more than it shows that way."""
    box, is_upright = pane.box, bar.h > bar.w
    gaps = (box.right - bar.right, bar.x - box.x) if is_upright else (box.bottom - bar.bottom,)
    if min(box[2:]) < _LEAST_PANE or min(map(abs, gaps)) > _EDGE:
        return False
    inside = (each for each in pane.outline.within(pane) if each.text and each.shown != each.box)
    return any(x.box.bottom > box.bottom if is_upright else x.box.right > box.right for x in inside)
