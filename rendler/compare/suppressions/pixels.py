"""Changed pixels that are no change: paint that went along with a box, and resampled images."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rendler.common.images import Pixels
from rendler.compare.matching.outline import PICTURES, Item
from rendler.compare.matching.sides import Sides
from rendler.compare.pixels.areas import is_alike, is_plain, owner_of
from rendler.compare.pixels.cells import CELL
from rendler.compare.pixels.patches import Alignment, Patch, grown, moved
from rendler.compare.suppressions import Suppression
from rendler.model.reasons import Change
from rendler.vdom import Rect

HAIRLINE = Suppression(
    "hairline", "One browser smooths a line between two rows of pixels, and another does not."
)
RESAMPLED = Suppression(
    "resampled-image", "The image is scaled by another browser, or to a box one pixel larger."
)
GLYPH = Suppression("icon-glyph", "An icon from a font is drawn as differently as letters are.")
SHIFTED = Suppression("shifted-paint", "The same pixels are beside a box that has been pushed.")
Shift = tuple[int, int]
_HALO = 32  # px round a box that its shadow or outline may reach
_LARGEST_AREA = 2_000_000
_MOST_SEARCHES = 2000
_MOST_TRIES = 12
_LARGEST_GLYPH = 48
_LEAST_IMAGE = 3 * CELL  # A smaller one is an icon, in which each stroke counts.
_WORST_CELL, _MEAN_CELL = 40, 6  # levels


def unexplained_areas(areas: Sequence[Rect], sides: Sides, alignment: Alignment) -> Iterator[Rect]:
    """Of those on the subject."""
    if not areas:
        return
    fixed = [(a.box, b.box) for a, b in sides.pairs if b.tag and b.style.get("position") == "fixed"]
    search = _Search(sides, alignment, [a for a, _ in fixed], [b for _, b in fixed])
    patches = [each for each in reversed(alignment.patches) if not each.is_open]
    boxes = np.array([each.area for each in patches]).reshape(-1, 4)
    starts, stops = boxes[:, :2], boxes[:, :2] + boxes[:, 2:]
    for area in sides.limited(areas, _MOST_SEARCHES):
        shared = np.minimum(stops, (area.right, area.bottom)) - np.maximum(starts, area[:2])
        owners = np.flatnonzero((shared > 0).all(axis=1))
        is_searched = len(owners) and area.area <= _LARGEST_AREA
        if is_searched and (reason := search.suppression(area, patches[owners[0]])):
            reason.note(owner_of(area, sides.after) or "", Change("pixels", None, str(list(area))))
        else:
            yield area


@dataclass(frozen=True)
class _Search:
    sides: Sides
    alignment: Alignment
    fixed_before: list[Rect]
    fixed_after: list[Rect]

    def suppression(self, area: Rect, patch: Patch) -> Suppression | None:
        if min(area.w, area.h) == 1 and not self.sides.tolerance.is_exact:
            return HAIRLINE
        if self._is_resampled(area):
            return RESAMPLED
        if self._is_glyph(area, (patch.dx, patch.dy)):
            return GLYPH
        return SHIFTED if self._is_elsewhere(area, (patch.dx, patch.dy)) else None

    def _pairs_near(self, area: Rect) -> list[tuple[Item, Item]]:
        """The innermost first."""
        items = reversed(self.sides.after.near(grown(area, _HALO)))
        return [(b.twin, b) for b in items if b.twin and b.tag]

    def _is_glyph(self, area: Rect, shift: Shift) -> bool:
        if self.sides.tolerance.is_exact or max(area.w, area.h) > _LARGEST_GLYPH:
            return False
        if (owner := owner_of(area, self.sides.after)) and owner.tag in PICTURES:
            return False
        here = grown(area, 3)
        old, new = self.sides.rasters[0].crop(moved(here, shift)), self.sides.rasters[1].crop(here)
        if not (old.size and new.size):
            return False
        low, high = sorted(int(np.ptp(each[..., :3], axis=(0, 1)).max()) for each in (old, new))
        gap = np.abs(old.mean(axis=(0, 1)) - new.mean(axis=(0, 1)))[:3]
        is_as_bright, is_as_tinted = gap.max() <= 8 + high / 8, np.ptp(gap) <= 8
        return bool(low >= max(high / 2, 24) and is_as_bright and is_as_tinted)

    def _is_resampled(self, area: Rect) -> bool:
        for a, b in self._pairs_near(area):
            if grown(b.box, 2).contains(area) and _is_image(b):
                if self.sides.tolerance.is_exact and a.box[2:] == b.box[2:]:
                    return False
                inside = grown(area, CELL) & grown(b.shown, -1)
                old = self.sides.rasters[0].crop(
                    moved(inside, (a.box.x - b.box.x, a.box.y - b.box.y))
                )
                new = self.sides.rasters[1].crop(inside)
                if old.shape != new.shape or min(new.shape[:2]) < CELL:
                    return False
                gaps = np.abs(_coarse(old) - _coarse(new))
                return bool(gaps.max() <= _WORST_CELL and gaps.mean() <= _MEAN_CELL)
        return False

    def _is_elsewhere(self, area: Rect, own: Shift) -> bool:
        """What each side has here, if anything, must be found again beside a box that shifted."""
        here, there = grown(area, 2), grown(moved(area, own), 2)
        pairs = self._pairs_near(here)
        # An image or an icon paints itself.
        if any(
            b.is_painted and not b.children and grown(b.box, 2).contains(area) for _, b in pairs
        ):
            return False
        ours = _shifts([(a, b) for a, b in pairs if _is_near(b, here)], own)
        others = reversed(self.sides.before.near(grown(there, _HALO)))
        theirs = _shifts(
            [(a, a.twin) for a in others if a.twin and a.tag and _is_near(a, there)], own
        )
        (old, new), over_old, over_new = self.alignment.holes, self.fixed_before, self.fixed_after
        # A hole where it is looked for would make anything alike.
        found = [
            any(self._is_alike(Patch(here, *shift), over_old, new) for shift in ours),
            any(
                self._is_alike(Patch(moved(there, (-x, -y)), x, y), old, over_new)
                for x, y in theirs
            ),
        ]
        if sum(found) != 1:
            return all(found)
        side = found.index(True)  # The reference's is the first raster, and the second to be found.
        return is_plain(self.sides.rasters[side], (there, here)[side], self.alignment.holes[side])

    def _is_alike(self, patch: Patch, *holes: list[Rect]) -> bool:
        return is_alike(self.sides.rasters, patch, holes, self.sides.tolerance.pixels)


def _is_image(item: Item) -> bool:
    is_one = item.tag in ("IMG", "VIDEO") or item.has_background_image
    return bool(item.tag) and is_one and min(item.box.w, item.box.h) >= _LEAST_IMAGE


def _is_near(item: Item, area: Rect) -> bool:
    box = item.box
    is_level = box.y - _HALO <= area.bottom and box.bottom + _HALO >= area.y
    return is_level and box.area > 0 and (grown(box, _HALO) & area).area > 0


def _shifts(pairs: list[tuple[Item, Item]], own: Shift) -> list[Shift]:
    """Of their corners and middles; first of those that paint something."""
    shifts: dict[Shift, None] = {}
    for a, b in sorted(pairs, key=lambda pair: not pair[1].is_painted):
        across, down = a.box.w - b.box.w, a.box.h - b.box.h
        for x in (0, across, across // 2):
            for y in (0, down, down // 2):
                shifts[a.box.x - b.box.x + x, a.box.y - b.box.y + y] = None
    return [each for each in shifts if each != own][:_MOST_TRIES]


def _coarse(pixels: Pixels) -> NDArray[np.float64]:
    rows, columns = (length // CELL for length in pixels.shape[:2])
    cells = pixels[: rows * CELL, : columns * CELL, :3].reshape(rows, CELL, columns, CELL, 3)
    return np.asarray(cells.mean(axis=(1, 3)))
