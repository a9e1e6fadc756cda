"""Firefox, over WebDriver BiDi (https://w3c.github.io/webdriver-bidi/)."""

import base64
import contextlib
import json
import re
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rendler.auth.login import Cookie, Login
from rendler.browser.drivers import fonts, versions
from rendler.browser.drivers.connection import CommandError, Connection, Json, WebSocketChannel
from rendler.browser.drivers.input import Pointer, Stroke, key_actions, pointer_actions
from rendler.browser.drivers.session import FullSession
from rendler.browser.drivers.stitching import Shot
from rendler.browser.scripts import script
from rendler.browser.scripts.preloading import first_scripts
from rendler.common import images
from rendler.common.errors import InputError
from rendler.model.plan import LOCALE, RenderOptions
from rendler.model.views import ColorScheme, Viewport

_ENVIRONMENT = {
    "MOZ_CRASHREPORTER_DISABLE": "1",
    "MOZ_REMOTE_ALLOW_SYSTEM_ACCESS": "1",  # for the scripts that run in its own window
    "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1",
}
if sys.platform == "linux":  # Without a display, WebGL needs Mesa's EGL. It draws in software.
    _ENVIRONMENT |= {
        "MOZ_WEBGL_FORCE_EGL": "1",
        "EGL_PLATFORM": "surfaceless",
        "LIBGL_ALWAYS_SOFTWARE": "1",
    }
_WINDOW_URL = "chrome://browser/content/browser.xhtml"
_TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
_FRAME_RATE, _QUICK_FRAME_RATE = "layout.frame_rate", 250
_FRAME_TIME = "document.documentElement.animate(null, 50).timeline.currentTime"
_WORLD = "rendler"  # BiDi's name for an isolated world is a sandbox.
_LOCALE_SINCE = (144,)  # emulation.setLocaleOverride, for one user context alone
_ADOPTED_SHEETS_SINCE = (153,)  # in an isolated world
_EVENTS = ["beforeRequestSent", "responseStarted", "responseCompleted", "fetchError"]
# By the request's destination (https://fetch.spec.whatwg.org/#concept-request-destination).
_TYPES = {
    "document": "frame",
    "iframe": "frame",
    "frame": "frame",
    "style": "stylesheet",
    "script": "script",
    "image": "image",
    "font": "font",
    "audio": "media",
    "video": "media",
}


def _cookie_params(cookie: Cookie) -> Json:
    return {
        "name": cookie.name,
        "value": {"type": "string", "value": cookie.value},
        "domain": cookie.domain,
        "path": cookie.path,
        "secure": cookie.secure,
        "httpOnly": cookie.http_only,
        **({"sameSite": cookie.valid_same_site.lower()} if cookie.valid_same_site else {}),
    }


def prefs_for(options: RenderOptions) -> Json:
    is_light = options.color_scheme is ColorScheme.LIGHT
    return {
        "javascript.enabled": options.scripts,
        "layout.css.prefers-color-scheme.content-override": int(is_light),
        "intl.accept_languages": ", ".join(options.languages),
    }


def _local_prefs(options: RenderOptions) -> Json:
    """None leaves one at its default. BiDi can set the user agent only since Firefox 145."""
    return prefs_for(options) | {
        _FRAME_RATE: None,
        "general.useragent.override": options.user_agent,
    }


def write_profile(profile: Path, proxy_port: int, prefs: Json) -> None:
    (profile / "chrome").mkdir(parents=True)
    (profile / "chrome/userChrome.css").write_text(script("firefox/chrome.css"))
    (profile / "chrome/userContent.css").write_text(script("firefox/content.css"))
    lines = script("firefox/prefs.js").replace("PROXY_PORT", str(proxy_port))
    for name, value in prefs.items():
        lines += "" if value is None else f'user_pref("{name}", {json.dumps(value)});\n'
    (profile / "user.js").write_text(lines, encoding="utf-8")


class _Tab(NamedTuple):
    user: str = ""
    context: str = ""
    preload: str = ""
    viewport: Viewport = Viewport()
    prefs: Json | None = None


