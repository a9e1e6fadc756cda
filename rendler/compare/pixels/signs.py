"""Small signs that no text of the VDOM stands for: icons, generated words, a canvas's labels."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from rendler.compare.api import Item, Rect, Sides
from rendler.compare.boxes import grown, moved, overlap
from rendler.compare.pixels.ink import ink_in
from rendler.compare.pixels.raster import Raster
from rendler.compare.tolerances import TWO_BROWSERS

_HEIGHTS, _WIDTHS = range(6, 41), range(6, 81)  # px
_CLEAR = 80  # levels of contrast
_SAME_SIGN = 0.6  # the least correlation


def is_another_sign(area: Rect, owner: Item, sides: Sides) -> bool:
    """Whether each side has one there, of which the other has no likeness anywhere near."""
    if sides.tolerance is not TWO_BROWSERS or area.h not in _HEIGHTS or area.w not in _WIDTHS:
        return False
    if not owner.twin or owner.tag == "IMG" or owner.has_background_image:  # They are scaled.
        return False
    areas, reach = (
        (moved(grown(area, 1), owner.twin.shift_from(owner)), grown(area, 1)),
        sides.tolerance.plain_shift,
    )
    for outline, raster, box in zip((sides.before, sides.after), sides.rasters, areas, strict=True):
        ink = ink_in(raster, grown(box, 3))
        lines = (line for x in outline.near(box) if x.text and x.is_seen for line in x.lines)
        is_clear = (
            ink.contrast >= _CLEAR
            and ink.is_on_one_colour
            and raster.page.contains(grown(box, reach))
        )
        if not is_clear or any(overlap(each, box) for each in lines):
            return False
    return all(
        _best_match(sides.rasters[x], areas[x], sides.rasters[1 - x], grown(areas[1 - x], reach))
        < _SAME_SIGN
        for x in (0, 1)
    )


def _best_match(ours: Raster, area: Rect, theirs: Raster, around: Rect) -> float:
    """The correlation at the best place. Both are smoothed, since a sign may lie between pixels."""
    sign, near = (
        raster.crop(box)[..., :3].sum(axis=2, dtype=np.float32)
        for raster, box in ((ours, area), (theirs, around))
    )
    sign, near = (x[1:, 1:] + x[1:, :-1] + x[:-1, 1:] + x[:-1, :-1] for x in (sign, near))
    places = sliding_window_view(near, sign.shape).reshape(-1, sign.size)
    scale = np.maximum(places.std(axis=1) * sign.std() * sign.size, 1)
    return float((places @ (sign - sign.mean()).ravel() / scale).max())
