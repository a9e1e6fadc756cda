import contextlib
import http.client
import resource
import socket
import ssl
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
from cryptography import x509
from msgspec.structs import replace

from rendler.common.errors import InputError, PageError, RendlerError
from rendler.model.findings import Verdict
from rendler.net import tls
from rendler.store.blobs import name_of
from rendler.store.writer import RunWriter
from rendler_executors.cluster.endpoint_client import EndpointClient
from rendler_executors.cluster.protocol import pack_task, unpack_answer
from rendler_executors.cluster.task_runner import TaskRunner
from rendler_executors.messages import CrawlTask
from rendler_scheduler.engines.cluster.addresses import listen_for_agents
from rendler_scheduler.engines.cluster.endpoint import MAX_BLOB_BYTES, Endpoint
from rendler_scheduler.engines.mesos.progress_page import Snapshot
from tests.support.command import wait_until
from tests.support.relay import Relay
from tests.support.site import page
from tests.support.world import plan_for

PICTURE = name_of(b"picture", ".png")


@pytest.fixture
def endpoint(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/é 1.html").write_text("page")
    (tmp_path / "secret").write_text("secret")
    plan = plan_for("http://site.localhost/", folders={"site.localhost": str(tmp_path / "site")})
    snapshot = Snapshot(Counter({Verdict.MATCH: 3}), 5, 61, (("<b>host</b>", "", "", ""),))
    notified = []
    with (
        RunWriter.create(tmp_path / "run", plan, []) as run,
        contextlib.closing(Endpoint(run, "127.0.0.1:5050", None, notified.append)) as server,
    ):
        server.notified, server.progress_page = notified, snapshot.html
        yield server


def address_of(endpoint):
    return urlsplit(endpoint.info.url).netloc


def ask(endpoint, method, path, body=None, *, is_plain=False, **headers):
    trust = ssl.create_default_context(cadata=endpoint.info.certificate)
    connection = http.client.HTTPSConnection(address_of(endpoint), context=trust)
    if is_plain:
        connection = http.client.HTTPConnection(address_of(endpoint))
    headers.setdefault("Authorization", f"Bearer {endpoint.info.token}")
    with contextlib.closing(connection):
        connection.request(method, f"/{path}", body, headers)
        answer = connection.getresponse()
        return answer.status, answer.read().decode()


def test_the_endpoint_serves_blobs_and_folders(endpoint):
    client = EndpointClient(endpoint.info)
    client.check()
    assert client.get(client.put(b"picture", ".png")) == b"picture"
    assert endpoint.store.get(PICTURE) == b"picture"
    answer = client.serve("http://site.localhost/%C3%A9%201.html?a=1&url=x")
    assert (answer.status, b"".join(answer.body)) == (200, b"page")
    for url in ("http://site.localhost/../secret", "http://other.localhost/", "/etc/passwd"):
        assert client.serve(url).status == 404
    assert client.last_error is None


def test_a_folders_rules_apply_on_a_cluster_whatever_their_status(endpoint, tmp_path):
    rules = "/admin /é%201.html 401\n/down /é%201.html 503\n/* /é%201.html 200"
    (tmp_path / "site/_redirects").write_text(rules)
    client = EndpointClient(endpoint.info)
    asked = [("admin", ""), ("down", ""), ("about", "text/html"), ("about", "image/*")]
    answers = [client.serve(f"http://site.localhost/{path}", accept) for path, accept in asked]
    assert [each.status for each in answers] == [401, 503, 200, 404]
    assert client.last_error is None


@pytest.mark.parametrize("token", ["", "Bearer ", "Bearer wrong", "Bearer é"])
def test_only_the_progress_page_is_open_without_the_token(endpoint, token):
    endpoint.store.put(b"picture", ".png")
    for path in (PICTURE, "ping", "folders?url=http://site.localhost/"):
        assert ask(endpoint, "GET", path, Authorization=token)[0] == 401
    for path in (name_of(b"x", ".png"), "results/00000-crwl"):
        assert ask(endpoint, "PUT", path, b"x", Authorization=token)[0] == 401
    assert (endpoint.notified, endpoint.store.path(name_of(b"x", ".png")).exists()) == ([], False)
    _, html = ask(endpoint, "GET", "", is_plain=True, Authorization=token)
    assert "3 of 5 pages" in html
    assert "&lt;b&gt;host" in html


def test_plain_http_is_refused_even_with_the_token_and_never_gives_a_task(endpoint):
    endpoint.find_tasks = lambda _: [b"task"]
    for method, path in [
        ("GET", "ping"),
        ("GET", "orders/a"),
        ("PUT", PICTURE),
        ("POST", "replay"),
    ]:
        assert ask(endpoint, method, path, is_plain=True)[0] == 403
    endpoint.allows_plain_http = True
    assert ask(endpoint, "GET", "ping", is_plain=True)[0] == 200
    assert ask(endpoint, "GET", "orders/a", is_plain=True)[0] == 404


def test_an_executor_sends_nothing_to_a_server_with_another_certificate(endpoint):
    other = tls.self_signed("127.0.0.1")[1]
    with pytest.raises(RendlerError, match="its certificate is not valid"):
        EndpointClient(replace(endpoint.info, certificate=other)).put_result(
            "00000-crwl", b"result"
        )
    assert endpoint.notified == []


def test_an_executor_does_not_fall_back_to_plain_http(endpoint, site):
    site.routes["/ping"] = ""
    with pytest.raises(RendlerError, match="does not speak https"):
        EndpointClient(replace(endpoint.info, url=site.url)).check()
    assert site.visits == []


@pytest.mark.parametrize("host", ["10.0.0.5", "::1", "build_7.example.test"])
def test_the_certificate_names_the_advertised_host_and_suits_any_clock(host):
    certificate = x509.load_pem_x509_certificate(tls.self_signed(host)[1].encode())
    (name,) = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    assert (str(name.value), isinstance(name, x509.DNSName)) == (host, host.endswith("test"))
    assert certificate.not_valid_before_utc.timestamp() == 0
    assert certificate.not_valid_after_utc.year == 9999


def test_handshakes_that_stall_hold_up_no_executor(endpoint):
    with contextlib.ExitStack() as stack:
        for start in (b"", b"\x16", b"\x16\x03\x01\x02\x00\x01", b"\x16not TLS", b"GE"):
            stalled = stack.enter_context(socket.create_connection(endpoint.server_address))
            stalled.sendall(start)
        assert EndpointClient(endpoint.info).put(b"picture", ".png") == PICTURE


def test_an_executor_keeps_one_connection_on_which_nothing_can_be_read(endpoint):
    endpoint.find_tasks = lambda _: [b"the task"]
    with Relay(address_of(endpoint)) as relay:
        client = EndpointClient(replace(endpoint.info, url=f"https://{relay.address}"))
        for _ in range(3):
            assert client.task("00000-rndr") == b"the task"
            assert b"".join(client.serve("http://site.localhost/%C3%A9%201.html").body) == b"page"
            assert client.get(client.put(b"picture", ".png")) == b"picture"
            client.put_result("00000-rndr", b"the result")
    assert relay.connections == 1
    for secret in (endpoint.info.token, "the task", "picture", "the result", "site.localhost"):
        assert secret.encode() not in relay.heard()


def test_a_task_waits_for_the_digest_of_the_token_and_the_digest_itself_opens_nothing(endpoint):
    tasks, asked = {"a": [b"task"], "b": [b"task"]}, []
    endpoint.find_tasks = lambda name: asked.append(name) or tasks.get(name)
    client = EndpointClient(replace(endpoint.info, token=""))
    overheard = {"Authorization": f"Bearer {client.digest}"}
    with ThreadPoolExecutor() as pool:
        fetched = pool.submit(client.task, "a")
        refused = pool.submit(ask, endpoint, "GET", "orders/b", **overheard)
        wait_until(lambda: asked.count("a") > 1)
        endpoint.tokens.admit(client.digest)
        assert fetched.result() == b"task"
        asked.clear()
        wait_until(lambda: asked.count("b") > 1)
        tasks.clear()
        assert refused.result()[0] == 404
    assert ask(endpoint, "GET", "ping", **overheard)[0] == 401
    assert list(client.task_stream("a")) == []


def test_a_result_that_is_too_large_fails_only_its_task(endpoint, monkeypatch):
    monkeypatch.setattr("rendler_scheduler.engines.cluster.endpoint.MAX_RESULT_BYTES", 1000)
    client = EndpointClient(endpoint.info)
    with pytest.raises(PageError, match="It is over"):
        client.put_result("00000-crwl", bytes(30_000_000))
    assert (client.last_error, endpoint.notified) == (None, [])


def test_an_executor_uploads_a_failure_in_place_of_a_result_that_is_too_large(
    endpoint, monkeypatch, tmp_path
):
    monkeypatch.setattr("rendler_scheduler.engines.cluster.endpoint.MAX_RESULT_BYTES", 1000)
    (tmp_path / "site/index.html").write_text(page(links=[f"/{n}" for n in range(100)]))
    task = CrawlTask("00000-crwl", "http://site.localhost/")
    with contextlib.closing(TaskRunner(tmp_path)) as runner:
        report = runner.run(task.task_id, pack_task(task, endpoint.info), lambda: None)
    (delivery,) = endpoint.notified
    assert report.state == "TASK_FAILED"
    assert "It is over" in unpack_answer(task, delivery.data).reason


def test_a_blob_must_be_what_its_name_says_and_not_too_large(endpoint, tmp_path):
    assert ask(endpoint, "PUT", PICTURE, b"another")[0] == 400
    assert ask(endpoint, "PUT", PICTURE, **{"Content-Length": MAX_BLOB_BYTES + 1})[0] == 413
    assert ask(endpoint, "PUT", PICTURE, **{"Transfer-Encoding": "chunked"})[0] == 411
    for name in ("run.sqlite", f"blobs/../{PICTURE}", PICTURE.replace(PICTURE[6:9], "00/")):
        assert ask(endpoint, "PUT", name, b"picture")[0] == 404
        assert ask(endpoint, "GET", name)[0] == 404
    assert [path for path in (tmp_path / "run/blobs").rglob("*") if path.is_file()] == []


def test_a_blob_that_is_missing_or_damaged_fails_only_its_task(endpoint):
    client = EndpointClient(endpoint.info)
    with pytest.raises(PageError, match="no such blob"):
        client.get(PICTURE)
    endpoint.store.path(client.put(b"picture", ".png")).write_bytes(b"rot")
    with pytest.raises(PageError, match="damaged"):
        client.get(PICTURE)
    assert client.last_error is None


def test_a_disk_error_is_reported_to_the_scheduler_and_blames_no_page(endpoint, tmp_path):
    (tmp_path / "run/blobs").write_text("a file where the folder should be")
    client = EndpointClient(endpoint.info)
    with pytest.raises(RendlerError, match="cannot use the scheduler") as raised:
        client.put(b"picture", ".png")
    assert not isinstance(raised.value, PageError)
    assert isinstance(endpoint.notified[0], OSError)


def test_the_usual_limit_on_open_files_does_not_bound_the_executors(request):
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    request.addfinalizer(lambda: resource.setrlimit(resource.RLIMIT_NOFILE, limits))
    resource.setrlimit(resource.RLIMIT_NOFILE, (200, limits[1]))
    info = request.getfixturevalue("endpoint").info
    clients = [EndpointClient(info) for _ in range(200)]
    for each in clients:
        each.check()
    assert {each.last_error for each in clients} == {None}


def test_an_executor_of_another_version_refuses_to_work(endpoint):
    with pytest.raises(RendlerError, match=r"not 0\.0\.1"):
        EndpointClient(replace(endpoint.info, version="0.0.1")).check()


def test_a_forwarded_address_is_advertised_while_our_own_is_listened_on():
    with pytest.raises(InputError, match="not an address of this machine"):
        listen_for_agents("127.0.0.1:5050", "192.0.2.1")
    free, url = listen_for_agents("127.0.0.1:5050", None)
    port = free.getsockname()[1]
    free.close()
    listener, url = listen_for_agents("127.0.0.1:5050", f"192.0.2.1:{port}")
    with listener:
        assert (listener.getsockname(), url) == (("127.0.0.1", port), f"https://192.0.2.1:{port}")
