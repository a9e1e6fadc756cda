"""Asking again, with no browser, for all that an earlier capture was made from."""

import contextlib
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from rendler import urls
from rendler.errors import PageError
from rendler.model import Answer, Basis, Capture, Resource
from rendler.net.digests import MAX_BYTES, digest_of, shows_body
from rendler.net.proxy import Proxy
from rendler.plan import CrawlOptions
from rendler_executors.fetcher import Fetcher, read
from rendler_executors.messages import RenderTask

_AT_ONCE = 6  # as a browser does
_MOST_REMEMBERED = 20_000
# Servers choose a picture's format by these.
_PAGE = "text/html,application/xhtml+xml,application/xml;q=0.9,image/avif,image/webp,*/*;q=0.8"
_ACCEPT = {
    "document": _PAGE,
    "frame": _PAGE,
    "image": "image/avif,image/webp,image/apng,image/svg+xml,image/*,*/*;q=0.8",
    "stylesheet": "text/css,*/*;q=0.1",
}
_SHARED_TYPES = ("stylesheet", "script", "image", "font")
_READS_ORIGIN = re.compile(
    rb"\blocation\b\s*[^\s\w'\"<>-]|document\.(URL|documentURI|domain|baseURI)"
)
_DOUBTS = {
    Answer.UNSEEN: "the earlier run could not read {}",
    Answer.VARIES: "{} changes from one load to the next",
    Answer.SENT: "it sends data to {}",
}


class ChangedError(Exception):
    """The capture cannot stand for the page. The message says why, as a clause."""


@dataclass(frozen=True)
class _Got:
    digest: str
    # Only where the site has moved:
    names_old_host: bool = False
    reads_origin: bool = False


@dataclass(frozen=True)
class Move:
    """From the origin of an earlier capture's page to that of today's. They may be the same."""

    old: str
    new: str

    def __call__(self, url: str) -> str:
        return self.new + url.removeprefix(self.old) if url.startswith(self.old) else url


class Recheck:
    """It asks once in a run for a file that pages share, as a browser with a cache does."""

    def __init__(self, proxy: Proxy) -> None:
        self._proxy = proxy
        self._shared: dict[tuple[object, ...], _Got] = {}

    def same_answers(self, task: RenderTask, earlier: Capture, basis: Basis) -> list[str]:
        """Raises ChangedError. Gives marks of what may look different because the site moved."""
        move = Move(urls.origin(earlier.url), urls.origin(task.url))
        wanted = list(_to_ask_for(earlier, basis))
        options = CrawlOptions(
            task.options.timeout, user_agent=basis.user_agent, locale=task.options.locale
        )
        # The fetcher is closed first, which ends what is still being fetched.
        with (
            ThreadPoolExecutor(_AT_ONCE) as pool,
            contextlib.closing(Fetcher(self._proxy, options, task.login)) as fetcher,
        ):

            def check(resource: Resource, answer: Answer, *, is_moved: bool = True) -> _Got:
                url = move(resource.url) if is_moved else resource.url
                got = self._get(fetcher, url, resource.type, answer, task.url, move)
                if got.digest != answer.digest:
                    raise ChangedError(f"{_name(resource, url)} has changed")
                return got

            # Documents come first, and in their order: their cookies go with the rest.
            others = [each for each in wanted if each[0].type != "document"]
            got = [check(*each) for each in wanted if each[0].type == "document"]
            got += pool.map(lambda each: check(*each), others)
            marks = sorted(each.digest for each in got if each.reads_origin)
            if any(each.names_old_host for each in got):
                # It may still load from there, which CORS or its own policy may now forbid.
                left = [each for each in others if each[0].url.startswith(move.old)]
                list(pool.map(lambda each: check(*each, is_moved=False), left))
                marks += [move.old, *sorted(x.url for x, _ in left if x.type != "image")]
        return marks

    def _get(
        self, fetcher: Fetcher, url: str, type_: str, answer: Answer, page: str, move: Move
    ) -> _Got:
        key = url, type_, answer.has_origin, fetcher.options.user_agent, move
        if got := self._shared.get(key):
            return got
        headers = {"Accept": _ACCEPT.get(type_, "*/*")}
        is_foreign = urls.origin(url) != move.new
        if type_ != "document":
            headers["Referer"] = move.new if is_foreign else page.partition("#")[0]
        if answer.has_origin or (type_ == "fetch" and is_foreign):
            headers["Origin"] = move.new[:-1]
        try:
            with fetcher.get(url, headers) as response:
                body = read(response, MAX_BYTES) if shows_body(response.status_code) else b""
        except PageError:
            if fetcher.is_late:
                raise ChangedError("its server was too slow to tell") from None
            got, is_shared = _Got(Answer.NONE), True
        else:
            has_moved = move.old != move.new
            is_script = type_ in ("script", "document", "frame")
            got = _Got(
                digest_of(response.status_code, response.headers.items(), body, page),
                has_moved and urls.host(move.old).encode() in body,
                has_moved and is_script and _READS_ORIGIN.search(body) is not None,
            )
            caching = " ".join(response.headers.get(x, "") for x in ("Cache-Control", "Vary"))
            is_shared = not re.search(r"(?i)no-store|cookie|referer|\*", caching)
        if is_shared and type_ in _SHARED_TYPES:
            if len(self._shared) >= _MOST_REMEMBERED:
                self._shared.clear()
            self._shared[key] = got
        return got


def _to_ask_for(earlier: Capture, basis: Basis) -> Iterator[tuple[Resource, Answer]]:
    for resource, answer in zip(earlier.resources, basis.answers, strict=True):
        if answer.digest == Answer.SENT and resource.type == "other":
            continue  # A beacon: nobody reads its answer.
        name, status = _name(resource, resource.url), resource.status or 0
        if doubt := _DOUBTS.get(answer.digest):
            raise ChangedError(doubt.format(name))
        # A page may show an error's body, which is in no digest.
        may_show = status >= 400 and resource.type not in _SHARED_TYPES
        if may_show or (resource.error and answer.digest != Answer.NONE):
            raise ChangedError(f"{name} failed in the earlier run")
        yield resource, answer


def _name(resource: Resource, url: str) -> str:
    return "its HTML" if resource.type == "document" else url
