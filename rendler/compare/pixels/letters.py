"""A line of words by its columns of pixels, which stay much the same in any browser's glyphs."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from rendler.compare.pixels.raster import Raster
from rendler.vdom import Rect

Values = NDArray[np.float32]
_FLAT, _FAINT = 12, 72  # levels: of a background, and of ink in all three channels together
_BLANK = 0.2  # of the contrast, up to which a column has no letter in it
_WINDOW, _REACH = 96, 6  # px that are compared at a time, and by which they may have shifted
_MOST_WINDOWS = 3


@dataclass(frozen=True)
class Letters:
    line: Rect
    inks: Values  # for each column, how far its pixels are from the background in all
    spreads: Values  # for each column, between its faintest and its strongest pixel
    hue: Values  # the shares of red, green and blue in the step from the background
    contrast: float
    is_legible: bool  # It is clear to see, and on one colour.

    def longest_gap(self, contrast: float) -> int:
        inked = np.flatnonzero(self.spreads > _BLANK * contrast)
        return int(np.diff(inked, prepend=-1, append=len(self.spreads)).max()) - 1

    def hue_distance(self, other: "Letters") -> float:
        return float(np.abs(self.hue - other.hue).sum())

    def likeness(self, other: "Letters") -> float:
        """1 for the same words, and less for other, mirrored or blurred ones."""
        ours, theirs = (np.convolve(each.inks, (1, 2, 1), "same") for each in (self, other))
        width, size, least = len(ours), min(len(ours), _WINDOW), 1.0
        theirs = np.interp(np.linspace(0, len(theirs) - 1, width), np.arange(len(theirs)), theirs)
        shifted = sliding_window_view(np.pad(theirs, _REACH), size)
        for start in np.linspace(0, width - size, min(_MOST_WINDOWS, width // size)).astype(int):
            part, others = ours[start : start + size], shifted[start : start + 2 * _REACH + 1]
            if (spread := part.std()) > ours.std() / 4:
                scale = np.maximum(others.std(axis=1) * spread * size, 1)
                least = min(least, float((others @ (part - part.mean()) / scale).max()))
        return least


def letters_in(raster: Raster, line: Rect) -> Letters:
    crop = raster.crop(line)[..., :3].astype(np.float32)
    rim = crop[[0, -1], ::4].reshape(-1, 3)
    background = np.sort(rim, axis=0)[len(rim) // 2]
    steps = crop - background
    ink = np.abs(steps) @ np.ones(3, np.float32)
    spreads, total = ink.max(axis=0) - ink.min(axis=0), steps.sum(axis=0).sum(axis=0)
    is_flat = np.mean(np.abs(rim - background).max(axis=1) < _FLAT) > 0.8
    hue, contrast = total / max(1, np.abs(total).sum()), float(spreads.max())
    return Letters(
        line, ink.sum(axis=0), spreads, hue, contrast, bool(is_flat and contrast > _FAINT)
    )
