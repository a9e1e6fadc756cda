"""Content that is cut off by its box, lies on other content, or makes the page scroll sideways."""

import itertools
from collections.abc import Iterator

from rendler.compare.api import (
    Change,
    Finding,
    Hit,
    Item,
    Kind,
    Outline,
    Rect,
    Rule,
    Sides,
    Stage,
    check,
)
from rendler.compare.boxes import are_level
from rendler.compare.findings.messages import fill, length
from rendler.compare.registry import pixels_change
from rendler.compare.rules.box_causes import box_phrase
from rendler.compare.suppressions import NOISE, TOLERANCE


def _overlap_phrase(finding: Finding) -> str:
    words = next(each.subject for each in finding.changes if each.property == "overlaps")
    return f"{box_phrase(finding)}, and overlaps " + (f"“{words}”" if words else "its neighbour")


def _clipped_phrase(finding: Finding) -> str:
    change = finding.changes[0]
    if length(change.subject) < length(change.reference):
        return fill("is cut off: {new} of its {old} show", change)
    return fill("is whole, and cut off in the reference, where {old} of its {new} show", change)


def _sideways_phrase(finding: Finding) -> str:
    change = finding.changes[0]
    if length(change.subject) > length(change.reference):
        return fill("makes the page scroll sideways: it is {new} wide, not {old}", change)
    return fill("makes the reference scroll sideways: that is {old} wide, not {new}", change)


CLIPPED = Rule(
    "clipped", Kind.CLIPPED, "The element cuts off more of its contents.", _clipped_phrase
)
SIDEWAYS = Rule(
    "sideways-scroll",
    Kind.OVERFLOW,
    "The page is wider than the viewport, and than the reference.",
    _sideways_phrase,
)
OVERLAP = Rule(
    "overlap", Kind.OVERLAP, "The element has moved or grown over other content.", _overlap_phrase
)
_NEAR = 2000  # items. One that is overlapped further away leaves a finding `moved` or `resized`.


@check(Stage.OVERFLOW)
def clipping(sides: Sides) -> Iterator[Hit]:
    if not sides.tolerance.is_exact:  # Then spills.py looks at each text.
        return
    resized = {each.before for each in sides.hits if each.kind in (Kind.RESIZED, Kind.OVERLAP)}
    shaping = [(each.before, each) for each in sides.hits if each.before and not each.is_paint]
    for a, b in sides.steady():
        is_shown = a.shown.area or b.shown.area
        if not (a.children and is_shown) or a.tag == "SVG" or not (a.clips or b.clips):
            continue
        is_cause = len({x.style.get("overflow", "visible") for x in (a, b)}) > 1 or a in resized
        # What scrolls can be reached, and how far it scrolls depends on how lines break.
        if not is_cause and b.scrolls:
            continue
        if (hit := _clipped(a, b, sides.tolerance.least_cut, is_cause=is_cause)) is None:
            continue
        related = (cause for item, cause in shaping if a.holds(item) or item.holds(a))
        if not is_cause and (cause := next(related, None)):
            cause.explains(b, hit.changes)
        else:
            yield hit


def _clipped(a: Item, b: Item, least: int, *, is_cause: bool) -> Hit | None:
    """A box that has not changed itself must have cut nothing, and now cut much."""
    old, new = (_reach(each, has_noise=is_cause) for each in (a, b))
    names, sizes = ("shown height", "shown width"), (b.box.h, b.box.w)
    for name, size, was_cut, cut in zip(names, sizes, _cut(a, old), _cut(b, new), strict=True):
        change = pixels_change(name, size + cut, size)
        is_much = cut - was_cut >= least if is_cause else cut >= 4 * least and not was_cut
        if cut > was_cut and not TOLERANCE.applies(not is_much, b, change):
            return CLIPPED.hit(a, b, change, detail=name, weight=0.5 + cut / (size + cut))
    return None


