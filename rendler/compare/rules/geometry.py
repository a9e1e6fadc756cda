"""From boxes that are out of place to one change for each row or table."""

from collections.abc import Sequence

from rendler.compare.layout.deviations import Oddity, oddities
from rendler.compare.layout.flow import Flow, Unit
from rendler.compare.matching.outline import Item
from rendler.compare.matching.sides import Change, Sides
from rendler.compare.rules.box_causes import SIZES, cause_of, of_spacing, with_other_margin
from rendler.compare.rules.overflow import with_overlap
from rendler.compare.suppressions.floats import Floats
from rendler.compare.suppressions.unseen_boxes import shows
from rendler.model.findings import FindingKind as Kind

_MOST_ODDITIES = 300
_GAP = 40  # px
_SHAPING = (Kind.MISSING, Kind.ADDED, Kind.TEXT, Kind.FONT, Kind.IMAGE, Kind.MOVED, Kind.LAYOUT)


def layout_changes(sides: Sides, flow: Flow, known: Sequence[Change], pixels: int) -> list[Change]:
    """`known` are the changes of content and style, whose effects on boxes are no news."""
    causes = [_in_reference(each) for each in known if _has_shaped(each)]
    found: dict[Item, Change] = {}
    settled: list[Item] = [
        each.before
        for each in known
        if each.before and each.kind in (Kind.FONT, Kind.INVISIBLE, Kind.LAYOUT)
    ]
    if (body := flow.units[0]).differs_in("margin") and max(abs(body.left), abs(body.top)) > pixels:
        found[body.a] = of_spacing(body, "margin")
    by_row: dict[Item | tuple[Unit, ...], list[Oddity]] = {}
    floats = Floats(sides, flow)
    for oddity in oddities(sides, flow, pixels):
        if len(by_row) < _MOST_ODDITIES and shows(oddity, sides) and not floats.explain(oddity):
            by_row.setdefault(_scope(oddity), []).append(oddity)
    for scope, rivals in by_row.items():
        region = [each.a for each in scope] if isinstance(scope, tuple) else [scope]
        oddity = max(rivals, key=_suspicion)
        a = oddity.unit.a
        if any(each.holds(a) for each in settled) or _is_effect(oddity, region, causes):
            continue
        change = cause_of(oddity, rivals, sides)
        if change.kind is Kind.MOVED and len(rivals) == 1 and _is_browsers_gap(oddity, sides):
            continue
        assert change.before
        found.setdefault(change.before, change)
        if change.kind is not Kind.MOVED or change.before is not a:
            settled.append(change.before)
    return [with_overlap(each, sides) for each in found.values()]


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
    is_styled = with_other_margin(unit) or unit.a.style.get("position") != unit.b.style.get(
        "position"
    )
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
    is_in_table = a.tag and str(a.style.get("display")).startswith("table-")
    if is_in_table and oddity.aspect in ("x", "width"):
        tables = (x for x in a.ancestors() if str(x.style.get("display")).endswith("table"))
        return next(tables, a)
    return oddity.row


def _is_effect(oddity: Oddity, region: list[Item], causes: list[Item]) -> bool:
    unit = oddity.unit
    if len(region) == 1 and region[0] is unit.a and unit.parent and unit.is_inline:
        region = [unit.parent.a]
    return any(each.holds(cause) for each in region for cause in causes)


def _suspicion(oddity: Oddity) -> tuple[bool, bool, float]:
    unit = oddity.unit
    has_other_style = any(unit.differs_in(key) for key in ("margin", "padding", "display"))
    extent = unit.a.box.h if oddity.aspect in ("y", "height") else unit.a.box.w
    is_size = oddity.aspect in SIZES
    return (
        has_other_style,
        oddity.aspect != "height",
        abs(oddity.by) / max(extent, 1) if is_size else 0,
    )
