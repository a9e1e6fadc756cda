"""The nodes. Nothing here recurses, since pages nest deeper than Python may."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, ClassVar, Generic, Self, TypeVar, overload

from rendler.vdom.keys import BOX, OWN, Attributes, Value
from rendler.vdom.rect import Rect

if TYPE_CHECKING:
    from rendler.vdom.css import Mirror

_Value = TypeVar("_Value", int, str)
_Node = TypeVar("_Node", bound="Node")
_WEIGHTS = {"lighter": 100, "normal": 400, "bold": 700, "bolder": 900}
_SHORT_LINK = 100  # px. A taller link is a card or a teaser, and its text is content.


class _Key(Generic[_Value]):
    """An attribute under its Python name. It is None where the dump does not have it."""

    def __init__(self, key: str, kind: type[_Value]) -> None:
        self._key = key
        self._kind: type[_Value] = kind

    @overload
    def __get__(self, node: None, _: type) -> Self: ...
    @overload
    def __get__(self, node: "Node", _: type) -> _Value | None: ...
    def __get__(self, node: "Node | None", _: type) -> "Self | _Value | None":
        if node is None:
            return self
        value = node.get(self._key)
        try:
            return None if value is None else self._kind(value)
        except ValueError:
            return None


class Node:
    """`own` and `inherited` are shared between nodes, so change attributes with `set`."""

    __slots__ = ("child_nodes", "h", "index", "inherited", "own", "parent_node", "w", "x", "y")
    node_type: ClassVar[int]
    parent_node: "Node | None"
    child_nodes: "list[Node]"
    index: int  # among its parent's child_nodes
    x: int | None
    y: int | None
    w: int | None
    h: int | None
    own: Attributes
    inherited: Attributes

    color = _Key("color", str)
    background_color = _Key("backgroundColor", str)
    font_family = _Key("fontFamily", str)
    font_size = _Key("fontSize", str)
    font_style = _Key("fontStyle", str)
    font_weight = _Key("fontWeight", str)

    def get(self, key: str, default: Value | None = None) -> Value | None:
        """An attribute by its name in the dump."""
        if key in BOX:
            number: int | None = getattr(self, key)
            return default if number is None else number
        return (self.own if key in OWN else self.inherited).get(key, default)

    def set(self, key: str, value: Value) -> None:
        """It changes this node alone."""
        if not re.fullmatch(r"\w+", key, re.ASCII) or "__" in key:
            raise ValueError(f"{key!r} is no key: use letters, digits and single underscores.")
        if not isinstance(value, int if key in BOX else int | str):
            raise TypeError(f"{key} takes a whole number{'' if key in BOX else ' or a string'}.")
        if isinstance(value, int) and abs(value) >= 10**18:
            raise ValueError(f"{key} takes a number of at most 18 digits.")
        value = int(value) if isinstance(value, bool) else value
        if key in BOX:
            setattr(self, key, value)
        elif key in OWN:
            self.own = {**self.own, key: value}
        else:
            self.inherited = {**self.inherited, key: value}
        if isinstance(root := self.root, Window):
            root.mirror = None

    @property
    def attributes(self) -> dict[str, Value]:
        """All of them, those that it inherits too."""
        box = {key: value for key in BOX if (value := getattr(self, key)) is not None}
        return {**self.own, **box, **self.inherited}

    def walk(self) -> "Iterator[Node]":
        """Itself and all below it in document order, frames and text runs included."""
        stack = [self]
        while stack:
            yield (node := stack.pop())
            stack += reversed(node.child_nodes)

    def ancestors(self) -> "Iterator[Node]":
        node = self.parent_node
        while node is not None:
            yield node
            node = node.parent_node

    @property
    def root(self) -> "Node":
        return [self, *self.ancestors()][-1]

    @property
    def owner_document(self) -> "Document | None":
        return None if isinstance(self, Document) else _first(Document, self.ancestors())

    @property
    def owner_window(self) -> "Window | None":
        return _first(Window, self.ancestors())

    @property
    def children(self) -> "list[Element]":
        return [each for each in self.child_nodes if isinstance(each, Element)]

    @property
    def first_child(self) -> "Node | None":
        return self.child_nodes[0] if self.child_nodes else None

    @property
    def last_child(self) -> "Node | None":
        return self.child_nodes[-1] if self.child_nodes else None

    @property
    def first_element_child(self) -> "Element | None":
        return _first(Element, iter(self.child_nodes))

    @property
    def last_element_child(self) -> "Element | None":
        return _first(Element, reversed(self.child_nodes))

    @property
    def previous_sibling(self) -> "Node | None":
        return next(self._siblings(-1), None)

    @property
    def next_sibling(self) -> "Node | None":
        return next(self._siblings(1), None)

    @property
    def previous_element_sibling(self) -> "Element | None":
        return _first(Element, self._siblings(-1))

    @property
    def next_element_sibling(self) -> "Element | None":
        return _first(Element, self._siblings(1))

    @property
    def box(self) -> Rect:
        """In its own document."""
        return Rect(self.x or 0, self.y or 0, self.w or 0, self.h or 0)

    @property
    def page_box(self) -> Rect:
        """On the screenshot. It differs from `box` only within a frame."""
        return geometry.stage_of(self).place(self.box)

    @property
    def visible_box(self) -> Rect:
        """The part of `page_box` that is neither hidden, transparent nor clipped away."""
        return geometry.stage_of(self).shown(self)

    @property
    def is_visible(self) -> bool:
        return self.visible_box.area > 0

    def rx(self, base: "Node | None" = None) -> int:
        return self.box.x - (base.box.x if base else 0)

    def ry(self, base: "Node | None" = None) -> int:
        return self.box.y - (base.box.y if base else 0)

    @property
    def inflated(self) -> "Node":
        """The outermost of the wrappers that hold nothing but this node, and cover it."""
        outermost, box = self, self.box
        for parent in self.ancestors():
            around = parent.box
            covers = around.x <= box.x and around.y <= box.y
            is_wrapper = isinstance(parent, Element | Text) and len(parent.child_nodes) == 1
            if not (is_wrapper and covers and around.w >= box.w and around.h >= box.h):
                break
            outermost = parent
        return outermost

    def node_at(self, x: float, y: float) -> "Element | Text | None":
        """The topmost text or element at a point of the screenshot."""
        return next(iter(self.nodes_at(x, y)), None)

    def nodes_at(self, x: float, y: float) -> "list[Element | Text]":
        """All the texts and elements at a point of the screenshot, the topmost first."""
        return stacking.nodes_at(self, x, y)

    def nodes_within(
        self, x: int, y: int, w: int, h: int, *, partly: bool = False
    ) -> "list[Element | Text]":
        """The visible elements and texts in a rectangle of the screenshot."""
        return geometry.nodes_within(self, Rect(x, y, w, h), partly=partly)

    @property
    def numeric_font_size(self) -> float:
        found = re.search(r"\d+(\.\d+)?", self.font_size or "")
        return float(found[0]) if found else 0

    @property
    def numeric_font_weight(self) -> int:
        found = re.search(r"\d+", weight := self.font_weight or "")
        return int(found[0]) if found else _WEIGHTS.get(weight, 0)

    @property
    def text_content(self) -> str:
        return "".join(self._texts())

    @property
    def packed_text_content(self) -> str:
        return " ".join(self.text_content.split())

    @property
    def text_content_with_img_alt(self) -> str:
        return "".join(self._texts(with_alt=True))

    @property
    def pure_text_content(self) -> str:
        """Without the text of links that are under 100 px high."""
        return "".join(self._texts(with_links=False))

    def select(self, css: str) -> "list[Element]":
        """The elements below it that match a CSS selector. Raises ValueError for a bad one."""
        from rendler.vdom.css import Mirror

        return Mirror.of(self).select(self, css)

    def select_one(self, css: str) -> "Element | None":
        return next(iter(self.select(css)), None)

    def get_elements_by_tag_name(self, tag_name: str) -> "list[Element]":
        wanted = tag_name.upper()
        elements = (each for each in self.walk() if isinstance(each, Element) and each is not self)
        return [each for each in elements if wanted in ("*", each.tag_name)]

    def get_element_by_id(self, id: str) -> "Element | None":
        return _first(Element, (each for each in self.walk() if each.own.get("id") == id))

    def get_elements_by_selector(self, selector: str) -> "list[Element]":
        """VDOM.pm's child steps, as in `BODY>DIV#main>P.lead`. The first is the node itself."""
        return paths.follow_selector(self, selector)

    def selector(self, root: "Node | None" = None) -> str:
        return paths.selector(self, root, simple=False)

    def simple_selector(self, root: "Node | None" = None) -> str:
        return paths.selector(self, root, simple=True)

    def xpath(self) -> str:
        return paths.xpath(self)

    def get_node_by_xpath(self, xpath: str) -> "Node | None":
        return paths.follow_xpath(self, xpath)

    def _siblings(self, step: int) -> "Iterator[Node]":
        nodes = self.parent_node.child_nodes if self.parent_node else []
        return (nodes[at] for at in range(self.index + step, len(nodes) if step > 0 else -1, step))

    def _texts(self, *, with_alt: bool = False, with_links: bool = True) -> Iterator[str]:
        stack = [self]
        while stack:
            node = stack.pop()
            tag_name = node.tag_name if isinstance(node, Element) else None
            if isinstance(node, Text | TextRun):
                yield node.node_value
            elif tag_name == "IMG" and with_alt:
                yield str(node.get("alt", ""))
            elif tag_name != "A" or with_links or node.box.h >= _SHORT_LINK:
                stack += reversed(node.child_nodes)


