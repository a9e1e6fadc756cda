"""The requests of one page, in a form that is the same for every browser."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from rendler.model.captures import STILL_OPEN, VISIBLE_TYPES, Resource
from rendler.model.reasons import Explanation, Why
from rendler.web import urls

_AWAITED_TYPES = VISIBLE_TYPES | {"fetch"}
# Streams have no end, and none is reported for what a browser hands to its PDF viewer.
_NO_END = ("text/event-stream", "multipart/x-mixed-replace", "application/pdf")


@dataclass
class Exchange:
    url: str
    type: str
    status: int | None = None
    error: Explanation | None = None
    open: bool = True
    media_type: str = ""


class Traffic:
    def __init__(self, explain: Callable[[str], Explanation | None]) -> None:
        """`explain` gives the proxy's reason where it got no response for a URL."""
        self._explain = explain
        self._all: list[Exchange] = []
        self._open: dict[str, Exchange] = {}
        self.document: Exchange | None = None

    def started(self, key: str, url: str, type_: str) -> None:
        if not url.startswith(("http://", "https://")):
            return
        exchange = Exchange(url, type_)
        if type_ == "document":
            self.document = exchange
            # What an earlier document still waits for will never be reported as ended.
            for stale in list(self._open):
                self.ended(stale)
        self._all.append(exchange)
        self._open[key] = exchange

    def responded(self, key: str, status: int, media_type: str = "") -> None:
        if exchange := self._open.get(key):
            exchange.error = self._explain(exchange.url) if status == 502 else None
            # A response from the cache counts as 200, whether or not it was revalidated.
            exchange.status = None if exchange.error else 200 if status == 304 else status
            exchange.media_type = media_type
            if media_type.startswith(_NO_END):
                self.ended(key)

    def ended(self, key: str, error: str | None = None) -> None:
        if exchange := self._open.pop(key, None):
            exchange.open = False
            # Browsers drop the body of an error page; its status says it all.
            if error and (exchange.status or 0) < 400:
                exchange.error = self._explain(exchange.url) or Why.OTHER(text=error)

    def stay_on(self, document: Exchange) -> None:
        """A request for another document has been answered with no content."""
        if self.document and self.document.status == 204:
            self.document = document

    def documents(self) -> list[str]:
        """The URLs of the pages and frames, less those that only redirected."""
        shown = (each for each in self._all if (each.status or 0) // 100 != 3)
        return [each.url for each in shown if each.type in ("document", "frame")]

    def has_redirected_files(self) -> bool:
        return any(x.type != "document" and (x.status or 0) // 100 == 3 for x in self._all)

    def has_unlisted(self) -> bool:
        """Whether the page may depend on a request that is not among its `resources`."""
        return any(len(each.url) > urls.MAX_LENGTH for each in self._all)

    def html_answers(self) -> frozenset[str]:
        answers = (x for x in self._all if x.status == 200 and x.media_type.startswith("text/html"))
        return frozenset(each.url for each in answers)

    def types(self) -> dict[str, str]:
        return {exchange.url: exchange.type for exchange in self._all}

    def retype(self, types: Mapping[str, str]) -> None:
        """By URL, where a type was a guess."""
        for exchange in self._all:
            exchange.type = types.get(exchange.url, exchange.type)
            if types.get(exchange.url) == "document":
                self.document = exchange

    @property
    def has_failed_document(self) -> bool:
        return bool(self.document and (self.document.error or (self.document.status or 0) >= 400))

    def open_requests(self) -> list[Exchange]:
        """Only of the types that settling waits for."""
        return [each for each in self._open.values() if each.type in _AWAITED_TYPES]

    def watch(self) -> Callable[[], list[Exchange]]:
        """Gives a function that lists the awaited requests which are open now or start later."""
        open_now, known = self.open_requests(), len(self._all)
        return lambda: [*open_now, *(x for x in self._all[known:] if x.type in _AWAITED_TYPES)]

    def resources(self) -> tuple[Resource, ...]:
        """Each URL once, with its last response."""
        return tuple({resource.url: resource for resource in self._resources()}.values())

    def failures(self) -> dict[str, list[str]]:
        """Their URLs, as options for scripts/read/stabilize.js."""
        resources = self.resources()
        return {
            "failed": [each.url for each in resources if each.failed],
            "unanswered": [each.url for each in resources if each.error],
        }

    def _resources(self) -> Iterator[Resource]:
        for each in self._all:
            error = each.error.text if each.error else None
            if each.open and each.type in VISIBLE_TYPES:
                error = "it did not arrive in time"
            elif each.open and (each.type == "fetch" or (each.type == "media" and not each.status)):
                error = STILL_OPEN
            if (error or each.status) and (url := urls.canonical(each.url)):
                yield Resource(url, each.type, each.status, error)
