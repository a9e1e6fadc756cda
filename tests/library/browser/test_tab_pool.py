"""A page in a tab that has been used looks as it does in a new one."""

import pytest

from rendler.auth.login import Cookie, Login
from rendler.model.plan import RenderOptions
from rendler.model.views import USUAL_BROWSERS, BrowserType, Viewport
from tests.support.site import Answer, page

pytestmark = pytest.mark.parametrize("engine", USUAL_BROWSERS)
LASTING = {"Cache-Control": "max-age=999"}
WITNESS = page("""<a href="/first">link</a><input id="field"><div style="height:2000px"></div>
    <script>const found = [document.cookie, localStorage.length, sessionStorage.length, name,
        scrollY, history.length, document.referrer, field.value, document.hasFocus()];
    Promise.all([indexedDB.databases(), caches.keys(), navigator.serviceWorker.getRegistrations()])
        .then((stores) => { document.title = [...found, ...stores.map((each) => each.length)];
            document.body.id = "done" })</script>""")
STORE = "document.cookie = localStorage.a = sessionStorage.a = window.name = 'seen=1'"
WIPED = [
    f"{STORE}; scrollTo(0, 99); history.pushState(0, '', '/witness')",
    f"onpagehide = onunload = onbeforeunload = document.onvisibilitychange = () => {{ {STORE} }}",
    f"const port = new MessageChannel; (port.port1.onmessage = () => {{ {STORE};"
    "port.port2.postMessage(0) })()",
    "fetch('/cookie')",
]
CLOSED = [
    "indexedDB.open('a')",
    "caches.open('a')",
    "navigator.serviceWorker.register('/worker.js')",
    "new Worker('/worker.js')",
    "document.body.appendChild(document.createElement('iframe')).contentWindow.indexedDB.open('a')",
    "indexedDB.open('a').onsuccess = () => location = '/plain'",
]


@pytest.fixture
def take(renderers, engine, site):
    def take(path, login=None, reuses_tab=True):
        options = RenderOptions(reuses_tab=reuses_tab, wait_for=("#done",))
        rendering = renderers[engine].render(site.url + path, Viewport(), options, login)
        take.spare = [x for x in renderers[engine]._tabs._idle if site.url in x.key.origin]
        return rendering

    return take


def test_nothing_of_a_page_is_left_for_the_next(take, site):
    site.routes |= {
        "/witness": WITNESS,
        "/plain": page("<p id=done>plain"),
        "/cookie": Answer(headers={"Set-Cookie": "hidden=1; HttpOnly"}),
        "/worker.js": Answer("indexedDB.open('a')", type="text/javascript"),
    }
    new = take("/witness", reuses_tab=False)
    for source in WIPED + CLOSED:
        site.routes["/first"] = page(f"<p id=done style='height:2000px'><script>{source}</script>")
        take("/first")
        assert len(take.spare) == (source in WIPED), source
        used = take("/witness")
        assert (used.title, used.png) == (new.title, new.png), source
        assert site.visits[-1].headers["Cookie"] is None


def test_the_cache_lasts_until_a_cookie_is_set(take, site, engine):
    sheet = Answer("@import '/b.css'; @import '/gone.css'", type="text/css", headers=LASTING)
    site.routes |= {
        "/": page("<link rel=stylesheet href=a.css><p id=done>Hi"),
        "/setter": page("<p id=done>Hi<script>document.cookie = 'a=1'</script>"),
        "/a.css": sheet,
        "/b.css": Answer("p { color: red }", type="text/css", headers=LASTING),
    }
    cold, warm = take("/"), take("/")
    assert (set(warm.resources), warm.png) == (set(cold.resources), cold.png)
    assert (fetched := site.paths().count("/b.css")) == (1 if engine is BrowserType.CHROMIUM else 2)
    take("/setter"), take("/")
    assert site.paths().count("/b.css") == fetched + 1


def test_each_page_begins_with_the_login(take, site):
    show = "document.title = document.cookie + localStorage.key1"
    spoil = "document.cookie = localStorage.key1 = 'id=gone'"
    site.routes["/"] = page(f"<p id=done>Hi<script>{show}; {spoil}</script>")
    login = Login(
        cookies=(Cookie("id", "7", "127.0.0.1"),), storage={f"{site.url}/": {"key1": "!"}}
    )
    assert [take(path, login).title for path in ("/", "/", "/#/route")] == ["id=7!"] * 3
    assert [each.pages for each in take.spare] == [3]
    assert take("/").title == "undefined"
