"""When two requests are the same, exactly or loosely."""

import hashlib
import json
import re
from decimal import Decimal
from urllib.parse import unquote

from rendler.web import urls

# Crawlers and browsers disagree on escaping these, and none of them divides a URL.
_IDLE_ESCAPE = re.compile(r"%(2[124789AC]|3[ACE]|40|5[BDE]|60|7[BCD])")
_CACHE_BUSTER = re.compile(
    r"(_|cb|_cb|_dc|cache_?bust(er)?|no_?cache|rnd|rand|utm_\w+|fbclid|gclid)(=.*)?"
    r"|((_?t|_?ts|timestamp)=)?(1\d{12}|0\.\d{10,})",  # Date.now() or Math.random()
    re.IGNORECASE,
)
_CALLBACK = re.compile(r"(callback|jsonp|jsonp?_?callback|cb)=([A-Za-z_$][\w$.]*)", re.IGNORECASE)
_BOUNDARY = re.compile(rb"--([^\r\n]{1,70})\r\n")
_FORM = re.compile(rb"[^\s=&]+=[^\s&]*(?:&[^\s&]*)++")


def resource_url(text: str, base: str | None = None) -> str | None:
    """The canonical URL as a server sees it, without any route."""
    url = urls.canonical(text, base)
    return url and url.partition("#")[0]


def exact_key(url: str, method: str = "GET", body: bytes = b"") -> int:
    return _digest(method, _spelling(url), body)


def loose_key(url: str, method: str = "GET", body: bytes = b"") -> int:
    return _digest(method, f"{_address(url)}?{plain_query(url)}", body and _loose_body(body))


def address_key(url: str, method: str = "GET") -> int:
    return _digest(method, _address(url), b"")


def plain_query(url: str) -> str:
    """In one order, without cache-busters and the names of JSONP callbacks."""
    if not (query := _spelling(url).partition("?")[2]):
        return ""
    kept = (each for each in query.split("&") if each and not _CACHE_BUSTER.fullmatch(each))
    unnamed = (found[1] if (found := _CALLBACK.fullmatch(each)) else each for each in kept)
    # The order of one name's values can matter, and a stable sort keeps it.
    return "&".join(sorted(unnamed, key=lambda each: each.partition("=")[0]))


def without_scheme(url: str) -> str:
    return url.partition("://")[2]


def _address(url: str) -> str:
    return without_scheme(_spelling(url)).partition("?")[0]


def callbacks(url: str) -> dict[str, str]:
    """The JSONP function names in a URL, by parameter."""
    found = map(_CALLBACK.fullmatch, _spelling(url).partition("?")[2].split("&"))
    return {each[1]: each[2] for each in found if each}


def _spelling(url: str) -> str:
    return _IDLE_ESCAPE.sub(lambda escape: unquote(escape[0]), url) if "%" in url else url


def _loose_body(body: bytes) -> bytes:
    if boundary := _BOUNDARY.match(body):
        return body.replace(b"--" + boundary[1], b"--")
    if body.lstrip().startswith((b"{", b"[")):
        try:
            parsed = json.loads(body, parse_float=Decimal)
            return json.dumps(parsed, sort_keys=True, default=repr).encode()
        except (ValueError, ArithmeticError, RecursionError):
            return body
    if _FORM.fullmatch(body):
        return b"&".join(sorted(body.split(b"&"), key=lambda each: each.partition(b"=")[0]))
    return body


def _digest(method: str, url: str, body: bytes) -> int:
    """64 bits, which SQLite sorts far faster than text."""
    digest = hashlib.blake2b(f"{method} {url}\n".encode() + body, digest_size=8).digest()
    return int.from_bytes(digest, signed=True)
