"""RenderExecutor: a URL in, its capture out."""

import functools
from typing import TYPE_CHECKING

from msgspec.structs import replace

from rendler.archive.replay import Ask, Replayer
from rendler.auth.login import Login
from rendler.auth.redaction import Redactor
from rendler.browser.capture.renderer import Renderer
from rendler.browser.capture.rendering import Rendering
from rendler.common.errors import PageError
from rendler.faults.page import with_faults
from rendler.model.captures import Match, Visit
from rendler.model.plan import Route
from rendler.model.reasons import Explanation, Why
from rendler.model.searches import Search
from rendler.model.views import Browser
from rendler.net.authorizing import Authorizing
from rendler.net.blocking import Blocking, is_blocked
from rendler.net.bodies import Keeping
from rendler.net.digests import Digesting, Digests
from rendler.net.folders import Folders
from rendler.net.proxy import Proxy
from rendler.net.recording import Recorder
from rendler.net.scrubbing import without_secrets
from rendler.net.upstream import Nowhere, Upstream
from rendler.store.blobs import Blobs
from rendler.store.traffic import TrafficStore
from rendler_executors.messages import RenderResult, RenderTask, SubstituteError
from rendler_executors.redacting import redacted
from rendler_executors.results import stored_result
from rendler_executors.reusing.cache_key import cache_key_of
from rendler_executors.styles import StyleKeeper, fetch_file
from rendler_executors.substitutes import with_substitute_noted

if TYPE_CHECKING:
    from rendler_executors.reusing.reuse import Reuse


