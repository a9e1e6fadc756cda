"""Screenshots from different browsers, compared at a low resolution.

Glyphs, line breaks and small shifts differ between browsers and mean nothing. So each screenshot is
reduced to a sketch, the sketches' rows are aligned, and what remains is an area whose colour occurs
nowhere near the same place in the other screenshot.
"""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from rendler.common.images import Pixels
from rendler.compare.pixels.cells import CELL, Marks, gaps, mean_colours, regions, surfaces
from rendler.compare.pixels.rows import Rows, align
from rendler.model.views import Box

_TONE, _SURFACE, _SPREAD = slice(0, 3), slice(3, 6), 6  # a sketch's channels
_REACH = 3  # cells within which a colour counts as near
# Colours are in levels from 0 to 255, and areas in cells.
_SOLID_SPREAD = 6
_SURFACE_LEVELS, _SURFACE_CELLS = 12, 10
# Text that wraps differently changes the tone, so there it takes several lines' worth.
_TONE_LEVELS, _TONE_CELLS = 24, 150
_INSERTED_ROWS = 12


def sketch(band: Pixels) -> Pixels:
    return np.concatenate([mean_colours(band), *surfaces(band)], axis=2)


def compare_blocks(reference: Pixels, subject: Pixels) -> list[tuple[Box, Box]]:
    """Takes two sketches. Gives each difference's box in both, the largest first."""
    columns = min(reference.shape[1], subject.shape[1])
    reference, subject = _blurred(reference[:, :columns]), _blurred(subject[:, :columns])
    to_subject, to_reference = align(reference[..., _TONE], subject[..., _TONE])
    areas = [
        *((box, _beside(box, to_subject)) for box in _unmatched(reference, subject, to_subject)),
        *(
            (_beside(box, to_reference), box)
            for box in _unmatched(subject, reference, to_reference)
        ),
    ]
    distinct: list[tuple[Box, Box]] = []
    for here, there in sorted(areas, key=lambda pair: -max(map(_area, pair))):
        if not any(_touch(there, other) for _, other in distinct):
            distinct.append((here, there))
    return distinct


def _blurred(cells: Pixels) -> Pixels:
    """With each tone the mean of 3 x 3 cells."""
    tones = np.pad(cells[..., _TONE], ((1, 1), (1, 1), (0, 0)), "edge").astype(np.uint16)
    tones = tones[:-2] + tones[1:-1] + tones[2:]
    blurred = cells.copy()
    blurred[..., _TONE] = (tones[:, :-2] + tones[:, 1:-1] + tones[:, 2:]) // 9
    return blurred


def _unmatched(own: Pixels, other: Pixels, rows: Rows) -> Iterator[Box]:
    """The areas of one sketch whose colours the other does not have near their place."""
    # A sidebar or a fixed element does not move with the rows, so it may also match in place.
    places = (rows, np.minimum(np.arange(len(own)), len(other) - 1))
    for marks, least in (
        (_unmatched_surfaces(own, other, places), _SURFACE_CELLS),
        (_unmatched_tones(own[..., _TONE], other[..., _TONE], places), _TONE_CELLS),
    ):
        yield from (box for box, size in regions(marks, gap=1) if size >= least)
    # Rows that all stand beside one row of the other screenshot are missing from it.
    inserted = np.broadcast_to(np.diff(rows, prepend=-1)[:, None] == 0, own.shape[:2])
    yield from (box for box, _ in regions(inserted, gap=0) if box.height >= _INSERTED_ROWS * CELL)


def _unmatched_surfaces(own: Pixels, other: Pixels, places: Sequence[Rows]) -> Marks:
    """Cells of one solid colour, which no cell near by has."""
    ours, theirs = own[..., _SURFACE], other[..., _SURFACE]
    y, x = np.nonzero((own[..., _SPREAD] <= _SOLID_SPREAD) & _unlike(ours, theirs[places[0]]))
    steps = range(-_REACH, _REACH + 1)
    for rows, down, across in itertools.product(places, steps, steps):
        row = np.clip(rows[y] + down, 0, len(other) - 1)
        unmatched = _unlike(ours[y, x], theirs[row, np.clip(x + across, 0, other.shape[1] - 1)])
        y, x = y[unmatched], x[unmatched]
    marks = np.zeros(own.shape[:2], bool)
    marks[y, x] = True
    return marks


def _unlike(a: Pixels, b: Pixels) -> Marks:
    return _in_any_channel(gaps(a, b) > _SURFACE_LEVELS)


def _unmatched_tones(ours: Pixels, theirs: Pixels, places: Sequence[Rows]) -> Marks:
    """Cells that are darker or lighter than all cells near by."""
    low = np.maximum(_near(theirs, np.minimum), _TONE_LEVELS) - _TONE_LEVELS
    high = np.minimum(_near(theirs, np.maximum), 255 - _TONE_LEVELS) + _TONE_LEVELS
    moved, in_place = (_in_any_channel((ours < low[rows]) | (ours > high[rows])) for rows in places)
    return moved & in_place


def _in_any_channel(flags: Marks) -> Marks:
    return flags[..., 0] | flags[..., 1] | flags[..., 2]


def _near(cells: Pixels, pick: np.ufunc) -> Pixels:
    cells = np.pad(cells, ((_REACH, _REACH), (_REACH, _REACH), (0, 0)), "edge")
    for axis in (0, 1):
        windows = np.moveaxis(sliding_window_view(cells, 2 * _REACH + 1, axis), -1, 0)
        cells = windows[0]
        for shifted in windows[1:]:
            cells = pick(cells, shifted)
    return cells


def _beside(box: Box, rows: Rows) -> Box:
    top, bottom = (int(rows[y // CELL]) for y in (box.y, box.y + box.height - 1))
    return Box(box.x, top * CELL, box.width, (bottom - top + 1) * CELL)


def _area(box: Box) -> int:
    return box.width * box.height


def _touch(a: Box, b: Box) -> bool:
    across = a.x <= b.x + b.width and b.x <= a.x + a.width
    return across and a.y <= b.y + b.height and b.y <= a.y + a.height
