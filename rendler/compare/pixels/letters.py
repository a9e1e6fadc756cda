"""A line of words by its columns of pixels, which stay much the same in any browser's glyphs."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rendler.compare.pixels.raster import Raster
from rendler.vdom import Rect

# A long page has 50,000 lines, so this avoids numpy's slower helpers, such as `std` and `pad`.
Values = NDArray[np.float64]
_FLAT, _FAINT = 12, 72  # levels: of a background, and of ink in all three channels together
_BLANK = 0.2  # of the contrast, up to which a column has no letter in it
_WINDOW, _REACH = 96, 6  # px that are compared at a time, and by which they may have shifted
_MOST_WINDOWS = 3
_SMOOTHING = np.array([1.0, 2.0, 1.0])


@dataclass(frozen=True, slots=True)
class Letters:
    line: Rect
    inks: Values  # for each column, how far its pixels are from the background in all
    spreads: NDArray[np.int16]  # for each column, between its faintest and its strongest pixel
    hue: list[float]  # the shares of red, green and blue in the step from the background
    contrast: float
    is_legible: bool  # It is clear to see, and on one colour.

    def longest_gap(self, contrast: float) -> int:
        return max(map(len, (self.spreads > _BLANK * contrast).tobytes().split(b"\1")))

    def hue_distance(self, other: "Letters") -> float:
        return sum(abs(x - y) for x, y in zip(self.hue, other.hue, strict=True))

    def is_like(self, other: "Letters", least: float) -> bool:
        """Also from their first to their last letters: one browser's line may hold a space too."""
        return (
            _likeness(self.inks, other.inks) >= least
            or _likeness(self._without_margins(), other._without_margins()) >= least
        )

    def _without_margins(self) -> Values:
        inked = np.flatnonzero(self.spreads > _BLANK * self.contrast)
        return self.inks[inked[0] : inked[-1] + 1]


def _likeness(ours: Values, theirs: Values) -> float:
    """1 for the same words, and less for other, mirrored or blurred ones."""
    ours, theirs = np.correlate(ours, _SMOOTHING, "same"), np.correlate(theirs, _SMOOTHING, "same")
    width, size, least = len(ours), min(len(ours), _WINDOW), 1.0
    stretched = np.zeros(width + 2 * _REACH)
    columns = np.arange(width) * ((len(theirs) - 1) / (width - 1))
    stretched[_REACH:-_REACH] = np.interp(columns, np.arange(len(theirs)), theirs)
    ones, count = np.ones(size), min(_MOST_WINDOWS, width // size)
    variance = ours @ ours / width - (ours.sum() / width) ** 2
    for start in (each * (width - size) // max(1, count - 1) for each in range(count)):
        part, others = ours[start : start + size], stretched[start : start + size + 2 * _REACH]
        part = part - part @ ones / size
        if (squares := part @ part) / size > variance / 16:
            # Pearson's correlation, at each shift.
            their_squares = np.correlate(others**2, ones) - np.correlate(others, ones) ** 2 / size
            scale = np.sqrt(np.maximum(their_squares * squares, 1))
            least = min(least, float((np.correlate(others, part) / scale).max()))
    return least


def letters_in(raster: Raster, line: Rect) -> Letters:
    channels = raster.crop(line).transpose(2, 0, 1)[:3].astype(np.int16, order="C")
    rim = channels[:, :: max(1, channels.shape[1] - 1), ::4].reshape(3, -1)
    background = np.sort(rim)[:, rim.shape[1] // 2, None]
    is_flat = np.count_nonzero(np.abs(rim - background).max(axis=0) < _FLAT) > 0.8 * rim.shape[1]
    channels -= background[..., None]
    totals = channels.reshape(3, -1).sum(axis=1).tolist()
    red, green, blue = np.abs(channels)
    ink = red + green + blue
    spreads = ink.max(axis=0) - ink.min(axis=0)
    whole, contrast = max(1, sum(map(abs, totals))), float(spreads.max())
    hue, inks = [each / whole for each in totals], ink.sum(axis=0, dtype=np.int32).astype(float)
    return Letters(line, inks, spreads, hue, contrast, bool(is_flat and contrast > _FAINT))
