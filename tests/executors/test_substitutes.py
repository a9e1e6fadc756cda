"""What each browser tells of a page is enough to know a substitute from a sound page."""

import contextlib

import pytest

from rendler.model.plan import RenderOptions
from rendler.model.views import LOCAL_BROWSERS, Browser, View
from rendler.net.folders import Folders
from rendler.store.blobs import BlobFolder
from rendler_executors.host import attempt
from rendler_executors.messages import RenderTask
from rendler_executors.render import RenderExecutor
from tests.support.site import Answer, page

pytestmark = pytest.mark.slow
ROOT = '<div id="root"></div>'
THROWS = "<script>missing()</script>"
SPINNER = """<style>@keyframes a { to { rotate: 1turn } }</style>
<div style="width: 40px; height: 40px; border: 4px solid blue; animation: a 1s infinite"></div>"""
BAR = '<p style="height: 20px; background: #e5e7eb"></p>'
HEADER = '<header><h1>Acme</h1><nav><a href="/login">Sign in</a></nav></header>'
FOOTER = f'<div class="site-footer"><p>{"Acme makes anvils in Ohio. " * 40}</p></div>'
ARTICLE = f"<h1>Anvils</h1><p>{'We have made them by hand since 1920. ' * 50}</p>"
SPLASH = '<div id="preloader" style="position: fixed; inset: 0; background: white">Loading…</div>'
EMAIL = '<form><label>Email <input type="email"></label><button>Continue</button></form>'
CLOSED_ROOT = """<div id="a"></div>
<script>a.attachShadow({mode: "closed"}).innerHTML = "<h1>Anvils</h1>"</script>"""

SUBSTITUTES = {
    "missing script": (f'{ROOT}<script src="/app.js"></script>', "/app.js failed: 404"),
    "syntax error": (f"{SPINNER}<script>let = ;)</script>", "loading: a script threw"),
    "rejection": (f"{BAR * 3}<script>Promise.reject('no')</script>", "was rejected with no"),
    "module of the wrong type": (f'{ROOT}<script type="module" src="/html"></script>', "is blank"),
    "missing chunk": (f"{SPINNER}<script>import('/chunk.js')</script>", "only that it is loading"),
    "logged error": (f"{HEADER}<main></main><script>console.error('no')</script>", "logged no"),
    "failed API": ("<h1>Orders</h1><p>Loading…<script>fetch('/api')</script>", "/api failed: 500"),
    "splash screen": (f"{ARTICLE}{SPLASH}{THROWS}", "only that it is loading"),
    "soft 404": (f"{HEADER}<h2>Page <b>not</b> found</h2>{FOOTER}", "soft 404"),
    "email first": (f"{HEADER}<h2>Sign in</h2>{EMAIL}{FOOTER}", "shows a login form"),
    "router": ("<p>Hello<script>history.replaceState(0, '', '/login')</script>", "leads to"),
}
SOUND = {
    "article": f"{ARTICLE}{EMAIL}",
    "coloured box": '<div style="width: 200px; height: 100px; background: teal"></div>',
    "picture": '<svg width="99" height="99"><circle r="50"/></svg>',
    "canvas": "<canvas id=a></canvas><script>a.getContext('2d').fillRect(0, 0, 9, 9)</script>",
    "closed shadow root": CLOSED_ROOT,
    "hidden notices": "<p>Hi</p><div hidden><h1>Page not found</h1><input type=password></div>",
}


@pytest.fixture(scope="module", params=LOCAL_BROWSERS)
def executor(request, tmp_path_factory):
    blobs = BlobFolder(tmp_path_factory.mktemp("run"))
    with contextlib.closing(RenderExecutor(blobs, Folders.local({}))) as executor:
        yield executor, View(Browser(request.param, request.param))


@pytest.fixture
def render(executor, site):
    def render(body):
        site.routes |= {"/orders": page(body), "/html": page(), "/api": Answer(status=500)}
        options = RenderOptions(reuses_tab=True)
        return attempt(executor[0], RenderTask("0", f"{site.url}/orders", executor[1], options))

    return render


def test_a_substitute_has_its_reason_and_its_picture(render):
    for name, (body, words) in SUBSTITUTES.items():
        result = render(body)
        assert words in str(result.error or result.login_prompt), name
        assert result.image


def test_a_script_error_does_not_make_a_page_with_content_an_error(render):
    for name, body in SOUND.items():
        result = render(body + THROWS)
        assert (result.error, result.login_prompt) == (None, None), name
