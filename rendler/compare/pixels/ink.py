"""What is drawn on a small area's background, in whatever shape: words, an icon, a bullet."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rendler.compare.boxes import moved, relative_to
from rendler.compare.matching.outline import NOWHERE
from rendler.compare.pixels import cells
from rendler.compare.pixels.raster import Raster
from rendler.vdom import Color, Rect

_FAINT = 20  # levels from the background, up to which a pixel is no ink
_LARGEST = 1200  # px across or down that are looked at


class Ink(NamedTuple):
    background: Color
    colour: Color  # of its strongest pixels
    contrast: int  # levels between the two
    pixels: int  # that have at least a third of that contrast
    box: Rect  # around those

    @property
    def is_blank(self) -> bool:
        return not self.pixels


def ink_in(raster: Raster, area: Rect, holes: Sequence[Rect] = ()) -> Ink:
    area = Rect(area.x, area.y, min(area.w, _LARGEST), min(area.h, _LARGEST)) & raster.page
    crop = raster.crop(area)
    is_kept = cells.uncovered(crop, [relative_to(area, each) for each in holes])
    if not is_kept.any():
        return Ink(Color(0, 0, 0), Color(0, 0, 0), 0, 0, NOWHERE)
    kept = crop[is_kept]
    background = np.median(kept[:: len(kept) // 500 | 1], axis=0).astype(np.uint8)
    gaps = cells.largest_channel(cells.gaps(crop, background)) * is_kept
    contrast = int(gaps.max())
    colour = np.median(crop[gaps >= 0.9 * contrast], axis=0).astype(np.uint8)
    y, x = np.nonzero(gaps > max(_FAINT, contrast // 3))
    box = moved(cells.around(x, y), area[:2]) if len(x) else NOWHERE
    return Ink(Color(*background[:3].tolist()), Color(*colour[:3].tolist()), contrast, len(x), box)
