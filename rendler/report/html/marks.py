"""The boxes that are drawn on screenshots."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rendler.model.captures import Capture
from rendler.model.findings import Finding, FindingKind, Mask
from rendler.model.views import Box
from rendler.report.alignment import Alignment
from rendler.report.html.showings import Showing

Boxes = Sequence[Box | None]  # one for each of the screenshots that are on show
# The kinds of finding whose element is not to be seen in the reference, and in the subject.
_ABSENT = (FindingKind.ADDED,), (FindingKind.MISSING, FindingKind.INVISIBLE)


class Mark(NamedTuple):
    box: Box
    name: str  # finding-0, fault-0, minor-0, mask-0: the same on both sides
    label: str
    is_borrowed: bool = False  # The finding has no box on this side. This is the other side's.


def boxes_of(marked: Finding | Mask, showing: Showing, captures: Sequence[Capture]) -> Boxes:
    """A box that takes no room on the page is as good as none, if the other side has one."""
    both = marked.reference_box, marked.subject_box
    if showing.of_panes:
        both = (isinstance(marked, Finding) and marked.pane_boxes) or (None, None)
    boxes = [both[each.view == showing.subject] for each in captures]
    seen = [
        x if x and min(x.width, x.height, x.x + x.width, x.y + x.height) > 0 else None
        for x in boxes
    ]
    return seen if any(seen) else boxes


def marks_on(
    captures: Sequence[Capture], showing: Showing, alignment: Alignment
) -> list[list[Mark]]:
    """For each capture. The small ones lie on top, or they could not be clicked."""
    marks = [
        [
            Mark(alignment.place(side, box), name, label)
            for box, name, label in _own(capture, showing)
        ]
        for side, capture in enumerate(captures)
    ]
    for marked, name, label in _compared(showing):
        boxes = boxes_of(marked, showing, captures)
        placed = [box and alignment.place(side, box) for side, box in enumerate(boxes)]
        for side, (box, other) in enumerate(zip(placed, reversed(placed), strict=True)):
            if box:
                marks[side].append(Mark(box, name, label))
            elif other and isinstance(marked, Finding):
                remark = " not here" if marked.kind in _ABSENT[side] else ""
                marks[side].append(Mark(other, name, label + remark, is_borrowed=True))
    return [sorted(each, key=lambda mark: -mark.box.width * mark.box.height) for each in marks]


def _compared(showing: Showing) -> Iterator[tuple[Finding | Mask, str, str]]:
    if comparison := showing.comparison:
        yield from ((x, f"mask-{n}", "masked") for n, x in enumerate(comparison.masks))
        yield from (
            (x, f"finding-{at}", str(n)) for n, (at, x, _) in enumerate(showing.findings, 1)
        )
        yield from ((x, f"restated-{at}", "") for at, x in showing.restated)
        yield from ((x, f"minor-{n}", "minor") for n, x in enumerate(comparison.minor))


def _own(capture: Capture, showing: Showing) -> Iterator[tuple[Box, str, str]]:
    yield from ((box, f"mask-own-{n}", "--mask") for n, box in enumerate(capture.masks))
    for entry in showing.own(showing.faults + showing.minor_faults):
        boxes = (each.finding.subject_box for each in entry.faults if each.view == capture.view)
        yield from ((box, entry.name, entry.label) for box in boxes if box)
