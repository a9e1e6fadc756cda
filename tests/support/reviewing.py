"""A review on a free port, and a real browser with a keyboard and a mouse to work in it."""

import base64
import contextlib
import json
import threading
from http.client import HTTPConnection
from urllib.parse import urlencode

from bs4 import BeautifulSoup

from rendler.browser.capture.renderer import Renderer
from rendler.browser.drivers.connection import CommandError
from rendler.model.plan import RenderOptions
from rendler.model.views import Browser, BrowserType, Viewport
from rendler.net.live import LiveWeb
from rendler.net.proxy import Proxy
from rendler.net.serving import Server
from rendler.review.app import review_app
from rendler.review.state import ReviewState
from tests.support.command import wait_until

_CODES = {"Enter": 13, "Tab": 9, "Escape": 27, "ArrowRight": 39, "ArrowDown": 40}
_HELPERS = """
const $ = (css) => document.querySelector(css);
const all = (css) => [...document.querySelectorAll(css)];
"""


class Client:
    """Plain HTTP, with paths sent as they are."""

    def __init__(self, port):
        self.port, self.url = port, f"http://127.0.0.1:{port}"

    def request(self, method, path, body=None, **headers):
        with contextlib.closing(HTTPConnection("127.0.0.1", self.port)) as connection:
            named = {name.replace("_", "-"): value for name, value in headers.items()}
            connection.request(method, path, body, named)
            answer = connection.getresponse()
            answer.body = answer.read()
        return answer

    def page(self, path):
        answer = self.request("GET", path)
        assert answer.status == 200, answer.body
        return BeautifulSoup(answer.body, "lxml")

    def post(self, path, status=303, **fields):
        answer = self.request("POST", path, urlencode(fields))
        assert answer.status == status, answer.body
        return answer

    def listed(self, **query):
        rows = self.page(f"/pages?{urlencode(query)}").select("tr[data-item]")
        return [int(row["id"].removeprefix("row-")) for row in rows]


@contextlib.contextmanager
def reviewing(folder, token=None):
    with (
        contextlib.closing(ReviewState(folder, "reviewer")) as state,
        contextlib.closing(Server(review_app(state, token), "127.0.0.1", 0, token)) as server,
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield Client(server.port)


@contextlib.contextmanager
def chromium():
    with (
        contextlib.closing(Proxy(LiveWeb())) as proxy,
        contextlib.closing(Renderer(Browser("chromium", BrowserType.CHROMIUM), proxy)) as renderer,
    ):
        yield renderer.warm_up(RenderOptions())


class Tab:
    def __init__(self, session, viewport=Viewport(1440, 900)):  # noqa: B008
        self.session = session
        session.connection.allow(120)
        session.open_tab(viewport, RenderOptions(is_interactive=True))
        self.call("Input.setIgnoreInputEvents", ignore=False)

    def call(self, method, **params):
        self.session.connection.allow(120)
        return self.session._call(method, params)

    def __call__(self, expression):
        self.session.connection.allow(120)
        code = f"(async () => {{ {_HELPERS} return JSON.stringify(({expression}) ?? null) }})()"
        return json.loads(self.session.evaluate(code, isolated=False))

    def wait(self, expression):
        def holds():
            with contextlib.suppress(CommandError, json.JSONDecodeError):  # between two pages
                value = self(f"document.readyState === 'complete' && ({expression})")
                return value or value == {}  # as an element comes out

        return wait_until(holds, 30)

    def open(self, url):
        self("window.isOld = true")
        self.session.navigate(url)
        self.wait("!window.isOld")

    def press(self, *keys, control=False):
        for key in keys:
            text = "" if control else "\r" if key == "Enter" else key * (len(key) == 1)
            event = {"key": key, "windowsVirtualKeyCode": _CODES.get(key, 0)}
            event["modifiers"] = 2 * control
            self.call("Input.dispatchKeyEvent", type="keyDown", text=text, **event)
            self.call("Input.dispatchKeyEvent", type="keyUp", **event)

    def middle(self, css):
        box = self(f"$({json.dumps(css)}).getBoundingClientRect()")
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def mouse(self, kind, x, y, **more):
        self.call("Input.dispatchMouseEvent", type=f"mouse{kind}", x=x, y=y, **more)

    def click(self, css):
        self(f"$({json.dumps(css)}).scrollIntoView({{block: 'nearest'}})")
        self.drag(self.middle(css))

    def drag(self, start, *ends):
        held = {"button": "left", "buttons": 1, "clickCount": 1}
        self.mouse("Moved", *start)
        self.mouse("Pressed", *start, **held)
        for point in ends:
            self.mouse("Moved", *point, **held)
        self.mouse("Released", *(start, *ends)[-1], **{**held, "buttons": 0})

    def png(self):
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])
