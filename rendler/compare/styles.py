"""Changes to how things are drawn: fonts, colours and decoration.

A style passes down to all that is in an element, so the outermost one that has the change is named.
"""

import functools
import re
from collections.abc import Callable, Iterator

from rendler.compare.changes import Change, Sides, Tolerance
from rendler.compare.outline import CONTROLS, SHADED, Item, four_sides
from rendler.model import FindingKind as Kind
from rendler.vdom import Color

_WHITE = Color(255, 255, 255)
_NATIVE_LEVELS = 96  # by which two browsers' own colours for a control may differ
_UNREADABLE_LEVELS = 12
_FAINTER = 5  # per cent of opacity
# What each browser reports for the same font.
_ALIASES = {"times new roman": "serif", "blinkmacsystemfont": "system-ui"}
_WORDLESS = ("checkbox", "radio", "range", "color", "image")
_DECORATIONS = {
    "text-decoration": "underlining",
    "background-image": "background picture",
    "box-shadow": "shadow",
    "border-radius": "rounding",
    "::before": "generated content",
    "::after": "generated content",
}


def style_changes(sides: Sides) -> Iterator[Change]:
    named: set[tuple[Item, str]] = set()
    alike: set[tuple[int, int, bool]] = set()  # Items share their styles, so most pairs repeat.
    for a, b in sides.steady():
        if not (a.is_seen and b.is_seen) or (key := (id(a.style), id(b.style), not a.tag)) in alike:
            continue
        if a.style == b.style:
            alike.add(key)
            continue
        has_words = _has_words(a)
        rules = (*(_OF_WORDS if has_words else ()), *(_OF_ELEMENTS if a.tag else ()))
        for rule in rules:
            if change := rule(a, b, sides):
                assert change.before
                if (name := (change.before, change.detail)) not in named:
                    named.add(name)
                    yield change


def _has_words(item: Item) -> bool:
    is_labelled = item.tag in CONTROLS and item.style.get("type") not in _WORDLESS
    is_glyph = re.search(r'::\w+: "[^"]', str(item.style.get("paint")))
    return not item.tag or (not item.children and bool(is_labelled or is_glyph))


def ground(item: Item) -> Color:
    """The colour behind it, as far as background colours tell."""
    layers = []
    for each in (item.element, *item.element.ancestors()):
        layers.append(colour := _colour(each.style.get("backgroundColor")))
        if colour.alpha == 1:
            break
    return functools.reduce(lambda below, above: _over(above, below), reversed(layers), _WHITE)


def _font_size(a: Item, b: Item, sides: Sides) -> Change | None:
    def ratio(x: Item, y: Item) -> float:
        return y.node.numeric_font_size / (x.node.numeric_font_size or 1)

    if a.style.get("fontSize") == b.style.get("fontSize"):
        return None
    allowed = 0.2 if sides.is_browsers_own(a, b) else 0 if sides.tolerance.is_exact else 0.035
    if abs((change := ratio(a, b)) - 1) <= allowed:
        return None
    a, b = _outermost(a, b, lambda x, y: abs(ratio(x, y) - change) < 0.01)
    sizes = [f"{each.node.numeric_font_size:.3g} px" for each in (b, a)]
    phrase = f"is set in {sizes[0]}, not {sizes[1]}"
    return Change(
        Kind.FONT, a, b, phrase, f"size {change:.2f}", weight=min(1, 0.5 + abs(change - 1))
    )


def _font_face(a: Item, b: Item, sides: Sides) -> Change | None:
    is_exact = sides.tolerance.is_exact
    for key, word in (("fontWeight", "weight"), ("fontStyle", "style"), ("fontFamily", "font")):
        if (old := a.style.get(key)) == (new := b.style.get(key)):
            continue
        if key == "fontWeight" and not is_exact and _is_bold(a) == _is_bold(b):
            continue
        if key == "fontFamily" and not is_exact and not _is_other_font(a, b, sides):
            continue
        top = _outermost(a, b, _differing(key, old, new))
        old, new = (str(each).partition(",")[0].strip('"') for each in (old, new))
        return Change(Kind.FONT, *top, f"has the {word} {new}, not {old}", f"{word} {new}")
    return None


def _line_height(a: Item, b: Item, sides: Sides) -> Change | None:
    old, new = (str(each.style.get("lineHeight", "")) for each in (a, b))
    if a.tag or old == new or a.style.get("fontSize") != b.style.get("fontSize"):
        return None
    heights = [float(x[:-2]) if x.endswith("px") else a.lines[0].h for x in (old, new)]
    if abs(heights[1] - heights[0]) <= 2 or any(x.tag in CONTROLS for x in a.ancestors()):
        return None
    block = next((each for each in a.ancestors() if each.style.get("display") != "inline"), a)
    if block.twin and abs(block.twin.box.h - block.box.h) <= sides.tolerance.pixels:
        return None
    top = _outermost(a, b, _differing("lineHeight", old, new))
    phrase = f"has lines {heights[1]:.0f} px high, not {heights[0]:.0f}"
    return Change(Kind.FONT, *top, phrase, "leading", weight=0.6)


def _is_bold(item: Item) -> bool:
    return item.node.numeric_font_weight > 500


