"""What is drawn with a text and has no box: a marker, an initial, a counter, a highlight, a line.

In one browser the pixels tell. Across browsers these are drawn as differently as letters are.
"""

import re
from collections.abc import Iterator

from rendler.compare.api import Change, Hit, Item, Rect, Sides, Stage, check
from rendler.compare.boxes import grown
from rendler.compare.findings.paint import drawn_change
from rendler.compare.matching.item import NOWHERE
from rendler.compare.matching.styles import paints_of
from rendler.compare.pixels.holes import initial_area, marker_area
from rendler.compare.pixels.ink import SAME_LETTERS, Ink, ink_in, likeness, line_share
from rendler.compare.registry import pixels_change
from rendler.compare.rules.box_causes import MOVED
from rendler.compare.rules.pixels import PIXELS, WHOLE
from rendler.compare.tolerances import TWO_BROWSERS

_BULLETS = re.compile("list-style: (disc|circle|square|disclosure)")
_COMPUTED = re.compile(r"::\w+: .*(counters?|attr)\(")
_LEAST_INK = 6  # pixels
_LEGIBLE, _CLEAR = 8, 60  # px high, and levels of contrast
_LEAD_INS = range(6, 120)  # px from a block's edge to its first word
_FULL, _LETTERS = 0.92, 0.8  # of a row's width
_LEAST_LINE = 2  # times as wide as it is high


@check(Stage.ACROSS_BROWSERS)
def marks(sides: Sides) -> Iterator[Hit]:
    known = {x for hit in sides.hits if hit.before for x in sides.before.within(hit.before)}
    decorations: set[tuple[int, int]] = set()  # Texts share their styles, and one shows all.
    for a, b in sides.steady():
        is_whole = a.is_seen and a.is_whole and b.is_seen and b.is_whole
        if not is_whole or a in known or a.is_noise or a.varies:
            continue
        if not a.tag:
            yield from _initial(a, b, sides)
            continue
        if marker_area(a).area or marker_area(b).area:
            yield from _marker(a, b, sides)
        yield from _lead_in(a, b, sides)
        yield from _highlight(a, b, sides)
        is_decorated = "text-decoration" in a.paint + b.paint
        if is_decorated and (key := (id(a.style), id(b.style))) not in decorations:
            decorations.add(key)
            yield from _line(a, b, sides)


def _marker(a: Item, b: Item, sides: Sides) -> Iterator[Hit]:
    old, new = (_ink_beside(each, marker_area(each), sides) for each in (a, b))
    if old.is_blank != new.is_blank and max(old.pixels, new.pixels) >= _LEAST_INK:
        yield PIXELS.hit(a, b, WHOLE, drawn_change("marker", is_lost=new.is_blank))
    elif not (_BULLETS.search(a.paint) or a.tag == "SUMMARY") and _differ(old, new, sides):
        yield PIXELS.hit(a, b, WHOLE, Change("marker"), detail="marker")


def _initial(a: Item, b: Item, sides: Sides) -> Iterator[Hit]:
    """Browsers differ a little in how high a large first letter sits."""
    is_in_a_line = any(len(x.lines) > 1 and x.lines[0].h > 1.5 * x.lines[1].h for x in (a, b))
    if is_in_a_line or not initial_area(a).area:  # Firefox may give it one box with the first line.
        return
    old, new = (_ink_beside(each, initial_area(each), sides) for each in (a, b))
    down = (new.box.y - b.element.box.y) - (old.box.y - a.element.box.y)
    if 2 * min(old.pixels, new.pixels) < max(old.pixels, new.pixels):
        change = drawn_change("large first letter", is_lost=new.pixels < old.pixels)
        yield PIXELS.hit(a.element, b.element, WHOLE, change)
    elif abs(down) > max(sides.tolerance.plain_shift, old.box.h / 4):
        yield MOVED.hit(a.element, b.element, pixels_change("text-offset-y", 0, down))


def _highlight(a: Item, b: Item, sides: Sides) -> Iterator[Hit]:
    """A painted inline box that wraps has its padding on each line, or only on the first."""
    if a.display != "inline" or not a.is_painted or len(a.children) != 1 or len(b.children) != 1:
        return
    old, new = ([line.x - x.box.x for line in x.children[0].lines] for x in (a, b))
    is_flush = len(set(old[1:])) == len(set(new[1:])) == 1 and abs(new[0] - old[0]) <= 2
    if is_flush and abs(by := new[1] - old[1]) >= sides.tolerance.plain_shift:
        yield MOVED.hit(a, b, pixels_change("text-offset-x", 0, by))


def _lead_in(a: Item, b: Item, sides: Sides) -> Iterator[Hit]:
    """Generated content before its first word. One that is lost leaves pixels or moves words."""
    old, new = _generated(a), _generated(b)
    if old.w in _LEAD_INS and new.w in _LEAD_INS:
        inks = _ink_beside(a, old, sides), _ink_beside(b, new, sides)
        if _differ(*inks, sides):
            yield PIXELS.hit(a, b, WHOLE, Change("generated content"), detail="generated")


def _generated(item: Item) -> Rect:
    if not item.children:
        paints = (each.paint for each in (item, item.twin) if each)
        return item.box if any(map(_COMPUTED.search, paints)) else NOWHERE
    if (first := item.children[0]).tag or item.tag == "SVG" or first.has_an_initial:
        return NOWHERE
    if item.display == "inline" and item.box.h > 2 * first.lines[0].h - 2:
        return NOWHERE  # It wraps, so its box begins before its first line does.
    line, padding = first.lines[0], [0.0] * 4 if item.display == "inline" else item.edges("padding")
    if item.is_right_to_left:
        return line._replace(x=line.right, w=item.box.right - round(padding[1]) - line.right)
    return line._replace(x=(x := item.box.x + round(padding[3])), w=line.x - x)


def _ink_beside(item: Item, area: Rect, sides: Sides) -> Ink:
    raster = sides.raster_of(item)
    if (ink := ink_in(raster, area)).is_blank:
        return ink
    others = (x for x in item.outline.near(area) if x.is_seen and not x.children)
    return ink_in(raster, area, [grown(line, 2) for x in others for line in x.lines])


def _differ(old: Ink, new: Ink, sides: Sides) -> bool:
    """Whether they are other letters. With other fonts, all are."""
    is_legible = all(
        x.box.h >= _LEGIBLE and x.contrast > _CLEAR and x.is_on_one_colour for x in (old, new)
    )
    if not is_legible or sides.tolerance is not TWO_BROWSERS:
        return False
    return likeness(sides.rasters, old, new) < SAME_LETTERS


def _line(a: Item, b: Item, sides: Sides) -> Iterator[Hit]:
    """A lost underline is minor. Without a line through them, words say something else."""
    text = next((x for x in a.outline.within(a, 10) if x.text and x.twin and x.is_seen), None)
    if not (text and text.twin) or text.widest_line.w < _LEAST_LINE * text.widest_line.h:
        return
    old, new = (line_share(sides.raster_of(x), x.widest_line) for x in (text, text.twin))
    if min(old, new) < _LETTERS and max(old, new) > _FULL:
        lines = " ".join(paints_of(each.paint).get("text-decoration", "") for each in (a, b))
        is_struck = "line-through" in lines
        if is_struck or a.paint != b.paint:
            part = "line through it" if is_struck else "underline"
            yield PIXELS.hit(
                a, b, WHOLE, drawn_change(part, is_lost=new < old), is_minor=not is_struck
            )
