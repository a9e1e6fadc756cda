"""The part of a stylesheet that can reach a page.

Only a style rule that matches nothing is left out. All else stays as it is and in its order:
variables, fonts, keyframes, layers, and whatever is not known here.
"""

import functools
import re
from collections.abc import Iterable, Iterator, Set
from typing import Any, NamedTuple

import tinycss2

from rendler_executors.reusing.selectors import Needs, can_match, needs_of

_GROUPS = ("media", "supports", "container", "layer", "starting-style")
_ONLY_AT_THE_TOP = ("charset", "import", "namespace")
_DEEPEST = 10
# Nested rules that count even if the outer one matches nothing, such as `:not(&)`.
_ESCAPES_ITS_RULE = re.compile(r"\([^{};]*&|@(?!(media|supports|container|starting-style)\b)")


class _Rule(NamedTuple):
    text: str  # after the preludes of the groups that it lies in
    selectors: tuple[Needs, ...] | None = None  # None if it counts on every page


def reaching(sheet: bytes, markup: Set[bytes]) -> bytes:
    """Two stylesheets for which this is equal draw a page with that markup alike."""
    kept = (x for x in _rules(sheet) if x.selectors is None or can_match(x.selectors, markup))
    return "\n".join(each.text for each in kept).encode(errors="surrogatepass")


@functools.lru_cache(16)
def _rules(sheet: bytes) -> tuple[_Rule, ...]:
    # Bytes that are no UTF-8 stay apart. So does a byte order mark, as a part of the first rule.
    text = sheet.decode(errors="surrogateescape")
    nodes = tinycss2.parse_stylesheet(text, skip_comments=True, skip_whitespace=True)
    # Any rule before such a statement voids it, even one that matches nothing.
    tops = (
        at
        for at, x in enumerate(nodes, 1)
        if getattr(x, "lower_at_keyword", "") in _ONLY_AT_THE_TOP
    )
    top = max(tops, default=int(text.startswith("\ufeff")))
    try:
        return *(_Rule(_text([each])) for each in nodes[:top]), *_flattened(nodes[top:], ())
    except (RecursionError, TypeError):  # tinycss2 cannot write what is too deep or broken.
        return (_Rule(text),)


def _flattened(nodes: Iterable[Any], groups: tuple[str, ...]) -> Iterator[_Rule]:
    for node in nodes:
        is_group = node.type == "at-rule" and node.lower_at_keyword in _GROUPS and node.content
        if is_group and len(groups) < _DEEPEST:
            inner = *groups, f"@{node.lower_at_keyword}{_text(node.prelude)}{{"
            if node.lower_at_keyword == "layer":  # It has its place even if nothing in it is left.
                yield _Rule("".join(inner))
            yield from _flattened(tinycss2.parse_rule_list(node.content, True, True), inner)
        elif node.type == "qualified-rule" and _counts_only_if_matched(node):
            yield _Rule("".join(groups) + _text([node]), needs_of(node.prelude))
        else:
            yield _Rule("".join(groups) + _text([node]))


def _counts_only_if_matched(rule: Any) -> bool:
    """After a stray `;`, a browser may take the rest for the selector."""
    return ";" not in rule.prelude and not _ESCAPES_ITS_RULE.search(_text(rule.content))


def _text(nodes: Iterable[Any]) -> str:
    text: str = tinycss2.serialize(nodes)
    return text
