"""Content that stands in another column. A line or two may, since lines break anywhere."""

from collections.abc import Iterator

from rendler.compare.api import Change, Hit, Item, Kind, Rule, Sides, Stage, check
from rendler.compare.suppressions import TOLERANCE

COLUMN_BREAK = Rule(
    "column-break",
    Kind.LAYOUT,
    "Much of the content of a box with columns stands in another column.",
    "{name} has “{new}” in another column",
)
SPLIT = Rule(
    "column-split",
    Kind.LAYOUT,
    "A box is split between two columns on one side only.",
    lambda x: (
        "is split between columns" + ("" if x.changes[0].subject else " in the reference only")
    ),
)
_LEAST_SHARE, _LEAST_PIECES = 0.25, 2
_NARROWEST = 40  # px; a column with its gap


@check(Stage.ACROSS_BROWSERS)
def columns(sides: Sides) -> Iterator[Hit]:
    for a, b in sides.steady():
        if a.has_columns and b.has_columns and abs(a.box.w - b.box.w) < _NARROWEST:
            yield from _split(a) or _in_other_columns(a, b)


def _split(a: Item) -> list[Hit]:
    """The box of a split element is that around its parts."""
    for each in a.outline.within(a)[1:]:
        if (twin := each.twin) and each.tag and each.is_painted and each.display != "inline":
            narrow, wide = sorted((each.box.w, twin.box.w))
            if wide > 2 * narrow >= 2 * _NARROWEST:
                values = ("split", None) if each.box.w == wide else (None, "split")
                return [SPLIT.hit(each, twin, Change("columns", *values))]
    return []


def _in_other_columns(a: Item, b: Item) -> Iterator[Hit]:
    pieces = [x for x in a.outline.within(a) if x.twin and x.is_seen and not x.children]
    strays = [x for x in pieces if _has_changed_column(x, a, b)]
    if strays:
        change = Change("other column", None, a.outline.words(strays[0])[:40] or "an image")
        share = sum(x.lines[0].area for x in strays) / sum(x.lines[0].area for x in pieces)
        is_slight = share < _LEAST_SHARE or len(strays) < _LEAST_PIECES
        if not TOLERANCE.applies(is_slight, b, change):
            yield COLUMN_BREAK.hit(a, b, change)


def _has_changed_column(item: Item, a: Item, b: Item) -> bool:
    """A line that only breaks elsewhere stays at about its height."""
    assert item.twin
    old, new = item.lines[0], item.twin.lines[0]
    across, down = (new.x - b.box.x) - (old.x - a.box.x), (new.y - b.box.y) - (old.y - a.box.y)
    block = next(each for each in item.ancestors() if each.display != "inline")
    is_first = bool(item.tag) or item.order - block.order <= 2
    return is_first and abs(across) >= _NARROWEST and abs(down) > 0
