"""Comparing two screenshots, in one pass over their rows."""

from collections.abc import Sequence

import numpy as np

from rendler.compare import cells
from rendler.compare.blocks import compare_blocks, sketch
from rendler.compare.pixels import PixelCounter, paired_bands
from rendler.images import Picture
from rendler.model import Box, Finding

_MAX_AREAS = 5
# What two browsers may differ by in a page's size: a share of it, plus some pixels.
_WIDTH_SLACK = (0.02, 0)
_HEIGHT_SLACK = (0.08, 80)


def compare_screenshots(
    reference: Picture, subject: Picture, masks: Sequence[Box], *, exact: bool
) -> tuple[float, list[Finding]]:
    """The score and the findings. With `exact`, every visible change is one."""
    counter = PixelCounter(reference, subject)
    changes, before, after = [], [], []
    for a, b in paired_bands(reference, subject, masks):
        counter.add(a, b)
        if exact:
            changes.append(cells.changed(a, b))
        else:
            before.append(sketch(a))
            after.append(sketch(b))
    if exact:
        areas = _changed_areas(np.concatenate(changes))
    else:
        areas = compare_blocks(np.concatenate(before), np.concatenate(after))
    return counter.count().score, _sizes(reference, subject, exact=exact) + areas[:_MAX_AREAS]


def _changed_areas(changes: cells.Marks) -> list[Finding]:
    return [
        Finding(
            "appearance",
            f"An area of {box.width} x {box.height} px at {box.x}, {box.y} has changed.",
            box,
            box,
        )
        for box, _ in cells.regions(changes, gap=4)
    ]


def _sizes(reference: Picture, subject: Picture, *, exact: bool) -> list[Finding]:
    findings = []
    for kind, word, before, after, (share, pixels) in (
        ("width", "wide", reference.width, subject.width, _WIDTH_SLACK),
        ("height", "high", reference.height, subject.height, _HEIGHT_SLACK),
    ):
        if abs(after - before) > (0 if exact else share * min(before, after) + pixels):
            findings.append(Finding(kind, f"The page is {after:,} px {word}, not {before:,}."))
    return findings
