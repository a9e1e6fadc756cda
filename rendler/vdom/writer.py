"""From a tree to the text format, or to JSON."""

import json
from collections.abc import Callable, Iterable, Iterator

from rendler.vdom.keys import BOX, CONTINUED, LONGEST_STRING, Attributes, Value
from rendler.vdom.nodes import Document, Element, Node, Text, TextRun, Window

_TYPES = {Window: "window", Document: "document", Element: "element", Text: "text", TextRun: "run"}


def dump(node: Node) -> str:
    """The node and all below it. A window gives a whole file, which `parse` reads back."""

    def opening(each: Node) -> Iterable[str]:
        parent = None if each is node else each.parent_node
        if isinstance(each, Text):
            return _text(each, parent)
        if isinstance(each, Element | Window | Document):
            return [f"{each.tag_name}{_pairs(each.own)}{_changes(each, parent)} {{\n"]
        return [f'""{_pairs(each.own)}{_changes(each, None)}\n'] if each is node else []

    return _nested(node, opening, lambda each: "" if isinstance(each, Text | TextRun) else "}\n")


def dump_json(node: Node) -> str:
    """One line of nested objects: `type`, `tag` or `text`, all `attributes`, and `children`."""

    def opening(each: Node) -> Iterable[str]:
        fields: dict[str, object] = {"type": _TYPES[type(each)]}
        if isinstance(each, Element):
            fields["tag"] = each.tag_name
        elif isinstance(each, Text | TextRun):
            fields["text"] = each.node_value
        head = json.dumps({**fields, "attributes": each.attributes}, ensure_ascii=False)
        return [", " if each.index and each is not node else "", head[:-1], ', "children": [']

    return _nested(node, opening, lambda _: "]}") + "\n"


def _nested(
    top: Node, opening: Callable[[Node], Iterable[str]], closing: Callable[[Node], str]
) -> str:
    pieces: list[str] = []
    stack: list[Node | str] = [top]
    while stack:
        if isinstance(item := stack.pop(), str):
            pieces.append(item)
        else:
            pieces += opening(item)
            stack += [closing(item), *reversed(item.child_nodes)]
    return "".join(pieces)


def _text(text: Text, parent: Node | None) -> Iterator[str]:
    """A text that is too long for VDOM.pm becomes several, each with its share of the runs."""
    head, start = _pairs(text.own) + _changes(text, parent), 0
    pieces = _split(text.node_value)
    for piece in pieces:
        units = piece.encode("utf-16-le")
        end, lines = start + len(units) // 2, []
        for run in text.runs:
            first = max(run.pos or 0, start) - start
            last = min((run.pos or 0) + (run.len or 0), end) - start
            if first < last or len(pieces) == 1:
                own = {**run.own, "pos": first, "len": last - first}
                # VDOM.pm counts code points, and would slice at the wrong place.
                value = units[2 * first : 2 * last].decode("utf-16-le", "replace")
                if piece[first:last] != value:
                    own["nodeValue"] = value
                lines.append(f'""{_pairs(own)}{_changes(run, text)}\n')
        yield f"{_quote(piece)}{head}" + (f" {{\n{''.join(lines)}}}\n" if lines else "\n")
        start = end


def _changes(node: Node, parent: Node | None) -> str:
    if parent is None or isinstance(parent, Document):
        box = {key: value for key in BOX if (value := node.get(key)) is not None}
        return _pairs({**box, **node.inherited})
    changes = {key: node.get(key) or 0 for key in BOX if node.get(key) != parent.get(key)}
    above = {} if isinstance(node, Window | Document) else parent.inherited
    if node.inherited is not above:
        changes |= {key: value for key, value in node.inherited.items() if above.get(key) != value}
        # The format has no way to unset a key.
        changes |= {k: type(v)() for k, v in above.items() if v and k not in node.inherited}
    return _pairs(changes)


def _pairs(attributes: Attributes) -> str:
    return "".join(_pair(key, value) for key, value in attributes.items())


def _pair(key: str, value: Value) -> str:
    if isinstance(value, int):
        return f" {key}={value}"
    return "".join(
        f" {key}{f'{CONTINUED}{number}' if number > 1 else ''}={_quote(part)}"
        for number, part in enumerate(_split(value), 1)
    )


def _split(text: str) -> list[str]:
    return [text[at : at + LONGEST_STRING] for at in range(0, len(text) or 1, LONGEST_STRING)]


def _quote(text: str) -> str:
    # VDOM.pm drops a raw DEL, as it does the controls that JSON escapes.
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")