def _reach(item: Item, *, has_noise: bool) -> Rect:
    """The box around what it holds and would show, but for boxes that clip on their own."""
    boxes, until = [], 0
    for each in item.outline.within(item)[1:]:
        if each.order >= until and not each.is_hidden and (has_noise or not each.is_noise):
            if each.tag and each.is_out_of_flow:
                until = each.end
                continue
            boxes += [each.box] if each.is_painted else []
            until = each.end if each.tag and each.style.get("overflow") != "visible" else until
    return Rect.around(boxes)


def _cut(item: Item, reach: Rect) -> tuple[int, int]:
    """How much it cuts off at its bottom, and at its right."""
    if not (item.clips and reach.area):
        return 0, 0
    return max(0, reach.bottom - item.box.bottom), max(0, reach.right - item.box.right)


@check(Stage.OVERFLOW)
def sideways(sides: Sides) -> Iterator[Hit]:
    """On the outermost element that sticks out further than it did, or on what has made it."""
    before, after = sides.before, sides.after
    change = pixels_change("page width", before.page.w, after.page.w)
    if is_swapped := before.page.w > after.page.w and not sides.tolerance.is_exact:
        before, after = after, before  # The reference is only another browser.
    allowed = sides.tolerance.sideways_share * after.viewport_width
    allowed += sides.tolerance.text_width_share * (before.page.w - before.viewport_width) * 2
    is_slight = after.page.w - before.page.w <= allowed
    if after.page.w <= after.viewport_width or after.page.w == before.page.w:
        return
    if TOLERANCE.applies(is_slight, after.root, change):
        return
    out = list(_sticking_out(after, by=(after.page.w - before.page.w + 1) // 2))
    varies = out and all(_varies_across(x) or _varies_across(after.items[x.end - 1]) for x in out)
    if NOISE.applies(varies, after.root, change):
        return
    item = next((each for each in out if each.parent), after.root).element
    causes = (x.before if is_swapped else x.after for x in sides.hits if x.kind is Kind.LAYOUT)
    item = next((each for each in causes if each and each.holds(item)), item)
    a, b = (item, item.twin) if is_swapped else (item.twin, item)
    yield SIDEWAYS.hit(
        a, b, change, is_minor=after.page.w - before.page.w < sides.tolerance.plain_spill
    )


def _varies_across(item: Item) -> bool:
    return item.is_noise or not item.varies.isdisjoint(("x", "width"))


def _sticking_out(outline: Outline, by: int) -> Iterator[Item]:
    """Those within so far of the page's far edge, which on a right-to-left page is its left."""
    for item in (each for each in outline.items if each.position != "fixed"):
        box = item.shown if item.style.get("clip") else item.box
        if (box.x if outline.left else outline.page.w - box.right) < by and box.w:
            yield item


def with_overlap(hit: Hit) -> Hit:
    """It becomes an overlap if its element now covers something that it did not."""
    if hit.kind in (Kind.MOVED, Kind.RESIZED) and hit.before and hit.after:
        before = {each.twin for each in _covered(hit.before, 0.05)}
        new = (each for each in _covered(hit.after, 0.2) if each not in before)
        if other := next((each for each in new if each.twin and not each.is_noise), None):
            hit.rule, hit.weight = OVERLAP, 1
            hit.changes.append(Change("overlaps", None, other.outline.words(other)[:30]))
    return hit


def _covered(item: Item, share: float) -> Iterator[Item]:
    """The words and images outside it that its own paint lies on."""
    outline = item.outline
    painted = (each for each in outline.within(item, 200) if each.is_painted and each.shown.area)
    boxes = [line for each in painted for line in (each.lines if each.text else [each.shown])]
    around = Rect.around(boxes)
    for other in outline.items[max(0, item.order - _NEAR) : item.end + _NEAR]:
        is_near = other.is_seen and are_level(other.shown, around)
        if is_near and not (other.children or item.holds(other)):
            pairs = itertools.product(other.lines, boxes)
            if any((a & b).area > share * min(a.area, b.area) for a, b in pairs):
                yield other
