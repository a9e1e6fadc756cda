"""Content that is cut off by its box, lies on other content, or makes the page scroll sideways."""

import itertools
from collections.abc import Iterator

from rendler.compare.matching.outline import Item
from rendler.compare.matching.sides import Sides
from rendler.compare.registry import Hit, Rule, Stage, check, pixels_change
from rendler.compare.rules.box_causes import box_phrase
from rendler.compare.suppressions import EFFECT, NOISE, TOLERANCE
from rendler.model.findings import Finding
from rendler.model.findings import FindingKind as Kind
from rendler.model.reasons import Change
from rendler.vdom import Rect


def _overlap_phrase(finding: Finding) -> str:
    words = next(each.subject for each in finding.changes if each.property == "overlaps")
    return f"{box_phrase(finding)}, and overlaps " + (f"“{words}”" if words else "its neighbour")


CLIPPED = Rule(
    "clipped",
    Kind.CLIPPED,
    "The element cuts off more of its contents.",
    "{name} is cut off: {new} of its {old} show",
)
SIDEWAYS = Rule(
    "sideways-scroll",
    Kind.OVERFLOW,
    "The page is wider than the viewport, and than the reference.",
    "{name} makes the page scroll sideways: it is {new} wide, not {old}",
)
OVERLAP = Rule(
    "overlap", Kind.OVERLAP, "The element has moved or grown over other content.", _overlap_phrase
)


@check(Stage.OVERFLOW)
def clipping(sides: Sides) -> Iterator[Hit]:
    resized = {each.before for each in sides.hits if each.kind in (Kind.RESIZED, Kind.OVERLAP)}
    shaping = [(each.before, each) for each in sides.hits if each.before and not each.is_paint]
    for a, b in sides.steady():
        old, new = (str(each.style.get("overflow", "visible")) for each in (a, b))
        is_shown = a.shown.area or b.shown.area
        if not (a.children and is_shown) or a.tag == "SVG" or old == new == "visible":
            continue
        is_cause = old != new or a in resized
        # What scrolls can be reached, and how far it scrolls depends on how lines break.
        if not is_cause and ("auto" in new or "scroll" in new):
            continue
        if (hit := _clipped(a, b, sides.tolerance.least_cut, is_cause=is_cause)) is None:
            continue
        related = (cause for item, cause in shaping if a.holds(item) or item.holds(a))
        if not is_cause and (cause := next(related, None)):
            cause.effects += hit.changes
            EFFECT.note(b, *hit.changes)
        else:
            yield hit


def _clipped(a: Item, b: Item, least: int, *, is_cause: bool) -> Hit | None:
    """A box that has not changed itself must have cut nothing, and now cut much."""
    old, new = (_reach(each, has_noise=is_cause) for each in (a, b))
    for way, name in ((3, "shown height"), (2, "shown width")):
        was_cut, is_cut = _cut(a, old, way), _cut(b, new, way)
        if is_cut - was_cut >= (least if is_cause else 4 * least) and (is_cause or not was_cut):
            whole = b.box[way] + is_cut
            change = pixels_change(name, whole, b.box[way])
            return CLIPPED.hit(a, b, change, detail=name, weight=min(1, 0.5 + is_cut / whole))
    return None


def _reach(item: Item, *, has_noise: bool) -> Rect:
    """The box around what it holds and would show, but for boxes that clip on their own."""
    boxes, until = [], 0
    for each in item.outline.within(item)[1:]:
        if each.order >= until and not each.is_hidden and (has_noise or not each.is_noise):
            if each.tag and each.is_out_of_flow:
                until = each.end
                continue
            boxes += [each.box] * each.is_painted
            until = each.end if each.tag and each.style.get("overflow") != "visible" else until
    return Rect.around(boxes)


def _cut(item: Item, reach: Rect, way: int) -> int:
    if item.style.get("overflow", "visible") == "visible" or not reach.area:
        return 0
    start = way - 2
    return max(0, reach[start] + reach[way] - item.box[start] - item.box[way])


@check(Stage.OVERFLOW)
def sideways(sides: Sides) -> Iterator[Hit]:
    """On the outermost element that sticks out further than it did, or on what has made it."""
    before, after = sides.before, sides.after
    allowed = sides.tolerance.sideways_share * after.viewport_width
    allowed += sides.tolerance.text_width_share * (before.page.w - before.viewport_width) * 2
    change = pixels_change("page width", before.page.w, after.page.w)
    is_slight = after.page.w - before.page.w <= allowed
    if after.page.w <= after.viewport_width or after.page.w == before.page.w:
        return
    if TOLERANCE.applies(is_slight, after.root, change):
        return
    edge = before.page.w + (after.page.w - before.page.w) // 2
    out = [each for each in after.items if each.box.right > edge and _is_unclipped(each, edge)]
    if out and all(
        _has_any_reach(each) or _has_any_reach(after.items[each.end - 1]) for each in out
    ):
        NOISE.note(after.root, change)
        return
    item = next((each for each in out if each.parent), after.root).element
    causes = (each.after for each in sides.hits if each.kind is Kind.LAYOUT and each.after)
    item = next((each for each in causes if each.holds(item)), item)
    yield SIDEWAYS.hit(item.twin, item, change)


def _has_any_reach(item: Item) -> bool:
    return item.is_noise or not item.varies.isdisjoint(("x", "width"))


def _is_unclipped(item: Item, edge: int) -> bool:
    is_fixed = item.style.get("position") == "fixed"
    return not is_fixed and (item.shown.right > edge or not item.style.get("clip"))


def with_overlap(hit: Hit) -> Hit:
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
    painted = (each for each in outline.within(item)[:200] if each.is_painted and each.shown.area)
    boxes = [line for each in painted for line in (each.lines if each.text else [each.shown])]
    around = Rect.around(boxes)
    for other in outline.items[max(0, item.order - 2000) : item.end + 2000]:
        is_near = other.shown.y < around.bottom and other.shown.bottom > around.y
        if is_near and other.is_seen and not (other.children or item.holds(other)):
            pairs = itertools.product(other.lines, boxes)
            if any((a & b).area > share * min(a.area, b.area) for a, b in pairs):
                yield other
