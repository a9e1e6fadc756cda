import contextlib
import gzip
import itertools

import brotlicffi
import pytest
import requests.adapters
from msgspec.structs import replace

from rendler.auth.login import Cookie, Login
from rendler.browser.drivers import chromium
from rendler.model.views import BrowserType
from tests.support.reusing import OPTIONS, Runs
from tests.support.site import Answer, closed_port_url, page, redirect

pytestmark = pytest.mark.slow

KEPT = {"Cache-Control": "max-age=600"}
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="{}"/>'


@pytest.fixture
def runs(tmp_path):
    with contextlib.closing(Runs(tmp_path)) as made:
        yield made


def css(text, **more):
    return Answer(text, type="text/css", **{"headers": KEPT, **more})


def shop():
    """Each route has its first answer, and one that differs as little as can be."""
    markup = page(
        '<link rel=stylesheet href=a.css><script src=a.js></script><img src="moved"><img src=lost>'
        f'<img src="{closed_port_url()}/"><iframe src=frame></iframe>é€'
        "<img src=cookie><img src=guarded>"
    )

    def js(mark):
        script = "document.cookie, fetch('data'), fetch('plan', {headers: {'X-Plan': 'paid'}})"
        body = gzip.compress(f"{script} // {mark}".encode())
        return Answer(body, type="text/javascript", headers={"Content-Encoding": "gzip"})

    def data(total):
        return Answer("[]", type="application/json", headers={"X-Stock": total})

    def cookie(value):
        return Answer(SVG.format(9), type="image/svg+xml", headers={"Set-Cookie": f"plan={value}"})

    def guarded(request):
        is_image = request.headers["Sec-Fetch-Dest"] == "image"
        return Answer(status=403) if is_image else picture

    def by_header(request):
        return Answer(request.headers.get("X-Plan", "free"))

    picture = Answer(SVG.format(9), type="image/svg+xml")

    return {
        "/": (markup, Answer(markup, headers={"Content-Security-Policy": "img-src 'none'"})),
        "/a.css": (css('\ufeff@import "b.css"; /* é */'), css('@import "b.css"; /* é */')),
        "/b.css": (css("p { color: red }"), css("p { color: red }", headers={"Link": "<x>"})),
        "/a.js": (js(1), js(2)),
        "/data": (data(1), data(2)),
        "/plan": (by_header, Answer("free")),
        "/cookie": (cookie("free"), cookie("paid")),
        "/guarded": (picture, guarded),
        "/moved": (redirect("a.svg"), redirect("b.svg")),
        "/a.svg": tuple(Answer(SVG.format(x), type="image/svg+xml", headers=KEPT) for x in (8, 9)),
        "/lost": (Answer(status=404), Answer(SVG.format(9), type="image/svg+xml")),
        "/frame": tuple(Answer("<meta charset=latin1>é".encode(x)) for x in ("latin-1", "utf-8")),
    }


def check_each_change_is_seen(runs, site):
    routes = shop()
    site.routes |= {path: first for path, (first, _) in routes.items()}
    site.routes["/before"] = page("<link rel=stylesheet href=a.css><img src=a.svg>")
    runs.take(f"{site.url}/before")  # So the browser has some of the files in its cache.
    earlier = runs.take(f"{site.url}/")
    site.visits.clear()
    assert runs.why(earlier) is None
    assert sorted(site.paths()) == sorted(routes)
    for path, (first, second) in routes.items():
        site.routes[path] = second
        assert f"{'its HTML' if path == '/' else site.url + path} " in runs.why(earlier)
        site.routes[path] = first


COMES_AND_GOES = """<link rel=stylesheet href=rules.css><p class="lead  wide" id=top>Hi</p>
<b class=parsed></b><div id=host></div><form><input name=localName><input name=getAttribute></form>
<script>
  const [p, probe] = [document.querySelector("p"), document.createElement("aside")];
  document.querySelector("b").remove();
  p.classList.add("brief"), p.offsetWidth, p.classList.remove("brief");
  p.toggleAttribute("data-busy"), p.toggleAttribute("data-busy");
  probe.innerHTML = "<i class=ruler></i>";
  document.body.append(probe), probe.offsetWidth, probe.remove(), probe.replaceChildren();
  host.attachShadow({mode: "closed"}).innerHTML = "<link rel=stylesheet href=rules.css><u>In</u>";
  setTimeout(() => (p.id = "late"), 3000);
</script>"""


