"""From boxes that are out of place to their causes: one change for each, on the right element."""

import itertools
from collections.abc import Iterator, Sequence

from rendler.compare.changes import Change, Sides
from rendler.compare.flow import Flow, Unit
from rendler.compare.outline import CONTROLS, PICTURES, Item, Outline
from rendler.compare.patches import grown
from rendler.compare.placing import Oddity, oddities
from rendler.model import FindingKind as Kind
from rendler.vdom import Rect

_MOST_ODDITIES = 300
_GAP = 40  # px
_NEAR = 100  # boxes among which a cause is looked for
_SHAPING = (Kind.MISSING, Kind.ADDED, Kind.TEXT, Kind.FONT, Kind.IMAGE, Kind.MOVED)
_SIZES = ("width", "height")


def layout_changes(sides: Sides, flow: Flow, known: Sequence[Change], pixels: int) -> list[Change]:
    """`known` are the changes of content and style, whose effects on boxes are no news."""
    causes = [_in_reference(each) for each in known if _has_shaped(each)]
    found: dict[Item, Change] = {}
    settled: list[Item] = [
        each.before for each in known if each.before and each.kind in (Kind.FONT, Kind.INVISIBLE)
    ]
    by_row: dict[Item | tuple[Unit, ...], list[Oddity]] = {}
    for oddity in oddities(sides, flow, pixels):
        if len(by_row) < _MOST_ODDITIES and _shows(oddity, sides):
            by_row.setdefault(_scope(oddity), []).append(oddity)
    for scope, rivals in by_row.items():
        region = [each.a for each in scope] if isinstance(scope, tuple) else [scope]
        oddity = max(rivals, key=_suspicion)
        a = oddity.unit.a
        if any(each.holds(a) for each in settled) or _is_effect(oddity, region, causes):
            continue
        change = _cause(oddity, rivals, sides)
        if change.kind is Kind.MOVED and len(rivals) == 1 and _is_browsers_gap(oddity, sides):
            continue
        assert change.before
        found.setdefault(change.before, change)
        if change.kind is not Kind.MOVED or change.before is not a:
            settled.append(change.before)
    return [_with_overlap(each, sides) for each in found.values()]


def _is_browsers_gap(oddity: Oddity, sides: Sides) -> bool:
    """White space that no style asks for, and that all below has gone along with.

    Browsers differ in which margins collapse, and in whether a bullet or an anchor takes a line.
    """
    unit, parent, limit = oddity.unit, oddity.unit.parent, sides.tolerance.pixels
    assert parent
    is_in_flow = parent.a.style.get("display") in ("block", "list-item") and not unit.is_placed
    if sides.tolerance.is_exact or oddity.aspect != "y" or abs(oddity.by) > _GAP or not is_in_flow:
        return False
    later = parent.members[parent.members.index(unit) + 1 :]
    below = next((each.top for each in later if not each.is_placed), parent.bottom)
    is_styled = _with_margin(unit) or unit.a.style.get("position") != unit.b.style.get("position")
    return abs(below - unit.bottom) <= limit and not is_styled and not unit.is_inline


def _has_shaped(change: Change) -> bool:
    a, b = change.before, change.after
    return change.kind in _SHAPING or not (a and b) or a.box[2:] != b.box[2:]


def _in_reference(change: Change) -> Item:
    """Its item there, or the nearest that holds its place."""
    if change.before:
        return change.before
    return next(each.twin for each in change.item.ancestors() if each.twin)


def _scope(oddity: Oddity) -> Item | tuple[Unit, ...]:
    """Boxes in one row, or in one table, push each other about. So they have one cause."""
    a = oddity.unit.a
    if (
        str(a.style.get("display")).startswith("table-")
        and a.tag
        and oddity.aspect in ("x", "width")
    ):
        tables = (
            each for each in a.ancestors() if str(each.style.get("display")).endswith("table")
        )
        return next(tables, a)
    return oddity.row


