"""A VDOM as comparison needs it: elements and words, in the screenshot's coordinates."""

import functools
import re
import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from rendler.compare.boxes import BoxIndex
from rendler.vdom import Element, Node, Rect, Text, Window
from rendler.vdom.geometry import Stage
from rendler.vdom.keys import Attributes

TRANSPARENT = "rgba(0, 0, 0, 0)"
CONTROLS = frozenset({"INPUT", "SELECT", "TEXTAREA", "BUTTON", "PROGRESS", "METER"})
FIELDS = ("INPUT", "SELECT", "TEXTAREA")
WORDLESS = ("checkbox", "radio", "range", "color", "image")  # types of input
OF_OWN_WORDS = ("file", "date", "datetime-local", "month", "week", "time")  # in each browser
EMBEDDED = frozenset({"IMG", "SVG", "CANVAS", "VIDEO", "AUDIO", "EMBED", "OBJECT", "MATH"})
SHADED = ("inset", "outset", "groove", "ridge")  # styles of border
_SKIPPED = frozenset({"BR", "WBR", "OPTION", "OPTGROUP", "COL", "COLGROUP", "SOURCE", "AREA"})
# Browsers disagree on the boxes of shapes and symbols, so of these only the words are kept.
_DRAWINGS = frozenset({"SVG", "MATH"})
_SHORTHAND = ((0, 0, 0, 0), (0, 1, 0, 1), (0, 1, 2, 1), (0, 1, 2, 3))
_BACKGROUND_IMAGE = re.compile(r"background-image: [^;]*url\(")
_EFFECT = re.compile(r"^mask|^blend| (filter|clip-path): ")
_STEADY: frozenset[str] = frozenset()
NOWHERE = Rect(0, 0, 0, 0)


