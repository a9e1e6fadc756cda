"""Preparing pages, blocking, certificates, logins and downloads, in each browser."""

import contextlib

import pytest

from rendler.auth.login import Cookie, Login
from rendler.common.errors import PageError
from rendler.model.plan import RenderOptions, Route
from rendler.model.views import LOCAL_BROWSERS, Browser, View
from rendler.net import live
from rendler.net.folders import Folders
from rendler.store.blobs import BlobFolder
from rendler_executors.messages import RenderTask
from rendler_executors.render import RenderExecutor
from tests.support.site import Answer, page, redirect


@pytest.fixture(scope="module", params=LOCAL_BROWSERS)
def render(request, tmp_path_factory):
    """It gives the text and the resources."""
    blobs = BlobFolder(tmp_path_factory.mktemp("run"))
    view = View(Browser(request.param, request.param))
    with contextlib.closing(RenderExecutor(blobs, Folders.local({}))) as executor:

        def render(url, login=None, **options):
            result = executor.run(
                RenderTask("0-rndr", url, view, RenderOptions(**options), login=login)
            )
            return blobs.get(result.text).decode(), result.resources

        render.executor = executor
        yield render


@pytest.mark.slow
def test_a_page_is_waited_for_and_then_prepared(render, site):
    late = "<p hidden>late</p><script>setTimeout(() => document.querySelector('p').hidden = false, 300)</script>"  # noqa: E501
    site.routes["/"] = page(late)
    script = "await 0; document.querySelector('p').append(' and prepared') // a comment"
    assert render(f"{site.url}/", wait_for=("p",), script=script)[0] == "late and prepared"
    with pytest.raises(PageError, match=r"--script failed: .*nothing"):
        render(f"{site.url}/", script="nothing()")
    with pytest.raises(PageError, match=r"--wait-for|--timeout"):
        render(f"{site.url}/", wait_for=("table",), timeout=1.5)


def test_blocked_requests_are_neither_sent_nor_listed(render, site, self_signed_site, monkeypatch):
    monkeypatch.setattr(live, "resolve_name", lambda _: ["127.0.0.1"])
    secure, counter = self_signed_site, "www.google-analytics.com"
    secure.routes["/kept.js"] = Answer("document.write('kept')", type="text/javascript")
    site.routes["/"] = page(
        f'<img src="http://{counter}:{site.server_port}/collect">'
        f'<img src="https://{counter}:{secure.server_port}/collect">'
    )
    site.routes["/more"] = page(
        f'<script src="{secure.url}/ad.js"></script><script src="{secure.url}/kept.js"></script>'
        '<iframe src="/ad.html"></iframe>'
    )
    _, resources = render(f"{site.url}/", route=Route(blocks_beacons=True))
    assert [each.url for each in resources] == [f"{site.url}/"]
    text, resources = render(f"{site.url}/more", route=Route(blocked=(r"/ad\.",), insecure=True))
    assert (text, len(resources)) == ("kept", 2)
    assert (site.paths(), secure.paths()) == (["/", "/more"], ["/kept.js"])


@pytest.mark.parametrize("route", [Route(), Route(blocked=("opens https",))])
def test_certificates_are_checked(render, self_signed_site, route):
    with pytest.raises(PageError, match=r"(?i)cert"):
        render(f"{self_signed_site.url}/", route=route)
    assert self_signed_site.visits == []


@pytest.mark.slow
def test_a_page_neither_reads_nor_saves_a_file(render, site, tmp_path):
    (secret := tmp_path / "secret.html").write_text("secret")
    site.routes["/saved.bin"] = Answer("x", type="application/octet-stream")
    site.routes["/"] = page(
        f'here<iframe src="{secret.as_uri()}"></iframe><a href="saved.bin" download></a>'
        "<script>document.links[0].click()</script>"
    )
    assert render(f"{site.url}/", delay=0.5)[0] == "here"
    (renderer,) = render.executor._renderers.values()
    assert list(renderer.warm_up(RenderOptions()).process.folder.rglob("saved*")) == []


def test_a_login_reaches_its_own_host_over_https(render, self_signed_site, monkeypatch):
    monkeypatch.setattr(live, "resolve_name", lambda _: ["127.0.0.1"])
    site, port = self_signed_site, self_signed_site.server_port
    url = f"https://a.test:{port}/"
    cookies = (
        Cookie("own", "1", "a.test", secure=True, http_only=True, same_site="Strict"),
        Cookie("shared", "2", ".a.test", same_site="None"),
        Cookie("__Host-invalid", "3", ".b.test"),
    )
    login = Login((url,), (("X-Key", "k"),), cookies, {url: {"name": "stored"}})
    site.routes["/hop"] = redirect(f"https://sub.a.test:{port}/sub")
    site.routes["/"] = page('<img src="hop"><script>document.write(localStorage.name)</script>')
    assert render(url, login, route=Route(insecure=True))[0].strip() == "stored"
    sent = {
        each.path: (each.headers["X-Key"], set(each.headers["Cookie"].split("; ")))
        for each in site.visits
    }
    assert sent["/"] == ("k", {"own=1", "shared=2"})
    assert sent["/sub"] == (None, {"shared=2"})


@pytest.mark.slow
def test_a_login_form_in_place_of_a_page_is_no_capture(render, site):
    login, field = Login(cookies=(Cookie("a", "b", "127.0.0.1"),)), '<input type="password">'
    site.routes["/"] = page(field)
    site.routes["/settings"] = page(f"{field}<button>Log out</button>")
    with pytest.raises(PageError, match="wrong or lost"):
        render(f"{site.url}/", login)
    assert "Log out" in render(f"{site.url}/settings", login)[0]
