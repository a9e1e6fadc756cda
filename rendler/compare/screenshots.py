"""Comparing two pictures of which one has no VDOM. Their rows are aligned first."""

import zlib
from collections.abc import Iterator, Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein

from rendler.compare import cells, naming
from rendler.compare.blocks import compare_blocks, sketch
from rendler.compare.findings import group_of
from rendler.compare.outline import Outline
from rendler.compare.paint import owner_of
from rendler.compare.pixels import painted_over
from rendler.compare.raster import Raster
from rendler.images import Pixels
from rendler.model import Box, Finding
from rendler.model import FindingKind as Kind
from rendler.vdom import Rect

Areas = list[tuple[Box, Box]]  # in the reference and in the subject
_MOST_AREAS = 5
# What two browsers may differ by in a page's size: a share of it, plus some pixels.
_WIDTH_SLACK = (0.02, 0)
_HEIGHT_SLACK = (0.08, 80)


def changed_areas(before: Raster, after: Raster, masks: Sequence[Box], *, exact: bool) -> Areas:
    """The largest first."""
    if exact:
        return _by_equal_rows(before, after, masks)
    old, new = (np.concatenate(list(map(sketch, _bands(each, masks)))) for each in (before, after))
    return compare_blocks(old, new)


def screenshot_findings(
    rasters: tuple[Raster, Raster],
    outlines: Sequence[Outline | None],
    masks: Sequence[Box],
    *,
    exact: bool,
) -> list[Finding]:
    before, after = rasters
    findings = []
    for boxes in changed_areas(before, after, masks, exact=exact)[:_MOST_AREAS]:
        x, y, width, height = max(boxes, key=lambda box: box.width * box.height)
        name, selector, group = f"An area of {width} x {height} px at {x}, {y}", None, None
        for outline, box in zip(outlines, boxes, strict=True):
            if outline and (item := owner_of(Rect(*box), outline.items)):
                name, selector = naming.noun(item, outline), naming.selector(item, outline)
                group = naming.signature(item)
        severity = round(0.2 + 0.7 * min(1, width * height / (after.width * 800)) ** 0.5, 2)
        group = group_of(Kind.APPEARANCE, group or (x, y, width, height))
        findings.append(
            Finding(Kind.APPEARANCE, f"{name} looks different.", *boxes, selector, severity, group)
        )
    for kind, word, old, new, (share, pixels) in (
        (Kind.OVERFLOW, "wide", before.width, after.width, _WIDTH_SLACK),
        (Kind.RESIZED, "high", before.height, after.height, _HEIGHT_SLACK),
    ):
        is_explained = kind is Kind.RESIZED and (findings or masks)
        if abs(new - old) > (0 if exact else share * min(old, new) + pixels) and not is_explained:
            message = f"The page is {new:,} px {word}, not {old:,}."
            findings.append(Finding(kind, message, severity=0.5, group=group_of(kind)))
    return sorted(findings, key=lambda each: -each.severity)


def _bands(raster: Raster, masks: Sequence[Box]) -> Iterator[Pixels]:
    for index, band in enumerate(raster.bands()):
        yield painted_over(band, index * raster.band_rows, masks)


def _rows(raster: Raster, top: int, bottom: int, masks: Sequence[Box]) -> Pixels:
    return painted_over(raster.rows(top, bottom), top, masks)


def _by_equal_rows(before: Raster, after: Raster, masks: Sequence[Box]) -> Areas:
    width = min(before.width, after.width)
    old, new = (
        [zlib.crc32(row[:width].data) for band in _bands(each, masks) for row in band]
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
            areas.append(
                (size, Box(0, top, width, bottom - top), Box(0, start, width, stop - start))
            )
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
    """With those that only a few equal rows part made one."""
    joined: list[tuple[int, int, int, int]] = []
    for top, bottom, start, stop in blocks:
        if joined and top - joined[-1][1] < 2 * cells.CELL:
            top, _, start, _ = joined.pop()
        joined.append((top, bottom, start, stop))
    return joined
