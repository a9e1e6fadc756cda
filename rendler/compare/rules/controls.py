"""Controls. Each browser draws its own, but they must be there and be readable."""

import re
from collections.abc import Iterator

from rendler.compare.api import Change, Finding, Hit, Item, Kind, Rect, Rule, Sides, Stage, check
from rendler.compare.boxes import grown
from rendler.compare.findings.messages import fill, length
from rendler.compare.findings.paint import drawn_change
from rendler.compare.matching.outline import FIELDS
from rendler.compare.matching.styles import distance, hex_of
from rendler.compare.pixels.ink import Ink, ink_in, pieces_in
from rendler.compare.registry import pixels_change
from rendler.compare.rules.box_causes import MOVED
from rendler.compare.rules.colours import BACKGROUND
from rendler.compare.rules.pixels import PIXELS, WHOLE


def _cut_phrase(finding: Finding) -> str:
    change = finding.changes[0]
    if length(change.subject) > length(change.reference):
        return fill("has its value cut off: {new} of it are hidden", change)
    return fill("shows its whole value, and hides {old} of it in the reference", change)


VALUE_CUT = Rule("value-cut", Kind.CLIPPED, "A field's value fits on one side only.", _cut_phrase)
FIELD_TYPE = Rule(
    "field-type",
    Kind.APPEARANCE,
    "One browser does not know the field's type.",
    "{name} is of the type {new}, not {old}",
)
_OF_OWN_WORDS = ("file", "date", "datetime-local", "month", "week", "time")
_BUTTONS = 24  # px at a field's end, for the browser's own arrows, icon or grip
_BORDER = 3  # px
_LEAST_INK = 12  # pixels
_SAME_WORDS = 0.8  # of their width on the other side
_LINE = 16  # px
_SMALLER = 0.55
_LOST = 0.4  # of the ink on the other side
_HIDDEN_SHARE = 0.2  # of a field's width


@check(Stage.OVERFLOW)
def controls(sides: Sides) -> Iterator[Hit]:
    if sides.tolerance.is_exact:
        return
    known = [each.before for each in sides.hits if each.before]
    for a, b in sides.steady():
        is_control = a.tag in FIELDS or (a.tag and a.style.get("native") and not a.children)
        if not is_control or a.is_noise or a.varies:
            continue
        if a.shown != a.box or b.shown != b.box or any(each.holds(a) for each in known):
            continue
        if not (a.box.area and b.box.area) or a.tag in ("VIDEO", "EMBED", "OBJECT", "IFRAME"):
            continue
        if a.style.get("type") != b.style.get("type"):
            yield FIELD_TYPE.hit(a, b, Change("type", *(str(x.style["type"]) for x in (a, b))))
        elif a.shows_a_value:
            yield from (_cut_value(a, b) or _icons(a, b, sides) or _value(a, b, sides))
        elif sides.is_native(a, b):
            yield from _native(a, b, sides)


def _native(a: Item, b: Item, sides: Sides) -> Iterator[Hit]:
    """It must take about as much of its box."""
    old, new = (ink_in(sides.raster_of(x), grown(x.box, 2), faintest=0) for x in (a, b))
    if old.is_blank != new.is_blank:
        yield PIXELS.hit(a, b, WHOLE, drawn_change("content", is_lost=new.is_blank))
    elif any(_are_unlike(old.box[x] * b.box[x] / a.box[x], new.box[x]) for x in (2, 3)):
        yield PIXELS.hit(a, b, WHOLE, _size_change("drawn size", old, new))


def _are_unlike(old: float, new: float) -> bool:
    return min(old, new) < _SMALLER * max(old, new) and abs(new - old) > _LINE


def _size_change(name: str, old: Ink, new: Ink) -> Change:
    return Change(name, *(f"{each.box.w} x {each.box.h} px" for each in (old, new)))


def _cut_value(a: Item, b: Item) -> list[Hit]:
    old, new = (int(each.style.get("hiddenWidth", 0)) for each in (a, b))
    is_cut = min(old, new) <= 1 and abs(new - old) > max(4, _HIDDEN_SHARE * b.box.w)
    has_value = bool(b.style.get("value"))
    return [VALUE_CUT.hit(a, b, pixels_change("hidden width", old, new))] * (is_cut and has_value)


