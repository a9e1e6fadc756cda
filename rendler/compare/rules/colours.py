"""Colours, judged as they come out over what is behind them."""

from collections.abc import Iterator

from rendler.compare.api import Change, Hit, Item, Kind, Rule, Sides, Stage, check
from rendler.compare.matching.sides import differing, outermost
from rendler.compare.matching.styles import WHITE, background_of, colour_of, distance, hex_of, over
from rendler.compare.pixels.ink import ink_in
from rendler.compare.suppressions import NATIVE, TOLERANCE
from rendler.compare.suppressions.unseen_markup import UNSEEN_MARKUP

TEXT_COLOUR = Rule(
    "text-colour",
    Kind.COLOR,
    "The text has another colour.",
    "{name} has the colour {new}, not {old}",
)
UNREADABLE = Rule(
    "text-unreadable",
    Kind.INVISIBLE,
    "The text has taken on the colour of what is behind it.",
    "{name} cannot be read: it has its background's colour",
)
BACKGROUND = Rule(
    "background-colour",
    Kind.COLOR,
    "The element has another background colour.",
    "{name} has the background {new}, not {old}",
    repaints=True,
)
OPACITY = Rule(
    "opacity",
    Kind.COLOR,
    "The element has another opacity.",
    "{name} is {new} opaque, not {old}",
    repaints=True,
)
_UNREADABLE_LEVELS = 12


@check(Stage.TEXT_STYLE)
def text_colour(a: Item, b: Item, sides: Sides) -> Iterator[Hit]:
    if (old := a.style.get("color")) == (new := b.style.get("color")) or a.in_drawing:
        return
    behind, change = background_of(b), Change("color", *(hex_of(colour_of(x)) for x in (old, new)))
    before, after = over(colour_of(old), behind), over(colour_of(new), behind)
    if _is_allowed(gap := distance(before, after), a, b, sides, change):
        return
    top = outermost(a, b, differing("color", old, new))
    if not sides.tolerance.is_exact:
        inks = (ink_in(sides.raster_of(each), each.widest_line & each.shown) for each in (a, b))
        drawn = distance(*(each.colour for each in inks))
        if UNSEEN_MARKUP.applies(drawn < gap / 3, b, change):
            return
    if distance(after, behind) < _UNREADABLE_LEVELS and not _is_on_an_image(b):
        yield UNREADABLE.hit(*top, change, detail="colour", is_paint=True)
    else:
        hit = _hit(TEXT_COLOUR, *top, change, f"colour {new}", gap)
        # Each browser has its own grey for a control that is disabled.
        is_controls = a.is_in_a_control and not sides.tolerance.is_exact
        hit.is_minor = gap < (
            sides.tolerance.control_colour if is_controls else sides.tolerance.plain_colour
        )
        yield hit


@check(Stage.BOX_STYLE)
def background(a: Item, b: Item, sides: Sides) -> Iterator[Hit]:
    old, new = a.style.get("backgroundColor"), b.style.get("backgroundColor")
    if old == new or not (a.shown.area and b.shown.area):
        return
    behind = background_of(b.parent) if b.parent else WHITE
    gap = distance(over(colour_of(old), behind), over(colour_of(new), behind))
    change = Change("background-color", *(hex_of(colour_of(x)) for x in (old, new)))
    if not _is_allowed(gap, a, b, sides, change):
        yield _hit(BACKGROUND, a, b, change, f"background {new}", gap)


@check(Stage.BOX_STYLE)
def opacity(a: Item, b: Item, sides: Sides) -> Iterator[Hit]:
    def percents(x: Item, y: Item) -> list[int]:
        return [int(each.style.get("opacity", 100)) for each in (x, y)]

    def change(x: Item, y: Item) -> Change:
        return Change("opacity", *(f"{each}%" for each in percents(x, y)))

    def has_faded(x: Item, y: Item) -> bool:
        old, new = percents(x, y)
        return abs(new - old) >= sides.tolerance.opacity

    # Chromium fades a menu that is disabled.
    is_native = sides.is_native(a, b) or (a.tag == "SELECT" and not sides.tolerance.is_exact)
    if a.style.get("opacity") != b.style.get("opacity") and not (
        TOLERANCE.applies(not has_faded(a, b), b, change(a, b))
        or NATIVE.applies(is_native, b, change(a, b))
    ):
        a, b = outermost(a, b, has_faded)
        yield OPACITY.hit(a, b, change(a, b), detail="opacity", is_paint=True)


def _is_allowed(gap: int, a: Item, b: Item, sides: Sides, change: Change) -> bool:
    is_any = a.tag in ("PROGRESS", "METER")  # Only one browser draws its bar with these colours.
    is_controls = sides.is_native(a, b) and (is_any or gap <= sides.tolerance.control_colour)
    is_slight = TOLERANCE.applies(gap <= sides.tolerance.colour, b, change)
    return is_slight or NATIVE.applies(is_controls, b, change)


def _is_on_an_image(item: Item) -> bool:
    return any("background-image" in each.paint for each in item.ancestors())


def _hit(rule: Rule, a: Item, b: Item, change: Change, detail: str, gap: int) -> Hit:
    return rule.hit(a, b, change, detail=detail, is_paint=True, weight=0.4 + gap / 160)
