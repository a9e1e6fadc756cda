"""Whether findings name the element that a fault was seeded on.

Noise shifts the page from load to load, so the element's box is taken from the very captures
that were compared.
"""

from collections.abc import Sequence
from pathlib import PurePosixPath

from benchmarks.accuracy.cases import Case, Mode, Steps
from rendler.model.findings import Finding
from rendler.vdom import Element, Rect, Window

FIRST_FINDINGS = 3


def names_right_element(
    case: Case,
    mode: Mode,
    findings: Sequence[Finding],
    reference: Window | None,
    subject: Window | None,
) -> bool:
    """For a broken page's findings, worst first."""
    assert case.fault
    first = findings[:FIRST_FINDINGS]
    if case.fault.kind == "lost-stylesheet":
        name = PurePosixPath(case.fault.file or "").name
        return any(name in str(change.subject) for each in first for change in each.changes)
    boxes = true_boxes(case, mode, reference, subject)
    return any(
        true and box and _is_on(Rect(*box), true)
        for finding in first
        for box, true in zip((finding.reference_box, finding.subject_box), boxes, strict=True)
    )


def true_boxes(
    case: Case, mode: Mode, reference: Window | None, subject: Window | None
) -> tuple[Rect | None, Rect | None]:
    """On the reference and on the broken subject. None where the element is not there."""
    assert case.fault
    after = case.fault.after
    if after and mode == Mode.TWO_SOURCES:
        after = _through_wrappers(after, case.wrapped)
    return _box_of(reference, case.fault.before), _box_of(subject, after)


def _through_wrappers(steps: Steps, wrapped: Sequence[Steps]) -> Steps:
    result = []
    for depth, step in enumerate(steps):
        if steps[:depth] in wrapped:
            result.append(("DIV", 1))
        result.append(step)
    return tuple(result)


def _box_of(window: Window | None, steps: Steps | None) -> Rect | None:
    if not (steps and window and window.document):
        return None
    element = window.document.body
    for tag, nth in steps:
        element = element and _child(element, tag, nth)
    return element.page_box if element else None


def _child(parent: Element, tag: str, nth: int) -> Element | None:
    alike = (each for each in parent.children if each.tag_name == tag)
    # The VDOM leaves out what is not displayed, and then states the real number.
    return next((each for n, each in enumerate(alike, 1) if (each.get("nth") or n) == nth), None)


def _is_on(found: Rect, true: Rect) -> bool:
    shared = (found & true).area
    if not shared:
        return False
    overlaps_by_half = 2 * shared >= found.area + true.area - shared
    return overlaps_by_half or (true.contains(found) and 4 * shared >= true.area)
