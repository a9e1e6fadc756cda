"""The screenshot score: pixelmatch 5.3, run band by band so that tall pages fit in memory."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pybind11_pixelmatch as pixelmatch

from rendler.compare.cells import CELL
from rendler.images import Picture, Pixels, band_rows
from rendler.model import Box

THRESHOLD = 0.1
# To tell anti-aliasing from change, pixelmatch looks at the neighbours of a pixel's neighbours.
_REACH = 2
_RED = (255, 0, 0, 255)


@dataclass(frozen=True)
class PixelCount:
    mismatched: int
    total: int

    @property
    def score(self) -> float:
        return 1 - self.mismatched / self.total


class PixelCounter:
    """Counts mismatched pixels. Area that only one picture has is mismatched."""

    def __init__(self, a: Picture, b: Picture, threshold: float = THRESHOLD) -> None:
        self._width, self._height = min(a.width, b.width), min(a.height, b.height)
        shared = self._width * self._height
        self._total = a.width * a.height + b.width * b.height - shared
        self._mismatched = self._total - shared
        self._options = pixelmatch.Options()
        self._options.threshold = threshold
        self._options.diffMask = True
        self._rows = 0
        self._tails = (np.empty((0, self._width, 4), np.uint8),) * 2

    def add(self, a: Pixels, b: Pixels) -> None:
        """Take the next band of each picture."""
        rows = min(len(a), len(b))
        if not rows:
            return
        # A band's last rows are judged with the next band, when their neighbours are known.
        first = max(0, len(self._tails[0]) - _REACH)
        a, b = (
            np.concatenate([tail, band[:rows, : self._width]])
            for tail, band in zip(self._tails, (a, b), strict=True)
        )
        self._rows += rows
        last = len(a) if self._rows == self._height else len(a) - _REACH
        self._tails = (a[-2 * _REACH :], b[-2 * _REACH :])
        if not np.array_equal(a.view(np.uint32), b.view(np.uint32)):
            marks = np.zeros_like(a)
            pixelmatch.pixelmatch(a, b, output=marks, options=self._options)
            self._mismatched += int(np.count_nonzero(marks[first:last].view(np.uint32)))

    def count(self) -> PixelCount:
        return PixelCount(self._mismatched, self._total)


def paired_bands(
    a: Picture, b: Picture, masks: Sequence[Box] = ()
) -> Iterator[tuple[Pixels, Pixels]]:
    """Both pictures in step, whole cells at a time. The shorter one ends in empty bands."""
    rows = band_rows(max(a.width, b.width)) // CELL * CELL
    streams = [(picture.bands(rows), picture.width) for picture in (a, b)]
    for top in range(0, max(a.height, b.height), rows):
        first, second = (
            _painted_over(next(bands, np.empty((0, width, 4), np.uint8)), top, masks)
            for bands, width in streams
        )
        yield first, second


def _painted_over(band: Pixels, top: int, masks: Sequence[Box]) -> Pixels:
    for x, y, width, height in masks:
        if y < top + len(band) and y + height > top:
            band[max(0, y - top) : y + height - top, max(0, x) : max(0, x + width)] = 255
    return band


def count_mismatched(a: Picture, b: Picture, threshold: float = THRESHOLD) -> PixelCount:
    counter = PixelCounter(a, b, threshold)
    for bands in paired_bands(a, b):
        counter.add(*bands)
    return counter.count()


def draw_difference(a: Picture, b: Picture, threshold: float = THRESHOLD) -> Pixels:
    """`a` faded, with mismatched pixels in red and anti-aliasing in yellow."""
    width, height = min(a.width, b.width), min(a.height, b.height)
    first, second = (np.ascontiguousarray(next(each.bands(height))[:, :width]) for each in (a, b))
    shared = np.zeros_like(first)
    options = pixelmatch.Options()
    options.threshold = threshold
    pixelmatch.pixelmatch(first, second, output=shared, options=options)
    canvas = np.zeros((max(a.height, b.height), max(a.width, b.width), 4), np.uint8)
    for picture in (a, b):
        canvas[: picture.height, : picture.width] = _RED
    canvas[:height, :width] = shared
    return canvas
