"""From the text format to a tree, in one pass over the lines."""

import gzip
import io
import os
import re
import zlib
from pathlib import Path
from typing import BinaryIO, NamedTuple, TextIO

import msgspec

from rendler.vdom.keys import BOX, CONTINUED, OWN, Attributes, Value
from rendler.vdom.nodes import Document, Element, Node, Text, TextRun, Window

MAX_BYTES = 200_000_000
MAX_KEYS = 256  # that one node inherits
_GZIP = b"\x1f\x8b"
# The quantifiers are possessive, so that no line takes more than one scan.
_STRING = r'"(?:[^"\\]++|\\.)*+"'
_NUMBER = r"-?\d{1,18}+(?!\d)"
_PAIR = rf"\s*+\w++\s*+=\s*+(?:{_NUMBER}|{_STRING})"
# Boxes are the one thing that is new on most lines. What stands around them is parsed only once.
_LINE = re.compile(
    rf"\s*+(?:({_STRING})|([^\s\"}}]\S*+))((?:(?! [xywh]=){_PAIR})*+)"
    + "".join(rf"(?: {key}=({_NUMBER}))?+" for key in BOX)
    + rf"((?:{_PAIR})*+)\s*+(\{{)?+\s*+",
    re.ASCII,
)
_PAIRS = re.compile(rf"(\w+)\s*=\s*(?:({_NUMBER})|({_STRING}))", re.ASCII)
_PART = re.compile(rf"(\w+?){CONTINUED}(\d+)")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f]+")
_decode_string = msgspec.json.Decoder(str).decode
_NONE: Attributes = {}


class VdomError(ValueError):
    """A dump is malformed, cut off or too large."""

    def __init__(self, reason: str, line: int | None = None) -> None:
        super().__init__(f"line {line}: {reason}" if line else reason)
        self.line = line


class _Stated(NamedTuple):
    own: Attributes
    box: dict[str, int]
    changes: Attributes


def load(source: str | os.PathLike[str] | BinaryIO | TextIO) -> Window:
    """From a path or an open file, gzipped or not."""
    if isinstance(source, str | os.PathLike):
        with Path(source).open("rb") as file:
            return load(file)
    return parse(source.read(MAX_BYTES + 1))


def parse(dump: str | bytes) -> Window:
    """Raises VdomError."""
    return _Reader().read(text_of(dump))


def text_of(dump: str | bytes) -> str:
    if isinstance(dump, bytes) and dump.startswith(_GZIP):
        try:
            dump = gzip.GzipFile(fileobj=io.BytesIO(dump)).read(MAX_BYTES + 1)
        except (OSError, EOFError, zlib.error):
            raise VdomError("the gzip file is damaged or cut off") from None
    if len(dump) > MAX_BYTES:
        raise VdomError(f"the dump is larger than {MAX_BYTES // 1_000_000} MB")
    if isinstance(dump, bytes):
        from rendler.common.saved_text import decode

        return decode(dump)
    return dump.removeprefix("\ufeff")


