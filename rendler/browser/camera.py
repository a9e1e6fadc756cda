"""Taking one page in a warm browser: load, settle, read, photograph."""

import contextlib
import time
from collections.abc import Callable
from dataclasses import dataclass

from rendler import urls
from rendler.browser import installed, memory
from rendler.browser.chromium import Chromium
from rendler.browser.connection import CommandError
from rendler.browser.firefox import Firefox
from rendler.browser.grid.session import Grid
from rendler.browser.notes import Notes, take_notes
from rendler.browser.preparing import check_logged_in, prepare
from rendler.browser.reading import Reader
from rendler.browser.session import (
    START_SECONDS,
    BrowserStartError,
    FullSession,
    LocalSession,
    Session,
)
from rendler.browser.settle import freeze, settle
from rendler.browser.spare_tabs import Purpose, SpareTabs
from rendler.browser.summarizing import summarize
from rendler.browser.touring import tour
from rendler.browser.traffic import Traffic
from rendler.browser.webkit.session import WebKit
from rendler.errors import PageError
from rendler.login import Login
from rendler.model import MAX_TITLE, Box, Browser, Engine, Resource, Viewport
from rendler.net.proxy import Proxy
from rendler.plan import RenderOptions
from rendler.substitutes.summary import Summary
from rendler.wording import byte_size, http_status, shorten

MAX_WIDTH = 8_000
MAX_HEIGHT = 500_000
MAX_PIXELS = 1280 * MAX_HEIGHT

# Loading may use this share of the time limit before late resources are given up.
_LOADING_SHARE = 0.8
_STEP_SECONDS = 30
_SESSIONS: dict[Engine, Callable[[str, Proxy, RenderOptions], Session]] = {
    Engine.CHROMIUM: Chromium,
    Engine.FIREFOX: Firefox,
    Engine.WEBKIT: WebKit,
    Engine.GRID: Grid,
}


@dataclass(frozen=True)
class Shot:
    url: str  # of the document, after redirects
    png: bytes  # empty if no picture was asked for
    cut: bool
    title: str
    text: str
    crawler_text: str
    unplaced: tuple[str, ...]
    vdom: str
    vdom_milliseconds: float
    links: tuple[str, ...]
    masks: tuple[Box, ...]
    widgets: tuple[Box, ...]
    resources: tuple[Resource, ...]
    browser: str
    fonts: str
    summary: Summary | None = None  # with a picture
    notes: Notes | None = None  # with `notes_basis`


class Camera:
    """Keeps one browser warm, and replaces it when it hangs or dies."""

    def __init__(self, browser: Browser, proxy: Proxy) -> None:
        self._browser = browser
        self._proxy = proxy
        self._session: Session | None = None
        self._tabs: SpareTabs | None = None

    def open(self, viewport: Viewport, options: RenderOptions, login: Login | None) -> Session:
        """With a new, blank tab."""
        self._begin(session := self.warm_up(options))
        session.open_tab(viewport, options, login)
        return session

    def _begin(self, session: Session) -> None:
        session.traffic = Traffic(self._proxy.failure)
        session.connection.allow(START_SECONDS)

    def shoot(
        self, url: str, viewport: Viewport, options: RenderOptions, login: Login | None = None
    ) -> Shot:
        # A browser that does not start is no fault of the page.
        session = self.warm_up(options)
        tabs = self._tabs if options.reuses_tab and options.scripts else None
        try:
            self._begin(session)
            if tabs:
                tabs.open(Purpose(urls.origin(url), viewport, options, login))
            else:
                session.open_tab(viewport, options, login)
            _load(session, url, options, login)
            shot = _take(session, url, options)
        except TimeoutError:
            self.close()
            raise PageError(
                f"The page did not finish in {options.timeout:g} s (see --timeout)."
            ) from None
        except OSError:
            self.close()
            raise PageError(_why_it_died(session)) from None
        except CommandError as error:
            self._tidy()
            raise PageError(f"The browser could not capture the page: {error}") from None
        except PageError:
            self._tidy()
            raise
        self._tidy(tabs)
        return shot

    def dump(self, url: str, viewport: Viewport, options: RenderOptions) -> Shot:
        """As `shoot`, for a URL that no crawl has found to be a page."""
        shot = self.shoot(url, viewport, options)
        if not shot.vdom.partition("\n")[2].startswith("document"):
            raise PageError(f"{shot.url} is not an HTML page.")
        return shot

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
            self._tabs = SpareTabs(session) if isinstance(session, FullSession) else None
        return self._session

    def _start(self, options: RenderOptions) -> Session:
        # A browser that does not start ends the run, so one mishap must not count as that.
        program, session = installed.program_of(self._browser), _SESSIONS[self._browser.engine]
        with contextlib.suppress(BrowserStartError):
            return session(program, self._proxy, options)
        return session(program, self._proxy, options)

    def _tidy(self, tabs: SpareTabs | None = None) -> None:
        if self._session:
            try:
                self._session.connection.allow(_STEP_SECONDS)
                (tabs.put_away if tabs else self._session.close_tab)()
            except (OSError, CommandError):
                self.close()
        self._proxy.reset()


