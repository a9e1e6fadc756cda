"""A field's value or placeholder, judged by its ink. The VDOM has no box for those words."""

from collections.abc import Iterator

from rendler.compare.api import Change, Hit, Item, Rect, Sides
from rendler.compare.boxes import grown
from rendler.compare.findings.paint import drawn_change
from rendler.compare.matching.item import OF_OWN_WORDS
from rendler.compare.matching.styles import distance, hex_of
from rendler.compare.pixels.holes import FOCUS_RING, radius_of
from rendler.compare.pixels.ink import Ink, ink_in
from rendler.compare.registry import pixels_change
from rendler.compare.rules.box_causes import MOVED
from rendler.compare.rules.colours import BACKGROUND
from rendler.compare.rules.pixels import PIXELS, WHOLE

BUTTONS = 24  # px at a field's end, for the browser's own arrows, icon or grip
_BORDER = 3  # px
_LINE = 16  # px
_LEAST_INK = 12  # pixels
# Each is a share of what the other side has.
_LOST_INK, _OTHER_SIZE, _OTHER_WIDTH = 0.4, 0.55, 0.8


def word_hits(a: Item, b: Item, sides: Sides) -> Iterator[Hit]:
    old, new = (ink_in(sides.raster_of(each), _room(each)) for each in (a, b))
    few, many = sorted((old.pixels, new.pixels))
    least = 1 if b.style.get("type") in OF_OWN_WORDS else _LOST_INK * many
    if distance(old.background, new.background) > sides.tolerance.control_colour:
        change = Change("background-color", hex_of(old.background), hex_of(new.background))
        yield BACKGROUND.hit(a, b, change, is_paint=True)
    elif many >= _LEAST_INK and few < least:
        yield PIXELS.hit(a, b, WHOLE, drawn_change("readable text", is_lost=new.pixels == few))
    elif few < _LEAST_INK:
        return
    elif a.tag == "SELECT" and not sides.is_native(a, b) and (cut := _cut_at_the_end(a, b, sides)):
        yield PIXELS.hit(a, b, WHOLE, cut)
    elif are_unlike(old.box.h, new.box.h) or _are_other_words(a, b, old, new):
        yield PIXELS.hit(a, b, WHOLE, size_change("text size", old, new))
    else:
        yield from _moved(a, b, old.box, new.box, sides.tolerance.plain_shift)


def are_unlike(old: float, new: float) -> bool:
    return min(old, new) < _OTHER_SIZE * max(old, new) and abs(new - old) > _LINE


def size_change(name: str, old: Ink, new: Ink) -> Change:
    return Change(name, *(f"{each.box.w} x {each.box.h} px" for each in (old, new)))


def _room(field: Item) -> Rect:
    x, y, width, height = grown(field.box, -_BORDER - (2 if FOCUS_RING in field.paint else 0))
    if (corner := round(min(radius_of(field), height / 2) / 2)) > _BORDER:  # Its border cuts in.
        x, width = x + corner, width - 2 * corner
    buttons = min(BUTTONS + round(field.edges("padding")[1]), width // 2)
    return Rect(x + (buttons if field.is_right_to_left else 0), y, width - buttons, height)


def _cut_at_the_end(a: Item, b: Item, sides: Sides) -> Change | None:
    """Whether its words run up to its border on one side, and end well before it on the other."""
    gaps = []
    for field in (a, b):
        x, y, width, height = grown(field.box, -2)
        inside = Rect(x, y + height // 4, width, height // 2)
        ink = ink_in(sides.raster_of(field), inside).box
        gaps.append(ink.x - inside.x if field.is_right_to_left else inside.right - ink.right)
    is_cut = min(gaps) <= 1 and max(gaps) > 2 * _BORDER
    return drawn_change("whole text", is_lost=gaps[1] < gaps[0]) if is_cut else None


def _are_other_words(a: Item, b: Item, old: Ink, new: Ink) -> bool:
    """By their width, where they are all in sight and each browser is to draw the same."""
    is_alike = a.style["fontSize"] == b.style["fontSize"] and a.tag != "TEXTAREA"
    is_in_sight = all(grown(ink.box, 8).w < _room(x).w for ink, x in ((old, a), (new, b)))
    is_given = b.style.get("type") not in (*OF_OWN_WORDS, "password")
    narrow, wide = sorted((old.box.w, new.box.w))
    return is_alike and is_in_sight and is_given and narrow < _OTHER_WIDTH * wide - _BORDER


def _moved(a: Item, b: Item, old: Rect, new: Rect, least: int) -> Iterator[Hit]:
    """Sideways is minor: browsers differ in the side on which a number or an address begins."""

    def place(words: Rect, field: Rect, axis: int, part: float) -> float:
        return words[axis] - field[axis] + part * (words[2 + axis] - field[2 + axis])

    for name, axis in (("y", 1), ("x", 0)):
        offsets = [
            round(place(new, b.box, axis, x) - place(old, a.box, axis, x)) for x in (0, 0.5, 1)
        ]
        if abs(by := min(offsets, key=abs)) >= least:
            yield MOVED.hit(a, b, pixels_change(f"text-offset-{name}", 0, by), is_minor=not axis)
