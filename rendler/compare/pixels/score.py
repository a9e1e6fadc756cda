"""The screenshot score: pixelmatch 5.3, run band by band so that tall pages fit in memory."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pybind11_pixelmatch as pixelmatch

from rendler.common.images import Picture, Pixels, band_rows
from rendler.compare.pixels.raster import Raster
from rendler.model.views import Box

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

    def __init__(
        self, a: Picture | Raster, b: Picture | Raster, threshold: float = THRESHOLD
    ) -> None:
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


def painted_over(band: Pixels, top: int, masks: Sequence[Box]) -> Pixels:
    """A band of rows from `top` on, with the masks in white."""
    within = [box for box in masks if box.y < top + len(band) and box.y + box.height > top]
    band = band.copy() if within else band
    for x, y, width, height in within:
        band[max(0, y - top) : y + height - top, max(0, x) : max(0, x + width)] = 255
    return band


def count_mismatched(a: Picture, b: Picture, threshold: float = THRESHOLD) -> PixelCount:
    counter, rows = PixelCounter(a, b, threshold), band_rows(max(a.width, b.width))
    for bands in zip(a.bands(rows), b.bands(rows), strict=False):
        counter.add(*bands)
    return counter.count()


def count_in_bands(a: Raster, b: Raster, masks: Sequence[Box]) -> PixelCount:
    counter = PixelCounter(a, b)
    for index, bands in enumerate(zip(a.bands(), b.bands(), strict=False)):
        counter.add(*(painted_over(band, index * a.band_rows, masks) for band in bands))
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
