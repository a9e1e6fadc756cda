"""Several nodes, taken as one block."""

from rendler.vdom.nodes import Node
from rendler.vdom.rect import Rect


class Group(list[Node]):
    """VDOM.pm's CollectionNode: a list with a bounding box."""

    @property
    def box(self) -> Rect:
        return Rect.around(node.box for node in self)

    @property
    def page_box(self) -> Rect:
        return Rect.around(node.page_box for node in self)

    @property
    def inflated(self) -> Rect:
        return Rect.around(node.inflated.box for node in self)

    @property
    def text_content(self) -> str:
        return "".join(node.text_content for node in self)

    @property
    def parent_node(self) -> Node | None:
        return self[0].parent_node if self else None
