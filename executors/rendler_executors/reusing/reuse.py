"""Whether a capture of an earlier run, or of the other side, can stand for a page."""

import contextlib
import functools
import gzip
import re
from collections.abc import Callable, Collection

from msgspec.structs import replace

from rendler.auth.redaction import Redactor
from rendler.browser.drivers import fonts, installed
from rendler.model.captures import CacheKey, Capture, Resource
from rendler.model.plan import CrawlOptions
from rendler.model.views import Browser, BrowserType
from rendler.net.proxy import Proxy
from rendler.store.blobs import Blobs
from rendler.web import urls
from rendler_executors.fetcher import Fetcher
from rendler_executors.messages import RenderResult, RenderTask, recast
from rendler_executors.reusing.cache_key import settings_of
from rendler_executors.reusing.recheck import Recheck
from rendler_executors.reusing.renames import Move
from rendler_executors.reusing.responses import ChangedError, Got, Responses

_VERSION = re.compile(r"\d+(?:\.\d+)+")


class Reuse:
    def __init__(
        self,
        proxy: Proxy,
        blobs: Blobs,
        folder_hosts: Collection[str],
        start: Callable[[RenderTask], str],
    ) -> None:
        """`start` starts the task's browser, and gives its version."""
        self._proxy, self._blobs, self._start = proxy, blobs, start
        self._folder_hosts = set(folder_hosts)
        self._responses = Responses()

    def run(
        self,
        task: RenderTask,
        earlier: Capture,
        render: Callable[[], RenderResult],
        redactor: Redactor,
    ) -> RenderResult:
        move = Move(urls.origin(earlier.url), urls.origin(task.url))
        # The hosts of folders are made up, so a page that tells two apart would do so by chance.
        hosts = {urls.host(move.old), urls.host(move.new)}
        minds_origin = len(hosts) > 1 and not hosts <= self._folder_hosts
        options = CrawlOptions(task.options.timeout, locale=task.options.locale)
        try:
            key = self._usable_cache_key(task, earlier)
            with contextlib.closing(Fetcher(self._proxy, options, task.login)) as fetcher:
                got = Recheck(
                    task, earlier, key, move, minds_origin, fetcher, self._responses, self._blobs
                ).confirm()
        except ChangedError as change:
            return replace(render(), not_reused=str(change))
        return self._as_result(task, self._updated(earlier, key, move, got, redactor))

    def _usable_cache_key(self, task: RenderTask, earlier: Capture) -> CacheKey:
        if (cache_key := earlier.cache_key) is None or cache_key.uncacheable:
            raise ChangedError(
                (cache_key and cache_key.uncacheable)
                or "the earlier run stored no cache key for it"
            )
        if urls.path(earlier.url) != urls.path(task.url):
            raise ChangedError("it had another path in the earlier run")
        if _context(earlier.url) != _context(task.url):
            raise ChangedError("the site has moved between http, https and loopback")
        if self._version(task) != _VERSION.findall(earlier.browser)[:1]:
            raise ChangedError(f"the earlier run had another browser, {earlier.browser}")
        if earlier.fonts != fonts.digest():
            raise ChangedError("the earlier run had other fonts")
        if cache_key.settings != settings_of(task):
            raise ChangedError("the earlier run had other options, or another version of Rendler")
        return cache_key

    def _version(self, task: RenderTask) -> list[str]:
        browser = task.view.browser
        is_library = browser.engine is BrowserType.WEBKIT
        return _VERSION.findall(self._start(task) if is_library else _version_line(browser))[:1]

    def _updated(
        self,
        earlier: Capture,
        key: CacheKey,
        move: Move,
        got: dict[Resource, Got],
        redactor: Redactor,
    ) -> Capture:
        """With today's URLs, digests and stylesheets, so that it can serve a later run."""
        pairs = list(zip(earlier.resources, key.responses, strict=True))
        responses = [(at, got[x].digest if x in got else digest) for x, (at, digest) in pairs]
        changed = {x.url: got[x].body for x, (_, old) in pairs if x in got and got[x].digest != old}
        stylesheets = {
            move(url): self._blobs.put(redactor.hide_bytes(changed[url]), ".css")
            if url in changed
            else name
            for url, name in earlier.stylesheets.items()
        }
        requests = tuple(tuple((name, move(x)) for name, x in each) for each in key.requests)
        return replace(
            earlier,
            redirect=earlier.redirect and move(earlier.redirect),
            links=tuple(map(move.to_new_origin, earlier.links)),
            unplaced=tuple(map(move, earlier.unplaced)),
            unused=tuple(map(move, earlier.unused)),
            resources=tuple(replace(each, url=move(each.url)) for each in earlier.resources),
            script_errors=tuple(
                replace(x, url=x.url and move(x.url)) for x in earlier.script_errors
            ),
            # A cause names a line of the earlier files.
            faults=earlier.faults and tuple(replace(each, cause=None) for each in earlier.faults),
            styles=self._moved_styles(earlier, move),
            stylesheets=stylesheets,
            cache_key=replace(key, requests=requests, responses=tuple(responses)),
        )

    def _moved_styles(self, earlier: Capture, move: Move) -> str | None:
        moved = [url for url in earlier.stylesheets if move(url) != url]
        if not (earlier.styles and moved):
            return earlier.styles
        styles = gzip.decompress(self._blobs.get(earlier.styles))
        for url in moved:
            styles = styles.replace(f'"{url}"'.encode(), f'"{move(url)}"'.encode())
        return self._blobs.put(gzip.compress(styles, 1, mtime=0), ".styles.gz")

    def _as_result(self, task: RenderTask, capture: Capture) -> RenderResult:
        assert capture.image
        return recast(
            capture,
            RenderResult,
            task_id=task.task_id,
            image_url=self._blobs.url(capture.image),
            view=task.view.label,
            url=task.url,
            traffic=None,
            reused=True,
        )


def _context(url: str) -> tuple[bool, bool]:
    """What makes a secure context, which decides on mixed content and some APIs."""
    return url.startswith("https:"), urls.is_loopback(url)


@functools.cache
def _version_line(browser: Browser) -> str:
    return installed.version_line(installed.program_of(browser))
