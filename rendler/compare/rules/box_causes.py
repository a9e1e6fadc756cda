"""Which element a deviation is blamed on, and by which rule."""

import itertools
from collections.abc import Sequence

from rendler.compare.api import Change, Finding, Hit, Kind, Rule, Sides
from rendler.compare.findings.messages import fill, length
from rendler.compare.layout.deviations import Deviation
from rendler.compare.layout.flow import Unit, with_other_margin
from rendler.compare.matching.item import CONTROLS, EMBEDDED
from rendler.compare.registry import pixels_change
from rendler.compare.rules.display import LAYOUT_MODE

SIZES = ("width", "height")
_NEAR = 100  # boxes among which a cause is looked for
_WAYS = {"y": ("up", "down"), "x": ("to the left", "to the right")}


def box_phrase(finding: Finding) -> str:
    first = finding.changes[0]
    if first.property in ("margin", "padding"):
        return fill("has a {property} of {new}, not {old}", first)
    if first.property not in SIZES:
        ways = " and ".join(_way(each) for each in finding.changes if "offset" in each.property)
        return f"has its text moved {ways}" if "text" in first.property else f"has moved {ways}"
    sizes = [each for each in finding.changes if each.property in SIZES]
    old = " x ".join(f"{length(each.reference):,g}" for each in sizes)
    new = " x ".join(f"{length(each.subject):,g}" for each in sizes)
    way = "" if len(sizes) > 1 else " wide" if first.property == "width" else " high"
    return f"is {new} px{way}, not {old}"


def _way(offset: Change) -> str:
    (back, forth), by = _WAYS[offset.property[-1]], length(offset.subject)
    return f"{abs(by):,g} px {forth if by > 0 else back}"


def _columns_phrase(finding: Finding) -> str:
    first = finding.changes[0]
    is_wider = length(first.subject) > length(first.reference)
    return f"has all of its columns {'wider' if is_wider else 'narrower'}"


def _letters_phrase(finding: Finding) -> str:
    by = int(str(finding.changes[0].subject).removesuffix("%"))
    return f"is set {abs(by)}% {'wider' if by > 0 else 'narrower'}"


def _lines_phrase(finding: Finding) -> str:
    by = length(finding.changes[0].subject)
    return f"has its lines {abs(by):g} px {'further apart' if by > 0 else 'closer together'}"


MOVED = Rule("moved", Kind.MOVED, "Nothing around the element explains its place.", box_phrase)
RESIZED = Rule("resized", Kind.RESIZED, "Nothing in or around it explains its size.", box_phrase)
MARGIN = Rule("margin", Kind.MOVED, "Another margin has moved boxes.", box_phrase)
PADDING = Rule("padding", Kind.RESIZED, "Another padding has moved or resized boxes.", box_phrase)
COLUMN_WIDTHS = Rule(
    "column-widths", Kind.LAYOUT, "All boxes of a row have grown, or shrunk.", _columns_phrase
)
REARRANGED = Rule(
    "rearranged",
    Kind.LAYOUT,
    "The boxes of a row have moved in different ways.",
    "{name} has its contents laid out differently",
)
TEXT_WIDTH = Rule("text-width", Kind.FONT, "The same words have another width.", _letters_phrase)
LINE_SPACING = Rule("line-spacing", Kind.FONT, "A text's lines have other gaps.", _lines_phrase)


def causes_of(deviation: Deviation, rivals: list[Deviation], sides: Sides) -> list[Hit]:
    """`rivals` are all deviations of its row or table. A box that moved and resized gets two."""
    hit, unit = _cause_of(deviation, rivals, sides), deviation.unit
    own = [each for each in rivals if each.unit is unit and hit.before is unit.a]
    if hit.rule is RESIZED and any(each.aspect in _WAYS for each in own):
        return [hit, _moved(unit, rivals, unit)]
    size = next((each for each in own if each.aspect in SIZES), None)
    return [hit, _resized(size, rivals)] if hit.rule is MOVED and size else [hit]


def _cause_of(deviation: Deviation, rivals: list[Deviation], sides: Sides) -> Hit:
    unit, parent = deviation.unit, deviation.unit.parent
    assert parent
    if hit := _of_layout_mode(parent, unit, sides):
        return hit
    if deviation.aspect in ("letters", "leading"):
        return _of_text(deviation, parent)
    if parent.differs_in("padding") and not unit.differs_in("margin"):
        return spacing_hit(parent, "padding")
    if deviation.aspect == "width" and _are_all_resized(deviation.row):
        change = pixels_change("column width", unit.a.box.w, unit.b.box.w)
        return COLUMN_WIDTHS.hit(parent.a, parent.b, change, detail=f"wider: {unit.width > 0}")
    if deviation.aspect in SIZES:
        inner = None if unit.differs_in("padding") else _with_other_padding(unit)
        return spacing_hit(inner, "padding") if inner else _resized(deviation, rivals)
    if hit := _of_collapsed(deviation, parent):
        return hit
    has_same_margin = not unit.differs_in("margin")
    if deviation.aspect == "y" and has_same_margin and (spaced := with_other_margin(unit)):
        is_above = spaced.a.order < unit.a.order
        return spacing_hit(spaced, "margin") if is_above else _moved(spaced, rivals, unit)
    if _is_rearranged(rivals) and has_same_margin:
        return REARRANGED.hit(parent.a, parent.b, deviation.change)
    return _moved(unit, rivals, unit)


