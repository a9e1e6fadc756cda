"""How a finding's element looks, in a line. "Looks different" alone would fit any later change."""

import base64
import functools
import re
from pathlib import Path

import numpy as np

from rendler.compare.pixels.score import painted_over
from rendler.model.findings import FindingKind
from rendler.model.views import Box
from rendler.report.screenshots import crop
from rendler.store.run import Run
from rendler.store.summaries import Problem

LOOK = re.compile(r"(\d{1,7})x(\d{1,7}) ([A-Za-z0-9+/]{36})")
_KINDS = (FindingKind.APPEARANCE, FindingKind.IMAGE, FindingKind.ADDED, FindingKind.LAYOUT)
_CELLS = 3
_TALLEST = 4000  # px of an element that count
# Enough for another rounding of its place, or a new browser's anti-aliasing.
_SIZE_SLACK, _SHADE_SLACK = 2, 3


def has_look(problem: Problem) -> bool:
    return problem.difference.kind in _KINDS


def look_of(run: Run, page: int, problem: Problem) -> str:
    """Its size, and the mean colours of its nine parts without the noise. It may have none."""
    if not has_look(problem) or problem.finding is None:
        return ""
    record, view = run.record(run.page(page)), problem.difference.view
    comparison = next((x for x in record.comparisons.values() if x.subject == view), None)
    if comparison is None or problem.finding >= len(comparison.findings):
        return ""
    box, capture = comparison.findings[problem.finding].subject_box, record.captures[view]
    if not (box and capture.image):
        return ""
    masks = (*capture.masks, *(x.subject_box for x in comparison.masks if x.subject_box))
    return _look(run.blobs.existing(capture.image), box, masks)


@functools.lru_cache(100_000)  # A list asks again for each of its rows.
def _look(picture: Path, box: Box, masks: tuple[Box, ...]) -> str:
    left, top = max(box.x, 0), max(box.y, 0)
    part = box._replace(width=max(box.width, _CELLS), height=min(max(box.height, _CELLS), _TALLEST))
    image = crop(picture.read_bytes(), part)
    if image is None or min(image.width, image.height) < _CELLS:
        return ""
    pixels = painted_over(image.numpy(), top, [each._replace(x=each.x - left) for each in masks])
    means = [
        cell.mean(axis=(0, 1))
        for row in np.array_split(pixels, _CELLS)
        for cell in np.array_split(row, _CELLS, axis=1)
    ]
    shades = base64.b64encode(np.round(means).astype(np.uint8).tobytes()).decode()
    return f"{box.width}x{box.height} {shades}"


def are_alike(approved: str, seen: str) -> bool:
    a, b = LOOK.fullmatch(approved), LOOK.fullmatch(seen)
    if not (a and b):
        return not approved
    shades = zip(base64.b64decode(a[3]), base64.b64decode(b[3]), strict=True)
    is_as_large = all(abs(int(a[side]) - int(b[side])) <= _SIZE_SLACK for side in (1, 2))
    return is_as_large and all(abs(old - new) <= _SHADE_SLACK for old, new in shades)
