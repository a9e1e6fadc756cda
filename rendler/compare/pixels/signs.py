"""Small signs that no text of the VDOM stands for: icons, generated words, a canvas's labels."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from rendler.compare.api import Item, Outline, Rect, Sides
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
    areas = moved(grown(area, 1), owner.twin.shift_from(owner)), grown(area, 1)
    if not all(map(_is_a_sign, areas, (sides.before, sides.after), sides.rasters)):
        return False
    near = [grown(each, sides.tolerance.plain_shift) for each in areas]
    matches = map(_best_match, sides.rasters, areas, sides.rasters[::-1], near[::-1])
    return max(matches) < _SAME_SIGN


def _is_a_sign(area: Rect, outline: Outline, raster: Raster) -> bool:
    ink = ink_in(raster, grown(area, 3))
    lines = (
        line for each in outline.near(area) if each.text and each.is_seen for line in each.lines
    )
    is_clear = ink.contrast >= _CLEAR and ink.is_on_one_colour and raster.page.contains(area)
    return is_clear and not any(overlap(each, area) for each in lines)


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
