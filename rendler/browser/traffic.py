"""The requests of one page, in words that are the same for every browser."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from rendler import urls
from rendler.model import VISIBLE_TYPES, Resource

_POLL_AFTER = 3
# Streams have no end, and none is reported for what a browser hands to its PDF viewer.
_NO_END = ("text/event-stream", "multipart/x-mixed-replace", "application/pdf")


@dataclass
class Exchange:
    url: str
    type: str
    status: int | None = None
    error: str | None = None
    open: bool = True
    is_poll: bool = False


class Traffic:
    def __init__(self, explain: Callable[[str], str | None]) -> None:
        """`explain` gives the proxy's reason where it got no answer for a URL."""
        self._explain = explain
        self._all: list[Exchange] = []
        self._open: dict[str, Exchange] = {}
        self._fetches: Counter[str] = Counter()
        self.document: Exchange | None = None
        self.changes = 0

    def started(self, key: str, url: str, type_: str) -> None:
        if not url.startswith(("http://", "https://")):
            return
        exchange = Exchange(url, type_)
        if type_ == "document":
            self.document = exchange
            # What an earlier document still waits for will never be reported as ended.
            for stale in list(self._open):
                self.ended(stale)
        elif type_ == "fetch":
            self._fetches[url] += 1
            exchange.is_poll = self._fetches[url] > _POLL_AFTER
        self._all.append(exchange)
        self._open[key] = exchange
        self.changes += 1

    def answered(self, key: str, status: int, media_type: str = "") -> None:
        if exchange := self._open.get(key):
            exchange.error = self._explain(exchange.url) if status == 502 else None
            # An answer from the cache is the same answer, whether or not the server was asked.
            exchange.status = None if exchange.error else 200 if status == 304 else status
            if media_type.startswith(_NO_END):
                self.ended(key)

    def ended(self, key: str, error: str | None = None) -> None:
        if exchange := self._open.pop(key, None):
            exchange.open = False
            self.changes += 1
            # Browsers drop the body of an error page; its status says it all.
            if error and (exchange.status or 0) < 400:
                exchange.error = self._explain(exchange.url) or error

    def documents(self) -> list[str]:
        """The URLs of the pages and frames, less those that only redirected."""
        shown = (each for each in self._all if (each.status or 0) // 100 != 3)
        return [each.url for each in shown if each.type in ("document", "frame")]

    def has_redirected_files(self) -> bool:
        return any(x.type != "document" and (x.status or 0) // 100 == 3 for x in self._all)

    def has_unlisted(self) -> bool:
        """Whether the page may depend on a request that is not among its `resources`."""
        waits = any(not x.status and x.type != "other" for x in self._open.values())
        return waits or any(len(each.url) > urls.MAX_LENGTH for each in self._all)

    def types(self) -> dict[str, str]:
        return {exchange.url: exchange.type for exchange in self._all}

    def retype(self, types: Mapping[str, str]) -> None:
        """By URL, where a type was a guess."""
        for exchange in self._all:
            exchange.type = types.get(exchange.url, exchange.type)
            if types.get(exchange.url) == "document":
                self.document = exchange

    def awaited(self) -> set[str]:
        """The types of the requests that are still worth waiting for."""
        return {exchange.type for exchange in self._open.values() if not exchange.is_poll}

    def resources(self) -> tuple[Resource, ...]:
        """Each URL once, with its last answer."""
        return tuple({resource.url: resource for resource in self._resources()}.values())

    def _resources(self) -> Iterator[Resource]:
        for each in self._all:
            error = each.error
            if each.open and each.type in VISIBLE_TYPES:
                error = "it did not arrive in time"
            if (error or each.status) and (url := urls.canonical(each.url)):
                yield Resource(url, each.type, each.status, error)
