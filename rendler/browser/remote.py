"""A Chromium tab that a person uses remotely: a screencast goes out, and gestures come in."""

import contextlib
from typing import Annotated, Literal, Protocol

from msgspec import Meta, Struct

from rendler.browser.drivers.chromium import Chromium
from rendler.browser.drivers.connection import CommandError, Json
from rendler.model.plan import RenderOptions
from rendler.model.views import Viewport
from rendler.web import urls

_Pixels = Annotated[float, Meta(ge=-100_000, le=100_000)]
_Small = Annotated[int, Meta(ge=0, le=255)]
_Name = Annotated[str, Meta(max_length=32)]
_CONTROL, _META = 2, 4  # bits of `modifiers`


class Mouse(Struct, frozen=True, tag="mouse"):
    """In the pixels of the window, whatever the page's zoom. So is a `Touch`."""

    action: Literal["Pressed", "Released", "Moved", "Wheel"]
    x: _Pixels
    y: _Pixels
    is_held: bool = False
    clicks: _Small = 0
    right: _Pixels = 0  # for the wheel
    down: _Pixels = 0


class Touch(Struct, frozen=True, tag="touch"):
    action: Literal["Start", "Move", "End", "Cancel"]
    x: _Pixels
    y: _Pixels


class Key(Struct, frozen=True, tag="key"):
    action: Literal["Down", "Up"]
    key: _Name
    code: _Name
    number: _Small
    modifiers: _Small = 0


class Go(Struct, frozen=True, tag="go"):
    to: Literal["back", "forward", "start"]


Gesture = Mouse | Touch | Key | Go


class Watcher(Protocol):
    def on_navigation(self, url: str, *, is_redirect: bool) -> None:
        """The tab asks for another page. Its request waits until this returns."""

    def on_arrival(self) -> None:
        """The tab shows that page."""

    def on_request(self, url: str) -> None:
        """The page that the tab shows asks for a file. The proxy may have answered already."""


class RemoteTab(Chromium):
    """Its pages reach only what the proxy gives them, and send out only the screencast."""

    picture = ""  # the latest, as a JPEG in base 64
    url = ""
    document_url = ""  # as it was before the page's scripts changed it
    _zoom = 1.0  # A phone shrinks a wide page.

    def show(self, url: str, viewport: Viewport, options: RenderOptions, watcher: Watcher) -> None:
        self._start_url = self.document_url = self.url = url
        self._watcher = watcher
        self.open_tab(viewport, options)
        self._send("Input.setIgnoreInputEvents", {"ignore": False})
        # Each page asks the proxy for all that it needs, as if it were the first.
        self.bypass_cache()
        self._send("Network.setBypassServiceWorker", {"bypass": True})
        self._send("Fetch.enable", {"patterns": [{"resourceType": "Document"}]})
        self.connection.send("Target.setDiscoverTargets", {"discover": True})
        self._send("Page.navigate", {"url": url})
        self._cast()

    def perform(self, gesture: Gesture) -> None:
        """It does not wait for the page, which may be stuck."""
        match gesture:
            case Mouse():
                self._send("Input.dispatchMouseEvent", _mouse_event(gesture, self._zoom))
            case Touch():
                self._send("Input.dispatchTouchEvent", _touch_event(gesture, self._zoom))
            case Key():
                self._send("Input.dispatchKeyEvent", _key_event(gesture))
            case Go("start"):
                self._send("Page.navigate", {"url": self._start_url})
            case Go(way):
                with contextlib.suppress(CommandError):  # It is between two pages.
                    self._step(1 if way == "forward" else -1)

    def _step(self, by: int) -> None:
        history = self._call("Page.getNavigationHistory", {})
        # The first entry is the blank page with which the tab began.
        if 0 < (index := history["currentIndex"] + by) < len(history["entries"]):
            self._send("Page.navigateToHistoryEntry", {"entryId": history["entries"][index]["id"]})

    def _cast(self) -> None:
        self._send("Page.startScreencast", {"format": "jpeg", "quality": 85})

    def _on_event(self, event: Json) -> None:
        params = event.get("params", {})
        match event["method"]:
            case "Page.screencastFrame":
                self.picture, self._zoom = params["data"], params["metadata"]["pageScaleFactor"]
                self._send("Page.screencastFrameAck", {"sessionId": params["sessionId"]})
            case "Fetch.requestPaused":
                if params["frameId"] == self.tab.target:
                    is_redirect = "redirectedRequestId" in params
                    self._watcher.on_navigation(params["request"]["url"], is_redirect=is_redirect)
                self._send("Fetch.continueRequest", {"requestId": params["requestId"]})
            case "Network.requestWillBeSent" if params.get("type") != "Document":
                self._watcher.on_request(params["request"]["url"])
            case "Page.frameNavigated" if params["frame"]["id"] == self.tab.target:
                frame = params["frame"]
                url = frame.get("unreachableUrl") or frame["url"] + frame.get("urlFragment", "")
                self.document_url = self.url = url
                self._watcher.on_arrival()
                self._cast()
            case "Page.navigatedWithinDocument" if params["frameId"] == self.tab.target:
                self.url = params["url"]
            # There is one tab to see. So a link to a new one is followed here, and that is closed.
            case "Page.windowOpen" if params["userGesture"] and urls.canonical(params["url"]):
                self._send("Page.navigate", {"url": params["url"]})
            case "Target.targetCreated" if params["targetInfo"].get("openerId"):
                popup = {"targetId": params["targetInfo"]["targetId"]}
                self.connection.send("Target.closeTarget", popup)
            case "Page.javascriptDialogOpening":
                self._send("Page.handleJavaScriptDialog", {"accept": True})
            case method if not method.startswith("Network."):  # `traffic` would grow for ever.
                super()._on_event(event)


def _mouse_event(mouse: Mouse, zoom: float) -> Json:
    has_button = mouse.is_held or mouse.action == "Released"
    return {
        "type": f"mouse{mouse.action}",
        "x": mouse.x / zoom,
        "y": mouse.y / zoom,
        "button": "left" if has_button else "none",
        "buttons": int(mouse.is_held),
        "clickCount": mouse.clicks,
        "deltaX": mouse.right,
        "deltaY": mouse.down,
    }


def _touch_event(touch: Touch, zoom: float) -> Json:
    """Chromium makes taps, scrolls and flings of these, also where it passes for no device."""
    points = [{"x": touch.x / zoom, "y": touch.y / zoom}]
    is_down = touch.action in ("Start", "Move")
    return {"type": f"touch{touch.action}", "touchPoints": points if is_down else []}


def _key_event(key: Key) -> Json:
    text = "\r" if key.key == "Enter" else key.key if len(key.key) == 1 else ""
    is_typed = key.action == "Down" and not key.modifiers & (_CONTROL | _META)
    return {
        "type": f"key{key.action}",
        "key": key.key,
        "code": key.code,
        "windowsVirtualKeyCode": key.number,
        "modifiers": key.modifiers,
        "text": text if is_typed else "",
    }
