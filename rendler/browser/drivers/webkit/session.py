"""WebKit, through the host beside this file."""

import contextlib
import json
import os
import secrets
import sys
import time
from collections.abc import Callable, Sequence

import msgspec

from rendler.auth.login import Cookie, Login
from rendler.browser.drivers import resource_types
from rendler.browser.drivers.connection import CommandError, Json
from rendler.browser.drivers.input import Pointer, Stroke
from rendler.browser.drivers.session import LocalSession
from rendler.browser.scripts import script
from rendler.browser.scripts.preloading import first_scripts
from rendler.common import images
from rendler.common.errors import InputError, PageError
from rendler.model.captures import Resource
from rendler.model.plan import RenderOptions
from rendler.model.reasons import Why
from rendler.model.views import ColorScheme, Viewport

_ENVIRONMENT = {
    "DBUS_SESSION_BUS_ADDRESS": "disabled:",
    "GDK_BACKEND": "x11",
    "GDK_SCALE": "1",
    "GTK_THEME": "",
    "GSETTINGS_BACKEND": "memory",
    "LIBGL_ALWAYS_SOFTWARE": "1",
    "NO_AT_BRIDGE": "1",
    "WEBKIT_DMABUF_RENDERER_FORCE_SHM": "1",
    "WEBKIT_SKIA_ENABLE_CPU_RENDERING": "1",
}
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

    def resize(self, viewport: Viewport) -> None:
        self._viewport = viewport
        self.connection.call("resize", {"width": viewport.width, "height": viewport.height})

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

    def point(self, pointer: Pointer) -> None:
        for kind in ("move", *("press", "release") * pointer.clicks):
            self._give("pointer", {"kind": kind, "x": pointer.x, "y": pointer.y})

    def press(self, strokes: Sequence[Stroke]) -> None:
        for key, is_down, held in strokes:
            names = [each.name for each in held]
            self._give("key", {"keysym": key.keysym, "is_down": is_down, "held": names})

    def _give(self, device: str, event: Json) -> None:
        """WebKit tells nobody when the page has had it. But a script comes after it in line."""
        self.connection.call(device, event)
        with contextlib.suppress(CommandError):  # The event has replaced the document.
            self.evaluate("''", isolated=True)

    def resources(self) -> tuple[Resource, ...]:
        resource_types.name_types(self)
        return super().resources()

    def screen(self) -> images.Pixels:
        """A frame from which the mark has gone again is later than all that was done before."""
        color = secrets.token_bytes(3)
        if self._mark(f"#{color.hex()}"):
            self._await_corner(lambda seen: seen == color)
            self._mark(None)
            self._await_corner(lambda seen: seen != color)
        else:  # The page has removed it, or is an SVG.
            self.connection.listen(_FRAME_SECONDS)
        return self._columns(self._viewport.width)

    def _mark(self, color: str | None) -> bool:
        call = f"({script('webkit/mark.js')})({json.dumps(color)})"
        return self.evaluate(call, isolated=True) == "true"

    def _await_corner(self, is_awaited: Callable[[bytes], bool]) -> None:
        while not is_awaited(self._columns(1)[0, 0, :3].tobytes()):
            self.connection.listen(0.004)

    def _columns(self, width: int) -> images.Pixels:
        height, path = self._viewport.height, self.process.folder / "screen"
        self.connection.call("screen", {"width": width, "height": height, "path": str(path)})
        return images.read_bgrx(path, width, height)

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
