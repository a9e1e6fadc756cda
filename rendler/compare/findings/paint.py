"""What has happened in an area of changed pixels: which part of its element, and how."""

import numpy as np

from rendler.compare.api import Change, Hit, Item, Rect, Sides
from rendler.compare.boxes import grown, moved
from rendler.compare.matching.styles import distance, hex_of
from rendler.compare.pixels.difference import Difference, Levels
from rendler.compare.pixels.holes import MARKER
from rendler.compare.pixels.ink import ink_in
from rendler.compare.pixels.patches import shadow_reach
from rendler.compare.pixels.raster import Raster
from rendler.vdom import Color

DRAWN = "drawn"
_LINE = 4  # px; the thickest
_SAME = 12  # levels
_OTHER = 24  # levels between two colours that are worth naming


def drawn_change(part: str, *, is_lost: bool) -> Change:
    return Change(part, DRAWN, None) if is_lost else Change(part, None, DRAWN)


def paint_change(hit: Hit, difference: Difference, sides: Sides) -> Change:
    area, item = hit.area, hit.item
    assert area
    is_strong = difference.levels >= min(most := difference.levels.max(), most / 2)
    old, new = difference.old[is_strong], difference.new[is_strong]
    areas = moved(area, difference.shift), area
    was_bare, is_bare = map(_is_bare, (old, new), sides.rasters, areas)
    if was_bare != is_bare:
        is_blank = ink_in(sides.rasters[is_bare], grown(areas[is_bare], 1)).is_blank
        is_whole = hit.shape or (is_blank and 2 * area.area > item.box.area)
        part = _part(area, item) or ("content" if is_whole else "part")
        return drawn_change(part, is_lost=is_bare)
    before, after = (Color(*each.mean(axis=0).round().astype(int).tolist()) for each in (old, new))
    were_grey, are_grey = (np.ptp(each, axis=1).mean() <= _SAME / 2 for each in (old, new))
    if item.tag == "IMG" and were_grey != are_grey:
        return Change("paint colour", *("grey" if x else "colour" for x in (were_grey, are_grey)))
    if distance(before, after) >= _OTHER:
        return Change("paint colour", hex_of(before), hex_of(after))
    return Change("shape")


def _is_bare(colours: Levels, raster: Raster, area: Rect) -> bool:
    """Whether most of them are the colour that lies around the area."""
    around = ink_in(raster, grown(area, _LINE), [area]).background
    return bool(np.mean(np.abs(colours - around[:3]).max(axis=1) <= _SAME) > 0.7)


def _part(area: Rect, item: Item) -> str | None:
    box, kind = item.box, item.style.get("type")
    if kind == "range":
        return "track" if area.w > 2 * area.h else "thumb"
    if item.tag in ("PROGRESS", "METER"):
        return "bar"
    if item.tag in ("UL", "OL", "LI", "SUMMARY") and area.w <= 3 * MARKER and area.w < box.w / 2:
        return "markers" if item.tag in ("UL", "OL") else "marker"
    if min(area[2:]) <= _LINE and max(area[2:]) > 4 * _LINE and item.tag != "SVG":
        return _line(area, box)
    if shadow_reach(item) and not grown(box, 1).contains(area):
        return "shadow"
    if "background-image" in item.paint:
        return "background image"
    if item.has_generated_content:
        return "generated content"
    return None


def _line(area: Rect, box: Rect) -> str:
    gaps = {"above": area.y - box.y, "below": area.bottom - box.bottom}
    if area.h > area.w:
        gaps = {"left of": area.x - box.x, "right of": area.right - box.right}
    side = min(gaps, key=lambda each: abs(gaps[each]))
    return f"line {side} it" if abs(gaps[side]) <= _LINE else "line"
