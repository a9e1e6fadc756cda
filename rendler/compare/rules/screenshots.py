"""Comparing two pictures of which one has no VDOM. Their rows are aligned first."""

import zlib
from collections.abc import Iterator, Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein

from rendler.common.images import Pixels
from rendler.compare.findings import naming
from rendler.compare.findings.grouping import group_of
from rendler.compare.matching.outline import TRANSPARENT, Item, Outline
from rendler.compare.pixels import cells
from rendler.compare.pixels.areas import owner_of
from rendler.compare.pixels.blocks import compare_blocks, sketch
from rendler.compare.pixels.patches import grown
from rendler.compare.pixels.raster import Raster
from rendler.compare.pixels.score import painted_over
from rendler.model.findings import Finding
from rendler.model.findings import FindingKind as Kind
from rendler.model.views import Box
from rendler.vdom import Rect

Areas = list[tuple[Box, Box]]  # in the reference and in the subject
_MOST_AREAS = 5
_EDGE = 64  # px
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
    known: Sequence[Finding] = (),
    *,
    exact: bool,
    is_screen: bool = False,
    changed: Sequence[Box] = (),
) -> list[Finding]:
    """`known` come from the text. An area in which one of those lies is no further news.

    `changed` are areas under the masks that are known to differ.
    """
    before, after = rasters
    found = {each.group: each for each in known}
    added = [Rect(*x.subject_box) for x in known if x.kind is Kind.ADDED and x.subject_box]
    areas = changed_areas(before, after, masks, exact=exact) + [(box, box) for box in changed]
    has_cause = bool(known) or not all(_is_spill(each, after.height) for each in areas)
    for boxes in areas[:_MOST_AREAS]:
        area = Rect(*boxes[1])
        # Rows that have been pushed off one screen are not on the other.
        is_at_the_edge = min(box.y for box in boxes) >= after.height - _EDGE
        is_off = is_screen and (is_at_the_edge or (has_cause and _is_spill(boxes, after.height)))
        is_pushed_out = is_off and not (outlines[1] and _overlay(area, outlines[1]))
        is_beside_added = any((grown(each, 2 * cells.CELL) & area).area for each in added)
        if not (is_beside_added or is_pushed_out or (area.w <= cells.CELL and not exact)):
            finding = _finding(boxes, outlines, after.width)
            found.setdefault(finding.group, finding)
    findings = list(found.values())
    for kind, word, old, new, (share, pixels) in (
        (Kind.OVERFLOW, "wide", before.width, after.width, _WIDTH_SLACK),
        (Kind.RESIZED, "high", before.height, after.height, _HEIGHT_SLACK),
    ):
        is_explained = is_screen or (kind is Kind.RESIZED and (findings or masks))
        if abs(new - old) > (0 if exact else share * min(old, new) + pixels) and not is_explained:
            message = f"The page is {new:,} px {word}, not {old:,}."
            findings.append(Finding(kind, message, severity=0.5, group=group_of(kind)))
    return sorted(findings, key=lambda each: -each.severity)


def is_gap(a: Box, b: Box) -> bool:
    """Whether two boxes stand for rows that only one side has."""
    return 2 * min(a.height, b.height) < max(a.height, b.height)


def _is_spill(boxes: tuple[Box, Box], height: int) -> bool:
    """Rows of one side that would come after the other's last."""
    return is_gap(*boxes) and min(boxes, key=lambda box: box.height).y >= height - _EDGE


def _finding(boxes: tuple[Box, Box], outlines: Sequence[Outline | None], wide: int) -> Finding:
    x, y, width, height = max(boxes, key=lambda box: box.width * box.height)
    name, selector, group = f"An area of {width} x {height} px at {x}, {y}", None, None
    for outline, box in zip(outlines, boxes, strict=True):
        area = Rect(*box)
        if outline and (item := _overlay(area, outline) or owner_of(area, outline.items)):
            name, selector = naming.noun(item, outline), naming.selector(item, outline)
            group = naming.signature(item)
    severity = round(0.2 + 0.7 * min(1, width * height / (wide * 800)) ** 0.5, 2)
    group = group_of(Kind.APPEARANCE, group or (x, y, width, height))
    return Finding(Kind.APPEARANCE, f"{name} looks different.", *boxes, selector, severity, group)


def _overlay(area: Rect, outline: Outline) -> Item | None:
    """What lies over most of the area: one banner covers other things on each page."""
    for item in reversed(outline.items):
        position, shared = item.style.get("position"), (grown(item.shown, cells.CELL) & area).area
        if not (item.tag and item.has_ink and item.shown.area and shared):
            continue
        is_large = 2 * shared > area.area
        # A modal dialog dims all around it.
        if position == "fixed" and (is_large or item.tag == "DIALOG"):
            return item
        if position in ("absolute", "sticky") and is_large and _covers_words(item, outline):
            return item
    return None


def _covers_words(item: Item, outline: Outline) -> bool:
    is_opaque = item.style.get("backgroundColor", TRANSPARENT) != TRANSPARENT
    return is_opaque and any(
        each.text and (each.shown & item.shown).area and not item.holds(each)
        for each in outline.items
    )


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
