"""Keeping a capture's styles and stylesheets, so that a later release can be held against them."""

import contextlib
import gzip
from collections.abc import Callable, Mapping

from msgspec.structs import replace

from rendler.auth.redaction import Redactor
from rendler.browser.capture.styles import parse_styles
from rendler.common.errors import PageError
from rendler.model.approvals import digest
from rendler.model.plan import CrawlOptions
from rendler.net.bodies import MAX_BYTES
from rendler.net.proxy import Proxy
from rendler.store.blobs import Blobs, name_of
from rendler_executors.messages import RenderResult, RenderTask

_MOST_REMEMBERED = 20_000
_FETCH_SECONDS = 10


class StyleKeeper:
    def __init__(self, blobs: Blobs) -> None:
        self._blobs = blobs
        self._names: dict[str, str | None] = {}  # by URL, since browsers have caches

    def keep(
        self,
        result: RenderResult,
        styles: str,
        seen: Mapping[str, bytes],
        fetch: Callable[[str], bytes | None],
        redactor: Redactor,
    ) -> RenderResult:
        """A stylesheet that the proxy has never `seen`, as in a tunnel, is fetched once."""
        if len(self._names) > _MOST_REMEMBERED:
            self._names.clear()
        loaded = [x.url for x in result.resources if x.type == "stylesheet" and x.status == 200]
        for url in loaded:
            if url in seen or url not in self._names:
                body = seen[url] if url in seen else fetch(url)
                self._store(url, body and redactor.hide_bytes(body))
        hidden = redactor.hide(styles).encode()
        read = parse_styles(hidden)
        return replace(
            result,
            styles=self._blobs.put(gzip.compress(hidden, 1, mtime=0), ".styles.gz"),
            styles_digest=digest(
                [each.text for each in read.sheets],
                [each.attributes for each in read.elements if each.attributes],
            ),
            stylesheets={url: name for url in loaded if (name := self._names[url])},
        )

    def _store(self, url: str, body: bytes | None) -> None:
        if body is None:
            self._names[url] = None
        elif name_of(body, ".css") != self._names.get(url):
            self._names[url] = self._blobs.put(body, ".css")


def fetch_file(proxy: Proxy, task: RenderTask, url: str) -> bytes | None:
    from rendler_executors.fetcher import Fetcher, read

    options = CrawlOptions(min(task.options.timeout, _FETCH_SECONDS), locale=task.options.locale)
    with (
        contextlib.suppress(PageError),
        contextlib.closing(Fetcher(proxy, options, task.login)) as fetcher,
        fetcher.get(url, {"Accept": "*/*"}) as response,
    ):
        if response.status_code == 200 and len(body := read(response, MAX_BYTES)) <= MAX_BYTES:
            return body
    return None
