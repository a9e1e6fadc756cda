"""What is drawn on a small area's background, in whatever shape: words, an icon, a bullet."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from rendler.compare.boxes import moved, relative_to
from rendler.compare.matching.outline import NOWHERE
from rendler.compare.matching.styles import WHITE
from rendler.compare.pixels import cells
from rendler.compare.pixels.raster import Raster
from rendler.vdom import Color, Rect

_FAINT = 20  # levels from the background, up to which a pixel is no ink
_LARGEST = 1200  # px across or down that are looked at


class Ink(NamedTuple):
    background: Color
    colour: Color  # of its strongest pixels
    tone: Color  # the mean of all
    contrast: int  # levels between its background and its colour
    pixels: int
    box: Rect  # around those

    @property
    def is_blank(self) -> bool:
        return not self.pixels


def likeness(first: Raster, old: Ink, second: Raster, new: Ink) -> float:
    """From 1 for two inks of one shape, to 0 and less. It is how well their pixels correlate."""
    size = max(old.box.w, new.box.w), max(old.box.h, new.box.h)
    ours, theirs = _strengths(first, old, size, 1), _strengths(second, new, size, 2)
    shifted = sliding_window_view(theirs, ours.shape).reshape(-1, ours.size)
    with np.errstate(invalid="ignore"):
        return float(np.nan_to_num(np.corrcoef(ours.ravel(), shifted)[0, 1:]).max())


def _strengths(raster: Raster, ink: Ink, size: tuple[int, int], margin: int) -> NDArray[np.float64]:
    """Smoothed across, since a glyph may begin anywhere within a pixel."""
    crop = raster.crop(ink.box)
    gaps = cells.largest_channel(cells.gaps(crop, np.array([*ink.background[:3], 0], np.uint8)))
    spare = (margin, margin + size[1] - ink.box.h), (margin + 1, margin + size[0] - ink.box.w)
    padded = np.pad(gaps.astype(float), spare)
    return np.asarray(padded[:, 1:] + padded[:, :-1])


def ink_in(
    raster: Raster, area: Rect, holes: Sequence[Rect] = (), *, faintest: float = 0.25
) -> Ink:
    """`faintest` is the share of the contrast from which a pixel is ink."""
    area = Rect(area.x, area.y, min(area.w, _LARGEST), min(area.h, _LARGEST)) & raster.page
    crop = raster.crop(area)
    is_kept = cells.uncovered(crop, [relative_to(area, each) for each in holes])
    if not is_kept.any():
        return Ink(WHITE, WHITE, WHITE, 0, 0, NOWHERE)
    kept = crop[is_kept]
    background = np.median(kept[:: len(kept) // 500 | 1], axis=0).astype(np.uint8)
    gaps = cells.largest_channel(cells.gaps(crop, background)) * is_kept
    contrast = int(gaps.max())
    colour = np.median(crop[gaps >= 0.9 * contrast], axis=0).astype(np.uint8)
    y, x = np.nonzero(gaps > max(_FAINT, faintest * contrast))
    box = moved(cells.around(x, y), area[:2]) if len(x) else NOWHERE
    behind, strongest, tone = (
        Color(*map(int, each[:3])) for each in (background, colour, kept.mean(axis=0))
    )
    return Ink(behind, strongest, tone, contrast, len(x), box)