class Element(Node):
    __slots__ = ("tag_name",)
    node_type = 1
    tag_name: str

    id = _Key("id", str)
    class_name = _Key("className", str)
    href = _Key("href", str)
    name = _Key("name", str)
    target = _Key("target", str)
    title = _Key("title", str)
    alt = _Key("alt", str)
    src = _Key("src", str)
    value = _Key("value", str)

    @property
    def classes(self) -> list[str]:
        return (self.class_name or "").split()

    @property
    def content_window(self) -> "Window | None":
        """What a frame shows."""
        return _first(Window, iter(self.child_nodes))

    def matches(self, css: str) -> bool:
        from rendler.vdom.css import Mirror

        return Mirror.of(self).matches(self, css)

    def __repr__(self) -> str:
        return f"<Element {paths.step(self)} {tuple(self.box)}>"


class Text(Node):
    """Its child_nodes are its runs, one for each line, if it has several lines."""

    __slots__ = ("node_value",)
    node_type = 3
    node_value: str

    @property
    def runs(self) -> "list[TextRun]":
        return [each for each in self.child_nodes if isinstance(each, TextRun)]

    def __repr__(self) -> str:
        return f"<Text {self.node_value[:40]!r} {tuple(self.box)}>"


class TextRun(Node):
    """`pos` and `len` count in UTF-16 units. `node_value` is the slice that they mean."""

    __slots__ = ("node_value",)
    node_type = 3
    node_value: str

    pos = _Key("pos", int)
    len = _Key("len", int)

    def __repr__(self) -> str:
        return f"<TextRun {self.node_value[:40]!r} {tuple(self.box)}>"


