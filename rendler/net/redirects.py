"""A folder's `_redirects` file, as Netlify reads it. Cloudflare Pages takes a part of that syntax.

https://docs.netlify.com/routing/redirects/redirect-options/
https://developers.cloudflare.com/pages/configuration/redirects/
"""

import functools
import re
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qsl, quote

from rendler.common.saved_text import read_text
from rendler.web import urls

_STATUS = re.compile(r"(200|30[12378]|[45]\d\d)(!?)")
_ABSOLUTE = re.compile(r"https?://", re.IGNORECASE)
# Netlify's placeholders are whole segments. Cloudflare's may be parts of one.
_VARIABLE = re.compile(r"(/\*$|\*|(?<=/):[A-Za-z][\w-]*(?=/|$)|:[A-Za-z]\w*)")
_CONDITIONS = ("country", "language", "role", "cookie")


class Redirect(NamedTuple):
    target: str  # a whole URL
    status: int
    is_forced: bool = False  # it applies even where there is a file
    is_catch_all: bool = False  # it gives the same target for many paths


@dataclass(frozen=True)
class _Rule:
    path: tuple[str, ...]  # text and variables in turn, without a closing slash
    query: dict[str, str]
    target: str
    status: int
    is_forced: bool

    def match(self, url: str, path: str, query: str) -> Redirect | None:
        if (values := self._values(path, query)) is None:
            return None
        target = self.target
        if values:
            names = "|".join(map(re.escape, sorted(values, key=len, reverse=True)))
            target = re.sub(names, lambda name: values[name[0]], target)
        is_catch_all = len(self.path) > 1 and _before_query(target) == _before_query(self.target)
        address, mark, fragment = target.partition("#")
        if query and not self.query and "?" not in address:
            address += f"?{query}"
        own = urls.origin(url)[:-1] if address.startswith("/") else ""
        whole = urls.canonical(own + address)
        # Cloudflare's way to add a slash, `/a /a/`, must not send `/a/` to itself.
        if whole is None or (whole == url and self.status != 200 and not self.is_forced):
            return None
        return Redirect(
            whole + mark + quote(fragment, "/!%"), self.status, self.is_forced, is_catch_all
        )

    def _values(self, path: str, query: str) -> dict[str, str] | None:
        """Those of its placeholders, or None if it does not apply."""
        # A file may have thousands of rules, so only those that begin right get compiled.
        if not (path.startswith(self.path[0]) and (found := re.fullmatch(self._pattern, path))):
            return None
        names = (":splat" if "*" in each else each for each in self.path[1::2])
        values, given = dict(zip(names, found.groups(""), strict=True)), dict(parse_qsl(query))
        for key, wanted in self.query.items():
            if key not in given or not (wanted.startswith(":") or wanted == given[key]):
                return None
            if wanted.startswith(":"):
                values[wanted] = quote(given[key])
        return values

    @property
    def _pattern(self) -> str:
        splats = {"/*": "(?:/(.*))?", "*": "(.*)"}
        parts = (
            splats.get(part, "([^/]+)") if number % 2 else re.escape(part)
            for number, part in enumerate(self.path)
        )
        return "".join(parts) + "/?"


@dataclass(frozen=True)
class Redirects:
    rules: tuple[_Rule, ...] = ()
    warnings: tuple[str, ...] = ()  # on the lines that are no rules, which hosts leave out too

    def match(self, address: str) -> Redirect | None:
        """The first rule that applies."""
        if not (self.rules and (url := urls.canonical(address))):
            return None
        path, _, query = urls.path(url).partition("?")
        return next(filter(None, (each.match(url, path, query) for each in self.rules)), None)


def redirects_of(folder: Path) -> Redirects:
    """Raises InputError if the file cannot be read."""
    path = folder / "_redirects"
    if not path.is_file():
        return Redirects()
    return _read(path, (path.stat().st_mtime_ns, path.stat().st_size))


@functools.lru_cache(maxsize=16)
def _read(path: Path, _version: object) -> Redirects:
    rules, warnings = [], []
    for number, line in enumerate(read_text(path).splitlines(), start=1):
        words = list(takewhile(lambda word: not word.startswith("#"), line.split()))
        try:
            if words and (rule := _rule(*words)):
                rules.append(rule)
        except ValueError as error:
            warnings.append(f"{path}, line {number}, is left out: {error}.")
    return Redirects(tuple(rules), tuple(warnings))


def _rule(source: str, *words: str) -> _Rule | None:
    """FROM [KEY=VALUE...] TO [STATUS[!]] [CONDITION...]. None if it is for other requests."""
    query = list(takewhile(lambda word: "=" in word and not _is_target(word), words))
    target, *options = words[len(query) :] or [""]
    has_condition = any(each.partition("=")[0].lower() in _CONDITIONS for each in options)
    if _ABSOLUTE.match(source) or has_condition:
        return None
    if not (source.startswith("/") and _is_target(target)):
        raise ValueError("write a path, then a path or a URL, as in /old /new 301")
    if "?" in source:
        raise ValueError("write parameters after the path, as in /store id=:id /items/:id")
    if source.count("*") > 1:
        raise ValueError("a path may have only one *")
    # Netlify's Sign=… only adds a header.
    code = " ".join(each for each in options if not each.lower().startswith("sign"))
    if not (status := _STATUS.fullmatch(code or "301")):
        raise ValueError("end it with a status such as 200, 301, 302! or 404, or with none")
    if (url := urls.canonical(f"http://host{source.partition('#')[0]}")) is None:
        raise ValueError(f"its path is longer than {urls.MAX_LENGTH:,} characters")
    path = tuple(_VARIABLE.split(urls.path(url).removesuffix("/")))
    return _Rule(path, dict(parse_qsl("&".join(query))), target, int(status[1]), bool(status[2]))


def _before_query(target: str) -> str:
    return re.split(r"[?#]", target)[0]


def _is_target(word: str) -> bool:
    return word.startswith("/") or bool(_ABSOLUTE.match(word) and urls.canonical(word))
