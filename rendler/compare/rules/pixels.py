"""Changed pixels that no box or style explains."""

from collections.abc import Iterable

from rendler.compare.api import Change, Finding, Hit, Kind, Rect, Rule, Sides
from rendler.compare.findings.messages import fill
from rendler.compare.findings.paint import DRAWN, paint_change
from rendler.compare.pixels.areas import Area
from rendler.compare.pixels.difference import REACH, difference_at
from rendler.compare.pixels.owners import owner_of, painter_of, shape_at
from rendler.compare.suppressions import Suppression
from rendler.vdom import Color

WHOLE = Change("pixels", None, "all of it")
NEAR_BY = Suppression("same-paint", "The other side has the same colours within a few pixels.")


def _phrase(finding: Finding) -> str:
    area, change = finding.changes[0], finding.changes[-1]
    where = "" if area == WHOLE else f" in an area of {area.subject}"
    if DRAWN in (change.reference, change.subject):
        return _presence(change.property, where, is_lost=change.subject is None)
    if change.property == "paint colour":
        return fill("is drawn in {new}, not {old}", change) + (where and f",{where}")
    return (
        "is drawn in another shape" if change.property == "shape" else "looks different"
    ) + where


def _presence(part: str, where: str, *, is_lost: bool) -> str:
    if part == "content":
        return "is blank" if is_lost else "is drawn, and is blank in the reference"
    if part == "part":
        return f"has {'nothing' if is_lost else 'something else'} drawn{where or ' in part of it'}"
    return f"has no {part}" if is_lost else f"has its {part}, unlike in the reference"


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
    hits, is_exact = [], sides.tolerance.is_exact
    for area, points in areas:
        difference = difference_at(sides.rasters, points, 0 if is_exact else REACH)
        item = owner_of(area, sides.after) or sides.after.root
        if not is_exact:
            if NEAR_BY.applies(not difference.is_seen, item, area_change(area)):
                continue
            item = painter_of(
                area, item, Color(*difference.new[difference.levels.argmax()].tolist())
            )
        is_swap = not item.children and item.tag in ("IMG", "CANVAS", "VIDEO", "SVG")
        hits.append(hit := PIXELS.hit(item.twin, item, WHOLE, area=area, is_swap=is_swap))
        hit.is_minor = not (is_exact or difference.is_plain)
        hit.shape = shape_at(area, item) if item.tag == "SVG" else None
        if hit.is_on_a_part:
            hit.changes = [area_change(area)]
        hit.changes.append(paint_change(area, difference, item, sides))
    return hits
