"""The aspects of an item that can vary, each by itself, and how the rules are told to skip one."""

from collections.abc import Collection, Hashable

from rendler.compare.matching.item import FIELDS, Item
from rendler.compare.matching.styles import drawn_paints, paints_of

WORDS = "words"  # of a text, or a field's value
SOURCE = "source"  # an image's file
OWN_PIXELS = "pixels"  # those that change with no change of the VDOM, as in a canvas
SHOWN = "shown"
COUNT = "count"  # of the children that show
ORDER = "order"  # of the children
LOADED = "loaded"
PLACE = frozenset({"x", "y"})
SIZE = frozenset({"width", "height"})
FONT = frozenset(
    {"fontFamily", "fontSize", "fontStyle", "fontWeight", "lineHeight", "textTransform"}
)
_PAINT = "paint "  # and a property, such as "paint border"
_FILL = frozenset({"backgroundColor", "opacity", "checked"})
_STYLES = FONT | _FILL | {"color", "display", "float", "position", "columns"}


def value_of(item: Item, aspect: str) -> Hashable:
    """As it was captured."""
    style = item.node.inherited
    if aspect == WORDS:
        return item.text or str(style.get("value", ""))
    if aspect == SOURCE:
        return item.own("src") if item.own("src").startswith("data:") else item.file
    if aspect == SHOWN:
        return item.is_seen
    if aspect == COUNT:
        return sum(each.is_seen for each in item.children)
    if aspect == ORDER:
        return tuple(each.key for each in item.children)
    if aspect in SIZE:
        return item.box.w if aspect == "width" else item.box.h
    if aspect in PLACE and item.parent:
        return item.shift_from(item.parent)[0 if aspect == "x" else 1]
    if aspect.startswith(_PAINT):
        return _paints(item).get(aspect.removeprefix(_PAINT))
    return style.get(aspect)


def differing(a: Item, b: Item) -> set[str]:
    """Of the aspects that the VDOM gives for the item itself."""
    aspects = {SHOWN}
    if a.text or a.tag in FIELDS:
        aspects.add(WORDS)
    if a.tag == "IMG":
        aspects |= {SOURCE, LOADED}
    if a.children or b.children:
        aspects.add(COUNT)
    if a.node.inherited != b.node.inherited:
        aspects |= _STYLES | {_PAINT + name for name in (*_paints(a), *_paints(b))}
    return {each for each in aspects if value_of(a, each) != value_of(b, each)}


def skip(a: Item, b: Item, aspects: Collection[str]) -> None:
    """The second item takes on the first's styles, so no rule of style needs to know of noise."""
    for item in (a, b):
        item.varies = item.varies.union(aspects)
        item.is_noise = item.is_noise or bool(item.text and item.varies & (FONT | {WORDS}))
    styles = {key: a.style[key] for key in _STYLES.intersection(aspects) if key in a.style}
    if WORDS in aspects and a.tag:
        styles["value"] = a.style.get("value", "")
    if names := {x.removeprefix(_PAINT) for x in a.varies if x.startswith(_PAINT)}:
        old, new = (paints_of(each.paint) for each in (a, b))
        mixed = {name: new[name] for name in new if name not in names}
        mixed |= {name: old[name] for name in old if name in names}
        styles["paint"] = "; ".join(f"{name}: {value}" for name, value in mixed.items())
    if styles:
        b.style = {**b.style, **styles}


def mask(item: Item) -> None:
    """Leave out all of it."""
    for each in item.outline.within(item):
        each.is_noise = each.is_masked = True


def is_repainted(item: Item) -> bool:
    """Whether what varies changes the pixels of its whole box."""
    if item.varies & (_FILL | {WORDS, SOURCE, OWN_PIXELS}):
        return item.is_painted or bool(item.varies - {"opacity"})
    has_own_glyphs = not item.children or item.tag == "SVG"
    is_lettered = has_own_glyphs and item.is_painted and bool(item.varies & (FONT | {"color"}))
    return is_lettered or any(each.startswith(_PAINT) for each in item.varies)


def _paints(item: Item) -> dict[str, str]:
    return drawn_paints(str(item.node.inherited.get("paint", "")), is_exact=True)