def _of_collapsed(deviation: Deviation, parent: Unit) -> Hit | None:
    """A box before it that takes room on one side only, and so is no unit."""
    unit, axis = deviation.unit, 3 if deviation.aspect == "y" else 2
    start = max(parent.a.order + 1, unit.a.order - _NEAR)
    for a in unit.a.outline.items[start : unit.a.order]:
        if (b := a.twin) and a.tag and bool(a.box.area) != bool(b.box.area):
            old, new = a.box[axis], b.box[axis]
            if abs(new - old - deviation.by) <= 2 + abs(deviation.by) / 4:
                name = SIZES[axis - 2]
                return RESIZED.hit(a, b, pixels_change(name, old, new), detail=name)
    return None


def _are_all_resized(row: Sequence[Unit]) -> bool:
    """If one had grown at the others' cost, they would have gone different ways."""
    is_restyled = any(each.differs_in("padding") for each in row)
    shares = [each.width / max(1, each.a.box.w) for each in row]
    return len(row) > 2 and not is_restyled and (min(shares) > 0.1 or max(shares) < -0.1)


def _of_layout_mode(parent: Unit, unit: Unit, sides: Sides) -> Hit | None:
    """A box in or beside the unit that is laid out by other rules."""
    before, least = sides.before, sides.tolerance.position
    for a in (parent.a, unit.a, *before.within(unit.a, _NEAR), *parent.a.children[:_NEAR]):
        if not (a.tag and (b := a.twin)) or a.is_noise or b.is_noise:
            continue
        left, top = b.shift_from(a)
        gaps = left - parent.left, top - parent.top, b.box.w - a.box.w, b.box.h - a.box.h
        if a not in (parent.a, unit.a) and max(map(abs, gaps)) <= least:
            continue
        for key in ("float", "position", "display"):
            old, new = a.style.get(key), b.style.get(key)
            # Browsers report either of these for a control, and lay it out alike.
            is_alike = a.tag in CONTROLS and {old, new} == {"inline", "inline-block"}
            if old != new and {old, new} != {"static", "relative"} and not is_alike:
                return LAYOUT_MODE.hit(a, b, Change(key, str(old), str(new)), detail=str(new))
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


def _is_rearranged(rivals: list[Deviation]) -> bool:
    shifts = {each.unit: (each.unit.left, each.unit.top) for each in rivals}
    return len(set(shifts.values())) > 1 and len(shifts) >= len(rivals[0].row) - 1 > 1


def _moved(unit: Unit, rivals: list[Deviation], measured: Unit) -> Hit:
    shifts = {x.aspect: x.by for x in rivals if x.unit is measured and x.aspect in _WAYS}
    a, b, name = unit.a, unit.b, "offset"
    # Words cannot move by themselves: the inline element around them has, or their block's text.
    if not a.tag and a.parent and b.parent:
        a, b = a.parent, b.parent
        name = name if a.display == "inline" else "text-offset"
    changes = (pixels_change(f"{name}-{axis}", 0, by) for axis, by in shifts.items())
    return MOVED.hit(a, b, *changes, weight=0.4 + max(map(abs, shifts.values())) / 80)


def _resized(deviation: Deviation, rivals: list[Deviation]) -> Hit:
    unit, parent = deviation.unit, deviation.unit.parent
    assert parent
    if deviation.aspect == "width":
        unit = _that_was_followed(unit)
        is_indented = abs(unit.right - parent.right) <= 1 < abs(unit.left - parent.left)
        if unit is deviation.unit and is_indented and unit.differs_in("margin"):
            return spacing_hit(unit, "margin")
    elif unit.members and unit.members[-1].differs_in("margin") and not unit.differs_in("padding"):
        return spacing_hit(unit.members[-1], "margin")
    old, new = unit.a.box, unit.b.box
    aspects = {each.aspect for each in rivals if each.unit is deviation.unit}
    sizes = zip(SIZES, old[2:], new[2:], strict=True)
    changes = (pixels_change(*each) for each in sizes if each[0] in aspects)
    share = abs(deviation.by) / max(old.w if deviation.aspect == "width" else old.h, 1)
    return RESIZED.hit(unit.a, unit.b, *changes, detail=deviation.aspect, weight=0.4 + share)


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
        if (inner.a.tag in EMBEDDED | CONTROLS and cause.is_inline) or inner.differs_in("padding"):
            cause = inner
    return cause


def spacing_hit(unit: Unit, key: str) -> Hit:
    old, new = (" ".join(f"{edge:.0f}px" for edge in each.edges(key)) for each in (unit.a, unit.b))
    rule = PADDING if key == "padding" else MARGIN
    return rule.hit(unit.a, unit.b, Change(key, old, new), detail=f"{key} {new}", weight=0.6)


def _of_text(deviation: Deviation, block: Unit) -> Hit:
    unit, by = deviation.unit, deviation.by
    if deviation.aspect == "leading":
        change = pixels_change("line spacing", 0, by)
        return LINE_SPACING.hit(block.a, block.b, change, detail="leading")
    share = by / max(1, unit.a.text_width)
    is_whole = len([each for each in block.members if each.growth > 2]) > 1
    a, b = (block.a, block.b) if is_whole else (unit.a.element, unit.b.element)
    return TEXT_WIDTH.hit(a, b, Change("text width", "+0%", f"{share:+.0%}"), detail="letters")