def _value(a: Item, b: Item, sides: Sides) -> Iterator[Hit]:
    """Or its placeholder. The VDOM has no box for those words."""
    old, new = (ink_in(sides.raster_of(each), _room_for_words(each)) for each in (a, b))
    if distance(old.background, new.background) > sides.tolerance.control_colour:
        change = Change("background-color", hex_of(old.background), hex_of(new.background))
        yield BACKGROUND.hit(a, b, change, is_paint=True)
    elif _is_lost(old, new, a) or _is_lost(new, old, a):
        yield PIXELS.hit(
            a, b, WHOLE, drawn_change("readable text", is_lost=new.pixels < old.pixels)
        )
    elif min(old.pixels, new.pixels) < _LEAST_INK:
        return
    elif _are_unlike(old.box.h, new.box.h) or _are_other_words(a, b, old, new):
        yield PIXELS.hit(a, b, WHOLE, _size_change("text size", old, new))
    else:
        changes = [
            pixels_change(f"text-offset-{name}", 0, by)
            for name, axis in (("y", 1), ("x", 0))
            if abs(by := _offset(a.box, b.box, old.box, new.box, axis))
            >= sides.tolerance.plain_shift
        ]
        if changes:  # Browsers differ in the side on which a number or an address begins.
            yield MOVED.hit(a, b, *changes, is_minor=changes[0].property.endswith("x"))


def _icons(a: Item, b: Item, sides: Sides) -> list[Hit]:
    """A page that draws a field's arrow or icon means to hide the browser's own."""
    is_styled_menu = a.tag == "SELECT" and not sides.is_native(a, b)
    if not (is_styled_menu or (a.has_background_image and b.has_background_image)):
        return []
    old, new = (_count_icons(each, sides) for each in (a, b))
    part = (
        "second icon"
        if {old, new} == {1, 2}
        else "arrow"
        if is_styled_menu and old + new == 1
        else ""
    )
    return [PIXELS.hit(a, b, WHOLE, drawn_change(part, is_lost=new < old))] if part else []


def _count_icons(item: Item, sides: Sides) -> int:
    """The narrow pieces of ink near its end. The first piece is its value."""
    pieces = pieces_in(sides.raster_of(item), grown(item.box, -2 * _BORDER))
    if not item.is_right_to_left:
        pieces.reverse()
    reach = 3 * _BUTTONS
    end = item.box.x if item.is_right_to_left else item.box.right
    return sum(x.w <= _BUTTONS + 4 and abs(x.x + x.w // 2 - end) < reach for x in pieces[:-1][:3])


def _room_for_words(item: Item) -> Rect:
    x, y, width, height = grown(item.box, -_BORDER - 2 * ("3px auto" in item.paint))
    if (corner := round(min(_radius(item), height / 2) / 2)) > _BORDER:  # Its border cuts in there.
        x, width = x + corner, width - 2 * corner
    buttons = min(_BUTTONS + round(item.edges("padding")[1]), width // 2)
    return Rect(x + (buttons if item.is_right_to_left else 0), y, width - buttons, height)


def _are_other_words(a: Item, b: Item, old: Ink, new: Ink) -> bool:
    """By their width, where they are all in sight and each browser is to draw the same."""
    is_alike = a.style["fontSize"] == b.style["fontSize"] and a.tag != "TEXTAREA"
    is_in_sight = all(grown(x.box, 8).w < _room_for_words(y).w for x, y in ((old, a), (new, b)))
    narrow, wide = sorted((old.box.w, new.box.w))
    is_given = b.style.get("type") not in (*_OF_OWN_WORDS, "password")
    return is_alike and is_in_sight and is_given and narrow < _SAME_WORDS * wide - _BORDER


def _radius(item: Item) -> float:
    found = re.search(r"border-radius: ([\d.]+)", item.paint)
    return float(found[1]) if found else 0


def _offset(a: Rect, b: Rect, old: Rect, new: Rect, axis: int) -> int:
    """The least by which the words have moved against their field's start, middle or end."""

    def place(words: Rect, field: Rect, part: float) -> float:
        return words[axis] - field[axis] + part * (words[2 + axis] - field[2 + axis])

    offsets = [round(place(new, b, part) - place(old, a, part)) for part in (0, 0.5, 1)]
    return min(offsets, key=abs)


def _is_lost(there: Ink, here: Ink, field: Item) -> bool:
    """Each browser has its own words for a date or a file."""
    least = 1 if field.style.get("type") in _OF_OWN_WORDS else _LOST * there.pixels
    return there.pixels >= _LEAST_INK and here.pixels < least