def check_which_rules_reach(runs, site):
    site.routes |= {"/rules": page(COMES_AND_GOES), "/rules.css": css("p { color: red }")}
    earlier = runs.take(f"{site.url}/rules")

    def reaches(selector):
        site.routes["/rules.css"] = css(f"p {{ color: red }} {selector} {{ width: 9px }}")
        return runs.why(earlier) is not None

    seen = [
        ".wide",
        ".parsed",
        ".brief",
        "[data-busy]",
        "aside .ruler",
        "u",
        "#top",
        "#late",
        "form",
    ]
    unseen = [".narrow", "p.lead > em", "[data-idle]", "#bottom"]
    assert list(filter(reaches, seen + unseen)) == seen


@pytest.mark.parametrize("engine", [BrowserType.CHROMIUM, BrowserType.FIREFOX, BrowserType.WEBKIT])
def test_any_change_to_an_answer_is_seen(tmp_path, site, engine):
    with contextlib.closing(Runs(tmp_path, engine)) as runs:
        check_each_change_is_seen(runs, site)
        check_which_rules_reach(runs, site)


def test_any_change_is_seen_over_https_too(runs, self_signed_site, tmp_path, monkeypatch):
    wrapper = ("/bin/sh", "-c", 'exec "$@" --ignore-certificate-errors 3<&0 4>&0 </dev/null', "sh")
    monkeypatch.setattr(chromium, "WITH_PIPE", wrapper)
    monkeypatch.setattr(requests.adapters, "DEFAULT_CA_BUNDLE_PATH", f"{tmp_path}/self-signed.pem")
    check_each_change_is_seen(runs, self_signed_site)


def test_a_change_is_seen_behind_a_redirect_that_the_browser_has_cached(runs, site):
    site.routes = {path: page("<link rel=stylesheet href=latest.css>") for path in ("/a", "/b")}
    site.routes["/latest.css"] = Answer(status=301, headers={"Location": "1.css", **KEPT})
    site.routes["/1.css"] = css("p {}")
    runs.take(f"{site.url}/a")
    earlier = runs.take(f"{site.url}/b")
    site.routes["/1.css"] = css("body { color: red }")
    assert f"{site.url}/1.css has changed" in runs.why(earlier)


def test_a_capture_is_reused_if_only_invisible_parts_changed(runs, site):
    text, numbers = page("<script>navigator.sendBeacon('count')</script>"), itertools.count()
    site.routes["/"] = text
    earlier = runs.take(f"{site.url}/")
    headers = {"Content-Encoding": "br", "ETag": "2", "Set-Cookie": "id=2"}
    site.routes["/"] = Answer(brotlicffi.compress(text.encode()), headers=headers)
    assert runs.why(earlier) is None

    site.routes |= {"/a": page("<img src=pixel>"), "/pixel": lambda _: str(next(numbers))}
    assert runs.why(runs.take(f"{site.url}/a")) == f"{site.url}/pixel has changed"
    assert "from one load to the next" in runs.why(runs.take(f"{site.url}/a"))


def test_a_capture_with_inputs_outside_its_cache_key_is_not_reused(runs, site, other_site):
    scripts = {
        "/worker": ("new Worker('data:text/javascript,')", "it has a worker"),
        "/socket": (f"new WebSocket('ws{site.url[4:]}')", "a WebSocket"),
        "/frame": (f"document.write('<iframe src={other_site.url}></iframe>')", "another origin"),
        "/crypto": ("crypto.randomUUID()", "secure random numbers"),
        "/cookie": ("document.cookie = 'a=1'", "set cookies"),
        "/modified": ("document.lastModified", "the date or the version"),
        "/token": ("fetch('plain', {headers: {'X-Token': 'a'}})", "x-token, which may be a secret"),
        "/post": ("fetch('form', {method: 'POST'})", f"it sends data to {site.url}/form"),
        "/refused": ("fetch('absent')", f"{site.url}/absent failed"),
    }
    site.routes = {path: page(f"Hi<script>{x}</script>") for path, (x, _) in scripts.items()}
    site.routes["/plain"] = page()
    plain = runs.take(f"{site.url}/plain")
    captures = {path: runs.take(site.url + path) for path in scripts}
    for path, (_, reason) in scripts.items():
        assert reason in runs.why(captures[path])

    site.routes["/waits"] = page("Hi<script>fetch('slow')</script>")
    site.routes["/slow"] = Answer(delay=999)
    waiting = runs.take(f"{site.url}/waits", options=replace(OPTIONS, timeout=2))
    assert "/slow failed" in runs.why(waiting)

    assert runs.why(plain, options=replace(OPTIONS, timeout=9)) is None
    assert "other options" in runs.why(plain, options=replace(OPTIONS, hide=("p",)))
    assert "other fonts" in runs.why(replace(plain, fonts="0"))
    assert "another browser" in runs.why(replace(plain, browser="Chromium 99.0.1"))
    assert "no cache key" in runs.why(replace(plain, cache_key=None))
    assert "has moved" in runs.why(plain, plain.url.replace("http:", "https:"))
    assert "another path" in runs.why(plain, f"{site.url}/v2/plain")


