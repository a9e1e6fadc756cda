"""A page that stays open in a browser, so that faults can be tried on it and taken back."""

import base64
import json
from typing import Any

import msgspec
import numpy as np

from benchmarks.accuracy.cases import Steps
from benchmarks.accuracy.versions import script
from rendler.browser.capture.renderer import Renderer
from rendler.browser.capture.settle import Settler
from rendler.browser.drivers.chromium import Chromium
from rendler.browser.drivers.session import Session
from rendler.browser.drivers.traffic import Traffic
from rendler.common.images import Picture, Pixels
from rendler.model.plan import RenderOptions
from rendler.model.views import Box, Browser, BrowserType, Viewport
from rendler.net.live import LiveWeb
from rendler.net.proxy import Proxy
from rendler.vdom import Rect

_SETTLE_SECONDS = 2
_STEP_SECONDS = 40


class Spot(msgspec.Struct, frozen=True):
    steps: Steps | None
    box: Rect
    file: str | None = None


class Extent(msgspec.Struct, frozen=True):
    width: int
    height: int
    elements: int  # that are visible


class Tab:
    def __init__(self, engine: BrowserType) -> None:
        self._proxy = Proxy(LiveWeb())
        self._renderer = Renderer(Browser(engine, engine), self._proxy)
        self._session: Session | None = None

    def open(self, url: str) -> Extent:
        if self._session:
            self._session.connection.allow(_STEP_SECONDS)
            self._session.close_tab()
            self._proxy.reset()
        options = RenderOptions(_SETTLE_SECONDS, is_interactive=True)
        session = self._session = self._renderer.warm_up(options)
        session.traffic = Traffic(self._proxy.failure)
        session.connection.allow(_STEP_SECONDS)
        session.open_tab(Viewport(), options)
        session.navigate(url)
        Settler(session, url, options).settle()
        while session.evaluate("document.readyState", isolated=False) != "complete":
            session.connection.listen(0.1)
        parts = ",".join(f"{name}: ({script(name)}\n)" for name in ("dom", "faults"))
        session.evaluate(
            f"(window.survey = ({script('survey')}\n)({{{parts}}}), '')", isolated=False
        )
        return self.rest()

    def close(self) -> None:
        self._session = None
        self._renderer.close()

    def ask(self, name: str, *arguments: object, answer: Any = Any) -> Any:
        """Call a function of survey.js."""
        assert self._session
        self._session.connection.allow(_STEP_SECONDS)
        call = f"survey.{name}(...{json.dumps(msgspec.to_builtins(arguments))})"
        expression = f"(async () => JSON.stringify((await {call}) ?? null))()"
        return msgspec.json.decode(self._session.evaluate(expression, isolated=False), type=answer)

    def rest(self) -> Extent:
        return self.ask("rest", answer=Extent)

    def loaded(self, resource_type: str) -> list[str]:
        assert self._session
        resources = self._session.traffic.resources()
        return [each.url for each in resources if each.type == resource_type and not each.failed]

    def pixels(self, area: Rect) -> Pixels:
        assert self._session
        if isinstance(self._session, Chromium):
            png = self._session.screenshot_tile(Box(*area))
        else:  # Rendler's own way would scroll the page, whose scripts still run.
            clip = {"type": "box", **Box(*area)._asdict()}
            params = {"context": self._session.tab.context, "origin": "document", "clip": clip}
            reply = self._session.connection.call("browsingContext.captureScreenshot", params)
            png = base64.b64decode(reply["data"])
        picture = Picture(png)
        return next(picture.bands(picture.height))


def changed_pixels(a: Pixels, b: Pixels, by: int) -> int:
    """How many differ by more than this in a channel."""
    if a.shape != b.shape:
        return a.size
    return int((np.maximum(a, b) - np.minimum(a, b) > by).any(axis=2).sum())
