"""A VDOM as comparison needs it: elements and words, in the screenshot's coordinates."""

import functools
import re
import sys
from collections import Counter
from collections.abc import Mapping

from rendler import vdom
from rendler.common.images import Picture
from rendler.compare.boxes import BoxIndex
from rendler.compare.matching.item import CONTROLS, EMBEDDED, TRANSPARENT, Item
from rendler.vdom import Element, Node, Rect, Text, Window
from rendler.vdom.geometry import Stage
from rendler.vdom.keys import Attributes

_SKIPPED = frozenset({"BR", "WBR", "OPTION", "OPTGROUP", "COL", "COLGROUP", "SOURCE", "AREA"})
# Browsers disagree on the boxes of shapes and symbols, so of these only the words are kept.
_DRAWINGS = frozenset({"SVG", "MATH"})
_STEADY: frozenset[str] = frozenset()


class Outline:
    def __init__(self, window: Window, width: int, height: int) -> None:
        """The size is the screenshot's. Raises ValueError if the window has no body."""
        if not (body := window.document and window.document.body):
            raise ValueError("It has no body.")
        self.page = Rect(0, 0, width, height)
        self.viewport_width = window.inner_width or width
        self.left = window.scroll_x or 0  # of the first screen, on a right-to-left page
        self.items: list[Item] = []
        self.selector_steps: dict[object, dict[Node, str]] = {}  # for findings/selectors.py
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


def read_outline(dump: bytes, screenshot: Picture) -> Outline | None:
    """None for a VDOM that is cut short or, as one from an archive may be, damaged."""
    try:
        document = (window := vdom.parse(dump)).document
    except vdom.VdomError:
        return None
    if not (document and document.body) or document.get("cut"):
        return None
    return Outline(window, screenshot.width, screenshot.height)


def _is_painted(style: Attributes) -> bool:
    has_background = style.get("backgroundColor", TRANSPARENT) != TRANSPARENT
    return has_background or _paints_something(str(style.get("paint", "")))


@functools.lru_cache(1024)
def _paints_something(paint: str) -> bool:
    return bool(re.sub(r"(text-decoration|list-style|clip-path): [^;]*(; )?", "", paint))
