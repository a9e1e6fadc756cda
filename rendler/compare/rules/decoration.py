"""Changes to borders, shadows, background pictures and the rest of the VDOM's `paint`."""

import functools
import re

from rendler.compare.matching.outline import CONTROLS, SHADED, Item, four_sides
from rendler.compare.matching.sides import Change, Sides, Tolerance
from rendler.compare.rules.colours import colour_of
from rendler.model.findings import FindingKind as Kind

_GREY = 12  # levels by which its channels may differ
_CLEAR_SHADOW = re.compile(r"rgba\([^)]*, 0\)[^,]*(, |$)")
_DECORATIONS = {
    "list-style": "bullet",
    "text-decoration": "underlining",
    "background-image": "background picture",
    "box-shadow": "shadow",
    "border-radius": "rounding",
    "::before": "generated content",
    "::after": "generated content",
}


def decoration(a: Item, b: Item, sides: Sides) -> Change | None:
    if a.style.get("paint") == b.style.get("paint") or sides.is_browsers_own(a, b):
        return None
    if a.style.get("loaded") != b.style.get("loaded"):
        return None
    old, new = (drawn_paints(str(each.style.get("paint", "")), sides.tolerance) for each in (a, b))
    if a.tag in CONTROLS and not sides.tolerance.is_exact:
        old, new = ({k: v for k, v in each.items() if k[0] != ":"} for each in (old, new))
    if not sides.tolerance.is_exact:  # One browser gives its result, and another the function.
        for name in ("::before", "::after"):
            if name in old and name in new and "(" in old[name] + new[name]:
                old, new = old | {name: ""}, new | {name: ""}
    for name in (name for name in {**old, **new} if not _is_same(old.get(name), new.get(name))):
        if name == "clip-path" and name not in old:
            return Change(Kind.CLIPPED, a, b, "is cut off by a clip-path", name)
        word = _DECORATIONS.get(name, name)
        verb = (
            "has another"
            if name in old and name in new
            else "has gained a"
            if name in new
            else "has lost its"
        )
        verb = verb.removesuffix(" a") if word.endswith(("ing", "content")) else verb
        phrase = f"{verb} {word}".replace("another underlining", "other underlining")
        phrase = phrase.replace("a outline", "an outline")
        detail, is_swap = f"{name} {new.get(name)}", "url(" in new.get(name, "")
        return Change(Kind.APPEARANCE, a, b, phrase, detail, is_swap=is_swap)
    return None


def paints_of(paint: str) -> dict[str, str]:
    return dict(re.findall(r"(?:^|; )(:*[a-z-]+): (.*?)(?=; :*[a-z-]+: |$)", paint, re.DOTALL))


@functools.lru_cache(1024)
def drawn_paints(paint: str, tolerance: Tolerance) -> dict[str, str]:
    """Without what leaves no trace in the picture."""
    found = paints_of(paint)
    if shadows := _CLEAR_SHADOW.sub("", found.pop("box-shadow", "")).strip(", "):
        found["box-shadow"] = shadows
    if border := found.pop("border", None):
        found |= _drawn_border(border, is_exact=tolerance.is_exact)
    if picture := found.get("background-image"):
        # The address differs between sources, and browsers spell one gradient in different ways.
        picture = re.sub(r'url\("(?!data:)[^"]*/([^"/?]*)[^"]*"\)', r"url(\1)", picture)
        colours = " ".join(re.findall(r"rgba?\([^)]*\)", picture))
        is_spelt_alike = tolerance.is_exact or "gradient(" not in picture
        found["background-image"] = picture if is_spelt_alike else f"gradient {colours[:60]}"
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


def _is_same(old: str | None, new: str | None) -> bool:
    """But for the rounding of numbers."""
    if old is None or new is None or old == new:
        return old == new
    parts = [re.split(r"(-?\d+\.?\d*)", each) for each in (old, new)]
    return len(parts[0]) == len(parts[1]) and all(
        abs(float(x) - float(y)) <= 0.02 * max(1, abs(float(x))) if index % 2 else x == y
        for index, (x, y) in enumerate(zip(*parts, strict=True))
    )
