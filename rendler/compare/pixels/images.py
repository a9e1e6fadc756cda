"""Changed pixels in an image that two browsers have scaled, each with its own filter and factor."""

import itertools
import math
from collections.abc import Iterator

from rendler.compare.api import Item, Rect, Sides
from rendler.compare.boxes import overlap
from rendler.compare.pixels.areas import Area
from rendler.compare.pixels.difference import REACH, Difference, Mapping, difference_at
from rendler.compare.pixels.patches import is_opaque

_MOST_LAYERS = 3
_LEAST_IMAGE = 24  # px; a smaller one is an icon, in which each stroke counts


def least_difference(area: Area, owner: Item, sides: Sides) -> Difference:
    """An image or a background that lies there may have kept its own place, and been scaled."""
    near = (x for x in reversed(sides.after.near(area.box)) if x.twin and is_image(x))
    images = [each for each in near if overlap(each.box, area.box)][: 2 * _MOST_LAYERS]
    holders = (x for x in owner.ancestors() if x.twin and x.is_painted)
    behind = dict.fromkeys([*images, *itertools.islice(holders, _MOST_LAYERS)])
    others = {each for x in behind if x.twin for each in _mappings(x.twin.box, x.box, x in images)}
    is_scaled = 2 * sum((each.box & area.box).area for each in images) > area.box.area
    return difference_at(sides.rasters, area.points, others=others, is_scaled=is_scaled)


def shows_a_slid_image(item: Item, sides: Sides) -> bool:
    """Whether it is a see-through layer, under which another part of an image lies on each side."""
    if not (item.twin and item.is_out_of_flow and item.is_painted) or is_opaque(item):
        return False
    shift = item.twin.shift_from(item)
    images = (x for x in sides.after.near(item.box) if is_image(x) and overlap(x.box, item.box))
    others = (x.twin.shift_from(x) for x in images if x.twin and not item.holds(x))
    return any(math.dist(shift, each) > 2 * REACH for each in others)


def is_image(item: Item) -> bool:
    is_one = item.tag in ("IMG", "VIDEO") or item.has_background_image
    return bool(item.tag) and is_one and min(item.box.w, item.box.h) >= _LEAST_IMAGE


def _mappings(old: Rect, new: Rect, is_scaled: bool) -> Iterator[Mapping]:
    """It hangs on its start, middle or end. An image may be stretched, or cover its box."""
    scales = {(1.0, 1.0)}
    if is_scaled and old.area:
        across, down = old.w / new.w, old.h / new.h
        scales |= {(across, down), (across, across), (down, down)}
    for scale, anchor in itertools.product(scales, (0, 0.5, 1)):
        x, y = (
            old[axis] + anchor * old[2 + axis] - (new[axis] + anchor * new[2 + axis]) * scale[axis]
            for axis in (0, 1)
        )
        yield Mapping(scale, (round(x), round(y)))