def _why_it_died(session: Session) -> str:
    if isinstance(session, LocalSession) and session.process.is_out_of_memory:
        return f"The page ran out of memory: a browser may use {byte_size(memory.limit())}."
    return "The browser crashed."


def _load(session: Session, url: str, options: RenderOptions, login: Login | None) -> None:
    give_up_at = time.monotonic() + options.timeout * _LOADING_SHARE
    session.connection.allow(options.timeout)
    try:
        session.navigate(url)
    except CommandError:
        session.connection.listen(0.1)  # The request's own events give a better reason.
        _check_document(session.traffic)
        raise
    settle(session, give_up_at)
    _check_document(session.traffic)
    if (options.wait_for or options.script) and login and login.should_pass_login_pages(url):
        check_logged_in(session, url)  # On a login page these would fail, and hide the cause.
    prepare(session, options, give_up_at)
    tour(session, give_up_at)
    session.connection.listen(options.delay)
    _check_document(session.traffic)


def _check_document(traffic: Traffic) -> None:
    document = traffic.document
    if document and document.error:
        raise PageError(f"The browser could not load {document.url}: {document.error}.")
    if document and (status := document.status or 0) >= 400:
        reason = f"{document.url} answered the browser with {http_status(status)}."
        raise PageError(reason, status=status)


def _take(session: Session, url: str, options: RenderOptions) -> Shot:
    allowance = max(options.timeout, _STEP_SECONDS)
    session.connection.allow(allowance)
    resources, is_all_listed = session.resources(), not session.traffic.has_unlisted()
    _check_document(session.traffic)
    whims = freeze(session)
    reading = Reader(session, options).read()
    summary = summarize(session) if options.picture else None

    width = min(reading.width, MAX_WIDTH)
    height = min(reading.height, MAX_HEIGHT, MAX_PIXELS // width)
    page = Box(-reading.left, 0, reading.left + reading.width, reading.height)
    png = session.photograph(Box(0, 0, width, height), page, allowance) if options.picture else b""
    document = session.traffic.document
    session.connection.allow(_STEP_SECONDS)
    has_notes = options.notes_basis and is_all_listed
    return Shot(
        url=(document and urls.canonical(document.url.partition("#")[0])) or url,
        png=png,
        cut=(width, height) != (reading.width, reading.height)
        or (reading.vertical and reading.left > 0),
        title=shorten(reading.title, MAX_TITLE),
        text=reading.text,
        crawler_text=reading.crawler_text,
        unplaced=urls.canonical_links(reading.unplaced),
        vdom=reading.vdom,
        vdom_milliseconds=reading.vdom_milliseconds,
        links=urls.page_links(reading.links),
        masks=reading.masks,
        widgets=reading.widgets,
        resources=resources,
        browser=session.version,
        fonts=session.fonts,
        summary=summary,
        notes=take_notes(session, url, resources, whims) if has_notes else None,
    )
