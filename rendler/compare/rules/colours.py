"""Changes of colour, judged as they come out over what is behind them."""

import functools

from rendler.compare.matching.outline import Item
from rendler.compare.matching.sides import Change, Sides, differing, outermost
from rendler.model.findings import FindingKind as Kind
from rendler.vdom import Color

_WHITE = Color(255, 255, 255)
_NATIVE_LEVELS = 96  # by which two browsers' own colours for a control may differ
_UNREADABLE_LEVELS = 12
_FAINTER = 5  # per cent of opacity


def text_colour(a: Item, b: Item, sides: Sides) -> Change | None:
    if (old := a.style.get("color")) == (new := b.style.get("color")) or a.in_drawing:
        return None
    behind = _ground(b)
    inks = _over(colour_of(old), behind), _over(colour_of(new), behind)
    if _distance(*inks) <= _levels(a, b, sides):
        return None
    top = outermost(a, b, differing("color", old, new))
    if _distance(inks[1], behind) < _UNREADABLE_LEVELS and not _is_on_a_picture(b):
        return Change(Kind.INVISIBLE, *top, "cannot be read: it has its background's colour", "ink")
    phrase = f"has the colour {_hex(new)}, not {_hex(old)}"
    return Change(Kind.COLOR, *top, phrase, f"ink {new}", weight=_contrast(*inks))


def background(a: Item, b: Item, sides: Sides) -> Change | None:
    old, new = a.style.get("backgroundColor"), b.style.get("backgroundColor")
    if old == new or not (a.shown.area and b.shown.area):
        return None
    behind = _ground(b.parent) if b.parent else _WHITE
    grounds = _over(colour_of(old), behind), _over(colour_of(new), behind)
    if _distance(*grounds) <= _levels(a, b, sides):
        return None
    phrase = f"has the background {_hex(new)}, not {_hex(old)}"
    return Change(Kind.COLOR, a, b, phrase, f"ground {new}", weight=_contrast(*grounds))


def opacity(a: Item, b: Item, sides: Sides) -> Change | None:
    def gap(x: Item, y: Item) -> int:
        return int(y.style.get("opacity", 100)) - int(x.style.get("opacity", 100))

    # Chromium fades a menu that is disabled.
    is_own = sides.is_browsers_own(a, b) or (a.tag == "SELECT" and not sides.tolerance.is_exact)
    if abs(gap(a, b)) < _FAINTER or is_own:
        return None
    a, b = outermost(a, b, lambda x, y: abs(gap(x, y)) >= _FAINTER)
    phrase = f"is {b.style.get('opacity')}% opaque, not {a.style.get('opacity')}%"
    return Change(Kind.COLOR, a, b, phrase, "opacity")


@functools.lru_cache(1024)
def colour_of(text: object) -> Color:
    try:
        return Color.parse(str(text))
    except ValueError:
        return Color(0, 0, 0, 0)


def _ground(item: Item) -> Color:
    """The colour behind it, as far as background colours tell."""
    layers = []
    for each in (item.element, *item.element.ancestors()):
        layers.append(colour := colour_of(each.style.get("backgroundColor")))
        if colour.alpha == 1:
            break
    return functools.reduce(lambda below, above: _over(above, below), reversed(layers), _WHITE)


def _levels(a: Item, b: Item, sides: Sides) -> int:
    return _NATIVE_LEVELS if sides.is_browsers_own(a, b) else sides.tolerance.levels


def _is_on_a_picture(item: Item) -> bool:
    return any("background-image" in str(each.style.get("paint")) for each in item.ancestors())


def _over(above: Color, below: Color) -> Color:
    r, g, b = (
        round(x * above.alpha + y * (1 - above.alpha))
        for x, y in zip(above[:3], below[:3], strict=True)
    )
    return Color(r, g, b)


def _distance(a: Color, b: Color) -> int:
    return max(abs(a.r - b.r), abs(a.g - b.g), abs(a.b - b.b))


def _contrast(a: Color, b: Color) -> float:
    return min(1, 0.4 + _distance(a, b) / 160)


def _hex(text: object) -> str:
    r, g, b, alpha = colour_of(text)
    return f"#{r:02x}{g:02x}{b:02x}" + f" at {alpha:.0%}" * (alpha < 1) if alpha else "transparent"
