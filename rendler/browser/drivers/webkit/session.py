"""WebKit, through the host beside this file."""

import contextlib
import json
import os
import secrets
import sys
import time
from collections.abc import Iterator

import msgspec

from rendler.auth.login import Cookie, Login
from rendler.browser.drivers import resource_types
from rendler.browser.drivers.connection import CommandError, Json
from rendler.browser.drivers.session import LocalSession
from rendler.browser.drivers.stitching import detach, screenshot_by_scrolling
from rendler.browser.scripts import script
from rendler.browser.scripts.preloading import first_scripts
from rendler.common import images
from rendler.common.errors import InputError, PageError
from rendler.model.captures import Resource
from rendler.model.plan import ColorScheme, RenderOptions
from rendler.model.reasons import Why
from rendler.model.views import Box, Viewport

_ENVIRONMENT = {
    "DBUS_SESSION_BUS_ADDRESS": "disabled:",
    "GDK_BACKEND": "x11",
    "GDK_SCALE": "1",
    "GTK_THEME": "",
    "GSETTINGS_BACKEND": "memory",
    "NO_AT_BRIDGE": "1",
    "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
    "WEBKIT_DISABLE_DMABUF_RENDERER": "1",
    "WEBKIT_SKIA_ENABLE_CPU_RENDERING": "1",
}
_LONGEST_SIDE = 32_767  # of a cairo surface
_MOST_PIXELS = 2 * 1280 * _LONGEST_SIDE
_FRAME_SECONDS = 1
_SANDBOXED = "Cannot execute JavaScript in this document"


class WebKit(LocalSession):
    def _start(self, program: str) -> None:
        self._frames: set[str] = set()
        self._is_open = False
        command = [sys.executable, "-P", "-m", "rendler.browser.drivers.webkit.host"]
        # HOME changes, and with it where Python looks. GStreamer may fetch by itself.
        paths = {"PYTHONPATH": os.pathsep.join(sys.path), "http_proxy": self.proxy.url}
        self._start_with_pipe(command, _ENVIRONMENT | paths | {"no_proxy": ""})
        self.version = f"WebKitGTK {self.connection.call('version')['version']}"

    def open_tab(
        self, viewport: Viewport, options: RenderOptions, login: Login | None = None
    ) -> None:
        if not options.scripts:  # Ours would not run either.
            raise InputError("--no-js needs chromium or firefox.")
        self._viewport, self._is_open = viewport, True
        params = {
            "context": {
                "proxy": self.proxy.url,
                "trusts_all": self.proxy.opens_https,
                "languages": options.languages,
            },
            "view": {
                "user_agent": options.user_agent,
                "is_dark": options.color_scheme is ColorScheme.DARK,
            },
            "content": {
                "scripts": first_scripts(options, login),
                "isolated": script("webkit/frames.js") + script("webkit/first-frames.js"),
                "style": script("webkit/content.css"),
            },
            "size": (viewport.width, viewport.height),
        }
        self.connection.call("open", params)
        for cookie in login.cookies if login else ():
            fields = msgspec.structs.asdict(cookie) | {"same_site": cookie.valid_same_site}
            with contextlib.suppress(CommandError):
                self.connection.call("add_cookie", fields)

    def cookies(self) -> tuple[Cookie, ...]:
        return tuple(Cookie(**each) for each in self.connection.call("cookies")["cookies"])

    def close_tab(self) -> None:
        self._frames, self._is_open = set(), False
        self.connection.call("close")

    def navigate(self, url: str) -> None:
        self.connection.call("navigate", {"url": url})

    def evaluate(self, expression: str, *, isolated: bool, frame: str | None = None) -> str:
        params = {"expression": expression, "isolated": isolated, "frame": frame}
        try:
            return str(self.connection.call("evaluate", params)["value"])
        except CommandError as error:
            if str(error) == _SANDBOXED and (document := self.traffic.document) and document.status:
                raise PageError(Why.SANDBOXED()) from None
            raise

    def frame_of(self, expression: str, parent: str | None) -> str:
        name = f"rendler-{secrets.token_hex(16)}"
        greeting = f"{expression}.contentWindow.postMessage({json.dumps(name)}, '*')"
        self.evaluate(greeting, isolated=True, frame=parent)
        give_up_at = time.monotonic() + _FRAME_SECONDS
        while name not in self._frames:
            if time.monotonic() > give_up_at:
                raise CommandError("The frame runs no scripts.")
            self.connection.listen(0.005)
        return name

    def resources(self) -> tuple[Resource, ...]:
        resource_types.name_types(self)
        return super().resources()

    def screenshot(self, area: Box, page: Box, seconds: float) -> bytes:
        if max(page) > _LONGEST_SIDE or page.width * page.height > _MOST_PIXELS:
            return screenshot_by_scrolling(self, self._screen, self._viewport, area, seconds)
        self.connection.allow(seconds)
        with self._snapshot(whole=False) as screen:
            if (area.width, area.height) == (screen.columns, screen.rows):
                return images.overlay([screen], area.width, area.height)
            # For the whole document, WebKit places what is fixed as if the window were that large.
            detach(self)
            with self._snapshot(whole=True) as whole:
                return images.overlay([whole, screen], area.width, area.height)

    def _screen(self) -> bytes:
        with self._snapshot(whole=False) as screen:
            return images.overlay([screen], screen.columns, screen.rows)

    @contextlib.contextmanager
    def _snapshot(self, *, whole: bool) -> Iterator[images.Bitmap]:
        path = self.process.folder / f"snapshot-{whole}"
        shape = self.connection.call("snapshot", {"whole": whole, "path": str(path)})
        yield images.Bitmap(path, shape["stride"] // 4, shape["height"])
        path.unlink()

    def _on_event(self, event: Json) -> None:
        params = event["params"]
        match event["method"] if self._is_open else None:
            case "started":
                guess = resource_types.type_by_request(params["url"], params["accept"] or "")
                type_ = "document" if params["is_document"] else guess
                self.traffic.started(params["key"], params["url"], type_)
            case "responded":
                self.traffic.responded(**params)
            case "ended":
                self.traffic.ended(**params)
            case "frame":
                self._frames.add(params["name"])
            case "crashed":
                raise ConnectionError