def _is_other_font(a: Item, b: Item, sides: Sides) -> bool:
    """Its list of fonts differs, and so does its width. Controls get each browser's own font."""
    if any(each.tag in CONTROLS for each in (a, *a.ancestors())) or a.in_drawing:
        return False
    old, new = (_families(str(each.style.get("fontFamily"))) for each in (a, b))
    widths = [sum(line.w for line in each.lines) for each in (a, b)]
    return old != new and abs(widths[0] - widths[1]) > 1 + sides.tolerance.share / 8 * widths[0]


def _families(text: str) -> list[str]:
    names = (each.strip(" \"'").lower() for each in text.split(","))
    return [_ALIASES.get(name, name) for name in names]


def _text_colour(a: Item, b: Item, sides: Sides) -> Change | None:
    if (old := a.style.get("color")) == (new := b.style.get("color")) or a.in_drawing:
        return None
    behind = ground(b)
    inks = _over(_colour(old), behind), _over(_colour(new), behind)
    if _distance(*inks) <= _levels(a, b, sides):
        return None
    top = _outermost(a, b, _differing("color", old, new))
    if _distance(inks[1], behind) < _UNREADABLE_LEVELS and not _is_on_a_picture(b):
        return Change(Kind.INVISIBLE, *top, "cannot be read: it has its background's colour", "ink")
    phrase = f"has the colour {_hex(new)}, not {_hex(old)}"
    return Change(Kind.COLOR, *top, phrase, f"ink {new}", weight=_contrast(*inks))


def _background(a: Item, b: Item, sides: Sides) -> Change | None:
    old, new = a.style.get("backgroundColor"), b.style.get("backgroundColor")
    if old == new or not (a.shown.area and b.shown.area):
        return None
    behind = ground(b.parent) if b.parent else _WHITE
    grounds = _over(_colour(old), behind), _over(_colour(new), behind)
    if _distance(*grounds) <= _levels(a, b, sides):
        return None
    phrase = f"has the background {_hex(new)}, not {_hex(old)}"
    return Change(Kind.COLOR, a, b, phrase, f"ground {new}", weight=_contrast(*grounds))


def _opacity(a: Item, b: Item, sides: Sides) -> Change | None:
    def gap(x: Item, y: Item) -> int:
        return int(y.style.get("opacity", 100)) - int(x.style.get("opacity", 100))

    # Chromium fades a menu that is disabled.
    is_own = sides.is_browsers_own(a, b) or (a.tag == "SELECT" and not sides.tolerance.is_exact)
    if abs(gap(a, b)) < _FAINTER or is_own:
        return None
    a, b = _outermost(a, b, lambda x, y: abs(gap(x, y)) >= _FAINTER)
    phrase = f"is {b.style.get('opacity')}% opaque, not {a.style.get('opacity')}%"
    return Change(Kind.COLOR, a, b, phrase, "opacity")


def _decoration(a: Item, b: Item, sides: Sides) -> Change | None:
    if a.style.get("paint") == b.style.get("paint") or sides.is_browsers_own(a, b):
        return None
    if a.style.get("loaded") != b.style.get("loaded"):
        return None
    old, new = (_paints(str(each.style.get("paint", "")), sides.tolerance) for each in (a, b))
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


@functools.lru_cache(1024)
def _paints(paint: str, tolerance: Tolerance) -> dict[str, str]:
    found = dict(re.findall(r"(?:^|; )(:*[a-z-]+): (.*?)(?=; :*[a-z-]+: |$)", paint, re.DOTALL))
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
        f"{side} {width} {style} {colour if is_exact or style not in SHADED else ''}"
        for side, (width, style, colour) in zip("trbl", sides, strict=True)
        if width != "0px" and style not in ("none", "hidden")
    ]
    return {"border": " ".join(drawn)} if drawn else {}


def _is_same(old: str | None, new: str | None) -> bool:
    """But for the rounding of numbers."""
    if old is None or new is None or old == new:
        return old == new
    parts = [re.split(r"(-?\d+\.?\d*)", each) for each in (old, new)]
    return len(parts[0]) == len(parts[1]) and all(
        abs(float(x) - float(y)) <= 0.02 * max(1, abs(float(x))) if index % 2 else x == y
        for index, (x, y) in enumerate(zip(*parts, strict=True))
    )


def _outermost(a: Item, b: Item, has_it: Callable[[Item, Item], bool]) -> tuple[Item, Item]:
    if not a.tag and a.parent and b.parent:
        a, b = a.parent, b.parent
    for above in (each for each in a.ancestors() if not each.is_wrapper):
        if not (above.twin and has_it(above, above.twin)):
            break
        a, b = above, above.twin
    return a, b


def _differing(key: str, old: object, new: object) -> Callable[[Item, Item], bool]:
    return lambda x, y: (x.style.get(key), y.style.get(key)) == (old, new)


def _levels(a: Item, b: Item, sides: Sides) -> int:
    return _NATIVE_LEVELS if sides.is_browsers_own(a, b) else sides.tolerance.levels


def _is_on_a_picture(item: Item) -> bool:
    return any("background-image" in str(each.style.get("paint")) for each in item.ancestors())


@functools.lru_cache(1024)
def _colour(text: object) -> Color:
    try:
        return Color.parse(str(text))
    except ValueError:
        return Color(0, 0, 0, 0)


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
    r, g, b, alpha = _colour(text)
    return f"#{r:02x}{g:02x}{b:02x}" + f" at {alpha:.0%}" * (alpha < 1) if alpha else "transparent"


_OF_WORDS = (_font_size, _font_face, _line_height, _text_colour)
_OF_ELEMENTS = (_background, _opacity, _decoration)
