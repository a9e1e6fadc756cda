"""The screenshot score: pixelmatch 5.3, run band by band so that tall pages fit in memory."""

from collections.abc import Iterable, Iterator, Sequence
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


def count_mismatched(a: Picture, b: Picture, threshold: float = THRESHOLD) -> PixelCount:
    rows = band_rows(max(a.width, b.width))
    return _count(a, b, zip(a.bands(rows), b.bands(rows), strict=False), threshold)


def screenshot_score(a: Raster, b: Raster, masks: Sequence[Box]) -> float:
    bands = zip(masked_bands(a, masks), masked_bands(b, masks), strict=False)
    return _count(a, b, bands, THRESHOLD).score


def _count(
    a: Picture | Raster, b: Picture | Raster, bands: Iterable[Sequence[Pixels]], threshold: float
) -> PixelCount:
    """Area that only one screenshot has is mismatched."""
    width, height = min(a.width, b.width), min(a.height, b.height)
    total = a.width * a.height + b.width * b.height - width * height
    mismatched, done = total - width * height, 0
    options = pixelmatch.Options()
    options.threshold, options.diffMask = threshold, True
    old = new = np.empty((0, width, 4), np.uint8)
    for band_a, band_b in bands:
        rows = min(len(band_a), len(band_b))
        done += rows
        # A band's last rows are judged with the next band, when their neighbours are known.
        old, new = old[-2 * _REACH :], new[-2 * _REACH :]
        first = max(0, len(old) - _REACH)
        old = np.concatenate([old, band_a[:rows, :width]])
        new = np.concatenate([new, band_b[:rows, :width]])
        last = len(old) if done == height else len(old) - _REACH
        if not np.array_equal(old.view(np.uint32), new.view(np.uint32)):
            marks = np.zeros_like(old)
            pixelmatch.pixelmatch(old, new, output=marks, options=options)
            mismatched += int(np.count_nonzero(marks[first:last].view(np.uint32)))
    return PixelCount(mismatched, total)


def masked_bands(raster: Raster, masks: Sequence[Box]) -> Iterator[Pixels]:
    for index, band in enumerate(raster.bands()):
        yield painted_over(band, index * raster.band_rows, masks)


def painted_over(band: Pixels, top: int, masks: Sequence[Box]) -> Pixels:
    """A band of rows from `top` on, with the masks in white."""
    within = [box for box in masks if box.y < top + len(band) and box.y + box.height > top]
    band = band.copy() if within else band
    for x, y, width, height in within:
        band[max(0, y - top) : y + height - top, max(0, x) : max(0, x + width)] = 255
    return band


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
