"""What no box or style shows: matched elements' own pixels, each where it is on its side."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from rendler.common.images import Pixels
from rendler.compare.matching.outline import Item, Outline
from rendler.compare.pixels import cells
from rendler.compare.pixels.patches import Alignment, Patch, grown
from rendler.compare.pixels.raster import Raster
from rendler.compare.suppressions import Suppression
from rendler.compare.tolerances import IN_PLACE, TWO_BROWSERS, PixelTolerance
from rendler.model.reasons import Change
from rendler.vdom import Rect

Points = NDArray[np.intp]
FEW_PIXELS = Suppression("few-pixels", "So few pixels may be only the smoothing of an edge.")
_ROWS = 2048  # of the subject at a time
_FURTHEST = 1500  # rows by which a patch's shift may differ from that of most of its band
_MOST_POINTS = 4000  # of one patch; more are sampled
_HOLE = 0
_STRETCHED_LEVELS = 24


def changed_areas(
    before: Raster, after: Raster, alignment: Alignment, tolerance: PixelTolerance
) -> list[Rect]:
    """On the subject, the largest first."""
    found: list[NDArray[np.intp]] = []
    areas = np.array([patch.area for patch in alignment.patches]).reshape(-1, 4)
    starts, stops = areas[:, 1], areas[:, 1] + areas[:, 3]
    shifts = np.array([patch.dy for patch in alignment.patches])
    holes = [np.array(each, np.intp).reshape(-1, 4) for each in alignment.holes]
    for top in range(0, after.height, _ROWS):
        bottom = min(after.height, top + _ROWS)
        is_here = (starts < bottom) & (stops > top)
        near = shifts[is_here & (np.abs(shifts - np.median(shifts[is_here])) <= _FURTHEST)]
        rows = (max(0, top + near.min()), bottom + near.max()) if len(near) else (top, bottom)
        # A patch also owns its pixels in the reference, though the subject has it in another band.
        is_there = (starts + shifts < rows[1]) & (stops + shifts > rows[0])
        chosen = np.flatnonzero(is_here | is_there).tolist()
        patches = [alignment.patches[index] for index in chosen]
        band = _Band(before, after, (rows, (top, bottom)), patches, holes)
        found += band.wrong_points(tolerance)
    return _areas(np.concatenate(found, axis=1), tolerance.least) if found else []


class _Band:
    """Each side's rows, with the number of the patch that each pixel belongs to."""

    def __init__(
        self,
        before: Raster,
        after: Raster,
        rows: tuple[tuple[int, int], tuple[int, int]],
        patches: list[Patch],
        holes: Sequence[Points],
    ) -> None:
        self._patches = patches
        self._tops = int(rows[0][0]), rows[1][0]
        self._old, self._new = before.rows(*map(int, rows[0])), after.rows(*rows[1])
        self._owners = [
            np.zeros(each.shape[:2], np.min_scalar_type(len(patches)))
            for each in (self._old, self._new)
        ]
        for number, patch in enumerate(patches, 1):
            x, y, width, height = patch.area
            owner = _HOLE if patch.is_open else number
            self._fill(0, x + patch.dx, y + patch.dy, width, height, owner)
            self._fill(1, x, y, width, height, owner)
        for side, boxes in enumerate(holes):
            start = self._tops[side]
            near = (boxes[:, 1] < start + len(self._owners[side])) & (
                boxes[:, 1] + boxes[:, 3] > start
            )
            for x, y, width, height in boxes[near].tolist():
                self._fill(side, x, y, width, height, _HOLE)

    def wrong_points(self, tolerance: PixelTolerance) -> Iterator[NDArray[np.intp]]:
        """Rows of x, y and how many pixels each point stands for."""
        if not self._old.size:
            return
        old, new = (
            np.ascontiguousarray(each).view(np.uint32)[..., 0] for each in (self._old, self._new)
        )
        theirs = Rect(0, self._tops[0], old.shape[1], len(old))
        ours = Rect(0, self._tops[1], new.shape[1], len(new))
        candidates = []
        for number, patch in enumerate(self._patches, 1):
            x, y, width, height = (
                patch.area
                & ours
                & Rect(theirs.x - patch.dx, theirs.y - patch.dy, theirs.w, theirs.h)
            )
            if patch.is_open or not (width and height):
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
                down, across = np.divmod(flat[::step], width)
                levels = np.full(len(down), _STRETCHED_LEVELS if patch.is_stretched else 0)
                candidates.append(
                    np.stack(
                        [
                            across + x,
                            down + y_new,
                            across + x_old,
                            down + y_old,
                            np.full(len(down), step),
                            levels,
                        ]
                    )
                )
        if candidates:
            points = self._unexplained(np.concatenate(candidates, axis=1), tolerance)
            yield np.stack([points[0], points[1] + ours.y, points[4]])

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

    def _fill(self, side: int, x: int, y: int, width: int, height: int, number: int) -> None:
        y -= self._tops[side]
        self._owners[side][max(0, y) : max(0, y + height), max(0, x) : max(0, x + width)] = number


