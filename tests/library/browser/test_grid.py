"""Selenium's real server, and a bare driver, over standard WebDriver."""

import contextlib
import socket

import pytest

from rendler import vdom
from rendler.auth.login import Cookie, Login
from rendler.browser.capture.renderer import Renderer
from rendler.browser.drivers.grid import capabilities, session
from rendler.browser.drivers.grid.proxy import GridProxy
from rendler.browser.drivers.session import BrowserStartError
from rendler.common.errors import PageError, RendlerError
from rendler.model.plan import RenderOptions, Route
from rendler.model.views import Browser, BrowserType, ColorScheme, Viewport
from rendler.net.live import LiveWeb
from rendler.net.proxy import Proxy
from tests.support.acting import EVERY_EVENT, EVERY_STEP, FORM, assert_explores_harmlessly
from tests.support.command import wait_until
from tests.support.grid import PASSWORD, Hub, chromedriver, selenium_grid
from tests.support.pictures import opened
from tests.support.site import Answer, closed_port_url, page, redirect

RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 128, 0), (0, 0, 255), (255, 255, 255)
STANDARD = {
    "GET /status",
    "POST /session",
    "DELETE ",
    "GET /screenshot",
    "GET /url",
    *(f"POST /{name}" for name in ("url", "execute/sync", "window/rect", "frame", "cookie")),
    "POST /timeouts",
    "POST /actions",
}


@pytest.fixture(scope="module")
def driver():
    with chromedriver() as port:
        yield port


@pytest.fixture
def hub(driver):
    with Hub(driver) as hub:
        yield hub
        assert set(hub.commands) <= STANDARD
        assert hub.open_sessions == 0


@pytest.fixture(scope="module")
def grid():
    with selenium_grid() as grid:
        yield grid


@contextlib.contextmanager
def taking(grid_url):
    def take(url, viewport=None, login=None, **options):
        return renderer.render(url, viewport or Viewport(), RenderOptions(**options), login)

    browser = Browser("remote", BrowserType.GRID, grid_url)
    with (
        contextlib.closing(Proxy(LiveWeb())) as proxy,
        contextlib.closing(Renderer(browser, proxy)) as renderer,
    ):
        yield take


@pytest.fixture
def take(grid, monkeypatch):
    monkeypatch.setenv("NETRC", str(grid.netrc))
    with taking(f"{grid.url}?browserName=chrome") as take:
        yield take
    wait_until(lambda: grid.open_sessions == 0)


@pytest.fixture
def take_by_driver(hub):
    with taking(f"{hub.url}/wd/hub") as take:
        yield take


@pytest.mark.slow
def test_a_grid_takes_real_input_and_explores_harmlessly(take, site):
    site.routes["/"] = FORM
    assert take(site.url + "/", state=EVERY_STEP).text.endswith(EVERY_EVENT)
    assert_explores_harmlessly(site, lambda url, state: take(url, state=state))


@pytest.mark.slow
def test_a_grid_captures_a_difficult_page_whole(take, site, other_site):
    other_site.routes["/"] = page("framed")
    site.routes["/old"] = redirect("/")
    site.routes["/late"] = Answer("late", delay=0.3)
    site.routes["/"] = page(
        f"""<div style="position: fixed; top: 0; width: 50px; height: 50px; background: red"></div>
        <div style="height: 100vh; background: green"></div>
        <div style="position: sticky; top: 0; height: 40px; background: blue"></div>
        <div style="height: 2000px; width: 500px"></div><iframe src="{other_site.url}"></iframe>
        <link rel="stylesheet" href="gone.css"><script src="gone"></script>
        <script>alert(1); document.body.append(document.cookie + localStorage.length)
        document.cookie = localStorage.seen = "seen=1"
        setTimeout(async () => document.body.append(await (await fetch("late")).text()), 800)
        </script>""",
        head="<style>body { margin: 0 }</style>",
    )
    rendering = take(f"{site.url}/old", Viewport(390, 844))
    image = opened(rendering.png)
    assert (image.width, rendering.url) == (500, f"{site.url}/")
    column = [image.getpixel((9, y)) for y in range(844 + 2040)]
    assert column == [RED] * 50 + [GREEN] * 794 + [BLUE] * 40 + [WHITE] * 2000
    assert rendering.text.split() == ["0late", "framed"]
    assert "framed" in vdom.parse(rendering.vdom).text_content
    seen = {
        each.url.removeprefix(site.url): (each.type, each.status) for each in rendering.resources
    }
    assert seen == {
        "/old": ("document", 302),
        "/": ("document", 200),
        "/gone.css": ("stylesheet", 404),
        "/gone": ("script", 404),
        "/late": ("fetch", 200),
        f"{other_site.url}/": ("frame", 200),
    }
    assert rendering.browser.startswith("chrome 1")
    assert take(f"{site.url}/").text == rendering.text


@pytest.mark.slow
def test_a_grid_finds_a_fault_at_a_narrow_width(take, site):
    site.routes["/"] = page("<div style='width: 500px; background: red'>Too wide for a phone</div>")
    assert take(f"{site.url}/", finds_faults=True, sweeps=True).evidence.proofs


@pytest.mark.slow
def test_a_script_that_never_ends_gives_the_grid_its_browser_back(take, grid, site):
    site.routes["/"] = page()
    with pytest.raises(PageError, match="3 s"):
        take(f"{site.url}/", timeout=3, script="await new Promise(() => {})")
    wait_until(lambda: grid.open_sessions == 0)