class Document(Node):
    __slots__ = ()
    node_type = 9
    tag_name = "document"

    width = _Key("width", int)
    height = _Key("height", int)
    title = _Key("title", str)

    @property
    def body(self) -> Element | None:
        return next((each for each in self.children if each.tag_name in ("BODY", "FRAMESET")), None)

    def __repr__(self) -> str:
        return f"<Document {self.title!r}>"


class Window(Node):
    __slots__ = ("mirror",)
    node_type = 1
    tag_name = "window"
    mirror: "Mirror | None"  # for CSS selectors, once they are used

    location = _Key("location", str)
    inner_width = _Key("innerWidth", int)
    inner_height = _Key("innerHeight", int)
    outer_width = _Key("outerWidth", int)
    outer_height = _Key("outerHeight", int)
    scroll_x = _Key("scrollX", int)
    scroll_max_x = _Key("scrollMaxX", int)
    scroll_max_y = _Key("scrollMaxY", int)

    @property
    def document(self) -> Document | None:
        """None if what it shows is not HTML."""
        return _first(Document, iter(self.child_nodes))

    @property
    def host(self) -> str | None:
        found = re.match(r"\w+://(?:[^/?#]*@)?(\[[^\]]*\]|[^/:?#]+)", self.location or "")
        return found[1] if found else None

    def __repr__(self) -> str:
        return f"<Window {self.location}>"


def _first(kind: type[_Node], nodes: Iterator[Node]) -> _Node | None:
    return next((each for each in nodes if isinstance(each, kind)), None)


# These work on the classes above, and the classes' methods call them.
from rendler.vdom import geometry, paths, stacking  # noqa: E402
