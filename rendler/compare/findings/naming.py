"""Naming an element: for a person, for querySelector, and for knowing it again on other pages."""

import re
import sys
from collections import Counter

from rendler.common.wording import shorten
from rendler.compare.matching.item import Item
from rendler.compare.matching.outline import Outline
from rendler.compare.noise.aspects import SOURCE, WORDS
from rendler.vdom import Element, Node, Window

_NOUNS = {
    "A": "link", "ASIDE": "sidebar", "BLOCKQUOTE": "quotation", "BODY": "page", "BUTTON": "button",
    "CANVAS": "canvas", "CODE": "code", "DD": "definition", "DL": "list", "DT": "term",
    "FIGURE": "figure", "FOOTER": "footer", "FORM": "form", "HEADER": "header", "HR": "rule",
    "IFRAME": "frame", "IMG": "image", "INPUT": "field", "LABEL": "label", "LI": "list item",
    "MAIN": "main content", "NAV": "navigation", "OL": "list", "P": "paragraph",
    "PRE": "code block", "SECTION": "section", "SELECT": "menu", "SVG": "drawing",
    "TABLE": "table", "TD": "cell", "TEXTAREA": "field", "TH": "cell", "TR": "row", "UL": "list",
    "PROGRESS": "progress bar", "VIDEO": "video",
    **{f"H{level}": "heading" for level in range(1, 7)},
}  # fmt: skip
_INPUTS: dict[object, str] = {
    "checkbox": "checkbox",
    "radio": "radio button",
    "range": "slider",
    "submit": "button",
}
_LANDMARKS = frozenset({"HEADER", "FOOTER", "NAV", "ASIDE", "MAIN", "BODY"})
_MIXED_CASE = {"FOREIGNOBJECT": "foreignObject", "TEXTPATH": "textPath"}  # SVG's keep their case.
_PLAIN_NAME = re.compile(r"-?[A-Za-z_][\w-]*", re.ASCII)
QUOTE = 32
_SAMPLE = 30  # items in which a label is looked for
ICON = 48  # px


def noun(item: Item, *, has_label: bool) -> str:
    """Such as "link". Without a label, a vague one like "box" gets its tag and class too."""
    item = item.element
    is_icon = not item.outline.words(item, _SAMPLE) and max(item.box.w, item.box.h) <= ICON
    plain = "icon" if is_icon else "text" if item.display == "inline" else "box"
    name = "icon" if is_icon and item.tag == "SVG" else _NOUNS.get(item.tag, plain)
    name = _INPUTS.get(item.style.get("type"), name) if item.tag == "INPUT" else name
    return name if has_label or name != plain else f"{name} {_tag_and_name(item.node)}"


def label(item: Item) -> str:
    """Its first words, unless they vary."""
    item = item.element
    if item.tag == "IMG":
        source = "" if SOURCE in item.varies else item.own("src")
        return shorten(item.own("alt") or file_name(source), QUOTE)
    words = "" if item.tag in _LANDMARKS else shorten(item.outline.words(item, _SAMPLE), QUOTE)
    return words if words == shorten(steady_words(item, _SAMPLE), QUOTE) else ""


def noun_in_drawing(shape: Node) -> str:
    return "text" if words_in_drawing(shape) else f"drawing's {_tag_and_name(shape)}"


def words_in_drawing(shape: Node) -> str:
    is_group = isinstance(shape, Element) and shape.tag_name in ("G", "SVG")
    return "" if is_group else shorten(" ".join(shape.text_content.split()), QUOTE)


def steady_words(item: Item, most: int = sys.maxsize) -> str:
    texts = item.outline.within(item, most)
    steady = (each for each in texts if not (each.is_noise or WORDS in each.varies))
    return " ".join(each.text for each in steady if each.text and each.is_seen)


def describe(item: Item) -> dict[str, str]:
    """The fields of a finding that name it."""
    words = label(item)
    return {"noun": noun(item, has_label=bool(words)), "label": words, "selector": selector(item)}


def file_name(url: str) -> str:
    """The sides differ in host, folder and often query."""
    if url.startswith("data:"):  # Stored approvals have these words as a value, so they must stay.
        return f"an embedded picture ({url[-8:]})"
    return shorten(url.partition("?")[0].rpartition("/")[2], 60)


def selector(item: Item, shape: Node | None = None) -> str:
    """From the nearest id, or else the body. ` >>> ` enters a frame or a shadow root.

    With a shape in the item's drawing, it is that of the shape.
    """
    node: Node | None = shape or item.element.node
    text, slots = "", 0
    while node is not None:
        if isinstance(node, Element) and node.tag_name == "SLOT" and text:
            slots += 1  # What a slot shows is a child of its host.
        elif isinstance(node, Element) and not (slots and not node.get("shadow")):
            enters = node.content_window or (node.get("shadow") and not slots)
            slots, step = max(0, slots - 1), _step(node, item.outline)
            text = f"{step} {'>>>' if enters else '>'} {text}" if text else step
            if _has_own_id(node, item.outline) and not any(map(_is_boundary, node.ancestors())):
                break
        node = node.parent_node
    return text


def signature(item: Item) -> str:
    """The same for this element of a site's template on each of its pages."""
    steps = []
    for each in (item.element, *item.element.ancestors()):
        classes = each.own("className").split()[:1]
        # An id with a digit is made for its page, and so is that of a section.
        is_lasting = not re.search(r"\d", each.own("id")) and each.tag not in ("SECTION", "DT")
        lasting_id = f"#{each.own('id')}" if each.own("id") and is_lasting else ""
        name = f".{classes[0]}" if classes else lasting_id
        steps.append(each.tag if each.tag == "BODY" else each.tag + name)
        if name or each.tag in _LANDMARKS:
            break
    return " ".join(steps[:1] + steps[1:][-1:])


def _is_boundary(node: Node) -> bool:
    return (isinstance(node, Window) and node.parent_node is not None) or bool(node.get("shadow"))


def _has_own_id(element: Element, outline: Outline) -> bool:
    name = element.id or ""
    return bool(_PLAIN_NAME.fullmatch(name)) and outline.id_counts[name] == 1


def _step(element: Element, outline: Outline) -> str:
    """It is worked out for all siblings at once, since thousands of them may have findings."""
    if element not in (steps := outline.selector_steps):
        siblings = element.parent_node.children if element.parent_node else [element]
        peers = [each for each in siblings if each.tag_name == element.tag_name]
        classes = Counter(f".{name}" for each in peers for name in set(each.classes))
        for number, each in enumerate(peers, 1):
            name, nth = _name(each), each.get("nth")
            is_alone = not nth and (classes[name] if name else len(peers)) == 1
            place = "" if is_alone or name.startswith("#") else f":nth-of-type({nth or number})"
            steps[each] = _tag_and_name(each) + place
    return steps[element]


def _tag_and_name(node: Node) -> str:
    assert isinstance(node, Element)
    name = _MIXED_CASE.get(node.tag_name, node.tag_name.lower())
    tag = re.sub(r"[^\w-]", lambda found: f"\\{ord(found[0]):x} ", name)
    return tag + _name(node)


def _name(element: Element) -> str:
    """Its id or its first class, of those that need no escaping."""
    names = [f"#{element.id or ''}", *(f".{each}" for each in element.classes)]
    plain = (each for each in names if _PLAIN_NAME.fullmatch(each[1:]))
    return "" if element.tag_name == "BODY" else next(plain, "")
