"""Pictures as grids of small square cells, on which differences are located."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rendler.images import Pixels
from rendler.model import Box

CELL = 8
Marks = NDArray[np.bool_]  # rows x columns of cells
# A colour channel, from 0 to 255, may be off by this much before anyone could see it.
_UNSEEN = 3


def mean_colours(band: Pixels) -> Pixels:
    """The RGB of each cell."""
    cells = _in_cells(band, "edge")
    sums = cells.sum(axis=1, dtype=np.uint16).sum(axis=2, dtype=np.uint16)
    return np.asarray(sums[..., :3] // CELL**2, np.uint8)


def surface_colours(band: Pixels) -> Pixels:
    """The RGB that most of each cell has: text and thin lines drop out."""
    samples = _in_cells(band, "edge")[:, 1::3, :, 1::3, :3]
    rows = median(samples[:, 0], samples[:, 1], samples[:, 2])
    return median(rows[:, :, 0], rows[:, :, 1], rows[:, :, 2])


def median(a: Pixels, b: Pixels, c: Pixels) -> Pixels:
    return np.maximum(np.minimum(a, b), np.minimum(np.maximum(a, b), c))


def changed(a: Pixels, b: Pixels) -> Marks:
    """The cells that hold a visibly changed pixel, in the area that both bands have."""
    rows, columns = min(len(a), len(b)), min(a.shape[1], b.shape[1])
    a, b = a[:rows, :columns], b[:rows, :columns]
    gaps = _in_cells(np.maximum(a, b) - np.minimum(a, b), "constant")
    return np.asarray(gaps.max(axis=1).max(axis=(2, 3)) > _UNSEEN)


def _in_cells(band: Pixels, padding: str) -> Pixels:
    rows, columns = (-(-length // CELL) for length in band.shape[:2])
    spare = ((0, rows * CELL - len(band)), (0, columns * CELL - band.shape[1]), (0, 0))
    if spare != ((0, 0),) * 3:
        band = np.pad(band, spare, "edge") if padding == "edge" else np.pad(band, spare)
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


def _runs(flags: ArrayLike, gap: int) -> Iterator[tuple[int, int]]:
    places = np.flatnonzero(flags)
    for run in np.split(places, np.flatnonzero(np.diff(places) > gap + 1) + 1):
        if len(run):
            yield int(run[0]), int(run[-1]) + 1
