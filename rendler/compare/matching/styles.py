"""Reading the VDOM's colours, and its `paint`: borders, shadows, backgrounds and the like."""

import functools
import itertools
import re

from rendler.compare.matching.item import SHADED, Item, four_sides
from rendler.vdom import Color

WHITE = Color(255, 255, 255)
_GREY = 12  # levels by which its channels may differ
_ENDLESS = re.compile(
    r"(?<![\d.])(\d{4,}[\d.]*|[\d.]+e\+\d+)px"
)  # Each browser has its own largest.
_CLEAR_SHADOW = re.compile(r"rgba\([^)]*, 0\)[^,]*(, |$)")


@functools.lru_cache(1024)
def colour_of(text: object) -> Color:
    try:
        return Color.parse(str(text))
    except ValueError:
        return Color(0, 0, 0, 0)


def background_of(item: Item) -> Color:
    """The colour behind its contents, as far as background colours tell."""
    layers = []
    for each in itertools.chain([item.element], item.element.ancestors()):
        layers.append(colour := colour_of(each.style.get("backgroundColor")))
        if colour.alpha == 1:
            break
    return functools.reduce(lambda below, above: over(above, below), reversed(layers), WHITE)


def over(above: Color, below: Color) -> Color:
    channels = zip(above[:3], below[:3], strict=True)
    r, g, b = (round(x * above.alpha + y * (1 - above.alpha)) for x, y in channels)
    return Color(r, g, b)


def distance(a: Color, b: Color) -> int:
    return max(abs(a.r - b.r), abs(a.g - b.g), abs(a.b - b.b))


def hex_of(colour: Color) -> str:
    r, g, b, alpha = colour
    share = f" at {alpha:.0%}" if alpha < 1 else ""
    return f"#{r:02x}{g:02x}{b:02x}{share}" if alpha else "transparent"


def paints_of(paint: str) -> dict[str, str]:
    return dict(re.findall(r"(?:^|; )(:*[a-z-]+): (.*?)(?=; :*[a-z-]+: |$)", paint, re.DOTALL))


@functools.lru_cache(1024)
def drawn_paints(paint: str, is_exact: bool) -> dict[str, str]:
    """Without what leaves no trace in the screenshot."""
    found = paints_of(paint)
    if shadows := _CLEAR_SHADOW.sub("", found.pop("box-shadow", "")).strip(", "):
        found["box-shadow"] = shadows
    if border := found.pop("border", None):
        found |= _drawn_border(border, is_exact=is_exact)
    if (radius := found.get("border-radius")) and not is_exact:
        found["border-radius"] = _ENDLESS.sub("9999px", radius)
    if image := found.get("background-image"):
        # The address differs between sources, and browsers spell one gradient in different ways.
        image = re.sub(r'url\("(?!data:)[^"]*/([^"/?]*)[^"]*"\)', r"url(\1)", image)
        colours = " ".join(re.findall(r"rgba?\([^)]*\)", image))
        is_spelt_alike = is_exact or "gradient(" not in image
        found["background-image"] = image if is_spelt_alike else f"gradient {colours[:60]}"
    return found


def _drawn_border(border: str, *, is_exact: bool) -> dict[str, str]:
    """Only the sides that are drawn. Each browser shades a raised or sunken one in its own way."""
    parts = re.findall(r"[\w.-]+(?:\([^)]*\))?", border)
    widths = [each for each in parts if each.endswith("px")]
    colours = [each for each in parts if each.endswith(")")]
    styles = [each for each in parts if each.isalpha()]
    sides = zip(*(four_sides(each or [""]) for each in (widths, styles, colours)), strict=True)
    drawn = [
        f"{side} {width} {style} {colour if is_exact or style not in SHADED else _tint(colour)}"
        for side, (width, style, colour) in zip("trbl", sides, strict=True)
        if width != "0px" and style not in ("none", "hidden")
    ]
    return {"border": " ".join(drawn)} if drawn else {}


def _tint(colour: str) -> str:
    channels = colour_of(colour)[:3]
    return colour if max(channels) - min(channels) > _GREY else "grey"
