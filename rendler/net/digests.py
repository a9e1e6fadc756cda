"""A digest of each response that a browser gets, so that a later run can tell if it changed."""

import functools
import hashlib
import re
import socket
import threading
from collections.abc import Iterable
from dataclasses import dataclass

from rendler.model.captures import Digest
from rendler.net.bodies import watched
from rendler.net.file_names import take_out_names
from rendler.net.upstream import Request, Response, Upstream
from rendler.web import urls

_MOST_REMEMBERED = 20_000
# The response headers that a browser acts on.
_HEADERS = re.compile(
    r"content-(type|disposition|language|range|security-policy)|location|refresh|link|default-style"
    r"|access-control-.*|cross-origin-.*|x-(frame|content-type)-options|clear-site-data"
    r"|(permissions|feature|referrer|document|integrity)-policy|origin-trial"
)
# Those that are about the transfer, and that servers and CDNs make anew each time.
_OF_TRANSFER = re.compile(
    r"date|age|expires|last-modified|etag|cache-(control|status)|vary|via|server(-timing)?|alt-svc"
    r"|content-(length|encoding)|transfer-encoding|connection|keep-alive|accept-ranges|set-cookie"
    r"|report-to|reporting-endpoints|nel|traceparent|cf-.*|.*-(request|trace|correlation)-?id"
    r"|x-(amzn?|vercel|fastly|azure|proxy)-.*|x-(cache.*|served-by|timer|runtime|response-time)"
)
# The request headers that a recheck sets for itself: for the connection, the cache and cookies.
_NOT_REPEATED = re.compile(
    r":.*|host|cookie|(proxy-)?connection|te|if-.*|cache-control|pragma|content-length"
)
_SOURCE = re.compile(r"(?i)html|css|(java|ecma)script")
_MOST_NAMED = 500
# By a response's content, its shape and its names. Firefox loads each bundle again for each page.
_named: dict[str, tuple[str, tuple[str, ...]]] = {}
Fields = Iterable[tuple[str, str]]


@dataclass(frozen=True)
class Seen:
    """A response, and the headers with which the browser asked for it."""

    digest: Digest
    request: tuple[tuple[str, str], ...] = ()


def digest_of(status: int, headers: Fields, body: bytes, page: str) -> Digest:
    """`body` is decoded. It is the same if the page's site has moved to another origin."""
    for_browser: dict[str, list[str]] = {}
    for_scripts: dict[str, list[str]] = {}
    cookies = []
    for name, value in ((name.lower(), value.strip()) for name, value in headers):
        if name == "set-cookie":
            cookies += [x for x in value.splitlines() if not re.search(r"(?i);\s*httponly", x)]
        elif not _OF_TRANSFER.fullmatch(name):
            fields = for_browser if _HEADERS.fullmatch(name) else for_scripts
            fields.setdefault(name, []).extend(re.split(r"\s*[,\n]\s*", value))
    if status >= 400 and for_browser.get("content-type", [""])[0].startswith("image/"):
        return Digest(Digest.UNSEEN)  # Browsers show such an image, and its body is not read.

    def digest(facts: object, data: bytes = b"") -> str:
        text = repr(facts).replace(urls.origin(page)[:-1], "")
        return hashlib.sha256(text.encode() + data).hexdigest()[:20]

    lasting = [re.sub(r"(?i);\s*expires=[^;]*?(\d{4})[^;]*", r";\1", each) for each in cookies]
    facts = status, sorted(for_browser.items())
    content = digest(facts, body)
    if (named := _named.get(content)) is None:
        is_source = _SOURCE.search(for_browser.get("content-type", [""])[0])
        rest, names = take_out_names(body) if is_source else (b"", ())
        if len(_named) >= _MOST_NAMED:
            _named.clear()
        named = _named[content] = digest(facts, rest) if names else "", names
    return Digest(
        content,
        digest(sorted(for_scripts.items()))[:8] if for_scripts else "",
        digest(sorted(lasting))[:8] if cookies else "",
        *named,
    )


def shows_body(status: int) -> bool:
    return status < 300


def repeatable(headers: Fields) -> tuple[tuple[str, str], ...]:
    return tuple((name, x) for name, x in headers if not _NOT_REPEATED.fullmatch(name.lower()))


class Digests:
    """One browser's recent responses, since it may load a later page's files from its cache."""

    def __init__(self) -> None:
        self._seen: dict[str, Seen] = {}  # the longest unused first
        self._lock = threading.Lock()

    def note(self, url: str, seen: Seen) -> None:
        """A URL that has had two responses stays in doubt: a cache may hold either."""
        if (key := urls.canonical(url.partition("#")[0])) is None:
            return
        with self._lock:
            earlier = self._seen.pop(key, seen)
            digests = {earlier.digest.content, seen.digest.content} - {Digest.UNSEEN}
            known = earlier if seen.digest.content == Digest.UNSEEN else seen
            self._seen[key] = known if len(digests) < 2 else Seen(Digest(Digest.VARIES))
            if len(self._seen) > _MOST_REMEMBERED:
                del self._seen[next(iter(self._seen))]

    def of(self, url: str) -> Seen:
        with self._lock:
            if (seen := self._seen.pop(key := url.partition("#")[0], None)) is None:
                return Seen(Digest(Digest.UNSEEN))
            self._seen[key] = seen
            return seen


class Digesting:
    """An upstream for one page. It does not see into tunnels."""

    def __init__(self, upstream: Upstream, digests: Digests, page: str) -> None:
        self._upstream, self._digests, self._page = upstream, digests, page

    def respond(self, request: Request) -> Response:
        if request.method != "GET":
            self._digests.note(request.url, Seen(Digest(Digest.SENT)))
            return self._upstream.respond(request)
        response = self._upstream.respond(request)
        if response.status == 304:
            return response
        if not shows_body(response.status):
            self._note(request, response, b"")
            return response
        return watched(response, functools.partial(self._note, request, response))

    def connect(self, host: str, port: int) -> socket.socket:
        return self._upstream.connect(host, port)

    def _note(self, request: Request, response: Response, body: bytes | None) -> None:
        if body is None:
            seen = Seen(Digest(Digest.UNSEEN))
        else:
            digest = digest_of(response.status, response.headers, body, self._page)
            seen = Seen(digest, repeatable(request.headers))
        self._digests.note(request.url, seen)
