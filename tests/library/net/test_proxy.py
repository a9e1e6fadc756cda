import contextlib
import gzip
import http.client

import pytest
import requests

from rendler.net.folders import Folders
from rendler.net.proxy import Proxy
from tests.support.site import Answer, closed_port_url


@pytest.fixture
def proxy(tmp_path):
    (tmp_path / "site").mkdir()
    with contextlib.closing(
        Proxy(Folders.local({"made-up.localhost": str(tmp_path / "site")}))
    ) as proxy:
        yield proxy


def ask(proxy, url, method="GET", body=None):
    """Send the URL as it is written, which requests would not."""
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", proxy.port)) as connection:
        connection.request(method, url, body)
        response = connection.getresponse()
        return response.status, response.headers, response.read()


def test_bodies_and_repeated_headers_pass_untouched(proxy, site):
    packed = gzip.compress(b"hello")

    def answer(request):
        assert request.rfile.read(4) == b"ping"
        request.wfile.write(
            b"HTTP/1.1 201 Created\r\nSet-Cookie: a=1\r\nSet-Cookie: b=2\r\n"
            b"Content-Encoding: gzip\r\nTransfer-Encoding: chunked\r\n\r\n"
            b"%x\r\n%s\r\n0\r\n\r\n" % (len(packed), packed)
        )

    site.routes["/a?b"] = answer
    status, headers, body = ask(proxy, f"{site.url}/a?b", "POST", b"ping")
    assert (status, headers.get_all("Set-Cookie"), body) == (201, ["a=1", "b=2"], packed)


def test_a_tunnel_carries_bytes_both_ways(proxy, site):
    site.routes["/"] = "through"
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", proxy.port)) as connection:
        connection.set_tunnel("127.0.0.1", site.server_port)
        connection.request("GET", "/")
        assert connection.getresponse().read() == b"through"


def test_only_the_proxys_own_502_has_a_failure_reason(proxy, site):
    site.routes["/"] = Answer(status=502)
    dead = closed_port_url() + "/"
    assert ask(proxy, f"{site.url}/")[0] == ask(proxy, dead)[0] == 502
    assert proxy.failure(f"{site.url}/") is None
    assert proxy.failure(dead).text == "the connection was refused"

    secure = dead.replace("http", "https")
    with pytest.raises(requests.exceptions.ProxyError):
        requests.get(secure, proxies={"https": proxy.url}, timeout=10)
    assert proxy.failure(secure).text == "the connection was refused"


def test_a_folder_is_served_as_a_static_host_would(proxy, tmp_path):
    (tmp_path / "site/docs").mkdir()
    (tmp_path / "site/docs/index.html").write_text("index")
    (tmp_path / "site/a é.html").write_text("a")
    assert ask(proxy, "http://made-up.localhost/docs/")[2] == b"index"
    assert ask(proxy, "http://made-up.localhost/a%20%C3%A9?x")[2] == b"a"
    assert ask(proxy, "http://made-up.localhost/docs")[1]["Location"].endswith("/docs/")
    assert b'href="a%20%C3%A9.html"' in ask(proxy, "http://made-up.localhost/")[2]


@pytest.mark.parametrize("path", ["/../secret", "/%2e%2e/secret", "/..%2fsecret", "/.env", "/%00"])
def test_a_folder_gives_away_nothing_hidden_or_outside(proxy, tmp_path, path):
    (tmp_path / "secret").write_text("secret")
    (tmp_path / "site/.env").write_text("secret")
    assert ask(proxy, f"http://made-up.localhost{path}")[0] == 404
