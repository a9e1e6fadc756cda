"""Selectors for an element: as its author would write one, and as approvals know it."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from rendler.compare.matching.item import Item
from rendler.compare.matching.outline import Outline
from rendler.vdom import Element, Node, Window

_MIXED_CASE = {"FOREIGNOBJECT": "foreignObject", "TEXTPATH": "textPath"}  # SVG's keep their case.
_PLAIN_NAME = re.compile(r"-?[A-Za-z_][\w-]*", re.ASCII)
# Classes that do not say what an element is: Tailwind's, Bootstrap's, and generated ones.
_UTILITY = re.compile(
    r"-?((inline-)?(flex|grid|block)|inline|hidden|contents|relative|absolute|fixed|sticky|static"
    r"|group|peer|border|rounded|shadow|ring|grow|shrink|truncate|uppercase|italic|underline|isolate"
    r"|transition|transform|antialiased|clearfix|col"
    r"|([mp][trblxyse]?|[whzdg]|(min|max)-[wh]|size|gap|space|inset|top|right|bottom|left|flex|grid"
    r"|col|basis|grow|shrink|order|items|justify|align|self|place|float|position|overflow|object|aspect"
    r"|bg|from|via|to|text|font|f[sw]|leading|tracking|whitespace|line-clamp|border|divide|rounded"
    r"|shadow|ring|outline|opacity|cursor|select|pointer-events|transition|duration|ease|translate"
    r"|scale|rotate|css|sc|jsx|svelte|astro)-.*)"
)
_Naming = Callable[[Element], str]


def selector(item: Item, shape: Node | None = None) -> str:
    """From the nearest id, test id, role or name that no other has, or else from the body.

    ` >>> ` enters a frame or a shadow root. With a shape in the item's drawing, it is the shape's.
    """
    return _steps(item, shape, name_of)


def path(item: Item, shape: Node | None = None) -> str:
    """By ids and first classes alone. Stored approvals name elements so."""
    return _steps(item, shape, _id_or_first_class)


def selectors(item: Item, shape: Node | None = None) -> dict[str, str | None]:
    """The fields of a finding."""
    own, plain = selector(item, shape), path(item, shape)
    return {"selector": own, "path": None if plain == own else plain}


def name_of(element: Element) -> str:
    """The best of its id, its hook and its classes, as a part of a selector."""
    if element.tag_name == "BODY":
        return ""
    return _best(element.id, str(element.get("hook") or ""), element.classes)


def is_utility(name: str) -> bool:
    return name.startswith(".") and bool(_UTILITY.fullmatch(name[1:]))


def tag_and_name(tag: str, id_: str | None, classes: Sequence[str]) -> str:
    return tag_of(tag) + _best(id_, "", classes)


def tag_of(name: str) -> str:
    name = _MIXED_CASE.get(name.upper(), name.lower())
    return re.sub(r"[^\w-]", lambda found: f"\\{ord(found[0]):x} ", name)


def _best(id_: str | None, hook: str, classes: Sequence[str]) -> str:
    """Of those that need no escaping."""
    plain = [f".{each}" for each in classes if _PLAIN_NAME.fullmatch(each)]
    own_id = f"#{id_}" if _PLAIN_NAME.fullmatch(id_ or "") else ""
    return own_id or hook or min(plain, key=is_utility, default="")


def _id_or_first_class(element: Element) -> str:
    first = [each for each in element.classes if _PLAIN_NAME.fullmatch(each)][:1]
    return "" if element.tag_name == "BODY" else _best(element.id, "", first)


def _steps(item: Item, shape: Node | None, naming: _Naming) -> str:
    node: Node | None = shape or item.element.node
    text, slots, outline = "", 0, item.outline
    while node is not None:
        if isinstance(node, Element) and node.tag_name == "SLOT" and text:
            slots += 1  # What a slot shows is a child of its host.
        elif isinstance(node, Element) and not (slots and not node.get("shadow")):
            enters = node.content_window or (node.get("shadow") and not slots)
            slots, step = max(0, slots - 1), _step(node, outline, naming)
            text = f"{step} {'>>>' if enters else '>'} {text}" if text else step
            if _is_unique(node, outline, naming) and not any(map(_is_boundary, node.ancestors())):
                break
        node = node.parent_node
    return text


def _is_boundary(node: Node) -> bool:
    return (isinstance(node, Window) and node.parent_node is not None) or bool(node.get("shadow"))


def _is_unique(element: Element, outline: Outline, naming: _Naming) -> bool:
    if _PLAIN_NAME.fullmatch(element.id or ""):
        return outline.id_counts[element.id] == 1
    return naming(element).startswith("[") and element.get("hookCount") == 1


def _step(element: Element, outline: Outline, naming: _Naming) -> str:
    """It is worked out for all siblings at once, since thousands of them may have findings."""
    if element not in (steps := outline.selector_steps.setdefault(naming, {})):
        siblings = element.parent_node.children if element.parent_node else [element]
        peers = [each for each in siblings if each.tag_name == element.tag_name]
        names = Counter(f".{name}" for each in peers for name in set(each.classes))
        for number, each in enumerate(peers, 1):
            name, nth = naming(each), each.get("nth")
            is_own = name.startswith("#") or (name.startswith("[") and each.get("hookCount") == 1)
            is_alone = not nth and (names[name] if name.startswith(".") else len(peers)) == 1
            place = "" if is_alone or is_own else f":nth-of-type({nth or number})"
            steps[each] = tag_of(each.tag_name) + name + place
    return steps[element]