class _Reader:
    def __init__(self) -> None:
        self._stated: dict[str, _Stated] = {"": _Stated(_NONE, {}, _NONE)}
        self._merged: dict[tuple[int, int], Attributes] = {}
        self._units: tuple[Text | None, bytes] = None, b""

    def read(self, text: str) -> Window:
        top: Node | None = None
        parent: Node | None = None
        last = 1
        for number, line in enumerate(text.split("\n"), 1):
            if not (bare := line.strip()):
                continue
            last = number
            try:
                if bare == "}" and parent is not None:
                    parent = parent.parent_node
                elif top is not None and parent is None:
                    raise ValueError("the window has ended, and nothing may follow it")
                else:
                    node, opens = self._node(line, parent)
                    top, parent = top or node, node if opens else parent
            except (ValueError, msgspec.DecodeError) as error:
                raise VdomError(str(error), number) from None
        if not isinstance(top, Window):
            raise VdomError("the dump is empty", last)
        # Some writers leave out the very last brace. With its document closed, the tree is whole.
        if parent is not None and not (parent is top and top.child_nodes):
            raise VdomError("the dump is cut off: a brace is not closed", last)
        return top

    def _node(self, line: str, parent: Node | None) -> tuple[Node, bool]:
        if not (found := _LINE.fullmatch(line)):
            raise ValueError(_diagnose(line))
        string, tag, before, x, y, w, h, after, brace = found.groups()
        pairs = before + after
        stated = self._stated.get(pairs) or self._stated.setdefault(pairs, _state(pairs))
        node = self._text(string, parent, stated, brace) if string else _tagged(tag, parent, brace)
        node.parent_node, node.child_nodes, node.own = parent, [], stated.own
        if parent is None or type(parent) is Document:
            inherited = _NONE
            node.x = node.y = node.w = node.h = None
        else:
            inherited = _NONE if type(node) in (Window, Document) else parent.inherited
            node.x, node.y, node.w, node.h = parent.x, parent.y, parent.w, parent.h
        node.x, node.y = int(x) if x else node.x, int(y) if y else node.y
        node.w, node.h = int(w) if w else node.w, int(h) if h else node.h
        if stated.box:  # They are out of the usual order, and of a repeated key the last counts.
            for key, value in _state(line[found.start(3) : found.end(8)]).box.items():
                setattr(node, key, value)
        node.inherited = self._merge(inherited, stated.changes) if stated.changes else inherited
        node.index = len(parent.child_nodes) if parent else 0
        if parent:
            parent.child_nodes.append(node)
        return node, bool(brace)

    def _text(self, string: str, parent: Node | None, stated: _Stated, brace: str | None) -> Node:
        if type(parent) is Element or type(parent) is Document:
            text = Text()
            text.node_value = _unquote(string)
            return text
        if type(parent) is not Text:
            raise ValueError(f"expected {'`document`' if parent else '`window`'}, not a text")
        start, length = stated.own.get("pos"), stated.own.get("len")
        if brace or string != '""' or not (isinstance(start, int) and isinstance(length, int)):
            raise ValueError('a text holds only runs, such as "" pos=0 len=5')
        if self._units[0] is not parent:
            self._units = parent, parent.node_value.encode("utf-16-le")
        if start < 0 or length < 0 or 2 * (start + length) > len(units := self._units[1]):
            raise ValueError("the run lies outside its text")
        run = TextRun()
        run.node_value = units[2 * start : 2 * (start + length)].decode("utf-16-le", "replace")
        return run

    def _merge(self, inherited: Attributes, changes: Attributes) -> Attributes:
        # Both live as long as this reader, so their ids are not reused.
        if (merged := self._merged.get(key := (id(inherited), id(changes)))) is None:
            merged = self._merged[key] = {**inherited, **changes}
            if len(merged) > MAX_KEYS:
                raise ValueError(f"a node has more than {MAX_KEYS} keys")
        return merged


def _tagged(tag: str, parent: Node | None, brace: str | None) -> Node:
    if parent is None and tag != "window":
        raise ValueError("this is no VDOM dump, which begins with `window`")
    if not brace:
        raise ValueError("the line does not end in {")
    if tag == "window":
        if parent is not None and (type(parent) is not Element or parent.child_nodes):
            raise ValueError("a window must be its frame's only child")
        window = Window()
        window.mirror = None
        return window
    if (tag == "document") != (type(parent) is Window) or (
        tag == "document" and parent and parent.child_nodes
    ):
        raise ValueError("a window holds one document, and nothing else does")
    if tag == "document":
        return Document()
    if type(parent) is Text:
        raise ValueError("a text holds only runs")
    element = Element()
    element.tag_name = tag
    return element


def _state(pairs: str) -> _Stated:
    values: dict[str, Value] = {
        key: int(number) if number else _unquote(string)
        for key, number, string in _PAIRS.findall(pairs)
    }
    if CONTINUED in pairs:
        values = _joined(values)
    values.pop("nodeValue", None)  # It only repeats a run's text, for VDOM.pm.
    own, box, changes = {}, {}, {}
    for key, value in values.items():
        if key in OWN:
            own[key] = value
        elif key not in BOX:
            changes[key] = value
        elif isinstance(value, int) or re.fullmatch(_NUMBER, value, re.ASCII):
            box[key] = int(value)  # VDOM.pm's own writer quotes negative numbers.
        else:
            raise ValueError(f"{key} is not a whole number")
    return _Stated(own, box, changes)


def _joined(values: dict[str, Value]) -> dict[str, Value]:
    parts: dict[str, list[Value]] = {}
    for key, value in values.items():
        found = _PART.fullmatch(key)
        goes_on = found and int(found[2]) == len(parts.get(found[1], ())) + 1 > 1
        parts.setdefault(found[1] if found and goes_on else key, []).append(value)
    return {key: "".join(map(str, each)) if each[1:] else each[0] for key, each in parts.items()}


def _unquote(string: str) -> str:
    if "\\" not in string and string.isprintable():
        return string[1:-1]
    try:
        return _decode_string(_CONTROLS.sub("", string))
    except (msgspec.DecodeError, UnicodeError):
        raise ValueError("a string has a bad escape, or half a surrogate pair") from None


def _diagnose(line: str) -> str:
    if line.lstrip().startswith("}"):
        return "a closing brace must stand alone, and close something"
    start = _LINE.match(line)
    rest = line[start.end() if start else 0 :].strip()
    if rest.count('"') % 2 and (not start or re.match(r'\w+\s*=\s*"', rest)):
        return "a string is not closed"
    return f'expected KEY=INTEGER, KEY="STRING" or a closing {{, not {rest[:40]!r}'
