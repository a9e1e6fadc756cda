"""CSS selectors. Soup Sieve matches them, on a copy of the tree."""

import bs4
import soupsieve
from bs4.element import NavigableString, PageElement

from rendler.vdom.nodes import Element, Node, Text, TextRun, Window


class Mirror:
    """A frame's body is its element's child here, so that selectors reach into frames."""

    def __init__(self, root: Node) -> None:
        soup = bs4.BeautifulSoup("<html></html>", "html.parser")
        assert soup.html
        self._tags: dict[Node | None, bs4.Tag] = {None: soup.html}
        self._elements: dict[int, Element] = {}  # by id(): tags compare by their content
        self._latest: PageElement = soup.html
        for node in (each for each in root.walk() if not isinstance(each, TextRun)):
            parent = self._tags[node.parent_node]
            if isinstance(node, Element):
                attributes = {key.lower(): str(value) for key, value in node.attributes.items()}
                if "classname" in attributes:
                    attributes["class"] = attributes["classname"]
                if not node.get("checked"):
                    attributes.pop("checked", None)
                tag = bs4.Tag(name=node.tag_name.lower(), attrs=attributes)
                self._tags[node], self._elements[id(tag)] = tag, node
                self._adopt(parent, tag)
            elif isinstance(node, Text):
                self._adopt(parent, NavigableString(node.node_value))
            else:
                self._tags[node] = parent

    @classmethod
    def of(cls, node: Node) -> "Mirror":
        root = node.root
        assert isinstance(root, Window)
        root.mirror = root.mirror or cls(root)
        return root.mirror

    def select(self, scope: Node, css: str) -> list[Element]:
        pattern = _compile(css)
        tags = pattern.select(self._tags[scope]) if scope in self._tags else []
        return [self._elements[id(tag)] for tag in tags]

    def matches(self, element: Element, css: str) -> bool:
        return _compile(css).match(self._tags[element])

    def _adopt(self, parent: bs4.Tag, child: PageElement) -> None:
        """As a parser does it. `append` would climb the whole tree for every node."""
        child.setup(parent, self._latest)
        parent.contents.append(child)
        self._latest = child


def _compile(css: str) -> soupsieve.SoupSieve:
    try:
        return soupsieve.compile(css)
    except (soupsieve.SelectorSyntaxError, NotImplementedError) as error:
        reason = str(error).partition("\n")[0]
        raise ValueError(f"{css!r} is no CSS selector for elements: {reason}") from None
