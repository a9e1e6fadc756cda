"""Where nodes show on the screenshot: through frames and clipping."""

from collections.abc import Iterator
from dataclasses import dataclass

from rendler.vdom.nodes import Element, Node, Text, Window
from rendler.vdom.rect import Rect

_NOTHING, _SCREENSHOT = Rect(0, 0, 0, 0), Rect(0, 0, 10**9, 10**9)


@dataclass(frozen=True)
class Stage:
    """How one document's coordinates lie on the screenshot."""

    x: float = 0
    y: float = 0
    scale_x: float = 1
    scale_y: float = 1
    opening: Rect | None = None  # the part of the screenshot that its frame leaves to it

    def place(self, box: Rect) -> Rect:
        if self.opening is None:
            return box
        x, y = round(self.x + box.x * self.scale_x), round(self.y + box.y * self.scale_y)
        return Rect(x, y, round(box.w * self.scale_x), round(box.h * self.scale_y))

    def shown(self, node: Node) -> Rect:
        style = node.inherited
        if style.get("visibility", "visible") != "visible" or style.get("opacity") == 0:
            return _NOTHING
        clip = clip_of(node)
        box = self.place(node.box & clip if clip else node.box)
        return box & (self.opening or _SCREENSHOT)

    def enter(self, window: Window) -> "Stage":
        """The stage of a frame's window, whose element stands on this one."""
        if (frame := window.parent_node) is None:
            return self

        def number(key: str, default: int) -> int:
            return value if isinstance(value := window.get(key), int) else default

        scale_x, scale_y = number("scaleX", 1000) / 1000, number("scaleY", 1000) / 1000
        x = number("originX", frame.box.x) - number("scrollX", 0) * scale_x
        y = number("originY", frame.box.y) - number("scrollY", 0) * scale_y
        return Stage(
            self.x + x * self.scale_x,
            self.y + y * self.scale_y,
            self.scale_x * scale_x,
            self.scale_y * scale_y,
            self.shown(frame),
        )


def clip_of(node: Node) -> Rect | None:
    try:
        return Rect(*map(int, str(node.inherited.get("clip", "")).split()))
    except (TypeError, ValueError):
        return None


def stage_of(node: Node) -> Stage:
    stage = Stage()
    for each in reversed(list(node.ancestors())):
        stage = stage.enter(each) if isinstance(each, Window) else stage
    return stage


def staged(top: Node) -> Iterator[tuple[Element | Text, Stage]]:
    """The elements and texts from `top` down, in document order."""
    stack = [(top, stage_of(top))]
    while stack:
        node, stage = stack.pop()
        if isinstance(node, Element | Text):
            yield node, stage
        elif isinstance(node, Window):
            stage = stage.enter(node)
        stack += [(child, stage) for child in reversed(node.child_nodes)]


def nodes_within(top: Node, area: Rect, *, partly: bool) -> list[Element | Text]:
    boxes = ((node, stage.shown(node)) for node, stage in staged(top))
    return [node for node, box in boxes if (box & area).area and (partly or area.contains(box))]
