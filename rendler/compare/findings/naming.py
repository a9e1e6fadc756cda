"""Naming an element: for a person, and for knowing it again on other pages."""

import re
import sys

from rendler.common.wording import shorten
from rendler.compare.findings import selectors
from rendler.compare.matching.item import Item
from rendler.compare.noise.aspects import SOURCE, WORDS
from rendler.vdom import Element, Node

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
# By ARIA role, where that is not the word for it already.
_ROLES = {
    "alertdialog": "dialog", "banner": "header", "combobox": "menu", "complementary": "sidebar",
    "contentinfo": "footer", "gridcell": "cell", "img": "image", "listbox": "menu",
    "listitem": "list item", "main": "main content", "menuitem": "menu item",
    "progressbar": "progress bar", "radio": "radio button", "region": "section",
    "searchbox": "field", "tablist": "tab bar", "tabpanel": "tab panel", "textbox": "field",
    **{name: name for name in (
        "alert", "button", "cell", "checkbox", "dialog", "form", "heading", "link", "list", "menu",
        "navigation", "option", "row", "search", "slider", "status", "switch", "tab", "table",
        "toolbar", "tooltip", "tree",
    )},
}  # fmt: skip
QUOTE = 32
_SAMPLE = 30  # items in which a label is looked for
ICON = 48  # px


def noun(item: Item, *, has_label: bool) -> str:
    """Such as "link". Without a label, a vague one like "box" gets its tag and name too."""
    item = item.element
    is_icon = not item.outline.words(item, _SAMPLE) and max(item.box.w, item.box.h) <= ICON
    plain = "icon" if is_icon else "text" if item.display == "inline" else "box"
    name = "icon" if is_icon and item.tag == "SVG" else _NOUNS.get(item.tag, plain)
    name = _INPUTS.get(item.style.get("type"), name) if item.tag == "INPUT" else name
    name = _ROLES.get(str(item.style.get("role")), name)
    return name if has_label or name != plain else f"{name} {_in_brief(item.node)}"


def label(item: Item) -> str:
    """Its first words, unless they vary. Without any, its accessible name."""
    item = item.element
    if item.tag == "IMG":
        source = "" if SOURCE in item.varies else item.own("src")
        return shorten(item.own("alt") or file_name(source), QUOTE)
    words = "" if item.tag in _LANDMARKS else shorten(item.outline.words(item, _SAMPLE), QUOTE)
    if not words:
        return shorten(str(item.style.get("ariaLabel", "")), QUOTE)
    return words if words == shorten(steady_words(item, _SAMPLE), QUOTE) else ""


def noun_in_drawing(shape: Node) -> str:
    return "text" if words_in_drawing(shape) else f"drawing's {_in_brief(shape)}"


def words_in_drawing(shape: Node) -> str:
    is_group = isinstance(shape, Element) and shape.tag_name in ("G", "SVG")
    return "" if is_group else shorten(" ".join(shape.text_content.split()), QUOTE)


def steady_words(item: Item, most: int = sys.maxsize) -> str:
    texts = item.outline.within(item, most)
    steady = (each for each in texts if not (each.is_noise or WORDS in each.varies))
    return " ".join(each.text for each in steady if each.text and each.is_seen)


def describe(item: Item) -> dict[str, str | None]:
    """The fields of a finding that name it."""
    words = label(item)
    return {"noun": noun(item, has_label=bool(words)), "label": words, **selectors.selectors(item)}


def file_name(url: str) -> str:
    """The sides differ in host, folder and often query."""
    if url.startswith("data:"):  # Stored approvals have these words as a value, so they must stay.
        return f"an embedded picture ({url[-8:]})"
    return shorten(url.partition("?")[0].rpartition("/")[2], 60)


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


def _in_brief(element: Node) -> str:
    """One that has only utility classes is named by the nearest that its author has named."""
    assert isinstance(element, Element)
    tag, name = selectors.tag_of(element.tag_name), selectors.name_of(element)
    if not selectors.is_utility(name):
        return tag + name
    for each in element.ancestors():
        outer = selectors.name_of(each) if isinstance(each, Element) else ""
        if outer and not selectors.is_utility(outer):
            return f"in {_in_brief(each)}"
    return tag + name
