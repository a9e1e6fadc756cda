"""Across browsers: changed pixels that are only paint which has shifted, or been scaled."""

import itertools
import math
from collections.abc import Iterator

from rendler.compare.api import Item, Rect, Sides
from rendler.compare.boxes import grown, moved, overlap
from rendler.compare.matching.item import EMBEDDED
from rendler.compare.matching.styles import distance
from rendler.compare.pixels.areas import Area
from rendler.compare.pixels.difference import REACH, Difference, Mapping, difference_at
from rendler.compare.pixels.ink import ink_beside_words
from rendler.compare.pixels.patches import is_opaque
from rendler.compare.tolerances import ONE_COLOUR

_MOST_BOXES = 4  # of each sort
_OVERHANG = 32  # px by which generated content may lie outside its element
_DETAIL = 0.12  # of an element's area
_SAME_INK, _SAME_COLOUR = 0.7, 64  # a share, and levels
_LEAST_IMAGE = 24  # px; a smaller one is an icon, in which each stroke counts


def least_difference(area: Area, owner: Item, sides: Sides) -> Difference:
    """What is drawn there may have gone along with another box near by, and been scaled."""
    around = grown(area.box, _OVERHANG)
    near = [x for x in reversed(sides.after.near(around)) if x.tag and overlap(x.box, around)]
    images = [x for x in near if is_image(x) and overlap(x.box, area.box)][:_MOST_BOXES]
    holders = [each for each in owner.ancestors() if each.is_painted][:_MOST_BOXES]
    behind = {owner, *images, *holders, *near[:_MOST_BOXES]}
    others = {
        each
        for x in behind
        if x.twin
        for each in _mappings(x.twin.box, x.box, x in images or x.tag in EMBEDDED)
    }
    is_scaled = 2 * sum((each.box & area.box).area for each in images) > area.box.area
    return difference_at(sides.rasters, area.points, others=others, is_scaled=is_scaled)


def is_displaced(area: Rect, owner: Item, difference: Difference, sides: Sides) -> bool:
    return _is_redrawn(area, owner, difference, sides) or _shows_a_slid_image(owner, sides)


def _is_redrawn(area: Rect, owner: Item, difference: Difference, sides: Sides) -> bool:
    """Whether a detail of something large has only shifted or wrapped, as a chart's label may."""
    if area.area > _DETAIL * owner.box.area:
        return False
    near = grown(area, sides.tolerance.plain_shift)
    old = ink_beside_words(sides.rasters[0], sides.before, moved(near, difference.shift))
    new = ink_beside_words(sides.rasters[1], sides.after, near)
    few, many = sorted((old.pixels, new.pixels))
    is_as_dark = distance(old.tone, new.tone) <= ONE_COLOUR and few > _SAME_INK * many
    drift = math.dist(moved(new.box, difference.shift)[:2], old.box[:2])
    reach = sides.tolerance.plain_shift * (
        3 if new.contrast < _SAME_COLOUR else 1
    )  # if it is faint
    return is_as_dark and distance(old.colour, new.colour) <= _SAME_COLOUR and drift < reach


def _shows_a_slid_image(item: Item, sides: Sides) -> bool:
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
    if is_scaled and old.area and new.area:
        across, down = old.w / new.w, old.h / new.h
        scales |= {(across, down), (across, across), (down, down)}
    for scale, anchor in itertools.product(scales, (0, 0.5, 1)):
        x, y = (
            old[axis] + anchor * old[2 + axis] - (new[axis] + anchor * new[2 + axis]) * scale[axis]
            for axis in (0, 1)
        )
        yield Mapping(scale, (round(x), round(y)))
