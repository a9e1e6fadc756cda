"""--changed-only: whether an earlier run's capture can be reused."""

import functools
import re
from collections.abc import Callable

from msgspec.structs import replace

from rendler.browser.drivers import fonts, installed
from rendler.model.captures import CacheKey, Capture
from rendler.model.views import Browser, BrowserType
from rendler.net.proxy import Proxy
from rendler.store.blobs import Blobs
from rendler.web import urls
from rendler_executors.cache_key import settings_of
from rendler_executors.messages import RenderResult, RenderTask, recast
from rendler_executors.recheck import ChangedError, Move, Recheck

_VERSION = re.compile(r"\d+(?:\.\d+)+")


class Reuse:
    def __init__(self, proxy: Proxy, blobs: Blobs, start: Callable[[RenderTask], str]) -> None:
        """`start` starts the task's browser, and gives its version."""
        self._blobs, self._start = blobs, start
        self._recheck = Recheck(proxy)

    def run(
        self, task: RenderTask, earlier: Capture, render: Callable[[], RenderResult]
    ) -> RenderResult:
        move = Move(urls.origin(earlier.url), urls.origin(task.url))
        try:
            cache_key = self._usable_cache_key(task, earlier)
            self._recheck.confirm(task, earlier, cache_key, move)
        except ChangedError as change:
            return replace(render(), not_reused=str(change))
        return self._as_result(task, earlier, cache_key, move)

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

    def _as_result(
        self, task: RenderTask, earlier: Capture, cache_key: CacheKey, move: Move
    ) -> RenderResult:
        assert earlier.image
        requests = tuple(tuple((name, move(x)) for name, x in each) for each in cache_key.requests)
        return recast(
            earlier,
            RenderResult,
            task_id=task.task_id,
            image_url=self._blobs.url(earlier.image),
            view=task.view.label,
            url=task.url,
            redirect=earlier.redirect and move(earlier.redirect),
            links=tuple(map(move, earlier.links)),
            unplaced=tuple(map(move, earlier.unplaced)),
            unused=tuple(map(move, earlier.unused)),
            resources=tuple(replace(each, url=move(each.url)) for each in earlier.resources),
            stylesheets={move(url): name for url, name in earlier.stylesheets.items()},
            cache_key=replace(cache_key, requests=requests),
            reused=True,
        )


def _context(url: str) -> tuple[bool, bool]:
    """What makes a secure context, which decides on mixed content and some APIs."""
    return url.startswith("https:"), urls.is_loopback(url)


@functools.cache
def _version_line(browser: Browser) -> str:
    return installed.version_line(installed.program_of(browser))
