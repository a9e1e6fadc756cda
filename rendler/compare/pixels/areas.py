"""What no box or style shows: matched elements' own pixels, each where it is on its side."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rendler.common.images import Pixels
from rendler.compare.api import Change, Rect
from rendler.compare.boxes import BoxIndex, moved, relative_to
from rendler.compare.pixels import cells
from rendler.compare.pixels.difference import Points
from rendler.compare.pixels.patches import Alignment, Patch
from rendler.compare.pixels.raster import Rasters
from rendler.compare.suppressions import Suppression, recording
from rendler.compare.tolerances import IN_PLACE, STRETCHED_LEVELS, PixelTolerance

Holes = Sequence[BoxIndex]  # on each side
FEW_PIXELS = Suppression("few-pixels", "So few pixels may be only the smoothing of an edge.")
SAMPLED = Suppression("sampled-pixels", "So many pixels differ that only a sample was examined.")
FAR_SHIFTED = Suppression("far-shifted", "It has shifted too far for its pixels to be compared.")
_ROWS = 2048  # of the subject at a time
_FURTHEST = 1500  # rows by which a patch's shift may differ from that of most of its band
_MOST_POINTS = 4000  # of one patch; more are sampled
_HOLE = 0


class Area(NamedTuple):
    box: Rect  # on the subject
    points: Points


def changed_areas(rasters: Rasters, alignment: Alignment, tolerance: PixelTolerance) -> list[Area]:
    """The largest first."""
    found: list[Points] = []
    areas = np.array([patch.area for patch in alignment.patches]).reshape(-1, 4)
    starts, stops = areas[:, 1], areas[:, 1] + areas[:, 3]
    shifts = np.array([patch.dy for patch in alignment.patches])
    holes = list(map(BoxIndex, alignment.holes))
    for top in range(0, rasters[1].height, _ROWS):
        bottom = min(rasters[1].height, top + _ROWS)
        is_here = (starts < bottom) & (stops > top)
        is_near = np.abs(shifts - np.median(shifts[is_here])) <= _FURTHEST
        for area in areas[is_here & ~is_near].tolist():
            FAR_SHIFTED.note_area(area)
        near = shifts[is_here & is_near].tolist()
        rows = (max(0, top + min(near)), bottom + max(near)) if near else (top, bottom)
        # A patch also owns its pixels in the reference, though the subject has it in another band.
        is_there = (starts + shifts < rows[1]) & (stops + shifts > rows[0])
        chosen = np.flatnonzero(is_here | is_there).tolist()
        patches = [alignment.patches[index] for index in chosen]
        found += _Band(rasters, (rows, (top, bottom)), patches, holes).wrong_points(tolerance)
    return _areas(np.concatenate(found, axis=1), tolerance.least) if found else []


class _Band:
    """Each side's rows, with the number of the patch that each pixel belongs to."""

    def __init__(
        self, rasters: Rasters, rows: Sequence[tuple[int, int]], patches: list[Patch], holes: Holes
    ) -> None:
        self._patches = patches
        self._old, self._new = rasters[0].rows(*rows[0]), rasters[1].rows(*rows[1])
        self._areas = [
            Rect(0, top, each.shape[1], len(each))
            for (top, _), each in zip(rows, (self._old, self._new), strict=True)
        ]
        self._owners = [
            np.zeros(each.shape[:2], np.min_scalar_type(len(patches)))
            for each in (self._old, self._new)
        ]
        for number, patch in enumerate(patches, 1):
            owner = _HOLE if patch.is_hole else number
            self._fill(0, moved(patch.area, (patch.dx, patch.dy)), owner)
            self._fill(1, patch.area, owner)
        for side, index in enumerate(holes):
            for hole in index.over(self._areas[side]):
                self._fill(side, hole, _HOLE)

    def wrong_points(self, tolerance: PixelTolerance) -> Iterator[Points]:
        if not self._old.size:
            return
        old, new, (theirs, ours) = _packed(self._old), _packed(self._new), self._areas
        candidates = []
        for number, patch in enumerate(self._patches, 1):
            x, y, width, height = patch.area & ours & moved(theirs, (-patch.dx, -patch.dy))
            if patch.is_hole or not (width and height):
                continue
            y_new, x_old, y_old = y - ours.y, x + patch.dx, y + patch.dy - theirs.y
            here = np.s_[y_new : y_new + height, x : x + width]
            there = np.s_[y_old : y_old + height, x_old : x_old + width]
            if not (wrong := old[there] != new[here]).any():
                continue
            wrong &= self._owners[1][here] == number
            wrong &= self._owners[0][there] == number
            if len(flat := np.flatnonzero(wrong)):
                step = 1 if tolerance is IN_PLACE else len(flat) // _MOST_POINTS | 1
                if step > 1:
                    SAMPLED.note_area((x, y, width, height))
                down, across = np.divmod(flat[::step], width)
                places = across + x, down + y_new, across + x_old, down + y_old
                levels = STRETCHED_LEVELS if patch.is_stretched else 0
                candidates.append(np.stack(np.broadcast_arrays(*places, step, levels)))
        if candidates:
            points = self._unexplained(np.concatenate(candidates, axis=1), tolerance)
            yield points[:5] + np.array([0, ours.y, 0, theirs.y, 0])[:, None]

    def _unexplained(self, points: Points, tolerance: PixelTolerance) -> Points:
        new = self._new[points[1], points[0], :3].astype(np.int16)
        old = self._old[points[3], points[2], :3].astype(np.int16)
        levels = np.maximum(points[5], tolerance.levels)[:, None]
        keep = (np.abs(new - old) > levels).any(axis=1)
        points, new, old, levels = points[:, keep], new[keep], old[keep], levels[keep]
        if not tolerance.reach:
            return points
        wrong = np.zeros(len(new), bool)
        for colours, other, x, y in (
            (new, self._old, points[2], points[3]),
            (old, self._new, points[0], points[1]),
        ):
            low, high = _range_near(other, x, y, tolerance.reach)
            spare = levels + tolerance.share * (high - low).max(axis=1, keepdims=True)
            wrong |= ((colours < low - spare) | (colours > high + spare)).any(axis=1)
        return points[:, wrong]

    def _fill(self, side: int, area: Rect, number: int) -> None:
        self._owners[side][cells.index_of(relative_to(self._areas[side], area))] = number


