"""Naming an element: for a person, for querySelector, and for knowing it again on other pages."""

import re

from rendler.common.wording import shorten
from rendler.compare.matching.outline import Item, Outline
from rendler.compare.rules.content import file_name
from rendler.vdom import Element, Node, Window

_NOUNS = {
    "A": "link", "ASIDE": "sidebar", "BLOCKQUOTE": "quotation", "BODY": "page", "BUTTON": "button",
    "CANVAS": "canvas", "CODE": "code", "DD": "definition", "DL": "list", "DT": "term",
    "FIGURE": "figure", "FOOTER": "footer", "FORM": "form", "HEADER": "header", "HR": "rule",
    "IFRAME": "frame", "IMG": "image", "INPUT": "field", "LABEL": "label", "LI": "list item",
    "MAIN": "main content", "NAV": "navigation", "OL": "list", "P": "paragraph",
    "PRE": "code block", "SECTION": "section", "SELECT": "menu", "SVG": "drawing",
    "TABLE": "table", "TD": "cell", "TEXTAREA": "field", "TH": "cell", "TR": "row", "UL": "list",
    "VIDEO": "video", **{f"H{level}": "heading" for level in range(1, 7)},
}  # fmt: skip
_LANDMARKS = frozenset({"HEADER", "FOOTER", "NAV", "ASIDE", "MAIN", "BODY"})
_PLAIN_NAME = re.compile(r"-?[A-Za-z_][\w-]*", re.ASCII)
_QUOTE = 32
_ICON = 48  # px


def noun(item: Item, outline: Outline, *, quoted: bool = True) -> str:
    """As a sentence begins: The link “Prices”."""
    item = item.element
    words = outline.words(item, 30) if quoted and item.tag not in _LANDMARKS else ""
    if item.tag == "IMG":
        words = item.own("alt") or file_name(item.own("src"))
    is_icon = not outline.words(item, 30) and max(item.box.w, item.box.h) <= _ICON
    plain = "icon" if is_icon else "text" if item.style.get("display") == "inline" else "box"
    name = "icon" if is_icon and item.tag == "SVG" else _NOUNS.get(item.tag, plain)
    if words:
        return f"The {name} “{shorten(words, _QUOTE)}”"
    return f"The {name}" + f" {_step(item.node, counted=False)}" * (name == plain)


def selector(item: Item, outline: Outline) -> str:
    """From the nearest id, or else the body. ` >>> ` enters a frame or a shadow root."""
    node: Node | None = item.element.node
    text, slots = "", 0
    while node is not None:
        parent = node.parent_node
        if isinstance(node, Element) and node.tag_name == "SLOT" and text:
            slots += 1  # What a slot shows is a child of its host.
        elif isinstance(node, Element) and not (slots and not node.get("shadow")):
            enters = node.content_window or (node.get("shadow") and not slots)
            slots -= bool(slots)
            text = (
                _step(node) + (f" >>> {text}" if enters else f" > {text}") * bool(text)
                if text
                else _step(node)
            )
            if _has_own_id(node, outline) and not any(
                _is_border(each) for each in node.ancestors()
            ):
                break
        node = parent
    return text


def signature(item: Item) -> str:
    """The same for this element of a site's template on each of its pages."""
    steps = []
    for each in (item.element, *item.element.ancestors()):
        classes = each.own("className").split()[:1]
        # An id with a digit is made for its page, and so is that of a section.
        is_lasting = not re.search(r"\d", each.own("id")) and each.tag not in ("SECTION", "DT")
        name = (
            "." + classes[0]
            if classes
            else f"#{each.own('id')}" * bool(each.own("id") and is_lasting)
        )
        steps.append(each.tag + name * (each.tag != "BODY"))
        if name or each.tag in _LANDMARKS:
            break
    return " ".join(steps[:1] + steps[1:][-1:])


def _is_border(node: Node) -> bool:
    return (isinstance(node, Window) and node.parent_node is not None) or bool(node.get("shadow"))


def _has_own_id(element: Element, outline: Outline) -> bool:
    name = element.id or ""
    return (
        bool(_PLAIN_NAME.fullmatch(name))
        and sum(each.node.own.get("id") == name for each in outline.items) == 1
    )


def _step(node: Node, *, counted: bool = True) -> str:
    assert isinstance(node, Element)
    tag = re.sub(r"[^\w-]", lambda found: f"\\{ord(found[0]):x} ", node.tag_name.lower())
    names = [f"#{node.id}"] if _PLAIN_NAME.fullmatch(node.id or "") else []
    names += [f".{each}" for each in node.classes if _PLAIN_NAME.fullmatch(each)]
    name = "" if tag == "body" else "".join(names[:1])
    if not counted or name.startswith("#") or node.parent_node is None:
        return tag + name
    kin = [each for each in node.parent_node.children if each.tag_name == node.tag_name]
    number = node.get("nth") or kin.index(node) + 1
    is_alone = (
        not node.get("nth") and sum(not name or name[1:] in each.classes for each in kin) == 1
    )
    return tag + name + ("" if is_alone else f":nth-of-type({number})")
