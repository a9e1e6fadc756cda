"""The element that an area of changed pixels belongs to."""

from rendler.compare.boxes import grown
from rendler.compare.matching.outline import Item, Outline
from rendler.compare.matching.styles import colour_of, distance
from rendler.compare.tolerances import ONE_COLOUR
from rendler.vdom import Color, Element, Rect

_LEAST_LIKENESS = 0.25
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
    for item in owner.outline.near(area):
        own = colour_of(item.style.get("backgroundColor"))
        is_its_colour = item.tag and own.alpha == 1 and distance(own, colour) <= ONE_COLOUR
        is_over = is_its_colour and not item.holds(owner) and _likeness(item.shown, area) > 0.4
        if is_over and not owner.holds(item):
            return item
    effects = (x for x in (owner, *owner.ancestors()) if x.has_effects and x.twin)
    return next(effects, owner)


def shape_at(area: Rect, drawing: Item) -> Element | None:
    """Of the elements in an SVG. The innermost, where several have one box."""
    best: tuple[float, Element | None] = _LEAST_LIKENESS, None
    dx, dy = drawing.box.x - drawing.node.box.x, drawing.box.y - drawing.node.box.y
    for _, node in zip(range(_MOST_SHAPES), drawing.node.walk(), strict=False):
        if isinstance(node, Element) and node is not drawing.node:
            x, y, width, height = node.box
            likeness = _likeness(Rect(x + dx, y + dy, max(1, width), max(1, height)), area)
            best = (likeness, node) if likeness >= best[0] else best
    return best[1]


def _likeness(box: Rect, area: Rect) -> float:
    shared = (box & area).area
    likeness = shared / max(1, box.area + area.area - shared)
    if box.area and grown(box, 2).contains(area):
        return max(likeness, 0.3 + 0.2 * min(1, area.area / box.area))
    return likeness