@pytest.mark.parametrize("has_bidi", [True, False])
@pytest.mark.slow
def test_timers_run_to_their_end_on_a_grid(take, site, has_bidi, monkeypatch):
    monkeypatch.setattr(capabilities, "_WITH_BIDI", ("chrome",) * has_bidi)
    script = "setTimeout(() => document.body.append(new Date().getFullYear() == 2023), 6000)"
    site.routes["/"] = page(f"<script>{script}</script>")
    assert take(f"{site.url}/", clock=1_700_000_000).text == str(has_bidi).lower()


@pytest.mark.slow
def test_a_grid_browser_gets_the_login_the_colour_scheme_and_the_locale(take, site):
    told = "[matchMedia('(prefers-color-scheme: dark)').matches, navigator.language]"
    site.routes["/"] = page(f"<script>document.write({told}, localStorage.key1)</script>")
    login = Login(
        cookies=(Cookie("id", "7", "127.0.0.1"),), storage={f"{site.url}/": {"key1": "!"}}
    )
    rendering = take(f"{site.url}/", login=login, color_scheme=ColorScheme.DARK, locale="de-DE")
    assert rendering.text == "true,de-DE!"
    assert [each.headers["Cookie"] for each in site.visits] == ["id=7"]


@pytest.mark.parametrize("takes_proxy", [True, False])
@pytest.mark.slow
def test_a_page_that_fails_is_no_capture(take_by_driver, site, takes_proxy, monkeypatch):
    monkeypatch.setattr(session, "addresses_for", lambda _: ["127.0.0.1"] * takes_proxy)
    site.routes["/"] = page(head="<script>location = '/gone'</script>")
    with pytest.raises(PageError, match="/gone answered the browser with 404"):
        take_by_driver(f"{site.url}/")
    with pytest.raises(PageError, match=r"(?i)connection.*refused"):
        take_by_driver(f"{closed_port_url()}/")


@pytest.mark.slow
def test_a_grid_without_the_proxy_does_only_what_is_safe(take_by_driver, hub, site, monkeypatch):
    monkeypatch.setattr(session, "addresses_for", lambda _: ["127.0.0.1"])
    hub.takes_proxy = False
    site.routes["/"] = page("direct<img src=gone.png>")
    rendering = take_by_driver(f"{site.url}/")
    assert [(x.type, x.status) for x in rendering.resources] == [("document", 200), ("image", 404)]
    site.visits.clear()
    for route, advice in [
        (Route(public_only=True), r"add --allow-host 127\.0\.0\.1"),
        (Route(blocked=("x",)), "which --block needs"),
    ]:
        with pytest.raises(RendlerError, match=advice):
            take_by_driver(f"{site.url}/", route=route)
    assert not site.visits


def test_the_grid_proxy_admits_only_the_address_that_requested_its_probe_url(site):
    def ask(url, source):
        with socket.create_connection(
            ("127.0.0.1", grid_proxy.proxy.port), 5, (source, 0)
        ) as stream:
            stream.sendall(f"GET {url} HTTP/1.1\r\nHost: x\r\nAccept: text/html\r\n\r\n".encode())
            return stream.recv(12)[9:]

    site.routes["/"] = page()
    with contextlib.closing(Proxy(LiveWeb())) as behind:
        grid_proxy = GridProxy(behind, "127.0.0.1", lambda *_, **__: None)
        with contextlib.closing(grid_proxy.proxy):
            assert ask(f"{site.url}/", "127.0.0.2") == b""
            assert (
                ask(grid_proxy.probe_url, "127.0.0.2") == ask(f"{site.url}/", "127.0.0.2") == b"200"
            )
            assert ask(f"{site.url}/", "127.0.0.3") == b""
    assert site.paths() == ["/"]


@pytest.mark.slow
def test_a_url_that_is_no_grid_gives_a_clear_error(site, self_signed_site):
    site.routes["/page/session"] = page()
    for url, reason in [
        (closed_port_url(), "does not answer"),
        (site.url, "answers 404, and not as WebDriver"),
        (f"{site.url}/page", "not as WebDriver"),
        (self_signed_site.url, "self-signed.*SSL_CERT_FILE"),
    ]:
        with taking(url) as take, pytest.raises(BrowserStartError, match=reason):
            take(site.url)


@pytest.mark.slow
def test_a_grid_that_gives_no_browser_is_asked_once_and_the_error_says_why(monkeypatch):
    with selenium_grid("--session-request-timeout", "1") as grid:
        with taking(grid.url) as take, pytest.raises(RendlerError, match=r"password.*\.netrc"):
            take("about:blank")
        monkeypatch.setenv("NETRC", str(grid.netrc))
        for query, reason in [
            ("browserName=safari", "no node has safari. Ask for one that it has: chrome"),
            ("browserName=chrome&platformName=mac", "no node had chrome mac free in time"),
        ]:
            with taking(f"{grid.url}?{query}") as take, pytest.raises(RendlerError) as raised:
                take("about:blank")
            assert reason in str(raised.value)
            assert raised.type is RendlerError  # A BrowserStartError gets a second attempt.


@pytest.mark.slow
def test_a_grids_password_goes_to_no_proxy_and_no_other_host(
    site, other_site, tmp_path, monkeypatch
):
    (netrc := tmp_path / "netrc").write_text(f"machine 127.0.0.1 login me password {PASSWORD}")
    monkeypatch.setenv("NETRC", str(netrc))
    monkeypatch.setenv("http_proxy", other_site.url)
    monkeypatch.setenv("no_proxy", "")
    site.routes["/session"] = redirect(other_site.url.replace("127.0.0.1", "localhost") + "/moved")
    with taking(site.url) as take, pytest.raises(BrowserStartError) as raised:
        take("about:blank")
    assert PASSWORD not in str(raised.value)
    assert all(each.headers["Authorization"] for each in site.visits)
    assert {(x.path, x.headers["Authorization"]) for x in other_site.visits} == {("/moved", None)}
