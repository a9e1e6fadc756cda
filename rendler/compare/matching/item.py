"""One element or text of an outline."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rendler.vdom import Node, Rect
from rendler.vdom.keys import Attributes

if TYPE_CHECKING:
    from rendler.compare.matching.outline import Outline

TRANSPARENT = "rgba(0, 0, 0, 0)"
CONTROLS = frozenset({"INPUT", "SELECT", "TEXTAREA", "BUTTON", "PROGRESS", "METER"})
FIELDS = ("INPUT", "SELECT", "TEXTAREA")
WORDLESS = ("checkbox", "radio", "range", "color", "image")  # types of input
OF_OWN_WORDS = ("file", "date", "datetime-local", "month", "week", "time")  # in each browser
EMBEDDED = frozenset({"IMG", "SVG", "CANVAS", "VIDEO", "AUDIO", "EMBED", "OBJECT", "MATH"})
_PIXELS = re.compile(r"-?\d{1,12}(\.\d*)?(e[-+]?\d\d?)?px")
SHADED = ("inset", "outset", "groove", "ridge")  # styles of border
_SHORTHAND = ((0, 0, 0, 0), (0, 1, 0, 1), (0, 1, 2, 1), (0, 1, 2, 3))
_BACKGROUND_IMAGE = re.compile(r"background-image: [^;]*url\(")
_EFFECT = re.compile(r"^mask|^blend| (filter|clip-path): ")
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
        return [pixels_of(each) or 0 for each in four_sides(parts)]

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


def pixels_of(length: str) -> float | None:
    """None unless it is a length in px, as a browser would give it."""
    return float(length[:-2]) if _PIXELS.fullmatch(length) else None


def four_sides(shorthand: list[str]) -> list[str]:
    return [shorthand[index] for index in _SHORTHAND[min(len(shorthand), 4) - 1]]
