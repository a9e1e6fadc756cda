"""Changes to the letters of a text: their size, face and lines."""

from rendler.compare.matching.outline import Item
from rendler.compare.matching.sides import Change, Sides, differing, outermost
from rendler.model.findings import FindingKind as Kind

# What each browser reports for the same font.
_ALIASES = {
    "times new roman": "serif",
    "-webkit-standard": "serif",
    "blinkmacsystemfont": "system-ui",
}
_FACE = {
    "fontWeight": "weight",
    "fontStyle": "style",
    "fontFamily": "font",
    "textTransform": "case",
}


def font_size(a: Item, b: Item, sides: Sides) -> Change | None:
    def ratio(x: Item, y: Item) -> float:
        return y.node.numeric_font_size / (x.node.numeric_font_size or 1)

    if a.style.get("fontSize") == b.style.get("fontSize"):
        return None
    allowed = 0.2 if sides.is_browsers_own(a, b) else 0 if sides.tolerance.is_exact else 0.035
    if abs((change := ratio(a, b)) - 1) <= allowed:
        return None
    a, b = outermost(a, b, lambda x, y: abs(ratio(x, y) - change) < 0.01)
    sizes = [f"{each.node.numeric_font_size:.3g} px" for each in (b, a)]
    phrase = f"is set in {sizes[0]}, not {sizes[1]}"
    return Change(
        Kind.FONT, a, b, phrase, f"size {change:.2f}", weight=min(1, 0.5 + abs(change - 1))
    )


def font_face(a: Item, b: Item, sides: Sides) -> Change | None:
    is_exact = sides.tolerance.is_exact
    for key, word in _FACE.items():
        if (old := a.style.get(key)) == (new := b.style.get(key)):
            continue
        if key == "textTransform" and (a.tag or a.lines == b.lines or a.is_in_a_control):
            continue
        if key == "fontWeight" and not is_exact and _is_bold(a) == _is_bold(b):
            continue
        if key == "fontFamily" and not is_exact and not _is_other_font(a, b, sides):
            continue
        top = outermost(a, b, differing(key, old, new))
        old, new = (str(each).partition(",")[0].strip('"') for each in (old, new))
        return Change(Kind.FONT, *top, f"has the {word} {new}, not {old}", f"{word} {new}")
    return None


def line_height(a: Item, b: Item, sides: Sides) -> Change | None:
    old, new = (str(each.style.get("lineHeight", "")) for each in (a, b))
    if a.tag or old == new or a.style.get("fontSize") != b.style.get("fontSize"):
        return None
    heights = [float(x[:-2]) if x.endswith("px") else a.lines[0].h for x in (old, new)]
    if abs(heights[1] - heights[0]) <= 2 or a.is_in_a_control:
        return None
    block = next((each for each in a.ancestors() if each.style.get("display") != "inline"), a)
    if block.twin and abs(block.twin.box.h - block.box.h) <= sides.tolerance.pixels:
        return None
    top = outermost(a, b, differing("lineHeight", old, new))
    phrase = f"has lines {heights[1]:.0f} px high, not {heights[0]:.0f}"
    return Change(Kind.FONT, *top, phrase, "leading", weight=0.6)


def _is_bold(item: Item) -> bool:
    return item.node.numeric_font_weight > 500


def _is_other_font(a: Item, b: Item, sides: Sides) -> bool:
    """Its list of fonts differs, and so does its width. Controls get each browser's own font."""
    if a.is_in_a_control or a.in_drawing:
        return False
    old, new = (_families(str(each.style.get("fontFamily"))) for each in (a, b))
    widths = [sum(line.w for line in each.lines) for each in (a, b)]
    return old != new and abs(widths[0] - widths[1]) > 1 + sides.tolerance.share / 8 * widths[0]


def _families(text: str) -> list[str]:
    names = (each.strip(" \"'").lower() for each in text.split(","))
    return [_ALIASES.get(name, name) for name in names]
