"""Changed pixels that no box or style explains."""

import math
from collections.abc import Iterable

from rendler.compare.api import Change, Finding, Hit, Kind, Rect, Rule, Sides
from rendler.compare.boxes import grown, moved
from rendler.compare.findings.messages import fill
from rendler.compare.findings.paint import DRAWN, paint_change
from rendler.compare.matching.styles import distance
from rendler.compare.pixels.areas import Area
from rendler.compare.pixels.difference import Difference, difference_at
from rendler.compare.pixels.images import least_difference, shows_a_slid_image
from rendler.compare.pixels.ink import ink_beside_words
from rendler.compare.pixels.owners import owner_of, painter_of, shape_at
from rendler.compare.suppressions import Suppression
from rendler.compare.tolerances import ONE_COLOUR
from rendler.vdom import Color

_DETAIL = 0.12  # of an element's area
WHOLE = Change("pixels", None, "all of it")
NEAR_BY = Suppression("same-paint", "The other side has the same colours within a few pixels.")


_PHRASES = {
    "paint colour": "is drawn in {new}, not {old}",
    "shape": "is drawn in another shape",
    "letters": "has its letters drawn heavier, lighter or in another shape",
    "text background": "has its text on {new}, not on {old}",
    "marker": "has another marker",
    "generated content": "has another number or sign before its words",
    "drawn size": "is drawn {new} large, not {old}",
    "text size": "has its text drawn {new} large, not {old}",
}
_PRESENCE = {
    "content": ("is not drawn", "is drawn, and is not in the reference"),
    "part": ("has a part missing{where}", "has a part that the reference lacks{where}"),
    "readable text": ("has no readable text", "can be read, and cannot in the reference"),
    "whole text": ("is partly covered or cut off", "is partly covered or cut off in the reference"),
    "second icon": (
        "has one icon, and two in the reference",
        "has the browser's icon beside its own",
    ),
}


def _phrase(finding: Finding) -> str:
    area, change = finding.changes[0], finding.changes[-1]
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


def _is_redrawn(hit: Hit, difference: Difference, sides: Sides) -> bool:
    """Whether a detail of something large has only shifted or wrapped, as a chart's label may."""
    assert hit.area
    if hit.area.area > _DETAIL * hit.item.box.area:
        return False
    near = grown(hit.area, sides.tolerance.plain_shift)
    old = ink_beside_words(sides.rasters[0], sides.before, moved(near, difference.shift))
    new = ink_beside_words(sides.rasters[1], sides.after, near)
    few, many = sorted((old.pixels, new.pixels))
    is_tinted_alike = (
        distance(old.tone, new.tone) <= ONE_COLOUR and distance(old.colour, new.colour) <= 64
    )
    drift = math.dist(moved(new.box, difference.shift)[:2], old.box[:2])
    return is_tinted_alike and few > 0.7 * many and drift < sides.tolerance.plain_shift


def area_hits(areas: Iterable[Area], sides: Sides) -> list[Hit]:
    hits, is_exact = [], sides.tolerance.is_exact
    for area, points in areas:
        item = owner_of(area, sides.after) or sides.after.root
        if is_exact:
            difference = difference_at(sides.rasters, points, reach=0)
        else:
            difference = least_difference(Area(area, points), item, sides)
            if NEAR_BY.applies(not difference.is_seen, item, area_change(area)):
                continue
            item = painter_of(
                area, item, Color(*difference.new[difference.levels.argmax()].tolist())
            )
        is_swap = not item.children and item.tag in ("IMG", "CANVAS", "VIDEO", "SVG")
        hits.append(hit := PIXELS.hit(item.twin, item, WHOLE, area=area, is_swap=is_swap))
        hit.is_minor = not is_exact and (
            not difference.is_plain
            or _is_redrawn(hit, difference, sides)
            or shows_a_slid_image(item, sides)
        )
        # In one browser, stored approvals know a finding by the drawing itself.
        hit.shape = shape_at(area, item) if item.tag == "SVG" and not is_exact else None
        if hit.is_on_a_part:
            hit.changes = [area_change(area)]
        hit.changes.append(paint_change(hit, difference, sides))
    return hits
