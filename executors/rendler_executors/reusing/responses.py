"""Asking for a page's responses without a browser, as the browser did."""

import base64
import functools
import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from rendler.common.errors import PageError
from rendler.model.captures import Digest
from rendler.net.bodies import MAX_BYTES
from rendler.net.digests import digest_of, shows_body
from rendler_executors.fetcher import Fetcher, read

SHARED_TYPES = ("stylesheet", "script", "image", "font")
_MOST_REMEMBERED, _MOST_REMEMBERED_BYTES = 20_000, 30_000_000
_READS_ADDRESS = re.compile(
    rb"\blocation\b(?!\.(hash|search|pathname|protocol|reload)\b)\s*[^\s\w'\"<>-]"
    rb"|import\.meta\.url|\.stack\b|\bonerror\s*="  # an error's stack and its file
    rb"|\b(window|self|top|globalThis)\s*\[\s*[\w$]+\("  # a global whose name is obfuscated
)
_HAS_SCRIPTS = re.compile(rb"(?i)<([\w-]+:)?script|[\s/\"']on[a-z]{3,}\s*=|javascript:|srcdoc|\0")
_STATED_HASH = re.compile(rb"sha(?:256|384|512)-([\w+/-]+)")
_SELECTS_BY_URL = re.compile(rb"\[\s*(?:src|srcset|href|style)\s*[*^$~|]?=[\s\\\"']*([^\\\"'\]]+)")


class ChangedError(Exception):
    """The capture cannot be reused. The message says why, as a clause."""


@dataclass(eq=False)
class Got:
    """A response. What is searched in it is remembered, since pages share their largest files."""

    digest: Digest
    status: int = 0
    headers: tuple[tuple[str, str], ...] = ()
    body: bytes = b""  # empty for a picture, a font and the like
    _mentions: dict[str, bool] = field(default_factory=dict)

    def mentions(self, text: str) -> bool:
        if text not in self._mentions:
            in_headers = any(text in value for _, value in self.headers)
            self._mentions[text] = in_headers or text.encode() in self.body
        return self._mentions[text]

    @functools.cached_property
    def reads_address(self) -> bool:
        return bool(_READS_ADDRESS.search(self.body))

    @functools.cached_property
    def has_scripts(self) -> bool:
        """Of markup. One in UTF-16, which has zero bytes, is taken to have some."""
        return bool(_HAS_SCRIPTS.search(self.body))

    @functools.cached_property
    def selected_urls(self) -> set[str]:
        """The values of selectors such as `img[src*=logo]`."""
        return {each.decode("latin-1") for each in _SELECTS_BY_URL.findall(self.body)}

    @functools.cached_property
    def stated_hashes(self) -> set[bytes]:
        return set(_STATED_HASH.findall(repr(self.headers).encode() + self.body))

    @functools.cached_property
    def hashes(self) -> set[bytes]:
        digests = (hashlib.new(each, self.body).digest() for each in ("sha256", "sha384", "sha512"))
        return {base64.b64encode(each).rstrip(b"=") for each in digests}

    @functools.cached_property
    def declares_shadow_roots(self) -> bool:
        return b"shadowrootmode" in self.body.lower()


class Responses:
    """It asks once in a run for a file that pages share, as a browser with a cache does."""

    def __init__(self) -> None:
        self._shared: dict[tuple[object, ...], Got] = {}
        self._bytes = 0

    def get(
        self, fetcher: Fetcher, url: str, type_: str, headers: Mapping[str, str], page: str
    ) -> Got:
        key = url, *(each for each in headers.items() if each[0].lower() != "referer")
        if got := self._shared.get(key):
            return got
        try:
            with fetcher.get(url, headers) as response:
                body = read(response, MAX_BYTES) if shows_body(response.status_code) else b""
        except PageError:
            if fetcher.is_late:
                raise ChangedError("its server was too slow to check for changes") from None
            got, is_shared = Got(Digest(Digest.NONE)), True
        else:
            status, fields = response.status_code, tuple(response.raw.headers.items())
            is_text = type_ not in ("image", "font", "media") or body.lstrip().startswith(b"<")
            got = Got(digest_of(status, fields, body, page), status, fields, body * is_text)
            caching = " ".join(response.headers.get(x, "") for x in ("Cache-Control", "Vary"))
            is_shared = "Set-Cookie" not in response.headers and not re.search(
                r"(?i)no-store|cookie|referer|\*", caching
            )
        if is_shared and type_ in SHARED_TYPES:
            self._remember(key, got)
        return got

    def _remember(self, key: tuple[object, ...], got: Got) -> None:
        if len(self._shared) >= _MOST_REMEMBERED or self._bytes > _MOST_REMEMBERED_BYTES:
            self._shared, self._bytes = {}, 0
        self._shared[key] = got
        self._bytes += len(got.body)
