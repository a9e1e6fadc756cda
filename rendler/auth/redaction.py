"""Keeping a login's values out of all that is stored.

A site copies them into headers, URLs and bodies, often only a part of one, or in another encoding.
Each token gets a placeholder, the same everywhere, so what a recorded page reads from one response
still matches the request that it makes of it.
"""

import base64
import contextlib
import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar
from urllib.parse import quote, unquote

import msgspec

from rendler.auth.login import Login

_Stored = TypeVar("_Stored", bound=msgspec.Struct)
Values = Iterable[tuple[str, str]]  # each with its name

_DEEPEST = 8  # layers of encoding
_SHORTEST = 8  # A shorter value may occur in any text by coincidence.
_SHORTEST_WORD = 4
_LONGEST = 16_384
_SECRET_NAME = re.compile(
    r"(?i)(token|secret|pass(word|wd)?|auth(orization)?|sess(ion)?[-_]?(id)?|credentials?|[cx]srf"
    r"|jwt|bearer|ticket|[\w-]key|sid|signature)[-_]?\d*$"
)
_ID_NAME = re.compile(r"(?i)^(id|key)$|(\w[-_]?ids?|slug|hash|version)$")
_MOST_UNNAMED = 50  # tokens in one value; more are data that the application has cached
_TOKEN = re.compile(r"[^\s\"\\<>{}\[\]]+")
# What a login also holds, and pages need or show. First words and URLs, under any name.
_NO_TOKEN = re.compile(r"[A-Z]?[a-z]{,11}|authenticated|\w+://.*")
# Then paths, email addresses, dates and host names.
_ORDINARY = re.compile(
    r"(/[\w.~-]*){2,}|[\w.+-]+@[\w-]+(\.[\w-]+)+|\d{4}-\d\d-\d\d[\dT:.+Z-]*"
    r"|([a-z\d-]+\.)+[a-z]{2,6}(:\d+)?"
)
# Unlike `model-15-pro` or `1767225600000`.
_RANDOM = re.compile(r"(?i)(?=.{12})(?=.*[a-z]).*([a-z]\d+[a-z]|[a-z]{3}\d{2}|\d{6}|[a-z]{17})")
_BASE64 = re.compile(r"[\w+/-]{8,}={0,2}", re.ASCII)
_PAIR = re.compile(r"(?:^|[;&,?#]\s*)([\w.-]+)=([^;&,=][^;&,]*)")
_WORD = re.compile(r"[^\s;,=:\"']+")


class Redactor:
    def __init__(self, values: Values = (), public: str = "") -> None:
        """A token that stands in `public`, such as a URL that the user gave, is left alone."""
        self._given, self._public = {*values}, public
        unpacked = [{*_parts(name, value)} for name, value in self._given]
        self._values = {x for parts in unpacked for _, x in parts if len(x) >= _SHORTEST_WORD}
        tokens = {token for parts in unpacked for token in _tokens(parts)}
        # Of a token and its percent-encoded form, the first has both as its spellings.
        tokens = {x for x in tokens if unquote(x) == x or unquote(x) not in tokens}
        tokens |= {form for token in tokens for form in _base64_forms(token)}
        self._placeholders = {x: _placeholder(x) for x in tokens if x not in unquote(public)}
        self._spellings = {
            spelling.encode(): placeholder.encode()
            for token, placeholder in sorted(self._placeholders.items())
            for spelling in _spellings(token)
        }
        self._longest_first = sorted(self._spellings, key=len, reverse=True)

    @property
    def has_tokens(self) -> bool:
        return bool(self._spellings)

    def extended(self, values: Values) -> "Redactor":
        return Redactor(self._given.union(values), self._public)

    def hide_bytes(self, data: bytes) -> bytes:
        for spelling in self._longest_first:
            data = data.replace(spelling, self._spellings[spelling])
        return data

    def hide(self, text: str) -> str:
        hidden = self.hide_bytes(text.encode(errors="surrogatepass"))
        return hidden.decode(errors="surrogatepass")

    def hide_in(self, value: _Stored) -> _Stored:
        if not self.has_tokens:
            return value
        return msgspec.json.decode(self.hide_bytes(msgspec.json.encode(value)), type=type(value))

    def restore(self, url: str) -> str:
        """A link as the page had it, so that it can be followed."""
        for token, placeholder in self._placeholders.items():
            url = url.replace(placeholder, quote(token, safe=""))
        return url

    def is_in(self, header: str) -> bool:
        """Whether a header's value holds any value of the login, be it a token or not."""
        for _, part in _parts("", header) if self._values else ():
            if not self._values.isdisjoint(_WORD.findall(part)):
                return True
            if any(len(value) >= _SHORTEST and value in part for value in self._values):
                return True
        return False


