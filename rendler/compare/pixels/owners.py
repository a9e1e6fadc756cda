"""The element that an area of changed pixels belongs to."""

import itertools

from rendler.compare.boxes import grown, moved
from rendler.compare.matching.item import EMBEDDED, Item
from rendler.compare.matching.outline import Outline
from rendler.compare.matching.styles import colour_of, distance
from rendler.compare.tolerances import ONE_COLOUR
from rendler.vdom import Color, Element, Rect

_LEAST_LIKENESS = 0.25
_SAME_BOX = 0.7
_MOST_SHAPES = 5000


def owner_of(area: Rect, outline: Outline) -> Item | None:
    """The element whose box is most like the area. An outline or a shadow lies just outside it."""
    best: tuple[float, Item | None] = 0, None
    for item in outline.near(grown(area, 2)):
        if item.shown.area and not item.is_masked:
            likeness = _likeness(item.shown, area)
            best = (likeness, item) if likeness >= best[0] and likeness > 0 else best
    return best[1].element if best[1] else None


def painter_of(area: Rect, owner: Item, colour: Color) -> Item:
    """One that has painted over the owner in this colour, or that repaints all that is in it."""
    near = list(owner.outline.near(area))
    for item in near:
        own = colour_of(item.style.get("backgroundColor"))
        is_its_colour = item.tag and own.alpha == 1 and distance(own, colour) <= ONE_COLOUR
        is_over = is_its_colour and not item.holds(owner) and _likeness(item.shown, area) > 0.4
        if is_over and not owner.holds(item):
            return item
    overhanging = (x for x in near if x.tag and x.is_painted and x.shown != x.box)
    owner = next((x for x in overhanging if _likeness(x.box, area) > _SAME_BOX), owner)
    inside = (x for x in owner.outline.within(owner, _MOST_SHAPES)[1:] if x.tag in EMBEDDED)
    owner = next((each for each in inside if each.shown.contains(area)), owner)
    effects = (x for x in (owner, *owner.ancestors()) if x.has_effects and x.twin)
    return next(effects, owner)


def shape_at(area: Rect, drawing: Item) -> Element | None:
    """Of the elements in an SVG: one whose box has changed, or the innermost that fits as well."""
    ours = _shapes(drawing, drawing.box)
    theirs = _shapes(drawing.twin, drawing.box) if drawing.twin else []
    is_a_part = 2 * area.area < drawing.box.area  # such as a line's end, which its box leaves out
    best: tuple[float, Element | None] = 1e-6 if is_a_part else _LEAST_LIKENESS, None
    for (node, new), (_, old) in zip(
        ours, theirs if len(theirs) == len(ours) else ours, strict=True
    ):
        likeness = max(_likeness(old, area), _likeness(new, area))
        has_changed = likeness >= _LEAST_LIKENESS and 3 * (old & new).area < max(old.area, new.area)
        best = (likeness + has_changed, node) if likeness + has_changed >= best[0] else best
    return best[1]


def _shapes(drawing: Item, place: Rect) -> list[tuple[Element, Rect]]:
    """With their boxes, were the drawing at this place. A line's has a thickness."""
    shift = place.x - drawing.node.box.x, place.y - drawing.node.box.y
    nodes = itertools.islice(drawing.node.walk(), 1, _MOST_SHAPES)
    return [(x, grown(moved(x.box, shift), 1)) for x in nodes if isinstance(x, Element)]


def _likeness(box: Rect, area: Rect) -> float:
    shared = (box & area).area
    likeness = shared / max(1, box.area + area.area - shared)
    if box.area and grown(box, 2).contains(area):
        return max(likeness, 0.3 + 0.2 * min(1, area.area / box.area))
    return likeness
