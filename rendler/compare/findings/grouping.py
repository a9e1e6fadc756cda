"""From changes to findings: one for each cause, worded, weighed and grouped, the worst first."""

import hashlib
import math
from collections import Counter
from collections.abc import Iterable, Sequence

from rendler.compare.findings import naming
from rendler.compare.matching.outline import Item
from rendler.compare.matching.sides import Change, Sides
from rendler.model.findings import Finding
from rendler.model.findings import FindingKind as Kind
from rendler.model.views import Box
from rendler.vdom import Rect

MOST_FINDINGS = 20
# For a change of the size of a window. An icon's gets about half.
_SEVERITY = {
    Kind.BLANK: 1.0, Kind.RESOURCE: 0.95, Kind.MISSING: 0.9, Kind.INVISIBLE: 0.9,
    Kind.OVERFLOW: 0.85, Kind.IMAGE: 0.8, Kind.CLIPPED: 0.8, Kind.OVERLAP: 0.8, Kind.LAYOUT: 0.7,
    Kind.ADDED: 0.6, Kind.TEXT: 0.6, Kind.MOVED: 0.55, Kind.RESIZED: 0.55, Kind.FONT: 0.5,
    Kind.COLOR: 0.5, Kind.APPEARANCE: 0.35,
}  # fmt: skip
_WINDOW_AREA = 1280 * 800
_BLANK = 0.02  # of the reference's ink
# These say more of the same element than the others do.
_TELLING = (Kind.OVERFLOW, Kind.CLIPPED, Kind.INVISIBLE, Kind.IMAGE)


def findings_of(changes: Sequence[Change], sides: Sides) -> list[Finding]:
    if changes and (blank := _blank(sides)):
        return [blank]
    causes: dict[str, list[Change]] = {}
    broods = Counter(map(_brood, changes))
    for change in _one_for_each_element(changes):
        group = _group(change, sides, has_kin=broods[_brood(change)] > 1)
        causes.setdefault(group, []).append(change)
    weighed = [(_severity(alike, sides), group, alike) for group, alike in causes.items()]
    weighed.sort(key=lambda each: -each[0])
    return [_finding(*each, sides) for each in weighed[:MOST_FINDINGS]]


def layout_score(findings: Iterable[Finding]) -> float:
    """Each finding takes its severity's share of what is left."""
    return round(math.prod(1 - each.severity for each in findings), 4)


def group_of(*parts: object) -> str:
    return hashlib.sha256(repr([str(each) for each in parts]).encode()).hexdigest()[:8]


def box_of(item: Item | None, sides: Sides, *, is_before: bool) -> Box | None:
    outline = sides.before if is_before else sides.after
    return Box(*outline.extent(item.element)) if item else None


def _one_for_each_element(changes: Sequence[Change]) -> Iterable[Change]:
    chosen: dict[object, Change] = {}
    for change in sorted(changes, key=lambda each: each.kind not in _TELLING):
        is_about_words = change.kind is Kind.TEXT or change.area is not None
        chosen.setdefault(change if is_about_words else change.item.element, change)
    return chosen.values()


def _brood(change: Change) -> object:
    """Siblings of one sort that have the same kind of change have one cause."""
    return change.kind, change.item.parent, change.item.tag


def _group(change: Change, sides: Sides, *, has_kin: bool) -> str:
    if change.kind is Kind.IMAGE:
        return group_of(change.kind, change.detail)
    item = change.before or change.item
    signature, detail = naming.signature(item), change.detail
    # Paragraphs and cells that nothing names have one cause only if the same has befallen them.
    if not (detail or has_kin) and " " in signature:
        is_gone = change.kind in (Kind.MISSING, Kind.ADDED)
        outline = sides.before if change.before else sides.after
        detail = outline.words(item, 20) if is_gone else change.phrase
    return group_of(change.kind, signature, detail)


def _severity(alike: list[Change], sides: Sides) -> float:
    def area(change: Change) -> int:
        if change.area:
            return change.area.area
        boxes = ((sides.before, change.before), (sides.after, change.after))
        return max(outline.extent(item).area for outline, item in boxes if item)

    size = math.pow(min(1, sum(map(area, alike)) / _WINDOW_AREA), 0.25)
    weight = max(each.weight for each in alike)
    return round(_SEVERITY[alike[0].kind] * (0.5 + 0.5 * size) * (0.5 + 0.5 * weight), 2)


def _finding(severity: float, group: str, alike: list[Change], sides: Sides) -> Finding:
    change = alike[0]
    a, b = change.before, change.after
    if change.kind is Kind.TEXT and not (a and b):  # Its element is on both sides.
        a, b = a or change.item.element.twin, b or change.item.element.twin
    item, outline = (b, sides.after) if b else (change.item, sides.before)
    described, where = (a, sides.before) if a and not item.is_seen else (item, outline)
    name = naming.noun(described, where, quoted=change.kind is not Kind.TEXT)
    more = f" (and {len(alike) - 1:,} more like it)" * (len(alike) > 1)
    boxes = [box_of(a, sides, is_before=True), box_of(b, sides, is_before=False)]
    if change.area and b and "in an area" in change.phrase and _holds_blocks(b):
        x, y = (a.box.x - b.box.x, a.box.y - b.box.y) if a else (0, 0)
        there = Rect(change.area.x + x, change.area.y + y, change.area.w, change.area.h)
        boxes = [Box(*there), Box(*change.area)]
    message = f"{name} {change.phrase}{more}."
    return Finding(
        change.kind, message, boxes[0], boxes[1], naming.selector(item, outline), severity, group
    )


def _holds_blocks(item: Item) -> bool:
    return any(
        x.tag and not str(x.style.get("display")).startswith("inline") for x in item.children
    )


def _blank(sides: Sides) -> Finding | None:
    old, new = (
        sum(each.shown.area for each in side.items[1:] if each.is_seen and not each.children)
        for side in (sides.before, sides.after)
    )
    if new > _BLANK * old or sides.after.words(sides.after.root, len(sides.after.items)) or not old:
        return None
    boxes = Box(*sides.before.page), Box(*sides.after.page)
    return Finding(Kind.BLANK, "The page is blank.", *boxes, "body", 1, group_of(Kind.BLANK))