def _range_near(
    pixels: Pixels, x: Points, y: Points, reach: int
) -> tuple[NDArray[np.int16], NDArray[np.int16]]:
    steps = np.arange(-reach, reach + 1)
    rows = np.clip(y + steps[:, None], 0, len(pixels) - 1)[:, None]
    columns = np.clip(x + steps[:, None], 0, pixels.shape[1] - 1)[None]
    whole = np.ascontiguousarray(pixels).view(np.uint32)[..., 0]
    near = whole[rows, columns].reshape(len(steps) ** 2, -1, 1).view(np.uint8)
    return near.min(axis=0)[:, :3].astype(np.int16), near.max(axis=0)[:, :3].astype(np.int16)


def _areas(points: Points, least: int) -> list[Rect]:
    x, y, weight = points[:, np.argsort(points[1], kind="stable")]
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
            areas.append(area)
    return areas


def owner_of(area: Rect, outline: Outline) -> Item | None:
    """The element whose box is most like the area. An outline or a shadow lies just outside it."""
    best: tuple[float, Item | None] = 0, None
    for item in outline.near(grown(area, 8)):
        box = item.shown
        if box.y > area.bottom + 8 or box.bottom < area.y - 8 or not box.area or item.is_masked:
            continue
        shared = (box & area).area
        likeness = shared / (box.area + area.area - shared)
        if grown(box, 2).contains(area):
            likeness = max(likeness, 0.3 + 0.2 * min(1, area.area / box.area))
        if likeness >= best[0] and likeness > 0:
            best = likeness, item
    return best[1].element if best[1] else None


def is_alike(
    rasters: tuple[Raster, Raster],
    patch: Patch,
    holes: Sequence[Sequence[Rect]],
    tolerance: PixelTolerance,
) -> bool:
    """Whether an area of the subject is in the reference at the patch's shift."""
    area = patch.area & rasters[1].page
    if not area.area:
        return False
    near = [
        np.array([x for x in side if x.y < area.bottom + dy and x.bottom > area.y + dy], np.intp)
        for side, dy in zip(holes, (patch.dy, 0), strict=True)
    ]
    top, bottom = max(0, area.y - 2), min(rasters[1].height, area.bottom + 2)
    rows = (max(0, top + patch.dy), bottom + patch.dy), (top, bottom)
    band = _Band(*rasters, rows, [patch], [each.reshape(-1, 4) for each in near])
    return sum(int(each[2].sum()) for each in band.wrong_points(tolerance)) < tolerance.least


def is_plain(raster: Raster, area: Rect, holes: Sequence[Rect]) -> bool:
    """Whether all of the area that is no hole has one colour."""
    colours = raster.colours(area, holes)
    return not colours.size or bool(np.ptp(colours, axis=0).max() <= TWO_BROWSERS.pixels.levels)
