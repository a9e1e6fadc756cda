"""The look of a finding's box, as approvals of format 1 have it in place of fingerprints."""

import base64
import functools
from pathlib import Path

import numpy as np

from rendler.compare.pixels.score import painted_over
from rendler.model.findings import FindingKind
from rendler.model.views import Box
from rendler.report.screenshots import crop
from rendler.store.run import Run
from rendler.store.summaries import Problem

_KINDS = (FindingKind.APPEARANCE, FindingKind.IMAGE, FindingKind.ADDED, FindingKind.LAYOUT)
_CELLS = 3
_TALLEST = 4000  # px of an element that count


def look_of(run: Run, page: int, problem: Problem) -> str:
    """Its size, and the mean colours of its nine parts without the noise. It may have none."""
    if problem.difference.kind not in _KINDS or problem.finding is None:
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
