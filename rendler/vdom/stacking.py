"""What lies on what: the order of painting (CSS 2.1, appendix E), as far as a dump tells it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from rendler.vdom.geometry import Stage, staged
from rendler.vdom.nodes import Element, Node, Text

# What flows lies above a negative z-index, and below all that is positioned.
_BLOCK, _FLOAT, _INLINE = -0.75, -0.5, -0.25
_MODAL = 2**31 - 1  # the zIndex that a dump gives a modal dialog or a popover


@dataclass
class _Layer:
    """A node, and what is painted right after it: by level, and then in document order."""

    staged: tuple[Element | Text, Stage] | None = None
    parts: "list[tuple[float, _Layer]]" = field(default_factory=list)


def paint_order(top: Node) -> Iterator[tuple[Element | Text, Stage]]:
    """The elements and texts from `top` down, the lowest first."""
    stack = [_layers(top)]
    while stack:
        if (layer := stack.pop()).staged:
            yield layer.staged
        layer.parts.sort(key=lambda each: each[0])
        stack += [part for _, part in reversed(layer.parts)]


def shapes_of(node: Element | Text) -> list[Node]:
    """The nodes whose boxes it fills.

    The box of something that wraps also covers what stands before and after it on its lines.
    """
    if isinstance(node, Text):
        return node.child_nodes or [node]
    wraps = node.get("display") == "inline" and node.child_nodes and not node.content_window
    return [] if wraps or node.get("display") == "contents" else [node]


def nodes_at(top: Node, x: float, y: float) -> list[Element | Text]:
    return [
        node
        for node, stage in paint_order(top)
        if any(stage.shown(each).has_point(x, y) for each in shapes_of(node))
    ][::-1]


def _layers(top: Node) -> _Layer:
    root = _Layer()
    # By element: the layers that take what is stacked in it, and what flows in it.
    holders: dict[Node | None, tuple[_Layer, _Layer]] = {}
    for node, stage in staged(top):
        parent = next((each for each in node.ancestors() if isinstance(each, Element)), None)
        context, flow = holders.get(parent, (root, root))
        layer = _Layer((node, stage))
        if isinstance(node, Text):
            flow.parts.append((_INLINE, layer))
            continue
        if (z := _z_index(node, parent)) is not None:
            (root if z == _MODAL and stage.opening is None else context).parts.append((z, layer))
            context = flow = layer
        elif node.get("position", "static") != "static":
            context.parts.append((0, layer))
            flow = layer
        else:
            flow.parts.append((level := _level(node, parent), layer))
            flow = flow if level == _BLOCK else layer
        holders[node] = (layer, layer) if node.content_window else (context, flow)
    return root


def _z_index(element: Element, parent: Element | None) -> int | None:
    """None unless it is a stacking context."""
    if isinstance(z := element.get("zIndex"), int):
        return z
    is_faded = parent and element.get("opacity") != parent.get("opacity")
    return 0 if is_faded or element.get("position") in ("fixed", "sticky") else None


def _level(element: Element, parent: Element | None) -> float:
    if parent and str(parent.get("display")).endswith(("flex", "grid")):
        return _INLINE
    if element.get("float", "none") != "none":
        return _FLOAT
    return _INLINE if str(element.get("display")).startswith("inline") else _BLOCK
