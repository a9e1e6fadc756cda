"""Since which version browsers have a feature, from MDN's browser-compat-data (CC0)."""

import functools
import math
import os
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec
from msgspec import Raw, Struct

from rendler.model.causes import Support

PACKAGE = "@mdn/browser-compat-data"
NPM_PREFIX = Path(sys.prefix, "share", "rendler")
_FOLDERS = (NPM_PREFIX / "node_modules", Path("/usr/share/nodejs"))
_BROWSERS = {"chrome": "Chrome", "firefox": "Firefox", "safari": "Safari"}
_ENGINES = {"firefox": "firefox", "webkit": "safari", "safari": "safari"}  # Others are Chromium's.
_OWNERS = {"document": "Document", "window": "Window", "navigator": "Navigator"}
_UNDEFINED = re.compile(r"(\w+) is not defined|find variable: (\w+)")
_NO_MEMBER = re.compile(r"(\w+)?\)?\.(\w+)(?:\(\.\.\.\))? is (?:not a (?:func|cons)|undefined)")
_Path = tuple[str, ...]


class _Statement(Struct):
    version_added: str | bool | None = None
    version_removed: str | bool | None = None
    prefix: str | None = None
    alternative_name: str | None = None
    flags: list[Raw] = []


class _Compat(Struct):
    support: dict[str, _Statement | list[_Statement]]
    mdn_url: str | None = None

    def since(self, browser: str) -> str | None:
        statements = self.support.get(browser, [])
        versions = [
            each.version_added.lstrip("≤")
            for each in (statements if isinstance(statements, list) else [statements])
            if isinstance(each.version_added, str)
            and each.version_added != "preview"
            and not (each.prefix or each.alternative_name or each.flags or each.version_removed)
        ]
        return versions[0] if versions else None


def data_file() -> Path | None:
    named = os.environ.get("RENDLER_COMPAT_DATA")
    files = [Path(named)] if named else [each / PACKAGE / "data.json" for each in _FOLDERS]
    return next((each for each in files if each.is_file()), None)


def of_css(feature: str, lacking: str) -> Support:
    """`feature` is a declaration, or a selector or an at-rule with empty braces."""
    return _support(_css_paths(feature), lacking)


def of_script_error(message: str, lacking: str) -> Support | None:
    """If it is about a name that some browsers have."""
    support = _support(_script_paths(message), lacking)
    return support if support.since else None


def _css_paths(feature: str) -> Iterator[_Path]:
    rule = re.match(r"@([\w-]+)", feature)
    if rule and rule[1] not in ("media", "supports"):
        yield "css", "at-rules", rule[1]
    elif rule and rule[1] == "media":
        yield from (("css", "at-rules", "media", x) for x in re.findall(r"\(([\w-]+)", feature))
    elif feature.endswith("{}") and (not rule or "selector(" in feature):
        yield from (("css", "selectors", name) for name in re.findall(r":([\w-]+)", feature))
    elif declaration := re.search(r"([\w-]+)\s*:(.*)", feature):
        name, value = declaration.groups()
        yield "css", "properties", name
        yield "css", "properties", re.sub(r"^-\w+-", "", name)
        for word, is_function in re.findall(r"([a-z][\w-]*)(\()?", value):
            yield "css", "properties", name, word
            for kind in [(), ("color",), ("image",), ("gradient",)] if is_function else ():
                yield "css", "types", *kind, word


def _script_paths(message: str) -> Iterator[_Path]:
    if found := _UNDEFINED.search(message):
        name = found[1] or found[2]
        yield from (("api", name), ("javascript", "builtins", name), ("api", "Window", name))
    elif found := _NO_MEMBER.search(message):
        owner, member = _OWNERS.get(found[1], found[1] or ""), found[2]
        homes: list[_Path] = [("api",), ("javascript", "builtins")]
        named = [(*home, owner) for home in homes if owner in _node(home)]
        common: list[_Path] = [("api", x) for x in ("Element", "HTMLElement")]
        common += [(*homes[1], each) for each in _node(homes[1])]
        for path in named or common:
            yield from ((*path, member), (*path, f"{member}_static"))
        if owner == "Window":
            yield from ((*home, member) for home in homes)


def _support(paths: Iterable[_Path], lacking: str) -> Support:
    """Of several features, the one that the lacking browser got last."""
    browser = next((y for x, y in _ENGINES.items() if x in lacking.lower()), "chrome")
    known = [(path, compat) for path in paths if (compat := _compat(path))]
    if not known:
        return Support(lacking)
    path, compat = max(known, key=lambda each: float(each[1].since(browser) or math.inf))
    if float(compat.since(browser) or math.inf) <= _version_of(lacking):
        return Support(lacking)
    links = (x.mdn_url for x in (compat, _compat(path[:-1])) if x and x.mdn_url)
    versions = tuple((name, compat.since(key)) for key, name in _BROWSERS.items())
    return Support(lacking, since=versions, link=next(links, None))


def _version_of(browser: str) -> float:
    if gtk := re.search(r"WebKitGTK 2\.(\d+)", browser):
        return 16 + (int(gtk[1]) - 38) // 4  # 2.38 is Safari 16, and there are two releases a year.
    return float(found[0]) if (found := re.search(r"\d+", browser)) else 0


def _compat(path: _Path) -> _Compat | None:
    raw = _node(path).get("__compat")
    return msgspec.json.decode(raw, type=_Compat) if raw else None


@functools.lru_cache(256)
def _node(path: _Path) -> dict[str, Raw]:
    """The file has 20 MB, so only the way to a feature is decoded."""
    file = None if path else data_file()
    data = _node(path[:-1]).get(path[-1]) if path else file.read_bytes() if file else None
    return msgspec.json.decode(data, type=dict[str, Raw]) if data else {}
