"""A stylesheet as a flat list of declarations, each with the blocks that it lies in."""

import functools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import tinycss2
import tinycss2.bytes

from rendler.common.wording import shorten

_DEEPEST = 30  # blocks
_SPACE = re.compile(r"\s*([,>+~/():])\s*")
_SPACE_IN_SELECTOR = re.compile(r"\s*([,>+~])\s*")
_PSEUDO_ELEMENT = re.compile(r"(?<!\\)(::[\w-]+(\([^)]*\))?|:(before|after|first-l\w+)\b)")
_LEAVES_ITS_ROOT = re.compile(r":host|::slotted|::part")
CONDITIONS = ("@media", "@supports", "@container", "@layer")
_OF_A_FACE = ("font-family", "font-weight", "font-style", "unicode-range")
_SHOWN_DECLARATIONS, _SHOWN_LENGTH = 3, 600  # on each side of the one that matters, and of a line


@dataclass(frozen=True, slots=True, eq=False)
class Block:
    prelude: str  # a selector, or an at-rule up to its brace
    key: str  # equal in another release, however it is spaced; empty for a layer
    line: int
    column: int


@dataclass(frozen=True, slots=True, eq=False)
class Declaration:
    """The statement that orders layers is one too, with the name `@layer`."""

    blocks: tuple[Block, ...]  # the outermost first
    name: str
    value: str  # with its !important
    line: int
    column: int

    @property
    def text(self) -> str:
        return f"{self.name}{'' if self.name == '@layer' else ':'} {self.value}"

    @property
    def path(self) -> tuple[str, ...]:
        return tuple(each.key for each in self.blocks if each.key)

    @property
    def layers(self) -> tuple[str, ...]:
        return tuple(each.prelude for each in self.blocks if not each.key)

    @property
    def value_key(self) -> str:
        return _SPACE.sub(r"\1", self.value)


@functools.lru_cache(16)
def parse(text: str) -> tuple[Declaration, ...]:
    return tuple(each for each in _parsed(text) if each.name)


def empty_rules(text: str) -> dict[tuple[str, ...], Block]:
    """By their paths."""
    return {each.path: each.blocks[-1] for each in _parsed(text) if not each.name}


def _parsed(text: str) -> Iterator[Declaration]:
    """One without a name stands for an empty rule."""
    return _declarations(tinycss2.parse_stylesheet(text, True, True), ())


def parse_attribute(text: str) -> dict[str, str]:
    """A `style` attribute's values by property."""
    nodes = tinycss2.parse_blocks_contents(text, True, True)
    return {each.name: each.value for each in _declarations(nodes, ()) if not each.blocks}


def decode(data: bytes) -> str:
    text: str = tinycss2.bytes.decode_stylesheet_bytes(data)[0]
    return text


def unescaped(name: str) -> str:
    return str(getattr(tinycss2.parse_one_component_value(name), "value", name))


def _declarations(nodes: Iterable[Any], blocks: tuple[Block, ...]) -> Iterator[Declaration]:
    for node in nodes:
        place = node.source_line, node.source_column
        if node.type == "declaration":
            name = node.name if node.name.startswith("--") else node.lower_name
            value = _text(node.value) + " !important" * node.important
            yield Declaration(blocks, name, value, *place)
        elif node.type == "at-rule" and node.content is None:
            if node.lower_at_keyword == "layer":
                yield Declaration(blocks, "@layer", _text(node.prelude), *place)
        elif node.type != "error" and len(blocks) < _DEEPEST:
            children = tinycss2.parse_blocks_contents(node.content, True, True)
            inner = *blocks, Block(*_prelude(node, children), *place)
            if not (children or inner[-1].key):  # An empty layer has its place in their order.
                yield Declaration(blocks, "@layer", _text(node.prelude), *place)
            elif not children:
                yield Declaration(inner, "", "", *place)
            yield from _declarations(children, inner)


def _prelude(node: Any, children: Iterable[Any]) -> tuple[str, str]:
    text = _text(node.prelude)
    if node.type == "qualified-rule":
        return text, _SPACE_IN_SELECTOR.sub(r"\1", text)
    text = f"@{node.lower_at_keyword} {text}".rstrip()
    if text == "@font-face":  # Nothing else tells one from the next.
        named = (x for x in children if x.type == "declaration" and x.lower_name in _OF_A_FACE)
        return text, " ".join([text, *(_text(each.value).strip('"') for each in named)])
    return text, "" if node.lower_at_keyword == "layer" else _SPACE.sub(r"\1", text)


def _text(tokens: Iterable[Any]) -> str:
    # tinycss2 puts a comment between tokens that touch, as in `2n+1`.
    text: str = tinycss2.serialize(tokens).replace("/**/", "")
    return re.sub(r"\s*\n\s*", " ", text).strip()


def serialized(declarations: Iterable[Declaration], indent: str = "") -> str:
    """Neighbours that have a block in common are written into it."""
    lines: list[str] = []
    opened: tuple[Block, ...] = ()

    def close(down_to: int) -> None:
        lines.extend(f"{indent * depth}}}" for depth in reversed(range(down_to, len(opened))))

    for each in declarations:
        close(shared := shared_blocks(opened, each.blocks))
        opened = each.blocks
        lines += (f"{indent * at}{opened[at].prelude} {{" for at in range(shared, len(opened)))
        lines.append(f"{indent * len(opened)}{each.text};")
    close(0)
    return "\n".join(lines)


def shared_blocks(one: Sequence[Block], other: Sequence[Block]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (a, b) in pairs if a is not b), min(len(one), len(other)))


def rule_around(declaration: Declaration, sheet: Sequence[Declaration]) -> str:
    """To be read, so only the declarations near it."""
    own = [each for each in sheet if each.blocks == declaration.blocks]
    at = own.index(declaration) if declaration in own else 0
    shown = own[max(0, at - _SHOWN_DECLARATIONS) : at + _SHOWN_DECLARATIONS + 1]
    return "\n".join(shorten(x, _SHOWN_LENGTH) for x in serialized(shown, "  ").splitlines())


def element_selector(blocks: Sequence[Block]) -> str | None:
    """For the elements that the block styles, or whose pseudo-elements. None if it may be any."""
    selector = None
    for prelude in (each.prelude for each in blocks if not each.prelude.startswith(CONDITIONS)):
        if prelude.startswith("@") or _LEAVES_ITS_ROOT.search(prelude):
            return None
        own = _PSEUDO_ELEMENT.sub(":where(*)", prelude)
        if selector is not None:
            own = (own if "&" in own else f"& {own}").replace("&", f":is({selector})")
        selector = own
    return selector


def subject_of(declaration: Declaration) -> str:
    """The last step of its selector."""
    return re.split(r"[\s>+~]", declaration.blocks[-1].prelude)[-1] if declaration.blocks else ""
