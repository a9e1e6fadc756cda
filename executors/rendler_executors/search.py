"""A render task that looks for the causes of findings."""

import functools
import gzip
from collections.abc import Sequence

from rendler.auth.redaction import Redactor
from rendler.browser.capture.renderer import Renderer
from rendler.browser.capture.rendering import Loaded
from rendler.browser.capture.styles import parse_styles, read_styles
from rendler.causes.harmful import is_styled
from rendler.causes.page import StyledPage
from rendler.causes.search import TabSearch
from rendler.causes.support import dropped_by
from rendler.causes.tab import TrialTab
from rendler.common.errors import PageError, RendlerError
from rendler.model.captures import Capture
from rendler.model.causes import Cause
from rendler.model.findings import Finding, FindingKind
from rendler.model.searches import Dropped, Search, SearchResult
from rendler.model.views import Viewport
from rendler.net.bodies import Keeping
from rendler.net.proxy import Proxy
from rendler.net.trying import Trying
from rendler.store.blobs import Blobs
from rendler_executors.messages import RenderTask
from rendler_executors.styles import fetch_file

_SECONDS = 20  # for the trials in one tab
_MOST_WIDTHS = 4  # at which `lint` has a page loaded


class Searcher:
    def __init__(
        self,
        task: RenderTask,
        search: Search,
        renderer: Renderer,
        proxy: Proxy,
        blobs: Blobs,
        redactor: Redactor,
    ) -> None:
        self._task, self._search, self._renderer = task, search, renderer
        self._proxy, self._web, self._blobs, self._redactor = proxy, proxy.upstream, blobs, redactor

    def run(self) -> SearchResult:
        """Raises only PageError, since no search is worth the end of a run."""
        try:
            return self._result()
        except RendlerError as error:
            raise PageError(error) from None

    def _result(self) -> SearchResult:
        search = self._search
        dropped = self._dropped() if search.is_across_browsers else None
        by_width: dict[int | None, list[Finding]] = {}
        for each in search.findings:
            if not each.is_fault or is_styled(each) or each.kind is FindingKind.SCRIPT:
                by_width.setdefault(each.worst_width, []).append(each)
        causes: dict[Finding, Cause | None] = {}
        for width, findings in list(by_width.items())[:_MOST_WIDTHS]:
            viewport = self._task.view.viewport
            viewport = Viewport(width, viewport.height) if width else viewport
            causes |= zip(findings, self._causes(findings, viewport, dropped), strict=False)
        return SearchResult(tuple(map(causes.get, search.findings)), dropped)

    def _dropped(self) -> Dropped:
        if (page := self._kept(self._search.own)) is None:
            return {}
        task = self._task
        return self._renderer.in_blank_tab(
            lambda session: dropped_by(session, page), task.view.viewport, task.options
        )

    def _kept(self, capture: Capture | None) -> StyledPage | None:
        if not (capture and capture.styles):
            return None
        styles = parse_styles(gzip.decompress(self._blobs.get(capture.styles)))
        files = {url: self._blobs.get(name) for url, name in capture.stylesheets.items()}
        return StyledPage.of(capture.redirect or capture.url, styles, files)

    def _causes(
        self, findings: Sequence[Finding], viewport: Viewport, dropped: Dropped | None
    ) -> list[Cause | None]:
        task, search, proxy, hide = self._task, self._search, self._proxy, self._redactor.hide_bytes
        trying = Trying(self._web)
        scripts = ["javascript"] * bool(search.own.script_errors)
        proxy.upstream = keeping = Keeping(trying, "/css", "/html", "/xhtml+xml", *scripts)
        proxy.opens_https = True

        def try_edits(loaded: Loaded) -> TabSearch | None:
            if (styles := read_styles(loaded.session)) is None:
                return None
            sides = (
                loaded.session.traffic.resources(),
                search.other.resources if search.other else (),
            )
            own, others = ([each.url for each in side] for side in sides)
            trying.restrict(own, others, is_other_live=search.is_other_live)
            files = {url: hide(body) for url, body in list(keeping.bodies.items())}
            page = StyledPage.of(loaded.document_url, parse_styles(hide(styles.encode())), files)
            fetch = functools.partial(fetch_file, proxy, task)
            found = TabSearch(
                search, TrialTab(loaded, _SECONDS), page, files, self._blobs.get, fetch
            )
            found.run(findings, None if dropped is not None else self._kept(search.other), dropped)
            return found

        found = self._renderer.visit(
            try_edits, task.url, viewport, task.options, task.login, task.long_polls
        )
        proxy.upstream = self._web
        return list(found.causes(findings)) if found else []
