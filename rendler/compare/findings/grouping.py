"""From hits to findings: one for each cause, weighed and grouped, the worst first."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from rendler.compare.api import Box, Finding, Hit, Item, Kind
from rendler.compare.boxes import moved
from rendler.compare.findings import naming, selectors
from rendler.compare.findings.fingerprints import Fingerprints
from rendler.compare.suppressions import Suppression
from rendler.model.approvals import group_of
from rendler.model.views import Viewport
from rendler.vdom import Rect

Boxes = tuple[Box | None, Box | None]
SAME_CAUSE = Suppression("same-cause", "It is counted in a finding on an element like it.")
# For a change as large as the viewport. One as small as an icon gets about half.
_SEVERITY = {
    Kind.MISSING: 0.9, Kind.INVISIBLE: 0.9, Kind.OVERFLOW: 0.85, Kind.IMAGE: 0.8,
    Kind.CLIPPED: 0.8, Kind.OVERLAP: 0.8, Kind.LAYOUT: 0.7, Kind.ADDED: 0.6, Kind.TEXT: 0.6,
    Kind.MOVED: 0.55, Kind.RESIZED: 0.55, Kind.FONT: 0.5, Kind.COLOR: 0.5, Kind.APPEARANCE: 0.35,
}  # fmt: skip
# A hit of the first kinds takes in those of the second on its element, whose outcome it is.
_OUTCOMES = (Kind.OVERFLOW, Kind.CLIPPED, Kind.IMAGE)
_GEOMETRY = (Kind.MOVED, Kind.RESIZED, Kind.OVERLAP, Kind.LAYOUT)


def findings_of(hits: Sequence[Hit], fingerprints: Fingerprints | None = None) -> list[Finding]:
    """Minor ones need no approval, and so no fingerprints."""
    causes: dict[str, list[Hit]] = {}
    siblings = Counter(map(_sibling_key, hits))
    for hit in _joined(hits):
        group = _group(hit, has_peers=siblings[_sibling_key(hit)] > 1)
        causes.setdefault(group, []).append(hit)
    return worst_first(_finding(group, alike, fingerprints) for group, alike in causes.items())


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda each: -each.severity)


def one_for_each_group(findings: Iterable[Finding]) -> list[Finding]:
    """For the rules that make their own findings."""
    groups: dict[str | None, list[Finding]] = {}
    for each in findings:
        groups.setdefault(each.group, []).append(each)
    return worst_first(taking_in(first, others) for first, *others in groups.values())


def taking_in(finding: Finding, others: Iterable[Finding]) -> Finding:
    """The finding, standing for others that are not listed."""
    fingerprints = list(finding.fingerprints)
    for each in others:
        SAME_CAUSE.note(each.selector or "", *each.changes)
        fingerprints += each.fingerprints
    return replace(finding, fingerprints=tuple(dict.fromkeys(fingerprints)))


def layout_score(findings: Iterable[Finding]) -> float:
    """Each finding takes its severity's share of what is left."""
    return round(math.prod(1 - each.severity for each in findings), 4)


def prominence(area: int) -> float:
    """From 0, up to 1 for an area as large as the viewport."""
    return math.pow(min(1, area / (Viewport().width * Viewport().height)), 0.25)


def box_of(item: Item | None) -> Box | None:
    if not item:
        return None
    extent = item.outline.extent(item.element)
    return Box(*(extent if extent.area else item.element.box))


def _joined(hits: Sequence[Hit]) -> Iterable[Hit]:
    """One for each element and rule, with all its changes. Words and areas each stay their own."""
    joined: dict[object, Hit] = {}
    outcomes: dict[Item, Hit] = {}
    for hit in sorted(hits, key=lambda each: each.kind not in _OUTCOMES):
        element = hit.item.element
        if hit.kind in _OUTCOMES:
            outcomes.setdefault(element, hit)
        key = hit if hit.kind is Kind.TEXT or hit.area else (element, hit.rule, hit.shape)
        outcome = outcomes.get(element) if hit.kind in _GEOMETRY and not hit.shape else None
        if (first := outcome or joined.setdefault(key, hit)) is not hit:
            first.changes += [each for each in hit.changes if each not in first.changes]
            first.effects += hit.effects
    return joined.values()


def _sibling_key(hit: Hit) -> object:
    """Siblings of one sort that have the same kind of change have one cause."""
    return hit.kind, hit.item.parent, hit.item.tag


def _group(hit: Hit, *, has_peers: bool) -> str:
    if hit.kind is Kind.IMAGE:
        return group_of(hit.kind, hit.detail)
    item = hit.before or hit.item
    signature, detail = naming.signature(item), hit.detail
    # Paragraphs and cells that nothing names have one cause only if they have the same change.
    if not (detail or has_peers) and " " in signature:
        is_one_sided = hit.kind in (Kind.MISSING, Kind.ADDED)
        detail = item.outline.words(item, 20) if is_one_sided else repr(hit.changes[0])
    return group_of(hit.kind, signature, detail)


def _severity(alike: list[Hit]) -> float:
    def area(hit: Hit) -> int:
        items = filter(None, (hit.before, hit.after))
        return hit.area.area if hit.area else max(x.outline.extent(x).area for x in items)

    size, weight = prominence(sum(map(area, alike))), min(1, max(each.weight for each in alike))
    return round(_SEVERITY[alike[0].kind] * (1 + size) / 2 * (1 + weight) / 2, 2)


def _finding(group: str, alike: list[Hit], fingerprints: Fingerprints | None) -> Finding:
    hit, *others = sorted(alike, key=lambda each: each.shape is None)
    keys = (x for each in alike for x in fingerprints.of(each)) if fingerprints else ()
    for each in others:
        SAME_CAUSE.note(each.item, *each.changes)
    a, b = hit.before, hit.after
    if hit.kind is Kind.TEXT and not (a and b):  # Its element is on both sides.
        a, b = a or hit.item.element.twin, b or hit.item.element.twin
    item = b or hit.item
    described = a if a and not item.is_seen else item
    label = "" if hit.kind is Kind.TEXT else naming.label(described)
    boxes = box_of(a), box_of(b)
    if hit.area and b and hit.is_on_a_part and any(map(_is_block, b.children)):
        boxes = _on_both_sides(hit.area, a, b)
    noun = naming.noun(described, has_label=bool(label))
    if shape := hit.shape:
        words = naming.words_in_drawing(shape)
        noun, label = naming.noun_in_drawing(shape), "" if hit.kind is Kind.TEXT else words
        boxes = _boxes_in_drawing(hit, boxes)
    return hit.rule.finding(
        *hit.changes,
        noun=noun,
        label=label,
        count=len(alike),
        reference_box=boxes[0],
        subject_box=boxes[1],
        **selectors.selectors(item, shape),
        severity=_severity(alike),
        group=group,
        fingerprints=tuple(dict.fromkeys(keys)),
    )


def _boxes_in_drawing(hit: Hit, whole: Boxes) -> Boxes:
    a, b = hit.before, hit.after
    if hit.area and b:
        return _on_both_sides(hit.area, a, b)
    return Box(*a.box) if a else whole[0], Box(*b.box) if b else whole[1]


def _on_both_sides(area: Rect, before: Item | None, after: Item) -> Boxes:
    return Box(*moved(area, (before or after).shift_from(after))), Box(*area)


def _is_block(item: Item) -> bool:
    return bool(item.tag) and not item.display.startswith("inline")
