"""What is drawn on a small area's background, in whatever shape: words, an icon, a bullet."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from rendler.common.images import Pixels
from rendler.compare.boxes import moved, overlap, relative_to
from rendler.compare.matching.item import NOWHERE
from rendler.compare.matching.outline import Outline
from rendler.compare.matching.styles import WHITE
from rendler.compare.pixels import cells
from rendler.compare.pixels.raster import Raster, Rasters
from rendler.compare.tolerances import UNSEEN
from rendler.vdom import Color, Rect

_FAINT = 20  # levels from the background, up to which a pixel is no ink
SAME_LETTERS = 0.6  # the least likeness
_SPACE = 7  # px
_LARGEST = 1200  # px across or down that are looked at


class Ink(NamedTuple):
    background: Color
    colour: Color  # of its strongest pixels
    tone: Color  # the mean of all
    contrast: int  # levels between its background and its colour
    pixels: int
    box: Rect  # around those
    is_on_one_colour: bool

    @property
    def is_blank(self) -> bool:
        return not self.pixels


def ink_in(
    raster: Raster, area: Rect, holes: Sequence[Rect] = (), *, faintest: float = 0.25
) -> Ink:
    """`faintest` is the share of the contrast from which a pixel is ink."""
    area = Rect(area.x, area.y, min(area.w, _LARGEST), min(area.h, _LARGEST)) & raster.page
    crop = raster.crop(area)
    is_kept = cells.uncovered(crop, [relative_to(area, each) for each in holes])
    if not is_kept.any():
        return Ink(WHITE, WHITE, WHITE, 0, 0, NOWHERE, True)
    # Whole pixels are picked faster than their channels.
    pixels = np.ascontiguousarray(crop).view(np.uint32)
    kept = pixels[is_kept].view(np.uint8)
    background = _median(kept[:: len(kept) // 500 | 1]).astype(np.uint8)
    gaps = cells.largest_channel(cells.gaps(crop, background)) * is_kept
    contrast = int(gaps.max())
    colour = _median(pixels[gaps >= 0.9 * contrast].view(np.uint8))
    y, x = np.nonzero(gaps > max(_FAINT, faintest * contrast))
    box = moved(cells.around(x, y), area[:2]) if len(x) else NOWHERE
    behind, strongest, tone = (
        Color(*map(int, each[:3].tolist()))
        for each in (background, colour, np.ones(len(kept)) @ kept / len(kept))
    )
    is_on_one_colour = bool(_median(gaps[is_kept]) <= UNSEEN)
    return Ink(behind, strongest, tone, contrast, len(x), box, is_on_one_colour)


def _median(values: Pixels) -> NDArray[np.float64]:
    """Along the first axis. For so few, `np.median` is mostly overhead."""
    ordered = np.sort(values, axis=0, kind="stable")
    return np.asarray(ordered[(len(values) - 1) // 2] / 2 + ordered[len(values) // 2] / 2)


def ink_beside_words(raster: Raster, outline: Outline, area: Rect) -> Ink:
    texts = (x for x in outline.near(area) if x.text and x.is_seen and not x.is_on_a_path)
    return ink_in(raster, area, [line for x in texts for line in x.lines if overlap(line, area)])


def pieces_in(raster: Raster, area: Rect) -> list[Rect]:
    """From left to right, with gaps between them that are wider than a space."""
    columns = np.flatnonzero((_strengths(raster, ink := ink_in(raster, area)) > _FAINT).any(axis=0))
    runs = np.split(columns, np.flatnonzero(np.diff(columns) > _SPACE) + 1)
    return [ink.box._replace(x=ink.box.x + int(x[0]), w=int(np.ptp(x)) + 1) for x in runs if len(x)]


def line_share(raster: Raster, area: Rect) -> float:
    """How much of the area's width its fullest row of ink takes. No row of letters is full."""
    is_ink = _strengths(raster, ink := ink_in(raster, area)) > max(_FAINT, ink.contrast // 4)
    return float(is_ink.sum(axis=1).max(initial=0) / max(1, area.w))


def likeness(rasters: Rasters, old: Ink, new: Ink) -> float:
    """1 for the same letters, and less for others: how well their least alike parts correlate."""
    width, height = max(old.box.w, new.box.w), max(old.box.h, new.box.h)
    ours, theirs = (
        _padded(_strengths(raster, ink), width, height, margin)
        for raster, ink, margin in zip(rasters, (old, new), (0, 1), strict=True)
    )
    least, letter = 1.0, min(ours.shape[1], max(6, round(0.8 * height)))
    for x in range(0, ours.shape[1] - letter + 1, 2):
        part = ours[:, x : x + letter]
        if part.std() > old.contrast * 0.75:
            shifted = sliding_window_view(theirs[:, x : x + letter + 2], part.shape)
            with np.errstate(invalid="ignore", divide="ignore"):
                values = np.corrcoef(part.ravel(), shifted.reshape(-1, part.size))[0, 1:]
            least = min(least, float(np.nan_to_num(values).max()))
    return least


def _strengths(raster: Raster, ink: Ink) -> Pixels:
    background = np.array([*ink.background[:3], 0], np.uint8)
    return cells.largest_channel(cells.gaps(raster.crop(ink.box), background))


def _padded(strengths: Pixels, width: int, height: int, margin: int) -> NDArray[np.float64]:
    """And smoothed, since a glyph may begin anywhere within a pixel."""
    rows, columns = strengths.shape
    spare = [(margin + 1, margin + 1 + each) for each in (height - rows, width - columns)]
    padded = np.pad(strengths.astype(float), spare)
    return np.asarray(padded[1:, 1:] + padded[1:, :-1] + padded[:-1, 1:] + padded[:-1, :-1])
