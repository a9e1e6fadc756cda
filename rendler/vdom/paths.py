"""VDOM.pm's two ways to name a node: its simple selectors, and its XPaths."""

import re

from rendler.vdom.nodes import Document, Element, Node, Text, Window

_SELECTOR_STEP = re.compile(r"([-\w:]+)(?:#([-\w]+)|\.([-\w]+))?")
_XPATH_STEP = re.compile(r"([^\[\]]+)(?:\[(\d+)\])?")


def step(element: Element) -> str:
    # An id with a digit tends to be generated, and to differ from page to page.
    if re.fullmatch(r"[-A-Za-z_]+", element.id or ""):
        return f"{element.tag_name}#{element.id}"
    name = next((each for each in element.classes if re.fullmatch(r"[-\w]+", each)), None)
    return f"{element.tag_name}.{name}" if name else element.tag_name


def selector(node: Node, root: Node | None, *, simple: bool) -> str:
    steps = []
    for each in [node, *node.ancestors()]:
        if isinstance(each, Element):
            steps.append(each.tag_name if simple else step(each))
        if each is root or isinstance(each, Document):
            break
    return ">".join(reversed(steps))


def follow_selector(node: Node, text: str) -> list[Element]:
    found, candidates = [], [node] if isinstance(node, Element) else []
    for part in text.split(">"):
        if not (match := _SELECTOR_STEP.fullmatch(part.strip())):
            raise ValueError(f"{part!r} is none of TAG, TAG#id and TAG.class. For CSS, use select.")
        tag_name, id_, name = match.groups()
        found = [
            each
            for each in candidates
            if each.tag_name == tag_name.upper()
            and id_ in (None, each.id)
            and name in (None, *each.classes)
        ]
        candidates = [child for each in found for child in each.children]
    return found


def xpath(node: Node) -> str:
    steps = []
    for each in [node, *node.ancestors()]:
        if each.parent_node is not None:
            name = _name(each)
            alike = [other for other in each.parent_node.child_nodes if _name(other) == name]
            steps.append(f"/{name}[{alike.index(each) + 1}]" if len(alike) > 1 else f"/{name}")
    return "".join(reversed(steps))


def follow_xpath(node: Node, text: str) -> Node | None:
    if absolute := re.match(r"/(document|html)(/|$)", text, re.IGNORECASE):
        node, text = node.root, f"document/{text[absolute.end() :]}"
    for part in filter(None, text.split("/")):
        if not (match := _XPATH_STEP.fullmatch(part)):
            raise ValueError(f"{part!r} is neither TAG nor TAG[N].")
        alike = [each for each in node.child_nodes if _name(each).upper() == match[1].upper()]
        if not 0 < (number := int(match[2] or 1)) <= len(alike):
            return None
        node = alike[number - 1]
    return node


def _name(node: Node) -> str:
    if isinstance(node, Element | Document | Window):
        return node.tag_name
    return "text()" if isinstance(node, Text) else "run()"
