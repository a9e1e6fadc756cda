"""Noise by pixels alone, where a side has no VDOM. A side is its screenshot in each take."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rendler.compare.api import Box, Rect
from rendler.compare.noise import pixels
from rendler.compare.pixels import cells
from rendler.compare.pixels.raster import Raster
from rendler.compare.pixels.screenshots import changed_areas
from rendler.compare.tolerances import LEAST_AREA

Side = Sequence[Raster]
_LINE_HEIGHT = 6 * cells.CELL
_TOKEN_WIDTH = 8 * cells.CELL  # The rest of a time or an id, beside the digits that varied.


class Noise(NamedTuple):
    masks: list[Box]
    changed: list[Box]  # parts of them that differ between the sides even so
    has_varied: bool


def noise_of(before: Side, after: Side, *, exact: bool, has_other_words: bool) -> Noise:
    old, new = _varied_areas(before), _varied_areas(after)
    masks, changed = [], []
    for areas, others, ours, theirs in ((old, new, before, after), (new, old, after, before)):
        for area in areas:
            xs, ys = ([each.crop(area) for each in side] for side in (ours, theirs))
            is_words = has_other_words and area.h <= _LINE_HEIGHT  # Those are judged as text.
            is_steady = len(theirs) > 1 and not any((area & each).area for each in others)
            if exact and is_steady and not (is_words or pixels.is_ever_alike(xs, ys)):
                continue
            if part := _changed_part(xs, ys, exact=exact):
                changed.append(Box(area.x + part.x, area.y + part.y, part.w, part.h))
            spare = _TOKEN_WIDTH if is_words else 0
            masks.append(Box(area.x - spare, area.y, area.w + 2 * spare, area.h))
    return Noise(masks, changed, bool(old or new))


def _varied_areas(side: Side) -> list[Rect]:
    later = (each for each in dict.fromkeys(side) if each is not side[0])
    boxes = (box for each in later for box, _ in changed_areas(side[0], each, (), exact=True))
    return list(dict.fromkeys(Rect(*box) for box in boxes))


def _changed_part(ours: pixels.Crops, theirs: pixels.Crops, *, exact: bool) -> Rect | None:
    """Of an area that varies on our side."""
    if not pixels.has_one_size(ours, theirs):
        return None
    inner = np.s_[cells.CELL : -cells.CELL, cells.CELL : -cells.CELL]  # The area is of whole cells.
    if pixels.is_emptied(*([pixels.colours_of(x[inner]) for x in side] for side in (ours, theirs))):
        return Rect(0, 0, ours[0].shape[1], len(ours[0]))
    if not exact:
        return None
    sides = [(side, pixels.varied(side)) for side in (ours, theirs)]
    background = np.concatenate([each[marks][:, :3] for side, marks in sides for each in side])
    lost = pixels.one_sided_foreground(ours, theirs, background)
    if lost.sum() < LEAST_AREA:
        return None
    rows, columns = np.nonzero(lost)
    return cells.around(columns, rows)
