"""A review on a free port, and a real browser with a keyboard and a mouse to work in it."""

import contextlib
import functools
import json
import threading
from http.client import HTTPConnection
from urllib.parse import urlencode

from bs4 import BeautifulSoup

from rendler.browser.capture.renderer import Renderer
from rendler.browser.drivers.chromium import Chromium
from rendler.browser.drivers.connection import CommandError
from rendler.browser.drivers.firefox import Firefox
from rendler.browser.drivers.input import strokes_of
from rendler.common import images
from rendler.model.keys import keys_of
from rendler.model.plan import RenderOptions
from rendler.model.views import Browser, BrowserType, ColorScheme, Viewport
from rendler.net.live import LiveWeb
from rendler.net.proxy import Proxy
from rendler.net.serving import Server
from rendler.review.app import review_app
from rendler.review.state import ReviewState
from tests.support.command import wait_until

_HELPERS = """
const $ = (css) => document.querySelector(css);
const all = (css) => [...document.querySelectorAll(css)];
"""
_TWO_FRAMES = "await new Promise((go) => requestAnimationFrame(() => requestAnimationFrame(go)))"
# WebKit's driver has no wheel. This sends the event, and then does what the browser would.
_WHEEL = """((clientX, clientY, deltaX, deltaY) => {
  let box = document.elementFromPoint(clientX, clientY);
  const turn = { clientX, clientY, deltaX, deltaY, bubbles: true, cancelable: true };
  if (!box.dispatchEvent(new WheelEvent("wheel", turn))) return;
  for (; box; box = box.parentElement) {
    if (box.parentElement && !/auto|scroll/.test(getComputedStyle(box).overflow)) continue;
    const { scrollLeft, scrollTop } = box;
    box.scrollBy(deltaX, deltaY);
    if (box.scrollLeft !== scrollLeft || box.scrollTop !== scrollTop) return;
  }
})"""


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
def reviewing(folder, token=None, author="reviewer"):
    with (
        contextlib.closing(ReviewState(folder, author)) as state,
        contextlib.closing(Server(review_app(state, token), "127.0.0.1", 0, token)) as server,
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield Client(server.port)


@contextlib.contextmanager
def browsers():
    """Gives a function from a browser's type to its session, which starts when first needed."""

    @functools.cache
    def renderer(engine):
        return stack.enter_context(contextlib.closing(Renderer(Browser(engine, engine), proxy)))

    with contextlib.closing(Proxy(LiveWeb())) as proxy, contextlib.ExitStack() as stack:
        yield lambda engine: renderer(engine).warm_up(RenderOptions(is_interactive=True))


@contextlib.contextmanager
def chromium():
    with browsers() as session_of:
        yield session_of(BrowserType.CHROMIUM)


class Tab:
    def __init__(self, session, viewport=Viewport(1440, 900), scheme=ColorScheme.LIGHT):  # noqa: B008
        self._session, self._is_held = session, False
        self.session.open_tab(viewport, RenderOptions(is_interactive=True, color_scheme=scheme))
        if isinstance(session, Chromium):
            self.call("Input.setIgnoreInputEvents", ignore=False)

    @property
    def session(self):
        """With time for its next command."""
        self._session.connection.allow(120)
        return self._session

    def call(self, method, **params):
        """A DevTools command, so for Chromium alone."""
        return self.session._call(method, params)

    def __call__(self, expression):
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

    def back(self):
        """Returns once the address is another. No browser here keeps a page that was left."""
        left = self("location.href")
        self("setTimeout(() => history.back())")
        self.wait(f"location.href !== {json.dumps(left)}")

    def resize(self, width, height):
        """Returns once the page has had its `resize` event."""
        self.session.resize(Viewport(width, height))
        self.wait(f"innerWidth === {width} && innerHeight === {height}")
        self(_TWO_FRAMES)

    def press(self, *keys, control=False):
        """Each is a character, a key's name or a chord, such as "Shift+Enter"."""
        for key in keys:
            self.session.press(list(strokes_of(keys_of(f"Control+{key}" if control else key))))

    def middle(self, css):
        box = self(f"$({json.dumps(css)}).getBoundingClientRect().toJSON()")
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def mouse(self, kind, x, y, **turn):
        """It is Moved, Pressed or Released; or Wheel, with `deltaX` and `deltaY`.

        In WebKit a drag works, but the `buttons` of its moves are 0.
        """
        self._is_held = {"Pressed": True, "Released": False}.get(kind, self._is_held)
        if isinstance(self._session, Chromium):
            uses_button = self._is_held or kind == "Released"
            button = {"button": "left", "buttons": int(self._is_held), "clickCount": 1}
            more = turn | (button if uses_button else {})
            self.call("Input.dispatchMouseEvent", type=f"mouse{kind}", x=x, y=y, **more)
        elif isinstance(self._session, Firefox):
            self.session._perform([_webdriver_actions(kind, {"x": round(x), "y": round(y)} | turn)])
        elif kind == "Wheel":
            self(f"{_WHEEL}({x}, {y}, {turn['deltaX']}, {turn['deltaY']})")
        else:
            name = {"Moved": "move", "Pressed": "press", "Released": "release"}[kind]
            self.session._give("pointer", {"kind": name, "x": x, "y": y})
            with contextlib.suppress(CommandError):  # The event has replaced the document.
                self(_TWO_FRAMES)  # WebKit holds an event back until the last is acknowledged.

    def click(self, css):
        self(f"$({json.dumps(css)}).scrollIntoView({{block: 'nearest'}})")
        self.drag(self.middle(css))

    def drag(self, start, *ends):
        self.mouse("Moved", *start)
        self.mouse("Pressed", *start)
        for point in ends:
            self.mouse("Moved", *point)
        self.mouse("Released", *(start, *ends)[-1])

    def png(self):
        return images.encode(self.session.screen())


def _webdriver_actions(kind, event):
    if kind == "Wheel":
        return {"type": "wheel", "id": "wheel", "actions": [{"type": "scroll", **event}]}
    name = {"Moved": "pointerMove", "Pressed": "pointerDown", "Released": "pointerUp"}[kind]
    return {"type": "pointer", "id": "mouse", "actions": [{"type": name, "button": 0, **event}]}
