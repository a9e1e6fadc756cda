"""What a page must have had for a selector to match. In doubt, a selector needs nothing."""

import itertools
from collections.abc import Sequence, Set
from dataclasses import dataclass
from typing import Any

from rendler_executors.reusing.markup import hash_of

_ANY_OF = ("is", "where", "has")
_DEEPEST = 10


@dataclass(frozen=True, slots=True)
class Needs:
    """Those of one selector of a list."""

    names: frozenset[bytes]
    lists: tuple[tuple["Needs", ...], ...]  # one of each must match as well


def can_match(selectors: Sequence[Needs], markup: Set[bytes]) -> bool:
    return any(
        each.names <= markup and all(can_match(inner, markup) for inner in each.lists)
        for each in selectors
    )


def needs_of(tokens: Sequence[Any], depth: int = 0) -> tuple[Needs, ...]:
    """`tokens` are tinycss2's, of a list of selectors."""
    parts = itertools.groupby(tokens, lambda token: token == ",")
    found = tuple(_needs(list(part), depth) for is_comma, part in parts if not is_comma)
    return found or (_needs([], depth),)


def _needs(tokens: Sequence[Any], depth: int) -> Needs:
    names: list[str] = []
    lists = []
    for before, token, after in zip([None, *tokens], tokens, [*tokens[1:], None], strict=False):
        if token.type == "hash":
            names.append(f"#{token.value}")
        elif token.type == "ident" and before != ":" and after != "|":  # `|` ends a namespace
            names.append(f".{token.value}" if before == "." else token.value)
        elif token.type == "[] block" and "|" not in token.content:
            names += [f"[{each.value}" for each in token.content if each.type == "ident"][:1]
        elif token.type == "function" and token.lower_name in _ANY_OF and depth < _DEEPEST:
            lists.append(needs_of(token.arguments, depth + 1))
    # What other letters mean depends on the encoding that the browser took the stylesheet to have.
    return Needs(frozenset(hash_of(each) for each in names if each.isascii()), tuple(lists))
