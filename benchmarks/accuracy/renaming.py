"""Renaming classes in markup and CSS alike, as a build with hashed names does."""

import hashlib
import re
from collections.abc import Collection, Iterable

_ATTRIBUTE = re.compile(r"""(\sclass=)("[^"]*"|'[^']*'|[-\w]+)""")
_STYLE = re.compile(r"(<style[^>]*>)(.*?)(?=</style>)", re.DOTALL | re.IGNORECASE)
_PRELUDE = re.compile(r"(?:^|(?<=[{};]))[^{};]*+(?=\{)")
_CLASS = re.compile(r"(?<=\.)[-\w]+")
_CLASS_TEST = re.compile(r"""\[class[*^$|~]?=\s*["']?\s*([-\w]+)""")
_NAME = re.compile(r"[-\w]+")


def safe_names(classes: Iterable[str], scripts: str, sheets: str) -> tuple[str, ...]:
    """Those that no script mentions, and no attribute selector tests for."""
    mentioned, tested = set(_NAME.findall(scripts)), set(_CLASS_TEST.findall(sheets))
    return tuple(
        name
        for name in sorted(classes)
        if _NAME.fullmatch(name)
        and name not in mentioned
        and not any(part in name for part in tested)
    )


def rename_in_css(css: str, names: Collection[str]) -> str:
    return _PRELUDE.sub(lambda prelude: _rename(_CLASS, prelude[0], names), css)


def rename_in_html(html: str, names: Collection[str]) -> str:
    html = _ATTRIBUTE.sub(lambda found: found[1] + _rename(_NAME, found[2], names), html)
    return _STYLE.sub(lambda found: found[1] + rename_in_css(found[2], names), html)


def _rename(pattern: re.Pattern[str], text: str, names: Collection[str]) -> str:
    return pattern.sub(lambda name: _hashed(name[0]) if name[0] in names else name[0], text)


def _hashed(name: str) -> str:
    return f"css-{hashlib.sha256(name.encode()).hexdigest()[:7]}"
