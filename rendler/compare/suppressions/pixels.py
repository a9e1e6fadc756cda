"""Changed pixels that are no change: paint that went along with a box, and resampled images."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from rendler.common.images import Pixels
from rendler.compare.api import Change, Item, Outline, Rect, Sides
from rendler.compare.boxes import BoxIndex, Shift, grown, moved, overlap
from rendler.compare.pixels.areas import Area, is_alike
from rendler.compare.pixels.cells import CELL
from rendler.compare.pixels.displacement import is_image
from rendler.compare.pixels.owners import owner_of
from rendler.compare.pixels.patches import Alignment, Patch
from rendler.compare.suppressions import Suppression
from rendler.compare.tolerances import ONE_COLOUR

RESAMPLED = Suppression("resampled-image", "The same image is scaled by another factor.")
GLYPH = Suppression("glyph-overhang", "A tall or slanted letter reaches beyond its line's box.")
SHIFTED = Suppression("shifted-paint", "The same pixels are beside a box that has been pushed.")
_HALO = 32  # px round a box that its shadow or outline may reach
_LARGEST_AREA = 2_000_000
_MOST_SEARCHES = 2000
_MOST_TRIES = 12


def unexplained_areas(areas: Sequence[Area], sides: Sides, alignment: Alignment) -> Iterator[Area]:
    if not areas:
        return
    search = _Search(sides, alignment)
    patches = [each for each in reversed(alignment.patches) if not each.is_hole]
    boxes = np.array([each.area for each in patches]).reshape(-1, 4)
    starts, stops = boxes[:, :2], boxes[:, :2] + boxes[:, 2:]
    for each in sides.limited(areas, _MOST_SEARCHES):
        area = each.box
        shared = np.minimum(stops, (area.right, area.bottom)) - np.maximum(starts, area[:2])
        owners = np.flatnonzero((shared > 0).all(axis=1))
        is_searched = len(owners) and area.area <= _LARGEST_AREA
        if is_searched and (reason := search.suppression(area, patches[owners[0]])):
            reason.note(owner_of(area, sides.after) or "", Change("pixels", None, str(list(area))))
        else:
            yield each


class _Search:
    def __init__(self, sides: Sides, alignment: Alignment) -> None:
        self.sides, self._holes = sides, list(map(BoxIndex, alignment.holes))
        fixed = [(a, b) for a, b in sides.pairs if b.tag and b.position == "fixed"]
        self._fixed = [BoxIndex(pair[side].box for pair in fixed) for side in (0, 1)]

    def suppression(self, area: Rect, patch: Patch) -> Suppression | None:
        if self.sides.tolerance.is_exact and self._is_resampled(area):
            return RESAMPLED
        if not self.sides.tolerance.is_exact and _is_glyphs(area, patch, self.sides):
            return GLYPH
        return SHIFTED if self._is_elsewhere(area, (patch.dx, patch.dy)) else None

    def _is_resampled(self, area: Rect) -> bool:
        for b, a in _pairs_near(area, self.sides.after):
            if grown(b.box, 2).contains(area) and is_image(b):
                if a.box[2:] == b.box[2:]:
                    return False
                inside = grown(area, CELL) & grown(b.shown, -1)
                old = self.sides.rasters[0].crop(moved(inside, a.shift_from(b)))
                new = self.sides.rasters[1].crop(inside)
                if old.shape != new.shape or min(new.shape[:2]) < CELL:
                    return False
                gaps, allowed = np.abs(_coarse(old) - _coarse(new)), self.sides.tolerance
                return bool(gaps.max() <= allowed.image_cell and gaps.mean() <= allowed.image_mean)
        return False

    def _is_elsewhere(self, area: Rect, own: Shift) -> bool:
        """What each side has here, if anything, must be found again beside a box that shifted."""
        here, there = grown(area, 2), grown(moved(area, own), 2)
        pairs = _pairs_near(here, self.sides.after)
        # An image or an icon paints itself.
        leaves = (b for b, _ in pairs if b.is_painted and not b.children)
        if any(grown(each.box, 2).contains(area) for each in leaves):
            return False
        ours = _shifts([(a, b) for b, a in pairs if b.box.area], own)
        theirs = _shifts([x for x in _pairs_near(there, self.sides.before) if x[0].box.area], own)
        (old, new), (over_old, over_new) = self._holes, self._fixed
        # A hole where it is looked for would make anything alike.
        is_new_found = any(self._is_alike(Patch(here, *shift), over_old, new) for shift in ours)
        patches = (Patch(moved(there, (-x, -y)), x, y) for x, y in theirs)
        is_old_found = any(self._is_alike(each, old, over_new) for each in patches)
        if is_new_found == is_old_found:
            return is_new_found
        side, rest = (0, there) if is_new_found else (1, here)  # What is not found must be plain.
        colours = self.sides.rasters[side].colours(rest, self._holes[side].over(rest))
        return not colours.size or bool(np.ptp(colours, axis=0).max() <= ONE_COLOUR)

    def _is_alike(self, patch: Patch, *holes: BoxIndex) -> bool:
        return is_alike(self.sides.rasters, patch, holes, self.sides.tolerance.pixels)


def _is_glyphs(area: Rect, patch: Patch, sides: Sides) -> bool:
    for outline, box in ((sides.after, area), (sides.before, moved(area, (patch.dx, patch.dy)))):
        texts = (each for each in outline.near(grown(box, _HALO)) if each.text and each.is_seen)
        for text in (each for each in texts if not each.is_on_a_path):
            size = text.node.numeric_font_size
            is_letters = min(box[2:]) > 1 and box.w < 3 * size and box.h < 1.5 * size
            if is_letters and any(grown(x, round(0.4 * size)).contains(box) for x in text.lines):
                return True
    return False


def _pairs_near(area: Rect, outline: Outline) -> list[tuple[Item, Item]]:
    """The elements whose paint may reach it, each with its twin. The innermost first."""
    near = (x for x in reversed(outline.near(grown(area, _HALO))) if x.tag)
    return [(x, x.twin) for x in near if x.twin and overlap(grown(x.box, _HALO), area)]


def _shifts(pairs: list[tuple[Item, Item]], own: Shift) -> list[Shift]:
    """Of their corners and middles; first of those that paint something."""
    shifts: dict[Shift, None] = {}
    for a, b in sorted(pairs, key=lambda pair: not pair[1].is_painted):
        (left, top), across, down = a.shift_from(b), a.box.w - b.box.w, a.box.h - b.box.h
        for x in (0, across, across // 2):
            for y in (0, down, down // 2):
                shifts[left + x, top + y] = None
    return [each for each in shifts if each != own][:_MOST_TRIES]


def _coarse(pixels: Pixels) -> NDArray[np.float64]:
    rows, columns = (length // CELL for length in pixels.shape[:2])
    cells = pixels[: rows * CELL, : columns * CELL, :3].reshape(rows, CELL, columns, CELL, 3)
    return np.asarray(cells.mean(axis=(1, 3)))
