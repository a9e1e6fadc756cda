"""What --record keeps of a capture. Each body is a blob, so that pages share their stylesheets."""

import gzip
from collections.abc import Iterable, Iterator

import msgspec
from msgspec import Struct

from rendler.model.plan import RenderOptions
from rendler.net.recording import Exchange
from rendler.net.upstream import Headers, Request
from rendler.store.blobs import Blobs, name_of

_SUFFIX = ".body"
_REMEMBERED = 50_000


class _Entry(Struct, frozen=True):
    time: float
    method: str
    url: str
    request_headers: Headers
    request_body: bytes
    status: int
    headers: Headers
    body: str  # a blob


class Traffic(Struct, frozen=True):
    seed: int
    entries: tuple[_Entry, ...]

    @classmethod
    def load(cls, name: str, blobs: Blobs) -> "Traffic":
        return msgspec.json.decode(gzip.decompress(blobs.get(name)), type=cls)

    def exchanges(self, blobs: Blobs) -> Iterator[Exchange]:
        for each in self.entries:
            request = Request(each.method, each.url, each.request_headers, each.request_body)
            yield Exchange(each.time, request, each.status, each.headers, blobs.get(each.body))


class TrafficStore:
    def __init__(self, blobs: Blobs) -> None:
        self._blobs = blobs
        self._stored: set[str] = set()  # so that a cluster uploads each body only once

    def put(self, exchanges: Iterable[Exchange], options: RenderOptions) -> str:
        traffic = Traffic(options.seed or 0, tuple(map(self._entry, exchanges)))
        return self._blobs.put(gzip.compress(msgspec.json.encode(traffic), mtime=0), ".json.gz")

    def _entry(self, exchange: Exchange) -> _Entry:
        if (name := name_of(exchange.body, _SUFFIX)) not in self._stored:
            self._blobs.put(exchange.body, _SUFFIX)
            if len(self._stored) < _REMEMBERED:
                self._stored.add(name)
        request = exchange.request
        sent = request.method, request.url, request.headers, request.body
        return _Entry(exchange.time, *sent, exchange.status, exchange.headers, name)
