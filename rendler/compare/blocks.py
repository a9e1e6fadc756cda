"""Pictures from different browsers, judged as if from across the room.

Glyphs, line breaks and small shifts differ between engines and mean nothing. So each picture is
reduced to a sketch, the sketches' rows are aligned, and what remains is an area whose colour occurs
nowhere near the same place in the other picture.
"""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from rendler.compare.align import Rows, align
from rendler.compare.cells import CELL, Marks, mean_colours, median, regions, surface_colours
from rendler.images import Pixels
from rendler.model import Box, Finding

# A sketch's channels. Text tints the tone, but leaves the surface as it is.
_TONE, _SURFACE = slice(0, 3), slice(3, 6)
_REACH = 3  # cells within which a colour counts as near
# By how many levels of 255, and in how many cells, each must lie outside the colours near by.
# Text that wraps differently changes the tone, so there it takes several lines' worth.
_LIMITS = ((_SURFACE, 24, 12), (_TONE, 24, 150))
_MIN_INSERTED_CELLS = 12


def sketch(band: Pixels) -> Pixels:
    return np.concatenate([mean_colours(band), surface_colours(band)], axis=2)


def compare_blocks(reference: Pixels, subject: Pixels) -> list[Finding]:
    """Takes two sketches. The largest difference comes first."""
    columns = min(reference.shape[1], subject.shape[1])
    reference, subject = _smooth(reference[:, :columns]), _smooth(subject[:, :columns])
    to_subject, to_reference = align(reference[..., _TONE], subject[..., _TONE])
    areas = [
        *((box, _beside(box, to_subject)) for box in _strange(reference, subject, to_subject)),
        *((_beside(box, to_reference), box) for box in _strange(subject, reference, to_reference)),
    ]
    findings: list[Finding] = []
    for here, there in sorted(areas, key=lambda pair: -max(map(_area, pair)))[:20]:
        if not any(each.subject_box and _touch(there, each.subject_box) for each in findings):
            size = max(here, there, key=_area)
            message = f"An area of {size.width} x {size.height} px at {there.x}, {there.y}"
            findings.append(Finding("appearance", f"{message} looks different.", here, there))
    return findings


def _smooth(cells: Pixels) -> Pixels:
    """Over 3 x 3 cells: the mean of the tones, and the median of the surfaces."""
    padded = np.pad(cells, ((1, 1), (1, 1), (0, 0)), "edge")
    tone, surface = padded[..., _TONE].astype(np.uint16), padded[..., _SURFACE]
    tone = tone[:-2] + tone[1:-1] + tone[2:]
    tone = (tone[:, :-2] + tone[:, 1:-1] + tone[:, 2:]) // 9
    surface = median(surface[:-2], surface[1:-1], surface[2:])
    surface = median(surface[:, :-2], surface[:, 1:-1], surface[:, 2:])
    return np.concatenate([tone.astype(np.uint8), surface], axis=2)


def _strange(picture: Pixels, other: Pixels, rows: Rows) -> Iterator[Box]:
    """The areas of `picture` that have no likeness near their place in `other`."""
    low, high = (_near(other, pick) for pick in (np.minimum, np.maximum))
    # A sidebar or a fixed element does not move with the rows, so it may also match in place.
    in_place = np.minimum(np.arange(len(picture)), len(other) - 1)
    excesses = [
        np.maximum(picture, high[place])
        - high[place]
        + low[place]
        - np.minimum(picture, low[place])
        for place in (rows, in_place)
    ]
    for channels, levels, cells in _LIMITS:
        moved, unmoved = (excess[..., channels].max(axis=2) > levels for excess in excesses)
        yield from (box for box, size in regions(moved & unmoved, gap=1) if size >= cells)
    # Rows that all stand beside one row of the other picture are missing from it.
    inserted: Marks = np.repeat(np.diff(rows, prepend=-1)[:, None] == 0, picture.shape[1], axis=1)
    for box, _ in regions(inserted, gap=0):
        if box.height >= _MIN_INSERTED_CELLS * CELL:
            yield box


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
