"""What two captures have in common, and at which row each has it."""

import itertools
import zlib
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from rendler.common.images import Picture, band_rows
from rendler.compare.matching.item import Item
from rendler.compare.matching.outline import Outline
from rendler.compare.matching.pairing import match
from rendler.compare.pixels.cells import CELL, mean_colours
from rendler.compare.pixels.rows import align
from rendler.vdom import Rect

_TALLEST = 1000  # px. An element that is taller and holds nothing is a background.
_ROW_WEIGHT = 40  # of a row that is unlike the one above it. A line of text has about 15.
_STEP = 8  # levels of colour, from which a cell is unlike the one above it


class Anchor(NamedTuple):
    old: int  # its top in the reference
    new: int
    height: int  # that should not be cut through. An edge has none.
    weight: int  # about its width in px


def in_outlines(before: Outline, after: Outline) -> Iterator[Anchor]:
    """The lines and edges of all that the judge pairs. Nested boxes share an edge."""
    match(before, after, lambda _, __: ())
    found, shifts = dict[tuple[int, int, int], Anchor](), dict[Item | None, int]()
    for a in before.items:
        if (b := a.twin) and a.is_seen and b.is_seen:
            shift = shifts[a] = _shift(a, a.box, b.box, shifts.get(a.parent))
            for old, new in zip(a.lines, b.lines, strict=False):
                if (old & a.shown).area and (new & b.shown).area:
                    width, height = min(old.w, new.w), min(old.h, new.h)
                    solid = height if height <= _TALLEST and not a.children else 0
                    top = old.y + _shift(a, old, new, shift)
                    found[old.x, old.y, top] = Anchor(old.y, top, solid, width)
            if _is_block(a) and (a.box.bottom, b.box.bottom) == (a.shown.bottom, b.shown.bottom):
                foot = Anchor(a.box.bottom, b.box.bottom, 0, min(a.shown.w, b.shown.w))
                found.setdefault((a.box.x, foot.old, foot.new), foot)
    return iter(found.values())


def _is_block(item: Item) -> bool:
    return bool(item.tag) and item.display != "inline"


def _shift(item: Item, old: Rect, new: Rect, outer: int | None) -> int:
    """Browsers round the box of a line differently, so one that is 1 px off goes with its block."""
    own = new.y - old.y
    return outer if outer is not None and abs(own - outer) <= 1 and not _is_block(item) else own


def in_equal_rows(before: Picture, after: Picture) -> Iterator[Anchor]:
    """For screenshots from one browser. As for the judge, nothing has moved in equal heights."""
    if before.height == after.height:
        return
    width = min(before.width, after.width)
    old, new = (
        [zlib.crc32(row[:width].data) for band in x.bands(band_rows(x.width)) for row in band]
        for x in (before, after)
    )
    for block in Levenshtein.editops(old, new, score_hint=64).as_matching_blocks():
        steps = sum(x != y for x, y in itertools.pairwise(old[block.a : block.a + block.size]))
        yield Anchor(block.a, block.b, block.size, max(steps * _ROW_WEIGHT, block.size))


def in_like_rows(before: Picture, after: Picture) -> Iterator[Anchor]:
    """For screenshots from two browsers, to the nearest cell."""
    columns = min(before.width, after.width) // CELL or 1
    old, new = (
        np.concatenate([mean_colours(x) for x in each.bands(band_rows(each.width) // CELL * CELL)])
        for each in (before, after)
    )
    rows, _ = align(old[:, :columns], new[:, :columns])
    for row in range(1, len(old)):
        steps = (np.abs(old[row].astype(int) - old[row - 1]) > _STEP).any(axis=1).sum()
        if steps and rows[row] == rows[row - 1] + 1:
            yield Anchor(row * CELL, int(rows[row]) * CELL, 0, int(steps) * CELL)