def values_of(login: Login) -> list[tuple[str, str]]:
    cookies = [("session" if each.http_only else each.name, each.value) for each in login.cookies]
    storages = (*login.storage.values(), *login.session_storage.values())
    stored = [item for items in storages for item in items.items()]
    stores = (x for some in login.databases.values() for each in some for x in each["stores"])
    records = [(store["name"], _as_one_value(store)) for store in stores]
    proxy = [("authorization", login.proxy_authorization)] if login.proxy_authorization else []
    return [*login.headers, *cookies, *stored, *records, *proxy]


def _as_one_value(store: dict[str, Any]) -> str:
    """An IndexedDB store may be a cache, whose many ids are no tokens. A key names its record."""
    named = [{key if isinstance(key, str) else "value": value} for key, value in store["records"]]
    return json.dumps(named)


def _parts(name: str, value: str, depth: int = 0) -> Iterator[tuple[str, str]]:
    """The value, and all that is packed in it."""
    if len(value) <= _LONGEST and value.isprintable():
        yield name, value
    if depth < _DEEPEST and len(value) >= _SHORTEST_WORD:
        for inner_name, inner in _unpacked(name, value):
            yield from _parts(inner_name, inner, depth + 1)


def _unpacked(name: str, value: str) -> Iterator[tuple[str, str]]:
    """One layer: JSON, percent-encoding, `a=1; b=2`, `Bearer …`, base64 or `USER:PASSWORD`."""
    if value.lstrip().startswith(("{", "[", '"')):
        with contextlib.suppress(ValueError, RecursionError):
            yield from _strings(name, json.loads(value, parse_int=str))
            return
    if len(value) > _LONGEST:
        return
    if (plain := unquote(value)) != value:
        yield name, plain
    elif pairs := _PAIR.findall(value):
        yield from pairs
    elif packed := re.fullmatch(r"(Bearer |Basic |Token |JWT |base64-|[js]:)(.+)", value, re.I):
        yield "authorization" if packed[1].endswith(" ") else name, packed[2]
    elif decoded := _from_base64(value):
        yield name, decoded
    if credentials := re.fullmatch(r"([^:\s]*):(?!//)(.*)", value):
        yield from (("", credentials[1]), (name, credentials[2]))


def _strings(name: str, data: object) -> Iterator[tuple[str, str]]:
    if isinstance(data, str):
        yield name, data
    elif isinstance(data, dict):
        for key, item in data.items():
            # {"token": {"value": …}} is named by its outer key.
            yield from _strings(name if key in ("value", "v", "data") else key, item)
    elif isinstance(data, list):
        for item in data:
            yield from _strings(name, item)


def _from_base64(value: str) -> str | None:
    if _BASE64.fullmatch(value):
        with contextlib.suppress(ValueError):
            text = base64.urlsafe_b64decode(f"{value}==").decode()
            return text if text.isprintable() else None
    return None


def _tokens(parts: set[tuple[str, str]]) -> set[str]:
    """The values whose name or form marks them as secret. Replacing a common word does damage."""
    possible = [
        (name, value)
        for name, value in parts
        if len(value) >= _SHORTEST and _TOKEN.fullmatch(value) and not _NO_TOKEN.fullmatch(value)
    ]
    named = {value for name, value in possible if _SECRET_NAME.search(name)}
    is_record = len(parts) > 2
    unnamed = {
        value
        for name, value in possible
        if _RANDOM.match(value)
        and not (_ORDINARY.fullmatch(value) or (is_record and _ID_NAME.search(name)))
    }
    return named | unnamed if len(unnamed) <= _MOST_UNNAMED else named


def _base64_forms(token: str) -> set[str]:
    encoders = (base64.b64encode, base64.urlsafe_b64encode)
    return {encode(token.encode()).decode().rstrip("=") for encode in encoders}


def _spellings(token: str) -> set[str]:
    """As browsers and servers write it in URLs, in JSON and in HTML."""
    escaped = {quote(token, safe=safe) for safe in ("", "/", "!*'()", "!$&'()*+,/:;=?@|")}
    lower = {re.sub(r"%[0-9A-F]{2}", lambda x: x[0].lower(), each) for each in escaped}
    twice = quote(quote(token, safe=""))
    return {token, *escaped, *lower, twice, token.replace("/", "\\/"), token.replace("&", "&amp;")}


def _placeholder(token: str) -> str:
    """No encoding changes it. The digest is too short to tell the token, and keeps a page from
    making up a placeholder for one that it does not know."""
    return f"XX{hashlib.sha256(token.encode()).hexdigest()[:6]}".ljust(len(token), "X")
