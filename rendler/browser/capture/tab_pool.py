"""Reusing a tab if nothing of its last page is left in it. That saves half of a page's cost."""

import contextlib
import time
from dataclasses import dataclass

from msgspec.structs import replace

from rendler.auth.login import Cookie, Login
from rendler.browser.drivers.connection import CommandError
from rendler.browser.drivers.session import FullSession
from rendler.model.plan import RenderOptions
from rendler.model.views import Viewport
from rendler.web import urls

_LEAVING_SECONDS = 2
_MOST_TABS = 4  # two sites at two sizes
_MOST_PAGES = 50  # since a content process keeps some of the memory that it has had


@dataclass(frozen=True)
class _Key:
    """Pages share a tab only if this is equal. So one site never meets what another has cached."""

    origin: str
    viewport: Viewport
    options: RenderOptions
    login: Login | None
    takes_input: bool
    opens_https: bool


@dataclass
class _Tab:
    key: _Key
    handle: object
    cookies: frozenset[Cookie]  # those that it began with
    pages: int = 0


class TabPool:
    def __init__(self, session: FullSession) -> None:
        self._session = session
        self._idle: list[_Tab] = []  # the longest unused first
        self._open: _Tab | None = None

    def open(
        self, origin: str, viewport: Viewport, options: RenderOptions, login: Login | None
    ) -> None:
        session, of_any_state = self._session, replace(options, state=None, explores=False)
        key = _Key(
            origin, viewport, of_any_state, login, options.has_steps, session.proxy.opens_https
        )
        tab = next((each for each in self._idle if each.key == key), None)
        if tab:
            self._idle.remove(tab)
            session.resume(tab.handle)
            if frozenset(session.cookies()) != tab.cookies:
                # What the cache holds may have set these cookies, or may depend on them.
                session.bypass_cache()
                session.set_cookies(key.login)
        else:
            session.open_tab(viewport, options, login)
            tab = _Tab(key, session.tab, frozenset(session.cookies()))
        self._open = tab

    def release(self) -> None:
        """After a successful capture. In doubt, the tab is closed."""
        session, tab = self._session, self._open
        assert tab
        tab.pages += 1
        tab.handle = session.tab  # It may have been resized.
        if tab.pages >= _MOST_PAGES or not self._wipe(tab.key.origin):
            session.close_tab()
            return
        self._idle.append(tab)
        if len(self._idle) > _MOST_TABS:
            session.resume(self._idle.pop(0).handle)
            session.close_tab()

    def _wipe(self, origin: str) -> bool:
        """preload/reset-tab.js sees only one document, so there must have been no other."""
        session = self._session
        if [urls.origin(each) for each in session.traffic.documents()] != [origin]:
            return False
        try:
            state = session.evaluate("__rendlerLeave()", isolated=False)
            if state not in ("clean", "uncached"):
                return False
            # Chromium does not report the redirects of a file that is in its cache.
            if state == "uncached" or session.traffic.has_redirected_files():
                session.bypass_cache()
        except CommandError:
            return False
        give_up_at = time.monotonic() + _LEAVING_SECONDS
        while time.monotonic() < give_up_at:
            with contextlib.suppress(CommandError):
                if session.evaluate("location.href", isolated=False) == "about:blank":
                    return True
            session.connection.listen(0.005)
        return False
