"""Changed pixels that no box or style explains."""

from collections.abc import Iterable

from rendler.compare.api import Change, Finding, Hit, Kind, Rect, Rule, Sides
from rendler.compare.pixels.areas import owner_of

WHOLE = Change("pixels", None, "all of it")


def _phrase(finding: Finding) -> str:
    change = finding.changes[0]
    return "looks different" + ("" if change == WHOLE else f" in an area of {change.subject}")


PIXELS = Rule(
    "pixels",
    Kind.APPEARANCE,
    "The element's pixels differ, and no other rule says why.",
    _phrase,
    needs_look=True,
)


def area_change(area: Rect) -> Change:
    return Change("pixels", None, f"{area.w:,} x {area.h:,} px")


def area_hits(areas: Iterable[Rect], sides: Sides) -> list[Hit]:
    hits = []
    for area in sides.limited(areas):
        item = owner_of(area, sides.after) or sides.after.root
        is_swap = not item.children and item.tag in ("IMG", "CANVAS", "VIDEO", "SVG")
        hits.append(hit := PIXELS.hit(item.twin, item, WHOLE, area=area, is_swap=is_swap))
        if hit.is_on_a_part:
            hit.changes = [area_change(area)]
    return hits