def _is_effect(oddity: Oddity, region: list[Item], causes: list[Item]) -> bool:
    unit = oddity.unit
    if len(region) == 1 and region[0] is unit.a and unit.parent and unit.is_inline:
        region = [unit.parent.a]
    return any(each.holds(cause) for each in region for cause in causes)


def _shows(oddity: Oddity, sides: Sides) -> bool:
    """A box that paints nothing matters only by what it moves."""
    unit, aspect = oddity.unit, oddity.aspect
    a, b = unit.a, unit.b
    if aspect == "height":
        return a.has_ink or b.has_ink or _has_pushed(unit) or _clips(unit)
    if not (a.is_seen or b.is_seen):
        return aspect != "x" and _has_pushed(unit)
    if aspect in ("letters", "leading") or (a.has_ink and (a.shown.area or b.shown.area)):
        return aspect not in ("x",) or not _is_beside_a_float(unit, sides)
    parent, limit = unit.parent, sides.tolerance.pixels
    assert parent
    inside = [each for each in sides.before.within(a)[:400] if each.has_ink and each.is_seen]
    pairs = [(each.box, each.twin.box) for each in inside if each.twin]
    if aspect == "y":
        return any(abs(new.y - old.y - (unit.top - oddity.by)) > limit for old, new in pairs)
    start = (
        unit.left - oddity.by
        if aspect == "x"
        else parent.left
        if len(oddity.row) == 1
        else unit.left
    )
    has_moved = any(
        abs(new.x - old.x - start) > limit + unit.play or abs(new.w - old.w) > limit + unit.play
        for old, new in pairs
    )
    others = [each for each in oddity.row if each is not unit and each.a.is_seen]
    return has_moved or _clips(unit) or any(abs(each.left - parent.left) > limit for each in others)


def _clips(unit: Unit) -> bool:
    return any(each.style.get("overflow", "visible") != "visible" for each in (unit.a, unit.b))


def _has_pushed(unit: Unit) -> bool:
    """Whether something that shows has gone along with its lower edge."""
    while (parent := unit.parent) and not unit.is_placed:
        later = parent.members[parent.members.index(unit) + 1 :]
        if below := next((each for each in later if each.a.is_seen and not each.is_placed), None):
            return (
                below.top != unit.top and abs(below.top - unit.bottom) <= abs(below.top - unit.top)
            ) or (
                len(later) > 1 and abs(later[-1].top - unit.bottom) < abs(later[-1].top - unit.top)
            )
        if not parent.height:
            return False
        if parent.a.has_ink and parent.parent:
            return True
        unit = parent
    return not unit.is_placed and unit.parent is None and bool(unit.height)


def _is_beside_a_float(unit: Unit, sides: Sides) -> bool:
    """A line beside a float is indented, and which lines those are depends on all before."""
    if not unit.is_inline:
        return False
    a, b = unit.a, unit.b
    for each in sides.before.items[max(0, a.order - 1000) : a.order]:
        if each.style.get("float", "none") == "none" or not each.tag or each.holds(a):
            continue
        if not each.twin:
            if _is_level(each.box, a.lines[0]):
                return True
        elif _is_level(each.box, a.lines[0]) != _is_level(each.twin.box, b.lines[0]):
            return True
        elif _is_level(grown(each.box, 2), a.lines[0]):
            edges = each.twin.box.x - each.box.x, each.twin.box.right - each.box.right
            if any(
                edge and abs(edge - unit.left) <= sides.tolerance.pixels + unit.play
                for edge in edges
            ):
                return True
    return False


def _is_level(box: Rect, line: Rect) -> bool:
    return box.y < line.bottom and line.y < box.bottom


def _suspicion(oddity: Oddity) -> tuple[bool, bool, float]:
    unit = oddity.unit
    has_other_style = any(_differs(unit, key) for key in ("margin", "padding", "display"))
    extent = unit.a.box.h if oddity.aspect in ("y", "height") else unit.a.box.w
    is_size = oddity.aspect in _SIZES
    return (
        has_other_style,
        oddity.aspect != "height",
        abs(oddity.by) / max(extent, 1) if is_size else 0,
    )


