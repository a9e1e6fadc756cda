import os
import socket
import subprocess
import sys

import pytest

from rendler.common.errors import InputError
from rendler.model.captures import Resource
from rendler.report.html.export import write_html
from rendler.store.run import Run
from tests.support.results import Result, finding, run_of
from tests.support.reviewing import reviewing

NASTY = "\"'></title></textarea></script><img id=x src=x onerror=alert(1)>{{ 7 * 7 }}"
APPROVE = "/pages/1/decision?choice=approve"


@pytest.mark.parametrize(
    ("method", "headers", "status"),
    [
        ("GET", {"Host": "rebound.test"}, 403),
        ("GET", {"Host": "127.0.0.1.rebound.test"}, 403),
        ("GET", {"Host": "rebound.test@127.0.0.1"}, 403),
        ("GET", {"Host": "localhost:9000"}, 200),
        ("GET", {"Sec_Fetch_Site": "cross-site", "Sec_Fetch_Dest": "image"}, 403),
        ("GET", {"Sec_Fetch_Site": "cross-site", "Sec_Fetch_Dest": "document"}, 200),
        ("POST", {"Origin": "http://elsewhere.test"}, 403),
        ("POST", {"Origin": "http://127.0.0.1:1"}, 403),
        ("POST", {"Origin": "null"}, 403),
        ("POST", {"Sec_Fetch_Site": "same-site", "Sec_Fetch_Dest": "document"}, 403),
        ("POST", {"Content_Length": "999999999999"}, 413),
    ],
)
def test_a_request_with_a_foreign_host_or_origin_is_refused(client, method, headers, status):
    assert client.request(method, APPROVE if method == "POST" else "/", **headers).status == status
    assert client.listed(review="approved") == []


def test_a_get_decides_nothing_and_a_form_redirects_to_no_other_site(client):
    assert client.request("GET", APPROVE).status == 404
    for back in ("//elsewhere.test", "/\\elsewhere.test", "http://elsewhere.test", "/\r\nA: b"):
        assert client.post(APPROVE, back=back).headers["Location"] == "/"


def test_a_form_in_chunks_has_the_same_limit_and_headers_have_one_too(client):
    chunks = iter([b"text=" + b"x" * 300_000] * 2)
    assert client.request("POST", "/pages/1/notes", chunks).status == 413
    with socket.create_connection(("127.0.0.1", client.port)) as connection:
        connection.sendall(b"GET / HTTP/1.1\r\nX: " + b"x" * 70_000)
        assert connection.recv(100).startswith(b"HTTP/1.1 400")


@pytest.mark.parametrize("start", [b"", b"GET / HT", b"POST /undo HTTP/1.1\r\n"])
def test_a_client_that_stalls_is_disconnected(client, monkeypatch, start):
    monkeypatch.setattr("rendler.net.serving.SILENCE_SECONDS", 0.1)
    form = b"Host: localhost\r\nContent-Length: 9\r\n\r\n" * start.startswith(b"POST")
    with socket.create_connection(("127.0.0.1", client.port), timeout=60) as connection:
        connection.sendall(start + form)
        assert connection.recv(100) == b""


def test_a_query_may_hold_raw_utf8(client):
    with socket.create_connection(("127.0.0.1", client.port)) as connection:
        connection.sendall("GET /pages?q=Köln HTTP/1.0\r\nHost: localhost\r\n\r\n".encode())
        assert 'value="Köln"' in connection.makefile(encoding="utf-8").read()


@pytest.mark.parametrize(
    ("path", "status", "media_type"),
    [
        ("/", 200, "text/html"),
        ("/static/stage.js", 200, "text/javascript"),
        ("/static/review.css", 200, "text/css"),
        ("/static/none.js", 404, "text/html"),
        (f"/pages/{10**30}", 404, "text/html"),
        ("/pages/", 404, "text/html"),
    ],
)
def test_every_answer_has_its_type_and_the_security_headers(client, path, status, media_type):
    answer = client.request("GET", path)
    assert (answer.status, answer.headers.get_content_type()) == (status, media_type)
    assert answer.headers["X-Content-Type-Options"] == "nosniff"
    assert answer.headers["Content-Security-Policy"].startswith("default-src 'none'")