@dataclass(slots=True, init=False, repr=False, eq=False)
class Item:
    """An element, or a text that takes room. `twin` is what stands for it on the other side."""

    node: Node
    outline: "Outline"
    parent: "Item | None"
    children: "list[Item]"
    twin: "Item | None"
    tag: str  # empty for a text
    text: str  # of a text, with its white space collapsed
    style: Attributes
    box: Rect
    shown: Rect  # the part of the box that is in the screenshot
    lines: list[Rect]  # of a text
    order: int  # It and all in it are items[order:end].
    end: int
    key: int  # equal where tags and words are, whatever the classes
    is_painted: bool  # it paints something itself
    is_seen: bool  # it, or something in it, shows in the screenshot
    in_drawing: bool
    is_wrapper: bool  # only this side has it, but the other has what is in it
    is_masked: bool  # no rule looks at it
    is_noise: bool  # it may take any room: it is masked, or its words or their font vary
    varies: frozenset[str]  # the aspects of it that are noise (noise/aspects.py)

    @property
    def element(self) -> "Item":
        return self if self.tag or self.parent is None else self.parent

    @property
    def display(self) -> str:
        return str(self.style.get("display"))

    @property
    def position(self) -> str:
        return str(self.style.get("position"))

    @property
    def paint(self) -> str:
        return str(self.style.get("paint", ""))

    @property
    def file(self) -> str:
        """The end of its `src`. Two sites have the same file under different URLs."""
        return self.own("src").rpartition("/")[2]

    @property
    def text_width(self) -> int:
        return sum(line.w for line in self.lines)

    @property
    def widest_line(self) -> Rect:
        return max(self.lines, key=lambda line: line.w)

    @property
    def clips(self) -> bool:
        return self.style.get("overflow", "visible") != "visible"

    @property
    def scrolls(self) -> bool:
        return any(each in str(self.style.get("overflow")) for each in ("auto", "scroll"))

    @property
    def is_whole(self) -> bool:
        """Whether it takes room, and all of its box is in the screenshot."""
        return self.shown == self.box and self.box.area > 0

    @property
    def is_hidden(self) -> bool:
        style = self.style
        return style.get("visibility", "visible") != "visible" or style.get("opacity") == 0

    @property
    def has_background_image(self) -> bool:
        return bool(_BACKGROUND_IMAGE.search(self.paint))

    @property
    def has_generated_content(self) -> bool:
        return not self.children and "::" in self.paint

    @property
    def has_columns(self) -> bool:
        """Whether it is the outermost of the boxes with several."""
        is_in_columns = self.parent and self.parent.style.get("columns")
        return bool(self.tag and self.style.get("columns") and not is_in_columns)

    @property
    def has_effects(self) -> bool:
        """Whether a mask, a blend, a filter or a clip-path repaints all that is in it."""
        is_block = self.tag and (self.display != "inline" or self.tag in EMBEDDED)
        return bool(is_block and _EFFECT.search(f"{self.style.get('effects')} {self.paint}"))

    @property
    def is_right_to_left(self) -> bool:
        return self.style.get("direction") == "rtl"

    @property
    def shows_a_value(self) -> bool:
        return self.tag in FIELDS and self.style.get("type") not in WORDLESS

    @property
    def has_an_initial(self) -> bool:
        """Whether a text's first letter is much larger. It is then not among its lines."""
        runs = self.node.child_nodes
        return (
            len(runs) > 1 and runs[0].get("len") in (1, 2) and runs[0].box.h > 1.5 * runs[1].box.h
        )

    @property
    def is_on_a_path(self) -> bool:
        """Browsers give such a text quite different boxes."""
        return self.in_drawing and getattr(self.node.parent_node, "tag_name", "") == "TEXTPATH"

    @property
    def missing_glyph(self) -> str:
        return str(self.style.get("missingGlyph", ""))

    @property
    def is_out_of_flow(self) -> bool:
        return self.style.get("position") in ("absolute", "fixed")

    @property
    def is_in_a_control(self) -> bool:
        return any(each.tag in CONTROLS for each in (self, *self.ancestors()))

    def own(self, key: str) -> str:
        return str(self.node.own.get(key, ""))

    def edges(self, key: str) -> list[float]:
        """Its margin or padding: top, right, bottom, left."""
        parts = str(self.style.get(key, "")).split() or [""]
        return [float(each[:-2]) if each.endswith("px") else 0 for each in four_sides(parts)]

    def has_lines_of(self, other: "Item") -> bool:
        """Whether two texts are broken into lines alike."""
        old, new = self.node.child_nodes, other.node.child_nodes
        return len(old) == len(new) and all(x.own == y.own for x, y in zip(old, new, strict=True))

    def ancestors(self) -> "Iterator[Item]":
        item = self.parent
        while item is not None:
            yield item
            item = item.parent

    def shift_from(self, other: "Item") -> tuple[int, int]:
        return self.box.x - other.box.x, self.box.y - other.box.y

    def holds(self, other: "Item") -> bool:
        """Whether the other, of the same side, is this item or lies in it."""
        return self.order <= other.order < self.end


