"""Loading one page after another in a browser that is kept running."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from msgspec.structs import replace

from rendler.auth.login import Login
from rendler.browser.capture.loading import Loader
from rendler.browser.capture.rendering import Loaded, Rendering, capture
from rendler.browser.capture.tab_pool import TabPool
from rendler.browser.drivers import installed, memory
from rendler.browser.drivers.chromium import Chromium
from rendler.browser.drivers.connection import CommandError
from rendler.browser.drivers.firefox import Firefox
from rendler.browser.drivers.grid.session import Grid
from rendler.browser.drivers.session import (
    START_SECONDS,
    BrowserStartError,
    FullSession,
    LocalSession,
    Session,
)
from rendler.browser.drivers.traffic import Traffic
from rendler.browser.drivers.webkit.session import WebKit
from rendler.common.errors import PageError
from rendler.common.wording import byte_size
from rendler.model.plan import RenderOptions
from rendler.model.reasons import Explanation, Why
from rendler.model.views import Browser, BrowserType, Viewport
from rendler.net.proxy import Proxy
from rendler.web import urls

_T = TypeVar("_T")
_STEP_SECONDS = 30
_SESSIONS: dict[BrowserType, Callable[[str, Proxy, RenderOptions], Session]] = {
    BrowserType.CHROMIUM: Chromium,
    BrowserType.FIREFOX: Firefox,
    BrowserType.WEBKIT: WebKit,
    BrowserType.GRID: Grid,
}


class Renderer:
    """Keeps one browser running, and replaces it when it hangs or dies."""

    def __init__(self, browser: Browser, proxy: Proxy) -> None:
        self._browser = browser
        self._proxy = proxy
        self._session: Session | None = None
        self._tabs: TabPool | None = None

    def open(self, viewport: Viewport, options: RenderOptions, login: Login | None) -> Session:
        """With a new, blank tab whose clock runs in real time."""
        options = replace(options, is_interactive=True)
        self._begin(session := self.warm_up(options))
        session.open_tab(viewport, options, login)
        return session

    def _begin(self, session: Session) -> None:
        session.traffic = Traffic(self._proxy.failure)
        session.connection.allow(START_SECONDS)

    def render(
        self,
        url: str,
        viewport: Viewport,
        options: RenderOptions,
        login: Login | None = None,
        long_polls: Iterable[str] = (),
        on_second_load: Callable[[], None] = lambda: None,
    ) -> Rendering:
        return self.visit(capture, url, viewport, options, login, long_polls, on_second_load)

    def visit(
        self,
        use: Callable[[Loaded], _T],
        url: str,
        viewport: Viewport,
        options: RenderOptions,
        login: Login | None = None,
        long_polls: Iterable[str] = (),
        on_second_load: Callable[[], None] = lambda: None,
    ) -> _T:
        """What `use` makes of the page, once that is ready for its screenshot."""
        # A browser that does not start is no fault of the page.
        session = self.warm_up(options)
        tabs = self._tabs if options.reuses_tab and options.scripts else None
        with self._naming_failures(session, options):
            self._begin(session)
            if tabs:
                tabs.open(urls.origin(url), viewport, options, login)
            else:
                session.open_tab(viewport, options, login)
            loader = Loader(session, url, viewport, options, long_polls)
            if again := loader.load(options, login, may_repeat=True):
                tabs = None
                session.close_tab()
                self._proxy.reset()
                on_second_load()
                self._begin(session)
                session.open_tab(viewport, again, login)
                loader.load(again, login, may_repeat=False)
            result = use(Loaded(session, url, viewport, again or options, loader))
        self._clean_up(tabs)
        return result

    def in_blank_tab(
        self, use: Callable[[Session], _T], viewport: Viewport, options: RenderOptions
    ) -> _T:
        with self._naming_failures(session := self.warm_up(options), options):
            self._begin(session)
            session.open_tab(viewport, replace(options, is_interactive=True))
            result = use(session)
        self._clean_up()
        return result

    @contextlib.contextmanager
    def _naming_failures(self, session: Session, options: RenderOptions) -> Iterator[None]:
        """As PageError, once the tab or the browser is closed."""
        try:
            yield
        except TimeoutError:
            self.close()
            raise PageError(Why.PAGE_TIMEOUT(limit=options.timeout)) from None
        except OSError:
            self.close()
            raise PageError(_why_it_died(session)) from None
        except CommandError as error:
            self._clean_up()
            raise PageError(Why.CAPTURE_FAILED(text=error)) from None
        except Exception:
            self._clean_up()
            raise

    def dump(self, url: str, viewport: Viewport, options: RenderOptions) -> Rendering:
        """As `render`, for a URL that no crawl has found to be a page."""
        rendering = self.render(url, viewport, options)
        if not rendering.vdom.partition("\n")[2].startswith("document"):
            raise PageError(f"{rendering.url} is not an HTML page.")
        return rendering

    def close(self) -> None:
        session, self._session = self._session, None
        if session:
            session.close()
        self._proxy.reset()

    def warm_up(self, options: RenderOptions) -> Session:
        if self._session and not self._session.suits(options):
            self.close()
        if self._session is None:
            self._session = session = self._start(options)
            self._tabs = TabPool(session) if isinstance(session, FullSession) else None
        return self._session

    def _start(self, options: RenderOptions) -> Session:
        # A browser that does not start ends the run, so it gets a second attempt.
        program, session = installed.program_of(self._browser), _SESSIONS[self._browser.engine]
        with contextlib.suppress(BrowserStartError):
            return session(program, self._proxy, options)
        return session(program, self._proxy, options)

    def _clean_up(self, tabs: TabPool | None = None) -> None:
        if self._session:
            try:
                self._session.connection.allow(_STEP_SECONDS)
                (tabs.release if tabs else self._session.close_tab)()
            except (OSError, CommandError):
                self.close()
        self._proxy.reset()


def _why_it_died(session: Session) -> Explanation:
    if isinstance(session, LocalSession) and session.process.is_out_of_memory:
        return Why.OUT_OF_MEMORY(limit=byte_size(memory.limit()))
    return Why.BROWSER_CRASHED()
