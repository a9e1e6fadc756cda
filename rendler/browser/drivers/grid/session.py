"""A Grid's browser. Each page gets a new WebDriver session: nothing else clears all state."""

import base64
import contextlib
import hashlib
import json
import time
from collections.abc import Sequence
from typing import Any

from rendler.auth.login import Cookie, Login
from rendler.browser.drivers import resource_types
from rendler.browser.drivers.connection import CommandError, Connection, Json, WebSocketChannel
from rendler.browser.drivers.grid import address, compatibility, refusals
from rendler.browser.drivers.grid.capabilities import capabilities
from rendler.browser.drivers.grid.channel import GridChannel
from rendler.browser.drivers.grid.proxy import BLANK_PATH, GridProxy, addresses_for
from rendler.browser.drivers.input import Pointer, Stroke, key_actions, pointer_actions
from rendler.browser.drivers.session import START_SECONDS, BrowserStartError, Session
from rendler.browser.drivers.stitching import Shot
from rendler.browser.scripts import script
from rendler.browser.scripts.preloading import storage_script, watch_script
from rendler.common import images
from rendler.common.errors import RendlerError
from rendler.model.captures import Resource
from rendler.model.plan import RenderOptions
from rendler.model.views import Viewport
from rendler.net.proxy import Proxy
from rendler.net.read_only import ReadOnly
from rendler.web import urls

_QUEUE_SECONDS = 330  # Selenium lets a request wait five minutes for a free browser.
_NEW_NODE_SECONDS = 60  # A Grid that lacks the browser may start a node for it.
_PROBE_SECONDS = 5
_WATCH = (
    "if (!window.__rendler && document.readyState !== 'loading') {{ {}; {}; }}"
    "if (/^(chrome-error|about:(net|cert)error)/.test(document.documentURI)) return 'error page';"
)


