"""What is wrong with one side's boxes: spills, cuts and collisions."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from rendler.compare.matching.item import Item
from rendler.compare.matching.outline import Outline
from rendler.compare.matching.styles import background_of, distance
from rendler.compare.tolerances import UNSEEN

_EDGES = ("border:", "box-shadow:", "background-image:", "outline:")
_BAND = 128  # px
_MOST_LINES = 1000  # of one band


def containers(outline: Outline) -> Iterator[tuple[Item, Item]]:
    """Each painted item, with the nearest box that is drawn around the flow that it is in."""
    inner: dict[Item | None, Item | None] = {None: None}
    for item in outline.items:
        around = None if item.tag and item.is_out_of_flow else inner[item.parent]
        if around and item.is_painted and not item.in_drawing:
            yield item, around
        if item.children:
            inner[item] = item if _has_an_edge(item) else around


def _has_an_edge(item: Item) -> bool:
    if not (item.is_painted and item.parent) or item.display in ("inline", "contents"):
        return False
    is_filled = distance(background_of(item), background_of(item.parent)) > UNSEEN
    return is_filled or any(each in item.paint for each in _EDGES)


def spill(item: Item, container: Item) -> int:
    """How far what shows of it reaches beyond the container, on its worst side."""
    box, edge = item.shown, container.box
    return max(0, box.right - edge.right, edge.x - box.x, box.bottom - edge.bottom, edge.y - box.y)


def cut(item: Item) -> tuple[int, int]:
    """How much of its width and of its height does not show."""
    return item.box.w - item.shown.w, item.box.h - item.shown.h


def clipper_of(item: Item, axis: int) -> Item | None:
    """The element that cuts it, unless that scrolls, and is not far smaller than its twin."""
    start, size = item.box[axis], item.box[2 + axis]
    for each in item.ancestors():
        if each.clips and not 0 <= start - each.box[axis] <= each.box[2 + axis] - size:
            ways = str(each.style["overflow"]).split()
            has_collapsed = each.twin and each.box[2 + axis] < each.twin.box[2 + axis] / 2
            return None if ways[-axis] in ("auto", "scroll") and not has_collapsed else each
    return None


def collisions(outline: Outline, share: float) -> Iterator[tuple[Item, Item]]:
    """Texts whose letters overlap by this share of the shorter line, and that scroll together."""
    bands = defaultdict[tuple[Item | None, int], list[tuple[int, ...]]](list)
    layers: dict[Item | None, Item | None] = {None: None}
    for item in outline.items:
        is_pinned = item.tag and item.position in ("fixed", "sticky")
        layers[item] = layer = item if is_pinned else layers[item.parent]
        if item.text and item.is_seen and not item.in_drawing:
            for line in (each & item.shown for each in item.lines):
                top, bottom = line.y + line.h // 4, line.bottom - line.h // 4
                for band in range(top // _BAND, bottom // _BAND + 1) if line.area else ():
                    bands[layer, band].append((line.x, top, line.right, bottom, item.order))
    for lines in bands.values():
        left, top, right, bottom, order = np.array(lines[:_MOST_LINES]).T
        across = np.minimum.outer(right, right) - np.maximum.outer(left, left)
        down = np.minimum.outer(bottom, bottom) - np.maximum.outer(top, top)
        widths, heights = right - left, bottom - top
        is_wide = across > np.minimum(
            share * np.minimum.outer(widths, widths), heights[:, None] * 2
        )
        is_hit = is_wide & (across > 6) & (down > share * np.minimum.outer(heights, heights))
        for x, y in np.argwhere(is_hit & (order[:, None] < order)):
            yield outline.items[order[x]], outline.items[order[y]]
