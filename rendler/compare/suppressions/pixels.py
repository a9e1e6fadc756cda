"""Changed pixels that are no change: paint that went along with a box, and resampled pictures."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rendler.common.images import Pixels
from rendler.compare.matching.outline import PICTURES, Item
from rendler.compare.matching.sides import Sides
from rendler.compare.pixels import areas as paint
from rendler.compare.pixels.patches import Alignment, Patch, grown
from rendler.compare.pixels.raster import Raster
from rendler.vdom import Rect

Shift = tuple[int, int]
_HALO = 32  # px round a box that its shadow or outline may reach
_LARGEST_AREA = 2_000_000
_MOST_TRIES = 12
_LARGEST_GLYPH = 48
_CELL = 8
_LEAST_PICTURE = 3 * _CELL  # A smaller one is an icon, in which each stroke counts.
_WORST_CELL, _MEAN_CELL = 40, 6  # levels


@dataclass(frozen=True)
class Excuses:
    sides: Sides
    rasters: tuple[Raster, Raster]
    alignment: Alignment
    leeway: paint.Leeway

    def cover(self, area: Rect) -> bool:
        """For an area of the subject."""
        patches = (each for each in reversed(self.alignment.patches) if not each.is_open)
        own = next((each for each in patches if (each.area & area).area), None)
        if own is None or area.area > _LARGEST_AREA:
            return False
        # A line that lies between two rows of pixels is smoothed by one engine and not by another.
        is_hairline = min(area.w, area.h) == 1 and not self.sides.tolerance.is_exact
        if is_hairline or self._is_resampled(area):
            return True
        return self._is_glyph(area, (own.dx, own.dy)) or self._is_elsewhere(area, (own.dx, own.dy))

    def _is_glyph(self, area: Rect, shift: Shift) -> bool:
        """Generated content, such as an icon from a font, is drawn as differently as words are."""
        if self.sides.tolerance.is_exact or max(area.w, area.h) > _LARGEST_GLYPH:
            return False
        if (owner := paint.owner_of(area, self.sides.after.items)) and owner.tag in PICTURES:
            return False
        here = grown(area, 3)
        old, new = self.rasters[0].crop(_moved(here, shift)), self.rasters[1].crop(here)
        if not (old.size and new.size):
            return False
        low, high = sorted(int(np.ptp(each[..., :3], axis=(0, 1)).max()) for each in (old, new))
        gap = np.abs(old.mean(axis=(0, 1)) - new.mean(axis=(0, 1)))[:3]
        is_as_bright, is_as_tinted = gap.max() <= 8 + high / 8, np.ptp(gap) <= 8
        return bool(low >= max(high / 2, 24) and is_as_bright and is_as_tinted)

    def _is_resampled(self, area: Rect) -> bool:
        """A photograph that is scaled by another engine, or to a box one pixel larger."""
        for a, b in reversed(self.sides.pairs):
            if grown(b.box, 2).contains(area) and _is_picture(b):
                if self.sides.tolerance.is_exact and a.box[2:] == b.box[2:]:
                    return False
                inside = grown(area, _CELL) & grown(b.shown, -1)
                old = self.rasters[0].crop(_moved(inside, (a.box.x - b.box.x, a.box.y - b.box.y)))
                new = self.rasters[1].crop(inside)
                if old.shape != new.shape or min(new.shape[:2]) < _CELL:
                    return False
                gaps = np.abs(_coarse(old) - _coarse(new))
                return bool(gaps.max() <= _WORST_CELL and gaps.mean() <= _MEAN_CELL)
        return False

    def _is_elsewhere(self, area: Rect, own: Shift) -> bool:
        """What each side has here, if anything, must be found again beside a box that shifted."""
        here, there = grown(area, 2), grown(_moved(area, own), 2)
        # A picture or an icon paints itself.
        if any(
            b.has_ink and not b.children and b.tag and grown(b.box, 2).contains(area)
            for _, b in self.sides.pairs
        ):
            return False
        pairs = [(a, b) for a, b in reversed(self.sides.pairs) if b.tag]
        ours = _shifts([(a, b) for a, b in pairs if _is_near(b, here)], own)
        theirs = _shifts([(a, b) for a, b in pairs if _is_near(a, there)], own)
        old, new = self.alignment.holes
        fixed = [(a.box, b.box) for a, b in pairs if b.style.get("position") == "fixed"]
        over_old, over_new = [a for a, _ in fixed], [b for _, b in fixed]
        # A hole where it is looked for would make anything alike.
        found = [
            any(self._is_alike(Patch(here, *shift), over_old, new) for shift in ours),
            any(
                self._is_alike(Patch(_moved(there, (-x, -y)), x, y), old, over_new)
                for x, y in theirs
            ),
        ]
        if sum(found) != 1:
            return all(found)
        side = found.index(True)  # The reference's is the first raster, and the second to be found.
        return paint.is_plain(self.rasters[side], (there, here)[side], self.alignment.holes[side])

    def _is_alike(self, patch: Patch, *holes: list[Rect]) -> bool:
        return paint.is_alike(self.rasters, patch, holes, self.leeway)


def _is_picture(item: Item) -> bool:
    is_one = item.tag in ("IMG", "VIDEO") or item.has_picture_behind
    return bool(item.tag) and is_one and min(item.box.w, item.box.h) >= _LEAST_PICTURE


def _is_near(item: Item, area: Rect) -> bool:
    box = item.box
    is_level = box.y - _HALO <= area.bottom and box.bottom + _HALO >= area.y
    return is_level and box.area > 0 and (grown(box, _HALO) & area).area > 0


def _shifts(pairs: list[tuple[Item, Item]], own: Shift) -> list[Shift]:
    """Of their corners and middles; first of those that paint something."""
    shifts: dict[Shift, None] = {}
    for a, b in sorted(pairs, key=lambda pair: not pair[1].has_ink):
        across, down = a.box.w - b.box.w, a.box.h - b.box.h
        for x in (0, across, across // 2):
            for y in (0, down, down // 2):
                shifts[a.box.x - b.box.x + x, a.box.y - b.box.y + y] = None
    return [each for each in shifts if each != own][:_MOST_TRIES]


def _moved(area: Rect, by: Shift) -> Rect:
    return Rect(area.x + by[0], area.y + by[1], area.w, area.h)


def _coarse(pixels: Pixels) -> NDArray[np.float64]:
    rows, columns = (length // _CELL for length in pixels.shape[:2])
    cells = pixels[: rows * _CELL, : columns * _CELL, :3].reshape(rows, _CELL, columns, _CELL, 3)
    return np.asarray(cells.mean(axis=(1, 3)))