def _differs(unit: Unit, key: str) -> bool:
    if not unit.a.tag or (
        key != "display" and unit.a.style.get("display") == "inline" and unit.a.tag not in PICTURES
    ):
        return False
    old, new = (str(each.style.get(key, "")) for each in (unit.a, unit.b))
    if key in ("margin", "padding") and old != new:
        return any(
            abs(x - y) > 1 for x, y in zip(unit.a.edges(key), unit.b.edges(key), strict=True)
        )
    return old != new


def _cause(oddity: Oddity, rivals: list[Oddity], sides: Sides) -> Change:
    unit, parent = oddity.unit, oddity.unit.parent
    assert parent
    if change := _of_other_rules(parent, unit, sides):
        return change
    if oddity.aspect in ("letters", "leading"):
        return _of_text(oddity, parent)
    if _differs(parent, "padding") and not _differs(unit, "margin"):
        return _of_spacing(parent, "padding")
    if oddity.aspect in _SIZES:
        inner = None if _differs(unit, "padding") else _with_other_padding(unit)
        return _of_spacing(inner, "padding") if inner else _of_size(oddity, rivals)
    if oddity.aspect == "y" and not _differs(unit, "margin") and (spaced := _with_margin(unit)):
        return (
            _of_spacing(spaced, "margin")
            if spaced.a.order < unit.a.order
            else _moved(spaced, rivals, unit)
        )
    if (
        len({each.unit for each in rivals}) > 1
        and not _differs(unit, "margin")
        and _is_rearranged(rivals)
    ):
        return Change(Kind.LAYOUT, parent.a, parent.b, "has its contents laid out differently")
    return _moved(unit, rivals, unit)


def _of_other_rules(parent: Unit, unit: Unit, sides: Sides) -> Change | None:
    """A box in or beside the unit that is laid out by other rules."""
    before, least = sides.before, sides.tolerance.pixels
    for a in (parent.a, unit.a, *before.within(unit.a)[:_NEAR], *parent.a.children[:_NEAR]):
        if not (a.tag and (b := a.twin)) or a.is_noise or b.is_noise:
            continue
        place = b.box.x - a.box.x - parent.left, b.box.y - a.box.y - parent.top
        gaps = (*place, b.box.w - a.box.w, b.box.h - a.box.h)
        if a not in (parent.a, unit.a) and max(map(abs, gaps)) <= least:
            continue
        for key in ("float", "position", "display"):
            old, new = a.style.get(key), b.style.get(key)
            if old != new and {old, new} != {"static", "relative"}:
                return Change(Kind.LAYOUT, a, b, f"has {key} {new}, not {old}", f"{new}")
    return None


def _with_other_padding(unit: Unit) -> Unit | None:
    """Within it. A padding in per cent only follows its parent's width."""
    inside = list(unit.members)
    for inner in itertools.islice(inside, _NEAR):
        has_grown = inner.height or inner.width
        if has_grown and inner.parent and not inner.parent.width and _differs(inner, "padding"):
            return inner
        inside += inner.members[:_NEAR]
    return None


def _is_rearranged(rivals: list[Oddity]) -> bool:
    shifts = {each.unit: (each.unit.left, each.unit.top) for each in rivals}
    return len(set(shifts.values())) > 1 and len(shifts) >= len(rivals[0].row) - 1 > 1


def _with_margin(unit: Unit) -> Unit | None:
    """Margins collapse through their parents, so the gap above a box may be another's margin."""
    assert unit.parent
    index = unit.parent.members.index(unit)
    for inner, end in ((unit, 0), (unit.parent.members[index - 1] if index else None, -1)):
        while inner:
            if _differs(inner, "margin"):
                return inner
            inner = inner.members[end] if inner.members else None
    return None


