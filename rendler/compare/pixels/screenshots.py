"""Where two screenshots differ, with no VDOM to go by. Their rows are aligned first."""

import zlib
from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein

from rendler.common.images import Pixels
from rendler.compare.pixels import cells
from rendler.compare.pixels.blocks import compare_blocks, sketch
from rendler.compare.pixels.raster import Raster
from rendler.compare.pixels.score import masked_bands, painted_over
from rendler.model.views import Box

Areas = list[tuple[Box, Box]]  # in the reference and in the subject


def changed_areas(before: Raster, after: Raster, masks: Sequence[Box], *, exact: bool) -> Areas:
    """The largest first."""
    if exact:
        return _by_equal_rows(before, after, masks)
    sketches = (list(map(sketch, masked_bands(each, masks))) for each in (before, after))
    return compare_blocks(*map(np.concatenate, sketches))


def _rows(raster: Raster, top: int, bottom: int, masks: Sequence[Box]) -> Pixels:
    return painted_over(raster.rows(top, bottom), top, masks)


def _by_equal_rows(before: Raster, after: Raster, masks: Sequence[Box]) -> Areas:
    width = min(before.width, after.width)
    old, new = (
        [zlib.crc32(row[:width].data) for band in masked_bands(each, masks) for row in band]
        for each in (before, after)
    )
    # Equal heights most often mean that nothing has moved, and then no alignment can be better.
    blocks = [(0, len(old), 0, len(new))]
    if len(old) != len(new):
        steps = Levenshtein.opcodes(old, new, score_hint=64)
        blocks = _joined(
            [(s.src_start, s.src_end, s.dest_start, s.dest_end) for s in steps if s.tag != "equal"]
        )
    areas: list[tuple[int, Box, Box]] = []
    for top, bottom, start, stop in blocks:
        if bottom - top != stop - start:
            size = width * max(bottom - top, stop - start) // cells.CELL**2
            boxes = Box(0, top, width, bottom - top), Box(0, start, width, stop - start)
            areas.append((size, *boxes))
            continue
        step = before.band_rows
        marks = [
            cells.changed(
                _rows(before, top + at, min(top + at + step, bottom), masks),
                _rows(after, start + at, min(start + at + step, stop), masks),
            )
            for at in range(0, bottom - top, step)
        ]
        for box, size in cells.regions(np.concatenate(marks), gap=4):
            areas.append((size, box._replace(y=box.y + top), box._replace(y=box.y + start)))
    return [(a, b) for _, a, b in sorted(areas, key=lambda each: -each[0])]


def _joined(blocks: list[tuple[int, int, int, int]]) -> list[tuple[int, int, int, int]]:
    """Joins the blocks that have only a few equal rows between them."""
    joined: list[tuple[int, int, int, int]] = []
    for top, bottom, start, stop in blocks:
        if joined and top - joined[-1][1] < 2 * cells.CELL:
            top, _, start, _ = joined.pop()
        joined.append((top, bottom, start, stop))
    return joined
