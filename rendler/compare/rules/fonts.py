"""The letters of a text: their size, face and lines."""

from collections.abc import Iterator

from rendler.compare.api import Change, Hit, Item, Kind, Rule, Sides, Stage, check
from rendler.compare.findings.messages import for_each_change
from rendler.compare.matching.item import pixels_of
from rendler.compare.matching.sides import differing, outermost
from rendler.compare.registry import pixels_change
from rendler.compare.suppressions import NATIVE, TOLERANCE, Suppression

# What each browser reports for the same font.
_ALIASES = {
    "times new roman": "serif",
    "-webkit-standard": "serif",
    "blinkmacsystemfont": "system-ui",
}
_PROPERTIES = {
    "fontWeight": "font-weight",
    "fontStyle": "font-style",
    "fontFamily": "font-family",
    "textTransform": "text-transform",
}
_WORDS = dict(zip(_PROPERTIES.values(), ("weight", "style", "font", "case"), strict=True))


def _face_phrase(change: Change) -> str:
    old, new = (str(each).partition(",")[0] for each in (change.reference, change.subject))
    return f"has the {_WORDS[change.property]} {new}, not {old}"


FONT_SIZE = Rule(
    "font-size", Kind.FONT, "The text has another size.", "{name} is set in {new}, not {old}"
)
FONT_FACE = Rule(
    "font-face",
    Kind.FONT,
    "The text has another font, weight, style or case.",
    for_each_change(_face_phrase),
)
LINE_HEIGHT = Rule(
    "line-height",
    Kind.FONT,
    "Another `line-height` has changed the height of a block.",
    "{name} has lines {new} high, not {old}",
)
SAME_LETTERS = Suppression("same-letters", "The font's styles differ, but its letters hardly do.")


@check(Stage.TEXT_STYLE)
def font_size(a: Item, b: Item, sides: Sides) -> Iterator[Hit]:
    def ratio(x: Item, y: Item) -> float:
        return y.node.numeric_font_size / (x.node.numeric_font_size or 1)

    def change(x: Item, y: Item) -> Change:
        sizes = (float(f"{each.node.numeric_font_size:.3g}") for each in (x, y))
        return pixels_change("font-size", *sizes)

    if a.style.get("fontSize") == b.style.get("fontSize"):
        return
    by, tolerance = ratio(a, b), sides.tolerance
    is_controls = sides.is_native(a, b) and abs(by - 1) <= tolerance.control_font_share
    if not (
        TOLERANCE.applies(abs(by - 1) <= tolerance.font_size_share, b, change(a, b))
        or NATIVE.applies(is_controls, b, change(a, b))
    ):
        a, b = outermost(a, b, lambda x, y: abs(ratio(x, y) - by) < 0.01)
        facts = {"weight": 0.5 + abs(by - 1), "is_minor": abs(by - 1) < tolerance.plain_font_share}
        yield FONT_SIZE.hit(a, b, change(a, b), detail=f"size {by:.2f}", **facts)


@check(Stage.TEXT_STYLE)
def font_face(a: Item, b: Item, sides: Sides) -> Iterator[Hit]:
    for key, name in _PROPERTIES.items():
        if (old := a.style.get(key)) == (new := b.style.get(key)):
            continue
        change = Change(name, *(str(each).replace('"', "") for each in (old, new)))
        if not SAME_LETTERS.applies(_has_same_letters(key, a, b, sides), b, change):
            top = outermost(a, b, differing(key, old, new))
            yield FONT_FACE.hit(*top, change, detail=f"{name} {change.subject}")


@check(Stage.TEXT_STYLE)
def line_height(a: Item, b: Item, sides: Sides) -> Iterator[Hit]:
    old, new = (str(each.style.get("lineHeight", "")) for each in (a, b))
    if a.tag or old == new or a.style.get("fontSize") != b.style.get("fontSize"):
        return
    heights = [a.lines[0].h if (px := pixels_of(x)) is None else px for x in (old, new)]
    change, tolerance = pixels_change("line-height", *map(round, heights)), sides.tolerance
    block = next((each for each in a.ancestors() if each.display != "inline"), a)
    is_as_high = block.twin and abs(block.twin.box.h - block.box.h) <= tolerance.position
    is_slight = is_as_high or abs(heights[1] - heights[0]) <= tolerance.line_height
    if TOLERANCE.applies(is_slight, b, change) or NATIVE.applies(a.is_in_a_control, b, change):
        return
    top = outermost(a, b, differing("lineHeight", old, new))
    is_minor = abs(heights[1] - heights[0]) < 1.5 * tolerance.plain_font_share * min(heights)
    yield LINE_HEIGHT.hit(*top, change, detail="leading", weight=0.6, is_minor=is_minor)


def _has_same_letters(key: str, a: Item, b: Item, sides: Sides) -> bool:
    if key == "textTransform":
        is_formula = "math-auto" in (a.style.get(key), b.style.get(key))
        return bool(a.tag) or a.lines == b.lines or a.is_in_a_control or is_formula
    if sides.tolerance.is_exact or key == "fontStyle":
        return False
    return _is_bold(a) == _is_bold(b) if key == "fontWeight" else not _is_other_font(a, b, sides)


def _is_bold(item: Item) -> bool:
    return item.node.numeric_font_weight > 500


def _is_other_font(a: Item, b: Item, sides: Sides) -> bool:
    """Its list of fonts differs, and so does its width. Controls get each browser's own font."""
    if a.is_in_a_control or a.in_drawing:
        return False
    old, new = a.text_width, b.text_width
    is_as_wide = abs(new - old) <= 1 + sides.tolerance.text_width_share / 8 * old
    return _families(a) != _families(b) and not is_as_wide


def _families(item: Item) -> list[str]:
    names = (each.strip(" \"'").lower() for each in str(item.style.get("fontFamily")).split(","))
    return [_ALIASES.get(name, name) for name in names]