def _moved(unit: Unit, rivals: list[Oddity], measured: Unit) -> Change:
    by = {each.aspect: each.by for each in rivals if each.unit is measured}
    x, y = by.get("x", 0), by.get("y", 0)
    ways = [f"{abs(y):,} px {'down' if y > 0 else 'up'}"] * bool(y)
    ways += [f"{abs(x):,} px to the {'right' if x > 0 else 'left'}"] * bool(x)
    a, b = unit.a, unit.b
    # Words cannot move by themselves: the inline element around them has, or their block's text.
    verb = "has moved"
    if not a.tag and a.parent and b.parent:
        a, b = a.parent, b.parent
        verb = verb if a.style.get("display") == "inline" else "has its text moved"
    weight = min(1, 0.4 + max(abs(x), abs(y)) / 80)
    return Change(Kind.MOVED, a, b, f"{verb} {' and '.join(ways)}", weight=weight)


def _of_size(oddity: Oddity, rivals: list[Oddity]) -> Change:
    unit = oddity.unit
    if oddity.aspect == "width":
        # A box that shrinks to fit has only followed what is in it.
        inner = unit
        while not _differs(inner, "padding") and (
            same := [
                m for m in inner.members if abs(m.width - unit.width) <= 1 or _differs(m, "margin")
            ]
        ):
            inner = same[0]
            if (inner.a.tag in PICTURES | CONTROLS and unit.is_inline) or _differs(
                inner, "padding"
            ):
                unit = inner
        if (
            unit.parent
            and unit is oddity.unit
            and abs(unit.right - unit.parent.right) <= 1 < abs(unit.left - unit.parent.left)
            and _differs(unit, "margin")
        ):
            return _of_spacing(unit, "margin")
    if (
        oddity.aspect == "height"
        and not _differs(unit, "padding")
        and unit.members
        and _differs(unit.members[-1], "margin")
    ):
        return _of_spacing(unit.members[-1], "margin")
    old, new = unit.a.box, unit.b.box
    aspects = {each.aspect for each in rivals if each.unit is oddity.unit}
    if aspects >= set(_SIZES):
        phrase = f"is {new.w:,} x {new.h:,} px, not {old.w:,} x {old.h:,}"
    elif oddity.aspect == "width":
        phrase = f"is {new.w:,} px wide, not {old.w:,}"
    else:
        phrase = f"is {new.h:,} px high, not {old.h:,}"
    share = abs(oddity.by) / max(old.w if oddity.aspect == "width" else old.h, 1)
    return Change(Kind.RESIZED, unit.a, unit.b, phrase, oddity.aspect, weight=min(1, 0.4 + share))


def _of_spacing(unit: Unit, key: str) -> Change:
    old, new = (" ".join(f"{edge:.0f}" for edge in each.edges(key)) for each in (unit.a, unit.b))
    kind = Kind.RESIZED if key == "padding" else Kind.MOVED
    return Change(
        kind, unit.a, unit.b, f"has a {key} of {new} px, not {old}", f"{key} {new}", weight=0.6
    )


def _of_text(oddity: Oddity, block: Unit) -> Change:
    unit, by = oddity.unit, oddity.by
    if oddity.aspect == "leading":
        phrase = f"has its lines {abs(by)} px {'further apart' if by > 0 else 'closer together'}"
        return Change(Kind.FONT, block.a, block.b, phrase, "leading")
    share = abs(by) / max(1, sum(line.w for line in unit.a.lines))
    phrase = f"is set {share:.0%} {'wider' if by > 0 else 'narrower'}"
    is_whole = len([each for each in block.members if each.play > 2]) > 1
    a, b = (block.a, block.b) if is_whole else (unit.a.element, unit.b.element)
    return Change(Kind.FONT, a, b, phrase, "letters")


def _with_overlap(change: Change, sides: Sides) -> Change:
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
