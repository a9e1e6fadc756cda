"""Chromium, over the DevTools protocol (https://chromedevtools.github.io/devtools-protocol/)."""

import base64
import contextlib
from collections.abc import Sequence
from typing import NamedTuple

from rendler.auth.login import Cookie, Login
from rendler.browser.drivers import chromium_emulation as emulation
from rendler.browser.drivers import chromium_input, fonts, sandbox
from rendler.browser.drivers.connection import CommandError, Json
from rendler.browser.drivers.input import Pointer, Stroke
from rendler.browser.drivers.response_bodies import BUFFERS, ResponseBodies
from rendler.browser.drivers.session import FullSession
from rendler.browser.drivers.stitching import Shot
from rendler.browser.scripts import script
from rendler.browser.scripts.preloading import first_scripts
from rendler.common import images
from rendler.model.plan import RenderOptions
from rendler.model.views import Box, Scrollbars, Viewport
from rendler.net.digests import Seen

# A Grid's Chromium gets these too.
BASE_FLAGS = (
    "--headless",
    "--hide-scrollbars",
    "--force-color-profile=srgb",
    "--disable-lcd-text",
    "--disable-quic",
    "--disable-smooth-scrolling",
    "--disable-background-networking",
    "--disable-component-update",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
)
_BLINK_SETTINGS = (
    "--blink-settings=imageAnimationPolicy=2,primaryHoverType=2,availableHoverTypes=2,"
    "primaryPointerType=4,availablePointerTypes=4"
)
FLAGS = (
    *BASE_FLAGS,
    "--remote-debugging-pipe",
    # Pages use the proxy. The browser's own requests cannot reach the network.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",  # for the headless shell
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-default-apps",
    "--disable-extensions",
    "--disable-sync",
    "--disable-field-trial-config",  # Builds such as Playwright's turn on experiments.
    "--disable-crash-reporter",
    "--disable-background-timer-throttling",
    "--disable-renderer-backgrounding",
    "--password-store=basic",
    "--use-mock-keychain",
    "--mute-audio",
    # Frames stay in the page's process, so that one session reports all their requests.
    "--disable-site-isolation-trials",
    "--disable-features=Translate,OptimizationHints,MediaRouter,HttpsUpgrades,BackForwardCache,"
    "IsolateSandboxedIframes,RenderDocument,ProactivelySwapBrowsingInstance",
    # The rest makes a page paint the same each time, and lay out as it does in Firefox.
    "--font-render-hinting=none",
    "--system-font-family=Liberation Sans",
    "--disable-partial-raster",
    "--disable-checker-imaging",
    "--lang=en-US",
    _BLINK_SETTINGS,
)
# Chromium reads commands from descriptor 3 and answers on 4.
WITH_PIPE = ("/bin/sh", "-c", 'exec "$@" 3<&0 4>&0 </dev/null', "sh")
# A page of one tile keeps Chromium's own PNG, so tiles are as tall as memory allows.
_TILE_PIXELS = 1280 * 24_000
_TYPES = {
    "Document": "frame",
    "Stylesheet": "stylesheet",
    "Script": "script",
    "Image": "image",
    "Font": "font",
    "Media": "media",
    "XHR": "fetch",
    "Fetch": "fetch",
}


class _Tab(NamedTuple):
    context: Json | None = None  # as a parameter
    target: str = ""
    session: str = ""
    screen: Box | None = None
    pixel_ratio: float = 1
    has_touch: bool = False


def _has_scrollbars(options: RenderOptions) -> bool:
    return options.scrollbars is not Scrollbars.NONE


def _is_unclipped(options: RenderOptions) -> bool:
    """A page that the window does not clip can be taken whole, with no `captureBeyondViewport`.

    That would lay it out twice more for each tile. But no key, wheel or finger scrolls such a page.
    """
    return not (options.state or options.is_interactive or _has_scrollbars(options))


