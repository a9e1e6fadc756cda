"""Changed pixels that no box or style explains."""

from collections.abc import Iterable

from rendler.compare.api import Change, Finding, Hit, Item, Kind, Rect, Rule, Sides
from rendler.compare.findings.messages import fill
from rendler.compare.findings.paint import DRAWN, paint_change
from rendler.compare.pixels.areas import Area
from rendler.compare.pixels.difference import Difference, difference_at
from rendler.compare.pixels.displacement import is_displaced, least_difference
from rendler.compare.pixels.owners import owner_of, painter_of, shape_at
from rendler.compare.pixels.signs import is_another_sign
from rendler.compare.suppressions import Suppression

_HAIRLINE = 2  # px
_MANY_LINES = 3
WHOLE = Change("pixels", None, "all of it")
NEAR_BY = Suppression("same-paint", "The other side has the same colours within a few pixels.")
_PHRASES = {
    "paint colour": "is drawn in {new}, not {old}",
    "shape": "is drawn in another shape or shade",
    "letters": "has its letters drawn heavier, lighter or in another shape",
    "text background": "has its text on {new}, not on {old}",
    "hue": "has its letters in another colour",
    "garbled": "has its letters drawn wrongly: doubled, blurred, turned or out of order",
    "sign": "shows another sign or other letters",
    "marker": "has another marker",
    "generated content": "has another number or sign before its words",
    "drawn size": "is drawn {new} large, not {old}",
    "text size": "has its text drawn {new} large, not {old}",
}
_PRESENCE = {
    "content": ("is not drawn", "is drawn, and is blank in the reference"),
    "part": ("has a part missing{where}", "has a part that the reference lacks{where}"),
    "readable text": (
        "has text that is missing or cannot be read",
        "has text that is missing or cannot be read in the reference",
    ),
    "whole text": ("is partly covered or cut off", "is partly covered or cut off in the reference"),
    "second icon": (
        "has one icon, and two in the reference",
        "has the browser's icon beside its own",
    ),
}


def _phrase(finding: Finding) -> str:
    area, *changes = finding.changes
    change = next(x for x in changes if x.property in _PHRASES or DRAWN in (x.reference, x.subject))
    where = "" if area == WHOLE else f", in an area of {area.subject}"
    if DRAWN not in (change.reference, change.subject):
        return fill(_PHRASES[change.property], change) + where
    is_lost = change.subject is None
    lost, gained = _PRESENCE.get(change.property, ("has no {}", "has its {}, unlike the reference"))
    return (lost if is_lost else gained).format(change.property, where=where)


PIXELS = Rule(
    "pixels",
    Kind.APPEARANCE,
    "The element's pixels differ, and no other rule says why.",
    _phrase,
    needs_look=True,
)


def area_change(area: Rect) -> Change:
    return Change("pixels", None, f"{area.w:,} x {area.h:,} px")


def area_hits(areas: Iterable[Area], sides: Sides) -> list[Hit]:
    if sides.tolerance.is_exact:
        return [_exact_hit(each, sides) for each in areas]
    hits, lines = [], []
    for area in areas:
        item = owner_of(area.box, sides.after) or sides.after.root
        difference = least_difference(area, item, sides)
        is_sign = is_another_sign(area.box, item, sides)
        if NEAR_BY.applies(not (difference.is_seen or is_sign), item, area_change(area.box)):
            continue
        item = painter_of(area.box, item, difference.strongest_colour)
        hits.append(hit := _hit(area.box, item, difference, sides))
        hit.is_minor = not difference.is_plain or is_displaced(area.box, item, difference, sides)
        if is_sign and hit.is_minor:
            hit.is_minor, hit.changes[-1] = False, Change("sign")
        elif not hit.is_minor and difference.thickness <= (
            1 if difference.is_strong else _HAIRLINE
        ):
            lines.append(hit)
    # One may be rounded away at an edge, or have moved. Many that are lost were separators.
    balance = sum(1 if each.changes[-1].subject else -1 for each in lines)
    for hit in lines:
        hit.is_minor = abs(balance) < _MANY_LINES
    return hits


def _exact_hit(area: Area, sides: Sides) -> Hit:
    item = owner_of(area.box, sides.after) or sides.after.root
    return _hit(area.box, item, difference_at(sides.rasters, area.points, reach=0), sides)


def _hit(area: Rect, item: Item, difference: Difference, sides: Sides) -> Hit:
    is_swap = not item.children and item.tag in ("IMG", "CANVAS", "VIDEO", "SVG")
    hit = PIXELS.hit(item.twin, item, WHOLE, area=area, is_swap=is_swap)
    # In one browser, stored approvals know a finding by the drawing itself.
    if item.tag == "SVG" and not sides.tolerance.is_exact:
        hit.shape = shape_at(area, item)
    if hit.is_on_a_part:
        hit.changes = [area_change(area)]
    hit.changes.append(paint_change(hit, difference, sides))
    return hit
