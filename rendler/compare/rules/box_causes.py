"""Which element an oddity is to be blamed on, and what to say of it."""

import itertools
from collections.abc import Sequence

from rendler.compare.layout.deviations import Oddity
from rendler.compare.layout.flow import Unit
from rendler.compare.matching.outline import CONTROLS, PICTURES
from rendler.compare.matching.sides import Change, Sides
from rendler.model.findings import FindingKind as Kind

SIZES = ("width", "height")
_NEAR = 100  # boxes among which a cause is looked for


def cause_of(oddity: Oddity, rivals: list[Oddity], sides: Sides) -> Change:
    unit, parent = oddity.unit, oddity.unit.parent
    assert parent
    if change := _of_other_rules(parent, unit, sides):
        return change
    if oddity.aspect in ("letters", "leading"):
        return _of_text(oddity, parent)
    if parent.differs_in("padding") and not unit.differs_in("margin"):
        return of_spacing(parent, "padding")
    if oddity.aspect == "width" and _are_all_resized(oddity.row):
        way = "wider" if unit.width > 0 else "narrower"
        return Change(Kind.LAYOUT, parent.a, parent.b, f"has all of its columns {way}", way)
    if oddity.aspect in SIZES:
        inner = None if unit.differs_in("padding") else _with_other_padding(unit)
        return of_spacing(inner, "padding") if inner else _of_size(oddity, rivals)
    if (
        oddity.aspect == "y"
        and not unit.differs_in("margin")
        and (spaced := with_other_margin(unit))
    ):
        is_above = spaced.a.order < unit.a.order
        return of_spacing(spaced, "margin") if is_above else _moved(spaced, rivals, unit)
    if _is_rearranged(rivals) and not unit.differs_in("margin"):
        return Change(Kind.LAYOUT, parent.a, parent.b, "has its contents laid out differently")
    return _moved(unit, rivals, unit)


def _are_all_resized(row: Sequence[Unit]) -> bool:
    """If one had grown at the others' cost, they would have gone different ways."""
    is_restyled = any(each.differs_in("padding") for each in row)
    shares = [each.width / max(1, each.a.box.w) for each in row]
    return len(row) > 2 and not is_restyled and (min(shares) > 0.1 or max(shares) < -0.1)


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
            # Browsers differ in which of the two they say of a control. It is laid out alike.
            is_moot = a.tag in CONTROLS and {old, new} == {"inline", "inline-block"}
            if old != new and {old, new} != {"static", "relative"} and not is_moot:
                return Change(Kind.LAYOUT, a, b, f"has {key} {new}, not {old}", f"{new}")
    return None


def _with_other_padding(unit: Unit) -> Unit | None:
    """Within it. A padding in per cent only follows its parent's width."""
    inside = list(unit.members)
    for inner in itertools.islice(inside, _NEAR):
        has_grown = inner.height or inner.width
        if has_grown and inner.parent and not inner.parent.width and inner.differs_in("padding"):
            return inner
        inside += inner.members[:_NEAR]
    return None


def _is_rearranged(rivals: list[Oddity]) -> bool:
    shifts = {each.unit: (each.unit.left, each.unit.top) for each in rivals}
    return len(set(shifts.values())) > 1 and len(shifts) >= len(rivals[0].row) - 1 > 1


def with_other_margin(unit: Unit) -> Unit | None:
    """Margins collapse through their parents, so the gap above a box may be another's margin."""
    assert unit.parent
    index = unit.parent.members.index(unit)
    for inner, end in ((unit, 0), (unit.parent.members[index - 1] if index else None, -1)):
        while inner:
            if inner.differs_in("margin"):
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
    unit, parent = oddity.unit, oddity.unit.parent
    assert parent
    if oddity.aspect == "width":
        unit = _that_was_followed(unit)
        is_indented = abs(unit.right - parent.right) <= 1 < abs(unit.left - parent.left)
        if unit is oddity.unit and is_indented and unit.differs_in("margin"):
            return of_spacing(unit, "margin")
    elif unit.members and unit.members[-1].differs_in("margin") and not unit.differs_in("padding"):
        return of_spacing(unit.members[-1], "margin")
    old, new = unit.a.box, unit.b.box
    aspects = {each.aspect for each in rivals if each.unit is oddity.unit}
    if aspects >= set(SIZES):
        phrase = f"is {new.w:,} x {new.h:,} px, not {old.w:,} x {old.h:,}"
    elif oddity.aspect == "width":
        phrase = f"is {new.w:,} px wide, not {old.w:,}"
    else:
        phrase = f"is {new.h:,} px high, not {old.h:,}"
    share = abs(oddity.by) / max(old.w if oddity.aspect == "width" else old.h, 1)
    return Change(Kind.RESIZED, unit.a, unit.b, phrase, oddity.aspect, weight=min(1, 0.4 + share))


def _that_was_followed(unit: Unit) -> Unit:
    """A box that shrinks to fit has only followed what is in it."""
    inner = cause = unit
    while not inner.differs_in("padding"):
        alike = (
            x for x in inner.members if abs(x.width - cause.width) <= 1 or x.differs_in("margin")
        )
        if (deeper := next(alike, None)) is None:
            break
        inner = deeper
        if (inner.a.tag in PICTURES | CONTROLS and cause.is_inline) or inner.differs_in("padding"):
            cause = inner
    return cause


def of_spacing(unit: Unit, key: str) -> Change:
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