class Outline:
    def __init__(self, window: Window, width: int, height: int) -> None:
        """The size is the screenshot's. Raises ValueError if the window has no body."""
        if not (body := window.document and window.document.body):
            raise ValueError("It has no body.")
        self.page = Rect(0, 0, width, height)
        self.viewport_width = window.inner_width or width
        self.left = window.scroll_x or 0  # of the first screen, on a right-to-left page
        self.items: list[Item] = []
        self.selector_steps: dict[Node, str] = {}  # a cache for findings/naming.py
        self._gather(body)
        for item in reversed(self.items):
            children = item.children
            item.end = children[-1].end if children else item.order + 1
            item.is_seen = item.is_seen or any(each.is_seen for each in children)
        self.root = self.items[0]
        self.rekey({})
        self.forget_noise()

    def within(self, item: Item, most: int = sys.maxsize) -> list[Item]:
        """The item and its descendants, or the first ones of those."""
        return self.items[item.order : min(item.end, item.order + most)]

    def words(self, item: Item, most: int = 200) -> str:
        """Those that show, in its first `most` items."""
        return " ".join(each.text for each in self.within(item, most) if each.text and each.is_seen)

    def near(self, area: Rect) -> list[Item]:
        """In their order, at least all whose boxes are level with the area."""
        return [self.items[index] for index in self._index.near(area & self.page)]

    @functools.cached_property
    def _index(self) -> BoxIndex:
        return BoxIndex(item.box & self.page for item in self.items)

    @functools.cached_property
    def id_counts(self) -> Counter[object]:
        return Counter(each.own.get("id") for each in self.root.node.walk())

    def extent(self, item: Item) -> Rect:
        """Its box, or if that is empty, the box around what it holds."""
        if item.box.area:
            return item.box
        return Rect.around(each.box for each in self.within(item))

    def forget_noise(self) -> None:
        """Only the user's own masks stay."""
        for item in self.items:
            item.is_noise = item.is_masked = bool(item.style.get("masked"))
            item.varies = _STEADY

    def rekey(self, texts: Mapping[Item, str]) -> None:
        """Works out each item's key, with these words in place of some texts' own."""
        for item in reversed(self.items):
            text = texts.get(item, item.text)
            item.key = hash((item.tag, text, *[each.key for each in item.children]))

    def _gather(self, body: Element) -> None:
        stack: list[tuple[Node, Item | None, Stage, bool]] = [(body, None, Stage(), False)]
        while stack:
            node, parent, stage, in_drawing = stack.pop()
            if isinstance(node, Text):
                if node.w and node.h and (text := " ".join(node.node_value.split())):
                    self._add(node, parent, stage, in_drawing, "", text)
                continue
            if isinstance(node, Window):
                stage = stage.enter(node)
            elif isinstance(node, Element) and not in_drawing:
                if node.tag_name in _SKIPPED:
                    continue
                parent = self._add(node, parent, stage, False, node.tag_name, "")
                in_drawing = node.tag_name in _DRAWINGS
            stack += [(child, parent, stage, in_drawing) for child in reversed(node.child_nodes)]

    def _add(
        self, node: Node, parent: Item | None, stage: Stage, in_drawing: bool, tag: str, text: str
    ) -> Item:
        item, style = Item(), node.inherited
        item.node, item.parent, item.children, item.twin = node, parent, [], None
        item.tag, item.text, item.style, item.in_drawing = tag, text, style, in_drawing
        item.order, item.is_wrapper = len(self.items), False
        item.box = box = stage.place(node.box)
        has_runs = text and node.child_nodes
        item.lines = [stage.place(run.box) for run in node.child_nodes] if has_runs else [box]
        if has_runs and item.has_an_initial:
            del item.lines[0]  # Each browser gives it another box, or none, so its ink decides.
            item.box = box = Rect.around(item.lines)
        is_plain = stage.opening is None and not style.get("clip") and not item.is_hidden
        shown = box if is_plain else stage.shown(node) & box
        item.shown = shown if self.page.contains(shown) else shown & self.page
        item.is_painted = bool(text) or tag in EMBEDDED or tag in CONTROLS or _is_painted(style)
        item.is_seen = item.is_painted and item.shown.area > 1
        item.outline = self
        if parent:
            parent.children.append(item)
        self.items.append(item)
        return item


def four_sides(shorthand: list[str]) -> list[str]:
    return [shorthand[index] for index in _SHORTHAND[min(len(shorthand), 4) - 1]]


def _is_painted(style: Attributes) -> bool:
    has_background = style.get("backgroundColor", TRANSPARENT) != TRANSPARENT
    return has_background or _paints_something(str(style.get("paint", "")))


@functools.lru_cache(1024)
def _paints_something(paint: str) -> bool:
    return bool(re.sub(r"(text-decoration|list-style|clip-path): [^;]*(; )?", "", paint))
