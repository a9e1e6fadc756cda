"""Borders, shadows, background images and the rest of the VDOM's `paint`."""

import re
from collections.abc import Iterator

from rendler.compare.api import Change, Hit, Item, Kind, Rule, Sides, Stage, check
from rendler.compare.findings.messages import for_each_change
from rendler.compare.matching.item import CONTROLS
from rendler.compare.matching.styles import drawn_paints
from rendler.compare.pixels.holes import FOCUS_RING
from rendler.compare.suppressions import NATIVE, TOLERANCE

_NOUNS = {
    "list-style": "bullet",
    "text-decoration": "underlining",
    "background-image": "background image",
    "box-shadow": "shadow",
    "border-radius": "rounding",
    "::before": "generated content",
    "::after": "generated content",
}
_TAKING_ROOM = ("border", "list-style", "::before", "::after")


def _phrase(change: Change) -> str:
    noun = _NOUNS.get(change.property, change.property)
    if (
        change.property == "text-decoration"
        and "line-through" in f"{change.reference}{change.subject}"
    ):
        noun = "strikethrough"
    is_countable = not noun.endswith(("ing", "content"))
    if change.subject is None:
        return f"has lost its {noun}"
    if change.reference is not None:
        return f"has {'another' if is_countable else 'other'} {noun}"
    article = "an " if noun[0] in "aeiou" else "a "
    return f"has gained {article if is_countable else ''}{noun}"


DECORATION = Rule(
    "decoration",
    Kind.APPEARANCE,
    "A border, shadow, outline, bullet, background image or generated content differs.",
    for_each_change(_phrase),
    repaints=True,
)
CLIP_PATH = Rule(
    "clip-path",
    Kind.CLIPPED,
    "The element has gained a `clip-path`.",
    "{name} is cut off by a clip-path",
    repaints=True,
)


@check(Stage.BOX_STYLE)
def decoration(a: Item, b: Item, sides: Sides) -> Iterator[Hit]:
    if a.paint == b.paint or a.style.get("loaded") != b.style.get("loaded"):
        return
    is_exact = sides.tolerance.is_exact
    olds, news = (drawn_paints(each.paint, is_exact) for each in (a, b))
    for name in {**olds, **news}:
        old, new = olds.get(name), news.get(name)
        if old == new or (name == "text-decoration" and not is_exact):  # Then see text_marks.py.
            continue
        change, is_generated = Change(name, old, new), name[0] == ":" and not is_exact
        # One browser gives the result of counter() or attr(), and another the function.
        is_spelling = is_generated and old and new and "(" in old + new
        is_spelling = is_spelling or (not is_exact and FOCUS_RING in (old, new))
        is_native = sides.is_native(a, b) or (is_generated and a.tag in CONTROLS)
        if not (
            NATIVE.applies(is_native, b, change)
            or TOLERANCE.applies(is_spelling or _is_same(old, new, sides), b, change)
        ):
            rule = CLIP_PATH if name == "clip-path" and old is None else DECORATION
            facts = {"is_swap": "url(" in (new or ""), "is_paint": name not in _TAKING_ROOM}
            facts["is_minor"] = bool(name == "box-shadow" and old and new and not is_exact)
            yield rule.hit(a, b, change, detail=f"{name} {new}", **facts)


def _is_same(old: str | None, new: str | None, sides: Sides) -> bool:
    """Whether they differ only in the rounding of numbers."""
    if old is None or new is None:
        return False
    share = sides.tolerance.paint_share
    parts = [re.split(r"(-?\d+\.?\d*)", each) for each in (old, new)]
    return len(parts[0]) == len(parts[1]) and all(
        abs(float(x) - float(y)) <= share * max(1, abs(float(x))) if index % 2 else x == y
        for index, (x, y) in enumerate(zip(*parts, strict=True))
    )
