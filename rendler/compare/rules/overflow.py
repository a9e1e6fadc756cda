"""Content that is cut off by its box, lies on other content, or makes the page scroll sideways."""

import itertools
from collections.abc import Iterator, Sequence

from rendler.compare.matching.outline import Item, Outline
from rendler.compare.matching.sides import Change, Sides
from rendler.model.findings import FindingKind as Kind
from rendler.vdom import Rect

_LEAST_CUT = 5  # pixels
_SIDEWAYS_SHARE = 0.01  # of the window, by which browsers may differ in how far a page sticks out


def clipping_changes(sides: Sides, known: Sequence[Change]) -> Iterator[Change]:
    resized = {each.before for each in known if each.kind in (Kind.RESIZED, Kind.OVERLAP)}
    stirred = [each.before for each in known if each.before]
    for a, b in sides.steady():
        overflows = [str(each.style.get("overflow", "visible")) for each in (a, b)]
        if (
            not a.children
            or a.tag == "SVG"
            or overflows == ["visible"] * 2
            or not (a.shown.area or b.shown.area)
        ):
            continue
        is_cause = overflows[0] != overflows[1] or a in resized
        # What scrolls can be reached, and how far it scrolls depends on how lines break.
        if not is_cause and ("auto" in overflows[1] or "scroll" in overflows[1]):
            continue
        if not is_cause and any(a.holds(each) or each.holds(a) for each in stirred):
            continue
        old, new = (
            _reach(*each, has_noise=is_cause) for each in ((a, sides.before), (b, sides.after))
        )
        for way, word in ((3, "high"), (2, "wide")):
            was_cut, is_cut = _cut(a, old, way), _cut(b, new, way)
            least = _LEAST_CUT if is_cause else 4 * _LEAST_CUT
            if is_cut - was_cut >= least and (is_cause or not was_cut):
                whole = b.box[way] + is_cut
                phrase = f"is cut off: {b.box[way]:,} px of its {whole:,} px show"
                weight = min(1, 0.5 + is_cut / whole)
                yield Change(Kind.CLIPPED, a, b, phrase, word, weight=weight)
                break


def _reach(item: Item, outline: Outline, *, has_noise: bool) -> Rect:
    """The box around what it holds and would show, but for boxes that clip on their own."""
    inks, until = [], 0
    for each in outline.within(item)[1:]:
        if each.order >= until and not each.is_hidden and (has_noise or not each.is_noise):
            if each.tag and each.style.get("position") in ("absolute", "fixed"):
                until = each.end
                continue
            inks += [each.box] * each.has_ink
            until = each.end if each.tag and each.style.get("overflow") != "visible" else until
    return Rect.around(inks)


def _cut(item: Item, reach: Rect, way: int) -> int:
    if item.style.get("overflow", "visible") == "visible" or not reach.area:
        return 0
    start = way - 2
    return max(0, reach[start] + reach[way] - item.box[start] - item.box[way])


def sideways_change(sides: Sides, known: Sequence[Change]) -> Iterator[Change]:
    """On the outermost element that sticks out further than it did, or on what has made it."""
    before, after = sides.before, sides.after
    allowed = 0 if sides.tolerance.is_exact else _SIDEWAYS_SHARE * after.viewport_width
    allowed += sides.tolerance.share * (before.page.w - before.viewport_width) * 2
    if after.page.w - before.page.w <= allowed or after.page.w <= after.viewport_width:
        return
    edge = before.page.w + (after.page.w - before.page.w) // 2
    out = [each for each in after.items if each.box.right > edge and _is_unclipped(each, edge)]
    if out and all(
        _has_any_reach(each) or _has_any_reach(after.items[each.end - 1]) for each in out
    ):
        return
    item = next((each for each in out if each.parent), after.root).element
    causes = (each.after for each in known if each.kind is Kind.LAYOUT and each.after)
    item = next((each for each in causes if each.holds(item)), item)
    phrase = (
        f"makes the page scroll sideways: it is {after.page.w:,} px wide, not {before.page.w:,}"
    )
    yield Change(Kind.OVERFLOW, item.twin, item, phrase)


def _has_any_reach(item: Item) -> bool:
    return item.is_noise or not item.varies.isdisjoint(("x", "width"))


def _is_unclipped(item: Item, edge: int) -> bool:
    is_fixed = item.style.get("position") == "fixed"
    return not is_fixed and (item.shown.right > edge or not item.style.get("clip"))


def with_overlap(change: Change, sides: Sides) -> Change:
    if change.kind in (Kind.MOVED, Kind.RESIZED) and change.before and change.after:
        before = {each.twin for each in _covered(change.before, sides.before, 0.05)}
        new = (each for each in _covered(change.after, sides.after, 0.2) if each not in before)
        if other := next((each for each in new if each.twin and not each.is_noise), None):
            words = sides.after.words(other)[:30]
            change.kind, change.weight = Kind.OVERLAP, 1
            change.phrase += (
                f", and overlaps “{words}”" if words else ", and overlaps its neighbour"
            )
    return change


def _covered(item: Item, outline: Outline, share: float) -> Iterator[Item]:
    """The words and pictures outside it that its own ink lies on."""
    inked = (each for each in outline.within(item)[:200] if each.has_ink and each.shown.area)
    inks = [line for each in inked for line in (each.lines if each.text else [each.shown])]
    around = Rect.around(inks)
    for other in outline.items[max(0, item.order - 2000) : item.end + 2000]:
        is_near = other.shown.y < around.bottom and other.shown.bottom > around.y
        if is_near and other.is_seen and not (other.children or item.holds(other)):
            pairs = itertools.product(other.lines, inks)
            if any((a & b).area > share * min(a.area, b.area) for a, b in pairs):
                yield other
