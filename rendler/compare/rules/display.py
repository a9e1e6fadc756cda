"""Changes to how things are drawn, by their computed styles."""

import re
from collections.abc import Iterator

from rendler.compare.matching.outline import CONTROLS, Item
from rendler.compare.matching.sides import Change, Sides
from rendler.compare.rules.colours import background, opacity, text_colour
from rendler.compare.rules.decoration import decoration
from rendler.compare.rules.fonts import font_face, font_size, line_height
from rendler.model.findings import FindingKind as Kind

_OF_ANY_DISPLAY = ("LEGEND", "MARQUEE", "RUBY", "RT", "SLOT", "SUMMARY")
_WORDLESS = ("checkbox", "radio", "range", "color", "image")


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


def _arrangement(a: Item, b: Item, sides: Sides) -> Change | None:
    """Where lines and columns break is left to the browser, so no box would give these away."""
    if not (a.parent and b.parent) or a.tag in _OF_ANY_DISPLAY or a.is_in_a_control:
        return None
    old, new = (each.style.get("columns") for each in (a, b))
    if old != new and a.parent.style.get("columns") == b.parent.style.get("columns"):
        return Change(Kind.LAYOUT, a, b, "is set in columns" if new else "has lost its columns")
    old, new = (str(each.style.get("display")) for each in (a, b))
    has_grown = abs(a.parent.box.h - b.parent.box.h) > 2 * sides.tolerance.pixels
    is_blockified = any(a.style.get(key) != b.style.get(key) for key in ("float", "position"))
    is_own = a.parent.style.get("display") == b.parent.style.get("display") and not is_blockified
    if old.startswith("inline") != new.startswith("inline") and has_grown and is_own:
        return Change(Kind.LAYOUT, a, b, f"has display {new}, not {old}", new)
    return None


_OF_WORDS = (font_size, font_face, line_height, text_colour)
_OF_ELEMENTS = (_arrangement, background, opacity, decoration)
