import contextlib
import http.client
import resource
from collections import Counter

import pytest

from rendler.errors import InputError, PageError, RendlerError
from rendler.model import Verdict
from rendler.store.blobs import BlobFolder, name_of
from rendler_executors.cluster.data import Home
from rendler_executors.cluster.remote import Remote
from rendler_scheduler.engines.cluster.addresses import listen_for_agents
from rendler_scheduler.engines.cluster.endpoint import MAX_BLOB_BYTES, Endpoint
from rendler_scheduler.engines.mesos.progress_page import Snapshot

PICTURE = name_of(b"picture", ".png")


@pytest.fixture
def endpoint(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/é 1.html").write_text("page")
    (tmp_path / "secret").write_text("secret")
    listener, url = listen_for_agents("127.0.0.1:5050", None)
    sites, told = {"site.localhost": str(tmp_path / "site")}, []
    page = Snapshot(Counter({Verdict.MATCH: 3}), 5, 61, (("<b>host</b>", "", "", ""),)).html
    server = Endpoint(listener, url, BlobFolder(tmp_path / "run"), sites, told.append, page, str)
    server.told = told
    with contextlib.closing(server):
        yield server


def ask(endpoint, method, path, body=None, **headers):
    connection = http.client.HTTPConnection(endpoint.home.endpoint.removeprefix("http://"))
    headers.setdefault("Authorization", f"Bearer {endpoint.home.token}")
    with contextlib.closing(connection):
        connection.request(method, f"/{path}", body, headers)
        answer = connection.getresponse()
        return answer.status, answer.read().decode()


def test_blobs_and_folders_come_through(endpoint):
    remote = Remote(endpoint.home)
    remote.check()
    assert remote.get(remote.put(b"picture", ".png")) == b"picture"
    assert endpoint.store.get(PICTURE) == b"picture"
    answer = remote.serve("http://site.localhost/%C3%A9%201.html?a=1&url=x")
    assert (answer.status, b"".join(answer.body)) == (200, b"page")
    for url in ("http://site.localhost/../secret", "http://other.localhost/", "/etc/passwd"):
        assert remote.serve(url).status == 404
    assert remote.trouble is None


@pytest.mark.parametrize("token", ["", "Bearer ", "Bearer wrong", "Bearer é"])
def test_only_the_progress_page_is_open_without_the_token(endpoint, token):
    endpoint.store.put(b"picture", ".png")
    for path in (PICTURE, "ping", "folders?url=http://site.localhost/"):
        assert ask(endpoint, "GET", path, Authorization=token)[0] == 401
    for path in (name_of(b"x", ".png"), "results/00000-crwl"):
        assert ask(endpoint, "PUT", path, b"x", Authorization=token)[0] == 401
    assert (endpoint.told, endpoint.store.path(name_of(b"x", ".png")).exists()) == ([], False)
    _, page = ask(endpoint, "GET", "", Authorization=token)
    assert "3 of 5 pages" in page
    assert "&lt;b&gt;host" in page


def test_a_blob_must_be_what_its_name_says_and_not_too_large(endpoint, tmp_path):
    assert ask(endpoint, "PUT", PICTURE, b"another")[0] == 400
    assert ask(endpoint, "PUT", PICTURE, **{"Content-Length": MAX_BLOB_BYTES + 1})[0] == 413
    assert ask(endpoint, "PUT", PICTURE, **{"Transfer-Encoding": "chunked"})[0] == 411
    for name in ("run.sqlite", f"blobs/../{PICTURE}", PICTURE.replace(PICTURE[6:9], "00/")):
        assert ask(endpoint, "PUT", name, b"picture")[0] == 404
        assert ask(endpoint, "GET", name)[0] == 404
    assert [path for path in (tmp_path / "run").rglob("*") if path.is_file()] == []


def test_a_blob_that_is_missing_or_damaged_fails_only_its_task(endpoint):
    remote = Remote(endpoint.home)
    with pytest.raises(PageError, match="no such blob"):
        remote.get(PICTURE)
    endpoint.store.path(remote.put(b"picture", ".png")).write_bytes(b"rot")
    with pytest.raises(PageError, match="damaged"):
        remote.get(PICTURE)
    assert remote.trouble is None


def test_a_disk_that_fails_is_told_to_the_scheduler_and_blames_no_page(endpoint, tmp_path):
    (tmp_path / "run").write_text("a file where the folder should be")
    remote = Remote(endpoint.home)
    with pytest.raises(RendlerError, match="cannot use the scheduler") as raised:
        remote.put(b"picture", ".png")
    assert not isinstance(raised.value, PageError)
    assert isinstance(endpoint.told[0], OSError)


def test_the_usual_limit_on_open_files_does_not_bound_the_executors(request):
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    request.addfinalizer(lambda: resource.setrlimit(resource.RLIMIT_NOFILE, limits))
    resource.setrlimit(resource.RLIMIT_NOFILE, (200, limits[1]))
    home = request.getfixturevalue("endpoint").home
    remotes = [Remote(home) for _ in range(200)]
    for each in remotes:
        each.check()
    assert {each.trouble for each in remotes} == {None}


def test_an_executor_of_another_version_refuses_to_work(endpoint):
    with pytest.raises(RendlerError, match=r"not 0\.0\.1"):
        Remote(Home(endpoint.home.endpoint, endpoint.home.token, "0.0.1")).check()


def test_a_forwarded_address_is_advertised_while_our_own_is_listened_on():
    with pytest.raises(InputError, match="not an address of this machine"):
        listen_for_agents("127.0.0.1:5050", "192.0.2.1")
    free, url = listen_for_agents("127.0.0.1:5050", None)
    port = free.getsockname()[1]
    free.close()
    listener, url = listen_for_agents("127.0.0.1:5050", f"192.0.2.1:{port}")
    with listener:
        assert (listener.getsockname(), url) == (("127.0.0.1", port), f"http://192.0.2.1:{port}")