class Chromium(FullSession):
    tab: _Tab

    def _start(self, program: str) -> None:
        self.tab, self._bodies = _Tab(), ResponseBodies()
        self.fonts = fonts.digest_for(program)
        flags = [*FLAGS, f"--user-data-dir={self.process.folder_for(program)}", "about:blank"]
        if _is_unclipped(self._first_options):
            flags[flags.index(_BLINK_SETTINGS)] += ",mainFrameClipsContent=false"
        if _has_scrollbars(self._first_options):
            flags.remove("--hide-scrollbars")  # No command can undo it.
        if sandbox.why_off():
            flags.append("--no-sandbox")
        # It puts a socket in TMPDIR, and a socket's path is limited to about 100 bytes.
        self._start_with_pipe([*WITH_PIPE, program, *flags], {"TMPDIR": "."})
        self._about = about = self.connection.call("Browser.getVersion")
        self.version = f"Chromium {about['product'].partition('/')[2]}"

    def suits(self, options: RenderOptions) -> bool:
        is_alike = all(
            x(options) == x(self._first_options) for x in (_has_scrollbars, _is_unclipped)
        )
        return is_alike and super().suits(options)

    def open_tab(
        self, viewport: Viewport, options: RenderOptions, login: Login | None = None
    ) -> None:
        call = self.connection.call
        proxy = {"proxyServer": self.proxy.url, "proxyBypassList": "<-loopback>"}
        name = call("Target.createBrowserContext", proxy)["browserContextId"]
        context = {"browserContextId": name}
        self._set_trust()
        self.connection.send("Browser.setDownloadBehavior", {"behavior": "deny", **context})
        target = call("Target.createTarget", {"url": "about:blank", **context})["targetId"]
        session = call("Target.attachToTarget", {"targetId": target, "flatten": True})["sessionId"]
        self.tab = _Tab(context, target, session, has_touch=bool(viewport.device))
        if login:
            self.set_cookies(login)
        self._send("Page.enable")
        # The emulated pointer rests in the corner, and would hover over whatever lies there.
        self._send("Input.setIgnoreInputEvents", {"ignore": not options.has_steps})
        self._send("Emulation.setFocusEmulationEnabled", {"enabled": True})  # as in Firefox
        keeps_bodies = options.keeps_cache_key and not self.proxy.opens_https
        self._send("Network.enable", BUFFERS if keeps_bodies else dict.fromkeys(BUFFERS, 0))
        for source in first_scripts(options, login):
            self._send("Page.addScriptToEvaluateOnNewDocument", {"source": source})
        if not self.runs_scripts:
            self._send("Emulation.setScriptExecutionDisabled", {"value": True})
        for method, params in emulation.commands(options, viewport.device, self._about):
            self._send(method, params)
        self.resize(viewport)

    def _set_trust(self) -> None:
        """It holds for all tabs."""
        trust = {"ignore": self.proxy.opens_https}
        self.connection.send("Security.setIgnoreCertificateErrors", trust)

    def resize(self, viewport: Viewport) -> None:
        self._set_metrics(viewport, viewport, obeys_tag=bool(viewport.device))

    def hold_layout(self, viewport: Viewport) -> Viewport:
        if not viewport.device:
            return viewport
        width = int(self.evaluate(script("layout-width.js"), isolated=True))
        layout = Viewport(width, round(viewport.height * width / viewport.width))
        self._set_metrics(layout, viewport, obeys_tag=False)
        return layout

    def _set_metrics(self, window: Viewport, screen: Viewport, *, obeys_tag: bool) -> None:
        metrics = emulation.metrics(window, screen, obeys_tag=obeys_tag)
        area = Box(0, 0, window.width, window.height)
        self.tab = self.tab._replace(screen=area, pixel_ratio=metrics["deviceScaleFactor"])
        self._call("Emulation.setDeviceMetricsOverride", metrics)

    def stylesheet(self, url: str) -> str | None:
        with contextlib.suppress(CommandError):
            reply = self._call("Page.getResourceContent", {"frameId": self.tab.target, "url": url})
            return None if reply["base64Encoded"] else str(reply["content"])
        return None

    def cookies(self) -> tuple[Cookie, ...]:
        reply = self.connection.call("Storage.getCookies", self.tab.context)
        return tuple(map(Cookie.from_json, reply["cookies"]))

    def close_tab(self) -> None:
        tab, self.tab = self.tab, _Tab()
        self.connection.call("Target.disposeBrowserContext", tab.context)

    def resume(self, tab: _Tab) -> None:
        self.tab = tab
        self._set_trust()
        self._send("Page.resetNavigationHistory")

    def bypass_cache(self) -> None:
        self._send("Network.setCacheDisabled", {"cacheDisabled": True})

    def set_cookies(self, login: Login | None) -> None:
        call, context = self.connection.call, self.tab.context or {}
        call("Storage.clearCookies", context)
        for cookie in login.cookies if login else ():
            with contextlib.suppress(CommandError):
                call("Storage.setCookies", {"cookies": [cookie.to_json()], **context})

    def tunnelled_responses(self, page: str) -> tuple[tuple[str, Seen], ...]:
        def read(key: str) -> Json:
            return self._call("Network.getResponseBody", {"requestId": key})

        return () if self.proxy.opens_https else tuple(self._bodies.digests(page, read))

    def navigate(self, url: str) -> None:
        self._bodies = ResponseBodies()
        if error := self._call("Page.navigate", {"url": url}).get("errorText"):
            raise CommandError(error)

    def evaluate(self, expression: str, *, isolated: bool, frame: str | None = None) -> str:
        return str(self._evaluate(expression, isolated, frame).get("value"))

    def frame_of(self, expression: str, parent: str | None) -> str:
        element = {"objectId": self._evaluate(expression, True, parent).get("objectId")}
        if not (frame := self._call("DOM.describeNode", element)["node"].get("frameId")):
            raise CommandError("The element has no frame.")
        return str(frame)

    def _evaluate(self, expression: str, isolated: bool, frame: str | None) -> Json:
        params: Json = {"expression": expression, "awaitPromise": True}
        if isolated:
            world = {"frameId": frame or self.tab.target, "worldName": "rendler"}
            made = self._call("Page.createIsolatedWorld", world)
            params["contextId"] = made["executionContextId"]
        reply = self._call("Runtime.evaluate", params)
        result: Json = reply["result"]
        if "exceptionDetails" in reply:
            raise CommandError(result.get("description", "").partition("\n")[0])
        return result

    @property
    def has_touch(self) -> bool:
        return self.tab.has_touch

    def point(self, pointer: Pointer) -> None:
        for command in chromium_input.pointer_commands(pointer, has_touch=self.tab.has_touch):
            self._call(*command)

    def press(self, strokes: Sequence[Stroke]) -> None:
        for stroke in strokes:
            self._call("Input.dispatchKeyEvent", chromium_input.key_event(stroke))

    def screenshot(self, shot: Shot, seconds: float) -> bytes:
        """Chromium's compositor can draw beyond the window, which is quicker than scrolling."""
        if shot.needs_scrolling:
            return super().screenshot(shot, seconds)
        area = shot.area
        step = _TILE_PIXELS // max(area.width, 1280)

        def tile(top: int) -> bytes:
            self.connection.allow(seconds)
            height = min(step, area.height - top)
            return self.screenshot_tile(area._replace(y=area.y + top, height=height))

        tiles = map(tile, range(0, area.height, step))
        return images.stack(tiles) if area.height > step else next(tiles)

    def hide_scrollbars(self) -> tuple[int, int]:
        """As any screenshot beyond the window does. Gives the size that the page had with them."""
        size = self._call("Page.getLayoutMetrics", {})["cssContentSize"]
        self.screenshot_tile(Box(0, 0, 1, 1))
        return int(size["width"]), int(size["height"])

    def screen(self) -> images.Pixels:
        assert self.tab.screen
        # An iframe of another origin is painted one frame after it has come into view.
        if "childFrames" in self._call("Page.getFrameTree", {})["frameTree"]:
            self._call("Page.captureScreenshot", {"format": "jpeg", "quality": 0})
        return images.decode(self._png(), self.tab.screen.width)

    def screen_part(self, area: Box) -> images.Pixels:
        """It takes less time than the whole."""
        scrolled = self._call("Page.getLayoutMetrics", {})["cssLayoutViewport"]
        clip = area._asdict() | {"x": area.x + scrolled["pageX"], "y": area.y + scrolled["pageY"]}
        return images.decode(self._png(clip=clip | {"scale": 1 / self.tab.pixel_ratio}), area.width)

    def screenshot_tile(self, area: Box) -> bytes:
        if area == self.tab.screen and self.tab.pixel_ratio == 1:
            return self._png()
        clip = {**area._asdict(), "scale": 1 / self.tab.pixel_ratio}
        return self._png(clip=clip, captureBeyondViewport=not _is_unclipped(self._first_options))

    def _png(self, **params: object) -> bytes:
        params["optimizeForSpeed"] = True
        return base64.b64decode(self._call("Page.captureScreenshot", params)["data"])

    def _call(self, method: str, params: Json) -> Json:
        return self.connection.call(method, params, sessionId=self.tab.session)

    def _send(self, method: str, params: Json | None = None) -> None:
        self.connection.send(method, params, sessionId=self.tab.session)

    def _on_event(self, event: Json) -> None:
        if event.get("sessionId") != self.tab.session:
            return
        params = event.get("params", {})
        key = params.get("requestId", "")
        self._bodies.on_event(event["method"], key, params)
        match event["method"]:
            case "Network.requestWillBeSent":
                self._on_request(key, params)
            case "Network.responseReceived":
                response = params["response"]
                self.traffic.responded(key, response["status"], response["mimeType"])
            case "Network.loadingFinished":
                self.traffic.ended(key)
            case "Network.loadingFailed":
                error = params["errorText"] or params.get("blockedReason", "blocked")
                self.traffic.ended(key, None if params.get("canceled") else error)
            case "Page.javascriptDialogOpening":
                self._send("Page.handleJavaScriptDialog", {"accept": False})
            case "Inspector.targetCrashed":
                raise ConnectionError

    def _on_request(self, key: str, params: Json) -> None:
        if redirect := params.get("redirectResponse"):
            self.traffic.responded(key, redirect["status"])
            self.traffic.ended(key)
        type_ = _TYPES.get(params.get("type", ""), "other")
        if type_ == "frame" and params.get("frameId") == self.tab.target:
            type_ = "document"
        is_icon = type_ == "other" and params["initiator"]["type"] == "other"
        # A worker's script has no loader, and its end is reported to the worker alone.
        if params["loaderId"] and not is_icon:
            self.traffic.started(key, params["request"]["url"], type_)