def test_a_page_that_shows_the_time_or_random_numbers_is_reused(runs, site):
    site.routes["/"] = page("<script>document.write(Date.now(), Math.random())</script>")
    earlier = runs.take(f"{site.url}/")
    assert runs.why(earlier) is None
    assert runs.take(f"{site.url}/").image == earlier.image
    assert "other options" in runs.why(earlier, options=replace(OPTIONS, clock=1_800_000_000))


def test_with_a_login_a_page_that_reads_it_or_the_real_clock_is_rendered(runs, site):
    login, options = Login(cookies=(Cookie("id", "1", "127.0.0.1"),)), replace(OPTIONS, clock=None)
    reasons = {"Date.now()": "the clock", "document.cookie": "login's", "localStorage": "login's"}
    for script, reason in {**reasons, "Math.random()": None}.items():
        site.routes["/"] = page(f"<script>{script}</script>")
        uncacheable = runs.take(f"{site.url}/", options=options, login=login).cache_key.uncacheable
        assert reason in uncacheable if reason else uncacheable is None


def test_a_site_may_have_moved_to_another_origin(runs, site, other_site):
    routes = {
        "/": page("<link rel=stylesheet href=/a.css>", links=["/b"]),
        "/a.css": css("p {}"),
        "/absolute": page(f"<link rel=stylesheet href={site.url}/a.css>"),
        "/banner": page("<script>document.write(location.port)</script>"),
        "/share": page("<a href=/b id=b></a><script>b.append(b.port)</script>"),
    }
    site.routes, other_site.routes = dict(routes), dict(routes)
    earlier = {path: runs.take(site.url + path) for path in ("/", "/absolute", "/banner", "/share")}
    for path in ("/absolute", "/banner", "/share"):
        assert "may use its address" in runs.why(earlier[path], other_site.url + path)
    assert runs.why(earlier["/banner"]) is None
    moved = runs.take(f"{other_site.url}/", earlier["/"])
    assert (moved.reused, moved.image) == (True, earlier["/"].image)
    assert moved.links == (f"{other_site.url}/b",)
    assert [each.url for each in moved.resources] == [other_site.url + x for x in ("/", "/a.css")]
    assert runs.why(moved) is None


@pytest.mark.parametrize(
    ("body", "by_default", "with_changed_only"),
    [
        ("<p>Only one = two", True, True),
        ("<script>document.title = 1 + 1</script>", False, True),
        ("<body onload='document.title = 1 + 1'>", False, True),
        ("<script>document.write(self[atob('bG9jYXRpb24=')].port)</script>", False, False),
        ("<script>document.title = Error().stack.length</script>", False, False),
        ("<script>document.title = getComputedStyle(document.head).cursor</script>", False, False),
        ("<script>document.title = navigation.currentEntry.url.length</script>", False, False),
        ("<script>document.title = document['URL'].length</script>", False, False),
    ],
)
def test_which_scripts_let_a_capture_stand_for_another_origin(
    runs, site, other_site, body, by_default, with_changed_only
):
    site.routes["/"] = other_site.routes["/"] = page(body)
    earlier, moved = runs.take(f"{site.url}/"), f"{other_site.url}/"
    assert (runs.why(earlier, moved, follows_changes=False) is None) == by_default
    assert (runs.why(earlier, moved) is None) == with_changed_only
