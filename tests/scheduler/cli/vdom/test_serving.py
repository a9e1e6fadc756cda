import signal
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
import requests

from rendler import vdom
from tests.support.command import wait_until
from tests.support.site import closed_port_url, page


@pytest.fixture
def serve(rendler):
    def serve(*options):
        serve.process = rendler.start("vdom", "--serve", "--port", 0, "--workers", 1, *options)
        serve.url = serve.process.stdout.readline().split()[1].removesuffix("vdom?url=URL")
        return ask

    def ask(url=None, path="vdom", headers=None, **parameters):
        with requests.Session() as session:
            session.trust_env = False
            return session.get(serve.url + path, params={"url": url, **parameters}, headers=headers)

    return serve


def test_the_service_reuses_its_browser_and_leaves_no_process(rendler, serve, site):
    site.routes["/?a=1&b=%C3%A9"] = page("é")
    ask, url = serve("--allow-private"), f"{site.url}/?a=1&b=é"
    browsers = {each for each in rendler.processes() if "--type" not in " ".join(each.cmdline())}
    answer = ask(url)
    assert answer.headers["Content-Type"] == "text/plain; charset=utf-8"
    assert vdom.parse(answer.text).text_content == "é"
    assert ask(url, format="json").json()["attributes"]["innerWidth"] == 1280
    assert all(each.is_running() for each in browsers)

    bad = [None, "file:///etc/passwd", "javascript:go()", "data:text/html,x", "http://a:b@c.test/"]
    assert {ask(each).status_code for each in bad} == {400}
    assert "percent-encode" in ask(url, b=2).text
    assert [ask(each).status_code for each in (f"{site.url}/gone", closed_port_url())] == [502, 502]
    assert ask(path="").status_code == 404

    serve.process.send_signal(signal.SIGTERM)
    assert serve.process.communicate(timeout=60)[1].strip() == ""
    wait_until(lambda: not rendler.processes() and not list(rendler.scratch.iterdir()))


def test_a_full_queue_answers_503(serve, site):
    gate = threading.Event()
    site.routes["/"] = lambda _: gate.wait(60) and page("late")
    ask = serve("--allow-private", "--queue", 2)
    with ThreadPoolExecutor(3) as threads:
        answers = [threads.submit(ask, site.url) for _ in range(3)]
        full = {"queued": 2, "queue_limit": 2, "busy": 1, "workers": 1}
        wait_until(lambda: ask(path="status").json() == full)
        refused = ask(site.url)
        gate.set()
    assert (refused.status_code, int(refused.headers["Retry-After"]) > 0) == (503, True)
    assert [each.result().status_code for each in answers] == [200] * 3
    assert ask(path="status").json() == full | {"queued": 0, "busy": 0}


def test_no_page_is_loaded_for_a_client_that_gave_up_in_the_queue(serve, site):
    gate = threading.Event()
    site.routes |= {"/": lambda _: gate.wait(60) and page("late"), "/unwanted": page()}
    ask = serve("--allow-private")
    with ThreadPoolExecutor(1) as threads:
        threads.submit(ask, site.url)
        wait_until(lambda: site.visits)
        with socket.create_connection(("127.0.0.1", urlsplit(serve.url).port)) as impatient:
            impatient.sendall(f"GET /vdom?url={site.url}/unwanted HTTP/1.0\r\n\r\n".encode())
            wait_until(lambda: ask(path="status").json()["queued"])
        assert ask(path="status").ok  # By now the server has seen that connection close.
        gate.set()
    wait_until(lambda: not ask(path="status").json()["busy"])
    assert "/unwanted" not in site.paths()


@pytest.mark.parametrize("browser", ["chromium", "firefox"])
def test_private_addresses_are_refused(serve, site, browser):
    site.routes["/"] = page()
    ask, port = serve("--browser", browser), site.server_port
    for host in ("127.0.0.1", "localhost", "2130706433", "a.localhost", "[::ffff:127.0.0.1]"):
        for scheme in ("http", "https"):
            answer = ask(f"{scheme}://{host}:{port}/")
            assert (answer.status_code, "--allow-private" in answer.text) == (403, True)
    assert site.visits == []


def test_the_service_refuses_requests_from_a_web_page(rendler, serve, site, other_site):
    other_site.routes["/"] = page()
    ask = serve("--allow-private")
    target = f"{serve.url}vdom?url={other_site.url}/"
    site.routes["/"] = page(
        f'<img src="{target}" referrerpolicy="no-referrer"><iframe src="{target}"></iframe>'
        f"<script>fetch('{target}', {{mode: 'no-cors', referrerPolicy: 'no-referrer'}})</script>"
    )
    for capture in rendler.run(site.url, "--depth", 0)["/"]["captures"]:
        assert any(each["url"] == target for each in capture["resources"])
    assert ask(other_site.url, headers={"Host": "rebound.test"}).status_code == 403
    assert other_site.visits == []


def test_a_service_with_a_token_refuses_requests_without_it(rendler, serve, site):
    site.routes["/"] = page()
    rendler.environment["RENDLER_TOKEN"] = "hush"
    ask = serve("--allow-private")
    for headers in ({}, {"Authorization": "Bearer é"}, {"Authorization": "hush"}):
        assert {ask(site.url, path, headers).status_code for path in ("vdom", "status")} == {401}
    assert ask(site.url, headers={"Authorization": "Bearer hush", "Host": "a.test"}).ok
