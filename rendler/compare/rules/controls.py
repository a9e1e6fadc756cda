"""Controls. Each browser draws its own, but they must be there, and their words be readable."""

from collections.abc import Iterator

from rendler.compare.api import Change, Finding, Hit, Item, Kind, Rule, Sides, Stage, check
from rendler.compare.boxes import grown
from rendler.compare.findings.messages import fill, length
from rendler.compare.findings.paint import drawn_change
from rendler.compare.matching.item import FIELDS
from rendler.compare.matching.styles import distance, hex_of
from rendler.compare.pixels.ink import ink_in, pieces_in
from rendler.compare.registry import pixels_change
from rendler.compare.rules.field_words import BUTTONS, are_unlike, size_change, word_hits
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
_PLAYERS = (
    "VIDEO",
    "EMBED",
    "OBJECT",
    "IFRAME",
)  # They depend on the machine's codecs and viewers.
_HIDDEN_SHARE = 0.2  # of a field's width
_LEAST_ICON = 12  # pixels
_RIM = 6  # px of a field that its border and corners take


@check(Stage.ACROSS_BROWSERS)
def controls(sides: Sides) -> Iterator[Hit]:
    known = [each.before for each in sides.hits if each.before]
    for a, b in sides.steady():
        is_control = a.tag in FIELDS or (a.tag and a.style.get("native") and not a.children)
        if not is_control or a.tag in _PLAYERS or a.is_noise or a.varies:
            continue
        if not (a.is_whole and b.is_whole) or any(each.holds(a) for each in known):
            continue
        if a.style.get("type") != b.style.get("type"):
            yield FIELD_TYPE.hit(a, b, Change("type", *(str(x.style["type"]) for x in (a, b))))
        elif a.shows_a_value:
            yield from [*_cut_value(a, b), *_icons(a, b, sides)] or word_hits(a, b, sides)
        elif sides.is_native(a, b):
            yield from _native(a, b, sides)


def _native(a: Item, b: Item, sides: Sides) -> Iterator[Hit]:
    """It must take about as much of its box."""
    old, new = (ink_in(sides.raster_of(x), grown(x.box, 2), faintest=0) for x in (a, b))
    if old.is_blank != new.is_blank:
        yield PIXELS.hit(a, b, WHOLE, drawn_change("content", is_lost=new.is_blank))
    elif any(are_unlike(old.box[x] * b.box[x] / a.box[x], new.box[x]) for x in (2, 3)):
        yield PIXELS.hit(a, b, WHOLE, size_change("drawn size", old, new))
    elif (
        a.style.get("type") == "color"
        and distance(old.tone, new.tone) > sides.tolerance.control_colour
    ):
        yield PIXELS.hit(a, b, WHOLE, Change("paint colour", hex_of(old.tone), hex_of(new.tone)))


def _cut_value(a: Item, b: Item) -> Iterator[Hit]:
    old, new = (int(each.style.get("hiddenWidth", 0)) for each in (a, b))
    if min(old, new) <= 1 and abs(new - old) > _HIDDEN_SHARE * b.box.w and b.style.get("value"):
        yield VALUE_CUT.hit(a, b, pixels_change("hidden width", old, new))


def _icons(a: Item, b: Item, sides: Sides) -> Iterator[Hit]:
    """A page that draws a field's arrow or icon means to hide the browser's own."""
    is_styled_menu = a.tag == "SELECT" and not sides.is_native(a, b)
    if not (is_styled_menu or (a.has_background_image and b.has_background_image)):
        return
    inks = [ink_in(sides.raster_of(each), grown(each.box, -_RIM)).pixels for each in (a, b)]
    old, new = (_count_icons(each, sides) for each in (a, b))
    if (new - old) * (inks[1] - inks[0]) < _LEAST_ICON:  # Two pieces have only come to touch.
        return
    if {old, new} == {1, 2}:
        yield PIXELS.hit(a, b, WHOLE, drawn_change("second icon", is_lost=new < old))
    elif {old, new} == {0, 1} and is_styled_menu:
        yield PIXELS.hit(a, b, WHOLE, drawn_change("arrow", is_lost=new < old))


def _count_icons(item: Item, sides: Sides) -> int:
    """The narrow pieces of ink near its end. The first piece is its value."""
    pieces = pieces_in(sides.raster_of(item), grown(item.box, -_RIM))
    later, end = (
        (pieces[:-1], item.box.x) if item.is_right_to_left else (pieces[1:], item.box.right)
    )
    return sum(x.w <= BUTTONS + 4 and abs(x.x + x.w // 2 - end) < 3 * BUTTONS for x in later)
