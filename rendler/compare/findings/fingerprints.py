"""What an approval of a hit covers: this element, these changes, and what they hide.

The other rules do not look at what a hit explains, nor at the pixels of its element. So those are
part of its fingerprints, as far as they differ, and a fault added there is not approved.
"""

import base64
import bisect
import functools
import itertools
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from rendler.common.dates import without_times
from rendler.compare.findings import naming
from rendler.compare.matching.item import EMBEDDED, Item
from rendler.compare.matching.outline import Outline
from rendler.compare.matching.sides import Sides
from rendler.compare.pixels.cells import CELL
from rendler.compare.pixels.edges import EdgeCounts
from rendler.compare.pixels.raster import Raster
from rendler.compare.registry import Hit
from rendler.compare.suppressions import EFFECT
from rendler.model.approvals import digest, fingerprint
from rendler.model.findings import FindingKind as Kind
from rendler.model.reasons import Change
from rendler.vdom import Rect

_Shift = tuple[int, int, int]
# By what share the count of edges may change: with the same glyphs, and with others.
_SAME_GLYPHS, _OTHER_GLYPHS = 0.08, 0.45
_FEW_EDGES = 4
_PART = 37  # px; an odd size, so that a round one is never at the step to another part
_FEWEST_PARTS, _MOST_PARTS = 3, 12  # across and down


class Fingerprints:
    def __init__(self, sides: Sides, masks: Sequence[Sequence[Rect]]) -> None:
        self._sides, self._masks = sides, masks
        self._identities: dict[tuple[Outline, str], dict[Item, object]] = {}
        self._shifts_in = functools.cache(_shifts_in)
        self._of_pixels = functools.cache(self._of_changed_pixels)

    def of(self, hit: Hit) -> Iterator[str]:
        b, look = hit.after, ""
        parts = [hit.rule.id, self._identity((hit.before or hit.item).element), *hit.effects]
        if b and hit.rule.needs_look:
            look = self._look(hit.area or b.outline.extent(b), b)
        if b and hit.area:
            parts += [(hit.area.x - b.box.x) // CELL, (hit.area.y - b.box.y) // CELL]
        if not (look and hit.kind is Kind.APPEARANCE):  # Those changes are measured, and so vary.
            parts += hit.changes
        if not (hit.before and b):
            parts += self._shifts_beside(hit.item)
        if b and hit.kind is Kind.ADDED:
            parts += _place(b)
        yield fingerprint(*parts, look=look)
        if b and not hit.rule.needs_look:
            yield from filter(None, map(self._of_pixels, b.outline.within(b.element)))

    def _identity(self, element: Item) -> object:
        """Its part of the template, its words, and how many that have both come before it."""
        key = element.outline, element.tag
        if key not in self._identities:
            identities, seen = self._identities.setdefault(key, {}), Counter[object]()
            for item in (each for each in element.outline.items if each.tag == element.tag):
                name = naming.signature(item), without_times(naming.label(item))
                identities[item] = name, seen[name]
                seen[name] += 1
        return self._identities[key][element]

    def _shifts_beside(self, item: Item) -> list[_Shift]:
        """No rule checks the boxes beside an element that is new or gone, or the next one."""
        if item.is_out_of_flow or not item.parent:
            return []
        shifts = self._shifts_in(item.parent)
        start = stop = bisect.bisect(shifts, item.order, key=lambda each: each[0].order)
        while start and shifts[start - 1][0].box.bottom > item.box.y:
            start -= 1
        while stop < len(shifts) and shifts[stop][0].box.y < item.box.bottom:
            stop += 1
        return [shift for _, shift in shifts[start : stop + 1]]

    def _of_changed_pixels(self, b: Item) -> str | None:
        """For a text, an image or a box in which more has changed than its colours and place."""
        if not ((a := b.twin) and b.shown.area) or b.is_noise or b.varies:
            return None
        before, after = self._sides.rasters
        is_whole = b.tag in EMBEDDED or b.has_background_image or bool(b.tag and not b.children)
        old, new = (counts.of(x) for counts, x in zip(self._edges, (a, b), strict=True))
        if is_whole:
            has_changed = not np.array_equal(before.crop(a.shown), after.crop(b.shown))
            has_changed = has_changed and (b.is_painted or old != new)
        else:
            has_same_glyphs = self._sides.tolerance.is_exact and (b.tag or a.box[2:] == b.box[2:])
            share = _SAME_GLYPHS if has_same_glyphs else _OTHER_GLYPHS
            has_changed = a.text != b.text or abs(new - old) > _FEW_EDGES + share * max(old, new)
        if not has_changed:
            return None
        EFFECT.note(b, Change("pixels on an edge", str(old), str(new)))
        if is_whole or b.text:
            return fingerprint("pixels", self._identity(a.element), look=self._look(b.shown, b))
        return digest("edges", self._identity(a), new)

    @functools.cached_property
    def _edges(self) -> list[EdgeCounts]:
        outlines = self._sides.before, self._sides.after
        return list(map(EdgeCounts, outlines, self._sides.rasters, self._masks))

    def _look(self, area: Rect, item: Item) -> str:
        """A page's clock is steady within a run, and shows another time in the next."""
        times = (x.shown for x in item.outline.within(item) if without_times(x.text) != x.text)
        return look_of(self._sides.rasters[1], area, [*self._masks[1], *times])


def look_of(raster: Raster, area: Rect, masks: Sequence[Rect]) -> str:
    """An area's size, and the mean colours of its parts without the masks. It may have none."""
    if not (area := area & raster.page).area:
        return ""
    near = [each for each in masks if (each & area).area]
    columns, rows = (
        np.linspace(start, start + size, np.clip(size // _PART, _FEWEST_PARTS, _MOST_PARTS) + 1)
        for start, size in ((area.x, area.w), (area.y, area.h))
    )
    shades = bytearray()
    for (top, bottom), (left, right) in itertools.product(
        *map(itertools.pairwise, (rows, columns))
    ):
        part = Rect(int(left), int(top), int(right) - int(left), int(bottom) - int(top))
        colours = raster.colours(part, near)
        shades += bytes(np.round(colours.sum(axis=0) / max(1, len(colours))).astype(np.uint8))
    return f"{area.w}x{area.h} {base64.b64encode(shades).decode()}"


def _place(item: Item) -> tuple[int, int]:
    """From its parent's left edge and the box before it, so that a push does not change it."""
    if not (parent := item.parent) or item.style.get("position") == "fixed":
        return item.box.x, item.box.y
    earlier = item.outline.items[item.order - 1]
    above = next((x for x in (earlier, *earlier.ancestors()) if x.parent is parent), None)
    is_below = above and above.box.area and not (above.is_out_of_flow or item.is_out_of_flow)
    top = above.box.bottom if above and is_below else parent.box.y
    return item.box.x - parent.box.x, item.box.y - top


def _shifts_in(parent: Item) -> list[tuple[Item, _Shift]]:
    """Of its matched boxes: across, down from the box before, and in width. Noise leaves none."""
    boxes = [x for x in parent.children if x.tag and x.box.area and not x.is_out_of_flow]
    if not (holder := parent.twin) or any(each.is_noise or each.varies for each in boxes):
        return []
    shifts, above = [], holder.box.y - parent.box.y
    for each in boxes:
        if twin := each.twin:
            across = twin.box.x - holder.box.x - (each.box.x - parent.box.x)
            shifts.append(
                (each, (across, twin.box.y - each.box.y - above, twin.box.w - each.box.w))
            )
            above = twin.box.bottom - each.box.bottom
    return shifts
