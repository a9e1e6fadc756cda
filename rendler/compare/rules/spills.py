"""Content that spills out of its box, is cut by it, or runs into other words, in one browser only.

Any way to break lines is right, and so no box need be out of place for these. The reference is
only another browser, so they count on either side.
"""

import itertools
from collections.abc import Iterator

from rendler.compare.api import Change, Finding, Hit, Item, Kind, Rect, Rule, Sides, Stage, check
from rendler.compare.findings.messages import fill, length
from rendler.compare.layout.damage import clipper_of, collisions, containers, cut, spill
from rendler.compare.pixels.ink import ink_beside_words, ink_in
from rendler.compare.registry import pixels_change
from rendler.compare.rules.overflow import CLIPPED
from rendler.compare.suppressions.unseen_markup import UNSEEN_MARKUP
from rendler.compare.tolerances import UNSEEN


def _spill_phrase(finding: Finding) -> str:
    change = finding.changes[0]
    if length(change.subject) > length(change.reference):
        return fill("spills {new} out of its box", change)
    return fill("fits its box, and spills {old} out of it in the reference", change)


def _collision_phrase(finding: Finding) -> str:
    change = finding.changes[0]
    words = "runs into “{new}”" if change.subject else "runs into “{old}” in the reference only"
    return fill(words, change)


SPILL = Rule(
    "spill",
    Kind.OVERFLOW,
    "The element sticks out of the box that is drawn around it.",
    _spill_phrase,
)
COLLISION = Rule("collision", Kind.OVERLAP, "Words lie on other words.", _collision_phrase)
_EXPLAINING = (Kind.OVERFLOW, Kind.LAYOUT)  # They say more than a spill on the same element.
_RIM = 4  # px
_ROUNDING = 2  # px
_LINE_SHARE = 0.35  # of a line's height; less is only the room around its letters
_BOX_SHARE = 0.2  # of an image or a control


@check(Stage.ACROSS_BROWSERS)
def spills(sides: Sides) -> Iterator[Hit]:
    until, least = 0, sides.tolerance.plain_spill
    for a, around in containers(sides.before):
        if a.order < until or not (a.twin and around.twin and _is_compared(a, a.twin)):
            continue
        old, new = spill(a, around), spill(a.twin, around.twin)
        is_meant = min(old, new) > _ROUNDING  # It sticks out on both sides.
        if abs(new - old) >= (max(3 * least, min(old, new)) if is_meant else least):
            top = _outermost(a, around, old, new)
            until, change = top.end, pixels_change("spill", old, new)
            if not UNSEEN_MARKUP.applies(not _has_a_rim(around, sides), top, change):
                yield from _unexplained(SPILL.hit(top, top.twin, change), sides)


def _has_a_rim(item: Item, sides: Sides) -> bool:
    """Whether its top, right or bottom edge shows. That of a white card on white does not."""
    box = item.box
    edge = Rect(box.x + box.w // 4, box.y - _RIM, box.w // 2, 2 * _RIM)
    corner = Rect(box.right - _RIM, box.y + box.h // 2, 2 * _RIM, box.h // 2 + _RIM)
    inks = (ink_beside_words(sides.raster_of(item), item.outline, each) for each in (edge, corner))
    return any(each.contrast > UNSEEN for each in inks)


def _outermost(item: Item, around: Item, old: int, new: int) -> Item:
    """A box that paints nothing may have taken it along."""
    assert around.twin
    for each in itertools.takewhile(lambda each: each is not around, item.ancestors()):
        if not each.twin or spill(each, around) < old or spill(each.twin, around.twin) < new:
            break
        item = each
    return item


@check(Stage.ACROSS_BROWSERS)
def cuts(sides: Sides) -> Iterator[Hit]:
    named, resized = set[Item](), {x for hit in sides.hits for x in (hit.before, hit.after)}
    for a, b in sides.steady():
        if (a.shown == a.box and b.shown == b.box) or a.is_hidden or b.is_hidden or a.is_on_a_path:
            continue
        if not (a.is_painted and not a.children and (a.is_seen or b.is_seen)) or a.is_noise:
            continue
        for clipper, change in (x for axis in (0, 1) for x in _cut_on_one_side(a, b, axis, sides)):
            if clipper not in named:
                named.add(clipper)
                top = _pair(clipper, sides) if clipper.twin and clipper in resized else (a, b)
                yield from _unexplained(CLIPPED.hit(*top, change, detail=change.property), sides)


def _cut_on_one_side(a: Item, b: Item, axis: int, sides: Sides) -> Iterator[tuple[Item, Change]]:
    """With the element that cuts it. A text that just fits on one side may end in an ellipsis."""
    old, new = cut(a)[axis], cut(b)[axis]
    item = a if old > new else b
    size = item.box[2 + axis]
    least = _LINE_SHARE * item.lines[0].h if item.text else _BOX_SHARE * size
    if min(old, new) > _ROUNDING or abs(new - old) < max(least, sides.tolerance.least_cut):
        return
    if (clipper := clipper_of(item, axis)) and _is_seen_cut(item, axis, sides):
        is_shortened = clipper.style.get("ellipsis") and (axis or max(old, new) < _BOX_SHARE * size)
        if not is_shortened:
            name = ("shown width", "shown height")[axis]
            yield clipper, pixels_change(name, size - old, size - new)


@check(Stage.ACROSS_BROWSERS)
def collisions_on_one_side(sides: Sides) -> Iterator[Hit]:
    found = [list(collisions(each, share=0.3)) for each in (sides.before, sides.after)]
    for outline, ours, theirs in zip((sides.before, sides.after), found, found[::-1], strict=True):
        named = {each.twin for pair in theirs for each in pair}  # They are stacked on purpose.
        for x, y in ours:
            if not (x.twin and y.twin and _is_compared(x, x.twin) and _is_compared(y, y.twin)):
                continue
            if named & {x, y} or _do_touch(x.twin, y.twin):
                continue
            named |= {x, y}
            values = (y.text[:30], None) if outline is sides.before else (None, y.text[:30])
            hit = COLLISION.hit(*_pair(x, sides), Change("overlaps", *values))
            yield from _unexplained(hit, sides, _pair(y, sides)[0])


def _do_touch(x: Item, y: Item) -> bool:
    return any((p & x.shown & q & y.shown).area for p in x.lines for q in y.lines)


def _is_seen_cut(item: Item, axis: int, sides: Sides) -> bool:
    """Words that are cut at their end reach the edge. In a drawing their box may be wrong."""
    if axis or not (item.in_drawing and item.shown.area):
        return True
    x, y, width, height = item.shown
    edge = Rect(x if x > item.box.x else x + width - height // 2, y, height // 2, height)
    return not ink_in(sides.raster_of(item), edge).is_blank


def _is_compared(a: Item, b: Item) -> bool:
    return a.is_seen and b.is_seen and not (a.is_noise or b.is_noise or a.varies)


def _pair(item: Item, sides: Sides) -> tuple[Item, Item]:
    assert item.twin
    return (item, item.twin) if item.outline is sides.before else (item.twin, item)


def _unexplained(hit: Hit, sides: Sides, *others: Item) -> Iterator[Hit]:
    """One on an element around it is the cause. One on the element itself is joined with it."""
    assert hit.before
    for cause in (each for each in sides.hits if not each.is_paint):
        is_own = cause.before is hit.before.element and cause.kind not in _EXPLAINING
        if cause.before and not is_own and any(map(cause.before.holds, (hit.before, *others))):
            cause.explains(hit.item, hit.changes)
            return
    yield hit
