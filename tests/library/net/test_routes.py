"""The address guard and the outbound proxy. Nothing is dialled but the tests' own servers."""

import contextlib
import socket

import pytest
import requests

from rendler.browser.capture.renderer import Renderer
from rendler.model.plan import RenderOptions, Route
from rendler.model.views import LOCAL_BROWSERS, Browser, Viewport
from rendler.net import guard
from rendler.net.live import LiveWeb
from rendler.net.proxy import Proxy
from rendler.net.upstream import UpstreamError
from tests.support.site import closed_port_url, page, redirect

PRIVATE = """127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1
224.0.0.1 :: ::1
fe80::1%eth0 fd00::1 fec0::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1:: ff02::1"""


def test_which_addresses_are_public():
    assert [each for each in PRIVATE.split() if guard.is_public(each)] == []
    assert all(map(guard.is_public, ["93.184.215.14", "2606:2800::1", "64:ff9b::5db8:d70e"]))


@pytest.mark.parametrize("engine", LOCAL_BROWSERS)
@pytest.mark.slow
def test_a_public_page_reaches_nothing_private(engine, site, other_site, monkeypatch):
    """The resolver marks the test's one public host by how it spells the loopback address."""
    monkeypatch.setattr(guard, "is_public", lambda address: address == "127.1")
    web = LiveWeb(
        Route(public_only=True), lambda name: ["127.1" if name == "a.test" else "127.0.0.1"]
    )
    inside = f"inside.test:{other_site.server_port}"
    with socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        udp.setblocking(False)
        site.routes["/hop"] = redirect(f"http://{inside}/")
        site.routes["/"] = page(
            f'<img src="hop"><iframe src="{other_site.url}"></iframe><script>'
            f"new WebSocket('ws://{inside}/'); fetch('{other_site.url}', {{mode: 'no-cors'}});"
            f"const urls = 'stun:127.0.0.1:{udp.getsockname()[1]}';"
            "const call = new RTCPeerConnection({iceServers: [{urls}]});"
            "call.createDataChannel(''); call.setLocalDescription()</script>"
        )
        with (
            contextlib.closing(Proxy(web)) as proxy,
            contextlib.closing(Renderer(Browser(engine, engine), proxy)) as renderer,
        ):
            rendering = renderer.render(
                f"http://a.test:{site.server_port}/", Viewport(), RenderOptions(delay=1)
            )
        with pytest.raises(BlockingIOError):
            udp.recv(1)
    assert sum(each.error == guard.REFUSAL for each in rendering.resources) >= 2
    assert other_site.visits == []


@pytest.mark.filterwarnings("ignore:Unverified HTTPS")
def test_https_is_tunnelled_through_an_outbound_proxy(self_signed_site):
    self_signed_site.routes["/"] = "through"
    url = f"https://only-by-proxy.test:{self_signed_site.server_port}/"
    with (
        contextlib.closing(Proxy(LiveWeb(resolve=lambda _: ["127.0.0.1"]))) as outer,
        contextlib.closing(Proxy(LiveWeb(Route(f"127.0.0.1:{outer.port}")))) as ours,
        requests.Session() as session,
    ):
        session.trust_env = False
        assert session.get(url, proxies={"https": ours.url}, verify=False).text == "through"
        closed = closed_port_url().removeprefix("http://")
        with pytest.raises(UpstreamError, match="the proxy answered 502"):
            ours.upstream.connect("a.test", int(closed.partition(":")[2]))
    with pytest.raises(
        UpstreamError, match=f"the proxy {closed} failed: the connection was refused"
    ):
        LiveWeb(Route(closed)).connect("a.test", 443)