class Firefox(FullSession):
    tab: _Tab

    def _start(self, program: str) -> None:
        self.tab = self._front = _Tab()
        self.fonts = fonts.digest_for(program)
        self._profile = profile = self.process.folder_for(program) / "profile"
        self._prefs = _local_prefs(self._first_options)
        write_profile(profile, self.proxy.port, self._prefs)
        flags = ["--headless", "--no-remote", "--remote-debugging-port=0", "--profile"]
        self.process.start([program, *flags, str(profile), "about:blank"], _ENVIRONMENT)
        channel = WebSocketChannel(f"{self._await_address()}/session")
        self.connection = Connection(channel, self._on_event)
        self.connection.allow(self._start_seconds)
        call = self.connection.call
        requested = {"alwaysMatch": {"unhandledPromptBehavior": {"default": "dismiss"}}}
        capabilities = call("session.new", {"capabilities": requested})["capabilities"]
        self.version = f"Firefox {capabilities['browserVersion']}"
        call("session.subscribe", {"events": [f"network.{name}" for name in _EVENTS]})
        with contextlib.suppress(CommandError):  # Older versions lack the command.
            call("browser.setDownloadBehavior", {"downloadBehavior": {"type": "denied"}})
        if versions.number_in(self.version) < _ADOPTED_SHEETS_SINCE:
            source = script("firefox/adopted-sheets.js")
            call("script.addPreloadScript", {"functionDeclaration": source, "sandbox": _WORLD})
        self._window = self._own_window()
        self.lacks_backdrop_filters = not self._window

    def suits(self, options: RenderOptions) -> bool:
        can_have_prefs = bool(self._window) or _local_prefs(options) == self._prefs
        return super().suits(options) and can_have_prefs

    def _set_prefs(self, prefs: Json | None) -> None:
        """They hold for all tabs."""
        if prefs and prefs != self._prefs:
            change = f"({script('firefox/set-prefs.js')})({json.dumps(prefs)})"
            self._evaluate(change, False, self._window)
            self._prefs = prefs

    def _own_window(self) -> str | None:
        """The context of Firefox's own interface, which older versions do not give."""
        with contextlib.suppress(CommandError):
            tree = self.connection.call("browsingContext.getTree", {"moz:scope": "chrome"})
            return next((x["context"] for x in tree["contexts"] if x["url"] == _WINDOW_URL), None)
        return None

    def _await_address(self) -> str:
        deadline = time.monotonic() + self._start_seconds
        while self.process.is_running and time.monotonic() < deadline:
            if found := re.search(r"BiDi listening on (ws://\S+)\n", self.process.output()):
                return found[1]
            time.sleep(0.02)
        raise TimeoutError if self.process.is_running else ConnectionError

    def open_tab(
        self, viewport: Viewport, options: RenderOptions, login: Login | None = None
    ) -> None:
        call = self.connection.call
        if options.locale != LOCALE and versions.number_in(self.version) < _LOCALE_SINCE:
            raise InputError(
                f"--locale {options.locale} needs Firefox {_LOCALE_SINCE[0]} or later, and this is "
                f"{self.version}. Update it, or use --browser chromium."
            )
        self._set_prefs(prefs := _local_prefs(options))
        trust = {"acceptInsecureCerts": True} if self.proxy.opens_https else {}
        user = call("browser.createUserContext", trust)["userContext"]
        if options.locale != LOCALE:  # for dates and numbers
            call("emulation.setLocaleOverride", {"locale": options.locale, "userContexts": [user]})
        source = ", ".join(first_scripts(options, login))
        first = {"functionDeclaration": f"() => ({source})", "userContexts": [user]}
        preload = call("script.addPreloadScript", first)["script"]
        context = call("browsingContext.create", {"type": "tab", "userContext": user})["context"]
        self.tab = self._front = _Tab(user, context, preload, viewport, prefs)
        if options.reuses_tab:  # Firefox does not report what a cached stylesheet imports.
            self.bypass_cache()
        if login:
            self.set_cookies(login)
        self.resize(viewport)

    def resize(self, viewport: Viewport) -> None:
        self.tab = self._front = self.tab._replace(viewport=viewport)
        size = {"width": viewport.width, "height": viewport.height}
        params = {"context": self.tab.context, "viewport": size}
        self.connection.call("browsingContext.setViewport", params)
        if self._window:
            fit = f"({script('firefox/fit-window.js')})({viewport.width}, {viewport.height})"
            self._evaluate(fit, False, self._window)

    def cookies(self) -> tuple[Cookie, ...]:
        return tuple(
            Cookie(
                each["name"],
                each["value"]["value"],
                each["domain"],
                each["path"],
                each["secure"],
                each["httpOnly"],
                same_site=None if each["sameSite"] == "default" else each["sameSite"].title(),
            )
            for each in self.connection.call("storage.getCookies", self._partition())["cookies"]
        )

    def _partition(self) -> Json:
        return {"partition": {"type": "storageKey", "userContext": self.tab.user}}

    def close_tab(self) -> None:
        tab, self.tab = self.tab, _Tab()
        self.connection.call("script.removePreloadScript", {"script": tab.preload})
        self.connection.call("browser.removeUserContext", {"userContext": tab.user})

    def resume(self, tab: _Tab) -> None:
        self._set_prefs(tab.prefs)
        if tab != self._front:  # One in the background is not painted.
            self.connection.call("browsingContext.activate", {"context": tab.context})
        self.tab = self._front = tab

    def bypass_cache(self) -> None:
        bypass = {"cacheBehavior": "bypass", "contexts": [self.tab.context]}
        self.connection.call("network.setCacheBehavior", bypass)

    def set_cookies(self, login: Login | None) -> None:
        call = self.connection.call
        call("storage.deleteCookies", self._partition())
        for cookie in login.cookies if login else ():
            with contextlib.suppress(CommandError):
                call("storage.setCookie", {"cookie": _cookie_params(cookie), **self._partition()})

    def navigate(self, url: str) -> None:
        self.connection.call(
            "browsingContext.navigate", {"context": self.tab.context, "url": url, "wait": "none"}
        )

    def evaluate(self, expression: str, *, isolated: bool, frame: str | None = None) -> str:
        return str(self._evaluate(expression, isolated, frame).get("value"))

    def frame_of(self, expression: str, parent: str | None) -> str:
        window = self._evaluate(f"{expression}.contentWindow", True, parent)
        if window["type"] != "window":
            raise CommandError("The element has no frame.")
        return str(window["value"]["context"])

    def _evaluate(self, expression: str, isolated: bool, frame: str | None) -> Json:
        target = {"context": frame or self.tab.context, **({"sandbox": _WORLD} if isolated else {})}
        params = {"expression": expression, "target": target, "awaitPromise": True}
        reply = self.connection.call("script.evaluate", params)
        if reply["type"] != "success":
            raise CommandError(reply["exceptionDetails"]["text"])
        result: Json = reply["result"]
        return result

    def point(self, pointer: Pointer) -> None:
        self._perform(pointer_actions(pointer))

    def press(self, strokes: Sequence[Stroke]) -> None:
        self._perform(key_actions(strokes))

    def _perform(self, actions: list[Json]) -> None:
        params = {"context": self.tab.context, "actions": actions}
        self.connection.call("input.performActions", params)

    def screenshot(self, shot: Shot, seconds: float) -> bytes:
        """Each screen waits for two frames. Nothing moves any more, so they may come sooner."""
        if self._window and shot.area.height > 2 * shot.viewport.height:
            self._set_prefs(self._prefs | {_FRAME_RATE: _QUICK_FRAME_RATE})
        return super().screenshot(shot, seconds)

    def screen(self) -> images.Pixels:
        width, height = self.tab.viewport.width, self.tab.viewport.height
        if not self._window:
            params = {"context": self.tab.context}
            reply = self.connection.call("browsingContext.captureScreenshot", params)
            return images.decode(base64.b64decode(reply["data"]), width)
        self._await_paint()
        path = self._profile / "screen"
        read = f"({script('firefox/read-window.js')})({width}, {height}, {json.dumps(str(path))})"
        self._evaluate(read, False, self._window)
        return np.fromfile(path, np.uint8).reshape(height, width, 4)

    def _await_paint(self) -> None:
        """By the second frame from now, the first is with the compositor."""
        wait = _TWO_FRAMES if self.runs_scripts else "''"
        if self.evaluate(f"document.hidden ? 'hidden' : {wait}", isolated=True) == "hidden":
            raise CommandError("Another tab has come before the page.")
        if self.runs_scripts:
            return
        # No callback runs. The frame's time may move once more, when an idle page wakes up.
        times: set[str] = set()
        while len(times) < 4:
            times.add(self.evaluate(_FRAME_TIME, isolated=True))
            self.connection.listen(0.005)

    def _on_event(self, event: Json) -> None:
        params = event["params"]
        if not self.tab.context or "request" not in params:
            return
        key = f"{params['request']['request']} {params['redirectCount']}"
        if response := params.get("response"):
            self.traffic.responded(key, response["status"], response["mimeType"] or "")
        match event["method"]:
            case "network.beforeRequestSent" if params["context"]:
                self.traffic.started(key, params["request"]["url"], self._type_of(params))
            case "network.responseCompleted":
                self.traffic.ended(key)
            case "network.fetchError":
                error = params["errorText"]
                self.traffic.ended(key, None if error.startswith("NS_BINDING_") else error)

    def _type_of(self, params: Json) -> str:
        request = params["request"]
        if request.get("destination") in ("embed", "object"):
            return "other"
        if params["navigation"]:
            return "document" if params["context"] == self.tab.context else "frame"
        if request.get("initiatorType") in ("fetch", "xmlhttprequest"):
            return "fetch"
        return _TYPES.get(request.get("destination", ""), "other")
