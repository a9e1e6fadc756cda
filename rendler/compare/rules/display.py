"""Styles that arrange lines and columns. Those may break anywhere, so boxes would not show it."""

from collections.abc import Iterator

from rendler.compare.api import Change, Hit, Item, Kind, Rule, Sides, Stage, check

COLUMNS = Rule(
    "columns",
    Kind.LAYOUT,
    "The text is set in other columns.",
    lambda finding: "is set in columns" if finding.changes[0].subject else "has lost its columns",
)
LAYOUT_MODE = Rule(
    "layout-mode",
    Kind.LAYOUT,
    "Another `display`, `float` or `position` has moved or resized boxes.",
    "{name} has {property} {new}, not {old}",
)
_OF_ANY_DISPLAY = ("LEGEND", "MARQUEE", "RUBY", "RT", "SLOT", "SUMMARY")


@check(Stage.BOX_STYLE)
def arrangement(a: Item, b: Item, sides: Sides) -> Iterator[Hit]:
    if not (a.parent and b.parent) or a.tag in _OF_ANY_DISPLAY or a.is_in_a_control:
        return
    old, new = (each.style.get("columns") for each in (a, b))
    if old != new and a.parent.style.get("columns") == b.parent.style.get("columns"):
        yield COLUMNS.hit(a, b, Change("columns", *(str(x) if x else None for x in (old, new))))
        return
    old, new = a.display, b.display
    has_grown = abs(a.parent.box.h - b.parent.box.h) > 2 * sides.tolerance.position
    is_blockified = any(a.style.get(key) != b.style.get(key) for key in ("float", "position"))
    is_own = a.parent.display == b.parent.display and not is_blockified
    if old.startswith("inline") != new.startswith("inline") and has_grown and is_own:
        yield LAYOUT_MODE.hit(a, b, Change("display", old, new), detail=new)