class RenderExecutor:
    """Starts each browser when a task first needs it, and keeps it warm."""

    def __init__(self, blobs: Blobs, folders: Folders, ask: Ask | None = None) -> None:
        self._blobs, self._folders, self._traffic = blobs, folders, TrafficStore(blobs)
        self._ask = ask
        # A browser that replays has a proxy of its own, which never leads to the live web. So not
        # even a request that a page leaves behind can get there.
        self._live, self._replaying = Proxy(folders), Proxy(Nowhere(), opens_https=True)
        self._renderers: dict[tuple[Browser, Proxy], Renderer] = {}
        self._digests: dict[Browser, Digests] = {}
        self._styles = StyleKeeper(blobs)

    def run(self, task: RenderTask) -> RenderResult:
        """Raises PageError where another attempt may do better."""
        if task.visit:
            return self._replay(task, task.visit)
        if (result := redacted(task, self._visit)).error:
            raise SubstituteError(result)
        return result

    def _visit(self, task: RenderTask, redactor: Redactor) -> RenderResult:
        route = task.options.route.for_page(task.url)
        login = task.login or Login()
        folders = self._folders.via(route, login)
        web = Blocking(Authorizing(folders, login), route)
        is_explored = task.options.state and task.options.state.is_explored
        opens_https = bool(task.options.record or login.headers or is_explored)
        self._live.use(web, route, opens_https=opens_https)
        if task.search:
            return self._search(task, task.search, redactor)
        render = functools.partial(self._render, task, web, route, redactor, folders.caught)
        return self._reuse.run(task, task.earlier, render, redactor) if task.earlier else render()

    def close(self) -> None:
        for renderer in list(self._renderers.values()):
            renderer.close()
        self._live.close()
        self._replaying.close()

    @functools.cached_property
    def _reuse(self) -> "Reuse":
        from rendler_executors.reusing.reuse import Reuse

        return Reuse(
            self._live,
            self._blobs,
            self._folders.hosts,
            lambda task: self._renderer(task, self._live).warm_up(task.options).version,
        )

    def _search(self, task: RenderTask, search: Search, redactor: Redactor) -> RenderResult:
        from rendler_executors.search import Searcher

        renderer = self._renderer(task, self._live)
        session = renderer.warm_up(task.options)
        return RenderResult(
            task_id=task.task_id,
            url=task.url,
            view=task.view.label,
            image_url=None,
            browser=session.version,
            fonts=session.fonts,
            found=Searcher(task, search, renderer, self._live, self._blobs, redactor).run(),
        )

    def _render(
        self, task: RenderTask, web: Upstream, route: Route, redactor: Redactor, caught: set[str]
    ) -> RenderResult:
        options, recorder, unrecorded = task.options, None, web
        if options.record:
            web = recorder = Recorder(web)
        web = keeping = Keeping(web, "/css")
        digests = self._digests.setdefault(task.view.browser, Digests())
        self._live.upstream = Digesting(web, digests, task.url) if options.keeps_cache_key else web
        rendering = self._in_browser(task, self._live, recorder)
        result = _without_blocked(stored_result(task, rendering, self._blobs, redactor), route)
        result = with_substitute_noted(result, task, rendering, redactor, caught)
        if recorder:
            exchanges = without_secrets(recorder.exchanges(), task.login, redactor)
            result = replace(result, traffic=self._traffic.put(exchanges, options))
        if rendering.styles and not result.error:
            self._live.upstream = unrecorded
            fetch = functools.partial(fetch_file, self._live, task)
            result = self._styles.keep(result, rendering.styles, keeping.bodies, fetch, redactor)
        if options.keeps_cache_key and not result.error:
            result = replace(
                result, cache_key=cache_key_of(task, rendering, result.resources, digests)
            )
        return self._with_faults(result, task, rendering, redactor)

    def _replay(self, task: RenderTask, visit: Visit) -> RenderResult:
        if self._ask is None:
            raise PageError(
                Why.EXECUTOR_FAILED(detail="The task names an archive, but no endpoint.")
            )
        # An archive's beacons reach nobody, and are a part of what it holds.
        replayer, route = Replayer(self._ask, visit), Route(blocked=task.options.route.blocked)
        self._replaying.upstream = keeping = Keeping(Blocking(replayer, route), "/css")
        try:
            rendering = self._in_browser(task, self._replaying)
        except PageError as error:
            why = Explanation.of_error(error).why
            if why.involves(Why.BROWSER_STATUS) and why.value("url") in replayer.missing_urls():
                gap = Why.LEADS_TO_GAP(Why.NOT_ARCHIVED(), url=why.value("url"))
                raise PageError(gap) from None
            raise
        finally:
            if replayer.trouble:
                raise replayer.trouble
        # A beacon's URL is new each time, so no archive can have it.
        resources = tuple(
            each
            for each in replayer.annotate(rendering.resources)
            if not (each.match is Match.MISSING and is_blocked(each.url, task.options.route))
        )
        result = stored_result(task, rendering, self._blobs, Redactor())
        result = replace(result, resources=resources, viewport=visit.viewport)
        if rendering.styles:
            bodies = keeping.bodies
            result = self._styles.keep(result, rendering.styles, bodies, lambda _: None, Redactor())
        return self._with_faults(_without_blocked(result, route), task, rendering, Redactor())

    def _with_faults(
        self, result: RenderResult, task: RenderTask, rendering: Rendering, redactor: Redactor
    ) -> RenderResult:
        if result.error or not (evidence := rendering.evidence):
            return result
        result, evidence = redactor.hide_in(result), evidence.redacted(redactor)
        store = functools.partial(self._blobs.put, suffix=".png")
        return with_faults(result, evidence, task.view.viewport, task.options.route, store)

    def _renderer(self, task: RenderTask, proxy: Proxy) -> Renderer:
        browser = task.view.browser
        return self._renderers.setdefault((browser, proxy), Renderer(browser, proxy))

    def _in_browser(
        self, task: RenderTask, proxy: Proxy, recorder: Recorder | None = None
    ) -> Rendering:
        viewport = (task.visit and task.visit.viewport) or task.view.viewport
        start_over = recorder.start_over if recorder else lambda: None
        return self._renderer(task, proxy).render(
            task.url, viewport, task.options, task.login, task.long_polls, start_over
        )


def _without_blocked(result: RenderResult, route: Route) -> RenderResult:
    resources = tuple(each for each in result.resources if not is_blocked(each.url, route))
    return replace(result, resources=resources)