def test_a_token_moves_into_a_cookie(folder):
    with reviewing(folder, token="se;cret") as client:
        for path in ("/", "/static/base.css", "/?token=wrong", "/?token=%C3%A9"):
            assert client.request("GET", path).status == 401
        assert client.request("POST", APPROVE).status == 401
        answer = client.request("GET", "/pages?token=se%3Bcret&sort=text")
        assert answer.headers["Location"] == "/pages?sort=text"
        cookie = answer.headers["Set-Cookie"].partition(";")[0]
        assert client.request("GET", "/", Cookie=f'a={{"; {cookie}', Host="pc.test").status == 200
        assert client.request("GET", "/", Authorization="Bearer se;cret").status == 200
        assert client.request("POST", APPROVE, Cookie=cookie, Origin="http://x.test").status == 403


def test_no_request_reads_outside_the_folder(folder, client, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("The secret")
    image = client.page("/pages/1").select_one(".sheet img")["src"]
    for blob in folder.glob("blobs/*/*"):
        blob.unlink()
        blob.symlink_to(secret)
    paths = ["/../secret.txt", "/blobs/../../secret.txt", "/static/..%2f__init__.py", "/run.sqlite"]
    for path in [*paths, image, f"{image}?against=../secret.txt"]:
        assert client.request("GET", path).status == 404
    assert "The secret" not in client.page("/pages/1?tab=text").text
    with pytest.raises(InputError, match="link out of it"), Run(folder) as run:
        run.blobs.get(image[1:])


def test_markup_in_pages_and_notes_is_shown_as_text(tmp_path, tab):
    found = finding(NASTY, selector=NASTY, group=NASTY)
    resources = (Resource(f"javascript:{NASTY}", NASTY, None, NASTY),)
    folder = run_of(
        tmp_path / "run",
        Result(f"?{NASTY}", (found,), title=NASTY, texts=(NASTY, "b"), resources=resources),
        Result("a", error=NASTY),
    )
    with reviewing(folder) as client:
        client.post("/pages/0/notes", text=NASTY, author=NASTY)
        client.post("/groups/decision", group=NASTY, choice="approve")
        client.post("/finish", rating="Bad", description=NASTY)
        with Run(folder) as run:
            write_html(run, tmp_path / "report.html")
        tabs = [f"/pages/0?tab={each}" for each in ("screenshots", "text", "resources")]
        paths = ["/", "/pages", "/pages/1", "/finish", *tabs]
        for url in [*(client.url + each for each in paths), (tmp_path / "report.html").as_uri()]:
            tab.open(url)
            assert NASTY in tab("document.body.textContent"), url
            assert tab("all('#x, [onerror], [href^=javascript]').length") == 0
            sources = tab("all('[src], link').map((each) => each.src ?? each.href)")
            assert all(each.startswith((client.url, "data:")) for each in sources)
        tab.open(f"{client.url}/graph")
        assert "onerror" in tab.wait("$('#canvas svg')?.textContent")
        assert tab("all('#x, [onerror]').length") == 0


@pytest.mark.skipif(sys.platform != "linux" or os.getuid() != 0, reason="needs root on Linux")
@pytest.mark.parametrize(("token", "status"), [(None, "403"), ("secret", "200")])
@pytest.mark.slow
def test_another_user_of_the_machine_needs_the_token(folder, token, status):
    with reviewing(folder, token) as client:
        ask = ["curl", "-q", "-so", "/dev/null", "--noproxy", "*", "-w", "%{http_code}", client.url]
        ask += ["-H", "Authorization: Bearer secret"]
        assert subprocess.check_output(ask, user="nobody", text=True) == status
