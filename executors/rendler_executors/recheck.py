"""Fetching an earlier capture's resources again, with no browser, to see if they changed."""

import contextlib
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from rendler.common.errors import PageError
from rendler.model.captures import CacheKey, Capture, Digest, Resource
from rendler.model.plan import CrawlOptions
from rendler.net.bodies import MAX_BYTES
from rendler.net.digests import digest_of, shows_body
from rendler.net.proxy import Proxy
from rendler.web import urls
from rendler_executors.fetcher import Fetcher, read
from rendler_executors.messages import RenderTask

_AT_ONCE = 6  # as a browser does
_MOST_REMEMBERED = 20_000
_SHARED_TYPES = ("stylesheet", "script", "image", "font")
_READS_ADDRESS = re.compile(
    rb"\blocation\b\s*[^\s\w'\"<>-]|document\.(URL|documentURI|domain|baseURI)"
    rb"|\b(window|self)\.origin|import\.meta\.url|currentScript"
)
_UNCHECKABLE = {
    Digest.UNSEEN: "the earlier run could not read {}",
    Digest.VARIES: "{} changes from one load to the next",
    Digest.SENT: "it sends data to {}",
}


class ChangedError(Exception):
    """The capture cannot be reused. The message says why, as a clause."""


@dataclass(frozen=True)
class Move:
    """From the origin of an earlier capture's page to that of today's. They may be the same."""

    old: str
    new: str

    def __call__(self, url: str) -> str:
        """An origin may lack its last slash, as in the header of that name."""
        is_old = f"{url}/".startswith(self.old)
        return self.new[:-1] + url.removeprefix(self.old[:-1]) if is_old else url


@dataclass(frozen=True)
class _Wanted:
    resource: Resource
    headers: tuple[tuple[str, str], ...]  # as the browser sent them
    digest: Digest


@dataclass(frozen=True)
class _Got:
    digest: Digest
    depends_on_origin: bool = (
        False  # it names the old host, or is a script that reads its own address
    )


class Recheck:
    """It asks once in a run for a file that pages share, as a browser with a cache does."""

    def __init__(self, proxy: Proxy) -> None:
        self._proxy = proxy
        self._shared: dict[tuple[object, ...], _Got] = {}

    def confirm(self, task: RenderTask, earlier: Capture, cache_key: CacheKey, move: Move) -> None:
        """Raises ChangedError unless every response is what it was."""
        wanted = list(_to_ask_for(earlier, cache_key))
        options = CrawlOptions(task.options.timeout, locale=task.options.locale)
        # The fetcher is closed first, which ends what is still being fetched.
        with (
            ThreadPoolExecutor(_AT_ONCE) as pool,
            contextlib.closing(Fetcher(self._proxy, options, task.login)) as fetcher,
        ):

            def check(each: _Wanted) -> None:
                got, known = self._get(fetcher, each, task.url, move), each.digest
                name = _name(each.resource, move(each.resource.url))
                if got.digest.content != known.content:
                    raise ChangedError(f"{name} has changed")
                if each.resource.type == "fetch" and got.digest.headers != known.headers:
                    raise ChangedError(f"the headers of {name} have changed")
                if cache_key.reads_cookies and got.digest.cookies != known.cookies:
                    raise ChangedError(f"{name} sets other cookies, which its scripts read")
                if got.depends_on_origin:
                    raise ChangedError("the site has moved, and the page uses its address")

            # A response that sets cookies is fetched alone and in order, as later ones need them.
            together: list[_Wanted] = []
            for each in wanted:
                if each.resource.type in _SHARED_TYPES and not each.digest.cookies:
                    together.append(each)
                else:
                    check(each)
            list(pool.map(check, together))

    def _get(self, fetcher: Fetcher, wanted: _Wanted, page: str, move: Move) -> _Got:
        url, type_ = move(wanted.resource.url), wanted.resource.type
        headers = {name: move(value) for name, value in wanted.headers}
        key = url, move, *(each for each in wanted.headers if each[0].lower() != "referer")
        if got := self._shared.get(key):
            return got
        try:
            with fetcher.get(url, headers) as response:
                body = read(response, MAX_BYTES) if shows_body(response.status_code) else b""
        except PageError:
            if fetcher.is_late:
                raise ChangedError("its server was too slow to check for changes") from None
            got, is_shared = _Got(Digest(Digest.NONE)), True
        else:
            is_script = type_ in ("script", "document", "frame")
            depends_on_origin = move.old != move.new and bool(
                urls.host(move.old).encode() in body or (is_script and _READS_ADDRESS.search(body))
            )
            fields = response.raw.headers.items()
            got = _Got(digest_of(response.status_code, fields, body, page), depends_on_origin)
            caching = " ".join(response.headers.get(x, "") for x in ("Cache-Control", "Vary"))
            is_shared = "Set-Cookie" not in response.headers and not re.search(
                r"(?i)no-store|cookie|referer|\*", caching
            )
        if is_shared and type_ in _SHARED_TYPES:
            if len(self._shared) >= _MOST_REMEMBERED:
                self._shared.clear()
            self._shared[key] = got
        return got


def _to_ask_for(earlier: Capture, cache_key: CacheKey) -> Iterator[_Wanted]:
    for resource, (request, digest) in zip(earlier.resources, cache_key.responses, strict=True):
        if digest.content == Digest.SENT and resource.type == "other":
            continue  # A beacon: nobody reads its answer.
        name, status = _name(resource, resource.url), resource.status or 0
        # A page may show an error's body, which is in no digest.
        may_show = status >= 400 and resource.type not in _SHARED_TYPES
        if digest.content != Digest.SENT and (
            may_show or (resource.error and digest.content != Digest.NONE)
        ):
            raise ChangedError(f"{name} failed in the earlier run")
        if reason := _UNCHECKABLE.get(digest.content):
            raise ChangedError(reason.format(name))
        yield _Wanted(resource, cache_key.requests[request], digest)


def _name(resource: Resource, url: str) -> str:
    return "its HTML" if resource.type == "document" else url
