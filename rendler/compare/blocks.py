"""Pictures from different browsers, judged as if from across the room.

Glyphs, line breaks and small shifts differ between engines and mean nothing. So both pictures are
blurred and their rows aligned; what remains is an area whose colour occurs nowhere near the same
place in the other picture.
"""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from rendler.compare.align import Rows, align
from rendler.compare.cells import CELL, Marks, regions
from rendler.images import Pixels
from rendler.model import Box, Finding

_REACH = 3  # cells within which a colour counts as near
_LEVELS = 24  # by how much it must lie outside the colours near by
_MIN_CELLS = 24
_STRONG_LEVELS, _MIN_STRONG_CELLS = 96, 4
_MIN_INSERTED_CELLS = 12


def compare_blocks(reference: Pixels, subject: Pixels) -> list[Finding]:
    """Takes the cells' mean colours. The largest difference comes first."""
    columns = min(reference.shape[1], subject.shape[1])
    reference, subject = _blur(reference[:, :columns]), _blur(subject[:, :columns])
    to_subject, to_reference = align(reference, subject)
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


def _blur(cells: Pixels) -> Pixels:
    padded = np.pad(cells, ((1, 1), (1, 1), (0, 0)), "edge").astype(np.uint16)
    rows = padded[:-2] + padded[1:-1] + padded[2:]
    return np.asarray((rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:]) // 9, np.uint8)


def _strange(picture: Pixels, other: Pixels, rows: Rows) -> Iterator[Box]:
    """The areas of `picture` that have no likeness near their place in `other`."""
    lowest, highest = (_near(other, pick)[rows] for pick in (np.minimum, np.maximum))
    excess = (np.maximum(picture, highest) - highest + lowest - np.minimum(picture, lowest)).max(2)
    for levels, cells in ((_LEVELS, _MIN_CELLS), (_STRONG_LEVELS, _MIN_STRONG_CELLS)):
        yield from (box for box, size in regions(excess > levels, gap=1) if size >= cells)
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