def _packed(pixels: Pixels) -> NDArray[np.uint32]:
    """One number for each pixel."""
    return np.ascontiguousarray(pixels).view(np.uint32)[..., 0]


def _range_near(
    pixels: Pixels, x: Points, y: Points, reach: int
) -> tuple[NDArray[np.int16], NDArray[np.int16]]:
    steps = np.arange(-reach, reach + 1)
    rows = np.clip(y + steps[:, None], 0, len(pixels) - 1)[:, None]
    columns = np.clip(x + steps[:, None], 0, pixels.shape[1] - 1)[None]
    near = _packed(pixels)[rows, columns].reshape(len(steps) ** 2, -1, 1).view(np.uint8)
    return near.min(axis=0)[:, :3].astype(np.int16), near.max(axis=0)[:, :3].astype(np.int16)


def _areas(points: Points, least: int) -> list[Area]:
    x, y, _, _, weight = points = points[:, np.argsort(points[1], kind="stable")]
    if not len(x):
        return []
    marks = np.zeros((y.max() // cells.CELL + 1, x.max() // cells.CELL + 1), bool)
    marks[y // cells.CELL, x // cells.CELL] = True
    areas = []
    for (left, top, width, height), _ in cells.regions(marks, gap=2):
        level = np.arange(*np.searchsorted(y, (top, top + height)))
        inside = level[(x[level] >= left) & (x[level] < left + width)]
        area, wrong = cells.around(x[inside], y[inside]), weight[inside].sum()
        change = Change("pixels", None, f"{wrong} in {list(area)}")
        if not FEW_PIXELS.applies(wrong < least, "an area", change):
            areas.append(Area(area, points[:, inside]))
    return areas


def is_alike(rasters: Rasters, patch: Patch, holes: Holes, tolerance: PixelTolerance) -> bool:
    """Whether an area of the subject is in the reference at the patch's shift."""
    area = patch.area & rasters[1].page
    if not area.area:
        return False
    top, bottom = max(0, area.y - 2), min(rasters[1].height, area.bottom + 2)
    rows = (max(0, top + patch.dy), bottom + patch.dy), (top, bottom)
    with recording(None):
        found = _Band(rasters, rows, [patch], holes).wrong_points(tolerance)
        return sum(int(each[4].sum()) for each in found) < tolerance.least
