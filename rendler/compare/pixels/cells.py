"""Screenshots as grids of small square cells, on which differences are located."""

import functools
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rendler.common.images import Pixels
from rendler.compare.tolerances import UNSEEN
from rendler.model.views import Box
from rendler.vdom import Rect

CELL = 8
Marks = NDArray[np.bool_]  # rows x columns of cells


def mean_colours(band: Pixels) -> Pixels:
    """The RGB of each cell."""
    columns = _in_cells(band).sum(axis=1, dtype=np.uint16)
    # numpy is slow to reduce a short inner axis, so the columns of a cell are added one by one.
    sums = functools.reduce(np.add, columns.transpose(2, 0, 1, 3))
    return np.asarray(sums[..., :3] // CELL**2, np.uint8)


def surfaces(band: Pixels) -> tuple[Pixels, Pixels]:
    """The RGB that most of each cell has, and how far the cell's colours are spread.

    Both go by nine of its pixels. Text and thin lines widen the spread and leave the colour.
    """
    whole_pixels = _in_cells(band).view(np.uint32)[:, 1::3, :, 1::3]
    samples = whole_pixels.transpose(1, 3, 0, 2, 4).copy().view(np.uint8)
    spreads = samples.max(axis=(0, 1)) - samples.min(axis=(0, 1))
    spread = functools.reduce(np.maximum, spreads.transpose(2, 0, 1))
    return _median(*_median(*samples))[..., :3], spread[..., None]


def _median(a: Pixels, b: Pixels, c: Pixels) -> Pixels:
    return np.maximum(np.minimum(a, b), np.minimum(np.maximum(a, b), c))


def gaps(a: Pixels, b: Pixels) -> Pixels:
    return np.maximum(a, b) - np.minimum(a, b)


def largest_channel(pixels: Pixels) -> Pixels:
    return np.maximum(np.maximum(pixels[..., 0], pixels[..., 1]), pixels[..., 2])


def changed(a: Pixels, b: Pixels) -> Marks:
    """The cells that hold a visibly changed pixel, in the area that both bands have."""
    rows, columns = min(len(a), len(b)), min(a.shape[1], b.shape[1])
    a, b = a[:rows, :columns], b[:rows, :columns]
    return np.asarray(_in_cells(gaps(a, b)).max(axis=1).max(axis=(2, 3)) > UNSEEN)


def _in_cells(band: Pixels) -> Pixels:
    rows, columns = (-(-length // CELL) for length in band.shape[:2])
    spare = ((0, rows * CELL - len(band)), (0, columns * CELL - band.shape[1]), (0, 0))
    if spare != ((0, 0),) * 3:
        band = np.pad(band, spare, "edge")
    return band.reshape(rows, CELL, columns, CELL, 4)


def regions(marks: Marks, *, gap: int) -> list[tuple[Box, int]]:
    """Each cluster of marks as a box in pixels, with its number of marks. Most marks first."""
    found = []
    for top, bottom in _runs(marks.any(axis=1), gap):
        for left, right in _runs(marks[top:bottom].any(axis=0), gap):
            cluster = marks[top:bottom, left:right]
            rows = np.flatnonzero(cluster.any(axis=1)).tolist()
            cells = (left, top + rows[0], right - left, rows[-1] - rows[0] + 1)
            found.append((Box(*(CELL * each for each in cells)), int(cluster.sum())))
    return sorted(found, key=lambda region: -region[1])


def uncovered(crop: Pixels, holes: Sequence[Rect]) -> Marks:
    marks = np.ones(crop.shape[:2], bool)
    for hole in holes:
        marks[index_of(hole)] = False
    return marks


def index_of(area: Rect) -> tuple[slice, slice]:
    """For an array of pixels, which may have only a part of the area."""
    return np.s_[max(0, area.y) : max(0, area.bottom), max(0, area.x) : max(0, area.right)]


def around(x: NDArray[np.intp], y: NDArray[np.intp]) -> Rect:
    return Rect(int(x.min()), int(y.min()), int(np.ptp(x)) + 1, int(np.ptp(y)) + 1)


def _runs(flags: ArrayLike, gap: int) -> Iterator[tuple[int, int]]:
    places = np.flatnonzero(flags)
    for run in np.split(places, np.flatnonzero(np.diff(places) > gap + 1) + 1):
        if len(run):
            yield int(run[0]), int(run[-1]) + 1