class Grid(Session):
    def __init__(self, url: str, proxy: Proxy, options: RenderOptions) -> None:
        super().__init__(proxy)
        self._base, self._requested = address.split(url)
        self.fonts = hashlib.sha256(url.encode()).hexdigest()[:12]  # They are that Grid's own.
        self._channel = GridChannel(self._base)
        self.connection = Connection(self._channel, self._on_event)
        self._is_open, self._frame, self._script_deadline = False, "[]", 0.0
        self._grid_proxy: GridProxy | None = None
        self._bidi: Connection | None = None
        try:
            self.connection.allow(START_SECONDS)
            self._offered: list[str] = self._command("browsers")  # until it has given one
            self._find_proxy_address(options)
        except (OSError, CommandError) as error:
            self.close()
            reason = str(error) or "it does not answer in time."
            raise BrowserStartError(f"The Grid {self._base} gives no browser: {reason}") from error
        except RendlerError:
            self.close()
            raise

    def _find_proxy_address(self, options: RenderOptions) -> None:
        """Leaves a session open, for the first tab."""
        self._opened_with = options
        for each in addresses_for(self._base):
            self._grid_proxy = GridProxy(self.proxy, each, self._channel.emit)
            with contextlib.suppress(CommandError):  # It takes no proxy, or cannot reach this.
                if self._begin(options):
                    return
            self.close_tab()
            self._close_proxy()
        self._begin(options)

    def _begin(self, options: RenderOptions) -> bool:
        """Start a WebDriver session. False if its browser does not reach our proxy."""
        grid_proxy = self._grid_proxy
        proxy = grid_proxy.proxy.url.removeprefix("http://") if grid_proxy else None
        requested = capabilities(self._base, options, proxy, self._requested)
        self._start(requested)
        if grid_proxy is None:
            return True
        grid_proxy.admitted = None
        self._go(grid_proxy.probe_url, _PROBE_SECONDS)
        return grid_proxy.admitted is not None

    def _start(self, requested: Json) -> None:
        """Raises RendlerError where asking again would only be another long wait."""
        is_missing = refusals.is_missing(self._requested, self._offered)
        self.connection.allow(_NEW_NODE_SECONDS if is_missing else _QUEUE_SECONDS)
        try:
            started = self._command("start", **requested)
        except (CommandError, TimeoutError) as error:
            if reason := refusals.explain(error, self._requested, self._offered):
                raise RendlerError(f"The Grid {self._base} gives no browser: {reason}") from error
            raise
        self._is_open, self._frame, self._offered = True, "[]", []
        self.version, self._bidi_url = started["version"], started["bidi_url"]
        self.lacks_backdrop_filters = self.version.lower().startswith("firefox")

    def open_tab(
        self, viewport: Viewport, options: RenderOptions, login: Login | None = None
    ) -> None:
        if refusal := compatibility.refusal(
            self._base, options, login, has_proxy=bool(self._grid_proxy)
        ):
            raise RendlerError(f"The browser at {self._base} {refusal}")
        if options != self._opened_with:
            self.close_tab()
        self._opened_with, self._viewport, self._login = options, viewport, login
        if not (self._is_open or self._begin(options)):
            raise CommandError("This time it has not reached Rendler's proxy.")
        self._go("about:blank", START_SECONDS)
        self._preload(options)
        self.resize(viewport)

    def resize(self, viewport: Viewport) -> None:
        self._viewport, options = viewport, self._opened_with
        if refusal := compatibility.fit_window(self._command, self._run, viewport, options):
            raise RendlerError(f"The browser at {self._base} {refusal}")

    def _preload(self, options: RenderOptions) -> None:
        """Only WebDriver BiDi runs a script before the page's own. Without it, ours comes late."""
        if self._bidi_url:
            with contextlib.suppress(OSError, CommandError):  # It may name a host behind the Grid.
                self._bidi = Connection(WebSocketChannel(self._bidi_url))
                self._bidi.allow(START_SECONDS)
                source = f"() => ({watch_script(options)}, {script('preload/grid-style.js')})"
                self._bidi.call("script.addPreloadScript", {"functionDeclaration": source})

    def cookies(self) -> tuple[Cookie, ...]:
        """WebDriver gives only those of the page that is open."""
        return tuple(map(Cookie.from_json, self._command("cookies")))

    def close_tab(self) -> None:
        was_open, self._is_open = self._is_open, False
        self._close_bidi()
        if self._grid_proxy:
            self._grid_proxy.admitted = None
            self._grid_proxy.proxy.reset()
        if was_open:
            self._command("quit")

    def close(self) -> None:
        self._close_bidi()
        self.connection.close()
        self._close_proxy()

    def _close_bidi(self) -> None:
        bidi, self._bidi = self._bidi, None
        if bidi:
            bidi.close()

    def _close_proxy(self) -> None:
        grid_proxy, self._grid_proxy = self._grid_proxy, None
        if grid_proxy:
            grid_proxy.proxy.close()

    def navigate(self, url: str) -> None:
        if self._grid_proxy is None and urls.is_loopback(url) and not urls.is_loopback(self._base):
            raise RendlerError(f"The browser at {self._base} cannot reach this machine for {url}")
        if (login := self._login) and login.is_for(url):
            self._login = None
            self._log_in(login, url)
        if self._grid_proxy:
            self._grid_proxy.document = url.partition("#")[0]
        self._go(url, self._seconds_left())

    def _seconds_left(self) -> float:
        """For the driver, which takes no other command while one runs, not even to quit."""
        return max(0, self.connection.deadline - time.monotonic()) + 1

    def _log_in(self, login: Login, url: str) -> None:
        """WebDriver sets cookies only for the page that is open."""
        self._go(
            urls.origin(url) + (BLANK_PATH if self._grid_proxy else "/robots.txt"), START_SECONDS
        )
        for each in login.cookies:
            fields = each.to_json()
            if not each.domain.startswith("."):
                del fields["domain"]
            if each.is_for(urls.origin(url) + each.path):
                with contextlib.suppress(CommandError):
                    self._command("add cookie", cookie=fields)
        self._run(f"return {storage_script(login)}")
        self._go("about:blank", START_SECONDS)

    def _go(self, url: str, seconds: float) -> None:
        self._command("timeouts", pageLoad=round(1000 * seconds))
        self._command("navigate", url=url)

    def evaluate(self, expression: str, *, isolated: bool, frame: str | None = None) -> str:
        """WebDriver has no isolated world."""
        self._enter(frame or "[]")
        late = watch_script(self._opened_with, is_late=True), script("preload/grid-style.js")
        watch = "" if isolated else _WATCH.format(*late)
        reply = self._run(f"{watch} return Promise.resolve(({expression}\n)).then(x => '' + x)")
        if reply == "error page" and not isolated:
            self._note_error_page()
            raise CommandError("It shows an error page.")
        if reply is None:
            raise CommandError("A dialog interrupted the script.")
        return str(reply)

    def _note_error_page(self) -> None:
        url = self._command("current url").partition("#")[0]
        self.traffic.retype({url: "document"})
        if url not in self.traffic.types():  # Without the proxy, this is all that is known.
            self.traffic.started("page", url, "document")
            self.traffic.ended("page", "it shows an error page")

    def frame_of(self, expression: str, parent: str | None) -> str:
        """A frame's name is the elements that lead to it."""
        self._enter(parent or "[]")
        return json.dumps([*json.loads(parent or "[]"), self._run(f"return {expression}")])

    def _enter(self, frame: str) -> None:
        if frame != self._frame:
            self._frame = ""
            for element in (None, *json.loads(frame)):
                self._command("frame", id=element)
            self._frame = frame

    def point(self, pointer: Pointer) -> None:
        self._enter("[]")
        self._command("actions", actions=pointer_actions(pointer))

    def press(self, strokes: Sequence[Stroke]) -> None:
        self._enter("[]")
        self._command("actions", actions=key_actions(strokes))

    def make_read_only(self) -> ReadOnly:
        assert self._grid_proxy, "compatibility.py refuses --explore without it"
        self._grid_proxy.proxy.mute_tunnels()
        return super().make_read_only()

    def resources(self) -> tuple[Resource, ...]:
        if self._grid_proxy is None:
            for url, _, status in resource_types.entries(self):
                if url.endswith("/favicon.ico"):
                    continue
                self.traffic.started(url, url, resource_types.type_by_request(url, ""))
                self.traffic.responded(url, status)
                self.traffic.ended(url)
        resource_types.name_types(self)
        return super().resources()

    def screenshot(self, shot: Shot, seconds: float) -> bytes:
        self.evaluate(f"({script('grid-scrollbars.js')})()", isolated=True)
        return super().screenshot(shot, seconds)

    def screen(self) -> images.Pixels:
        self._run("return document.documentElement.animate(null, 35).finished.then(() => '')")
        return images.decode(base64.b64decode(self._command("screenshot")), self._viewport.width)

    def _run(self, body: str) -> Any:
        if self._script_deadline != self.connection.deadline:
            self._script_deadline = self.connection.deadline
            self._command("timeouts", script=round(1000 * self._seconds_left()))
        return self._command("script", script=body, args=[])

    def _command(self, name: str, /, **params: Any) -> Any:
        return self.connection.call(name, params)["value"]

    def _on_event(self, event: Json) -> None:
        if event["method"] == "lost":
            raise ConnectionError(event["params"]["reason"])
        if self._is_open:
            getattr(self.traffic, event["method"])(**event["params"])
