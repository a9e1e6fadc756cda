import contextlib
import json

import pytest

from rendler.model.captures import Capture
from rendler.model.reasons import Why
from rendler.store.blobs import name_of
from rendler_executors.cluster.protocol import EndpointInfo, pack_task, unpack_answer, unpack_task
from rendler_executors.cluster.task_runner import TaskRunner
from rendler_executors.messages import CompareTask, CrawlTask, Failure, RenderTask
from tests.support.site import Answer, page

RENDER = RenderTask("00001-rndr", "http://a.test/#/route")


def test_a_packed_task_unpacks_to_the_same_task():
    endpoint = EndpointInfo("http://scheduler.test", "hush", "1", ("a.localhost",))
    first, second = (Capture(view="chromium", url="http://a.test/", take=x) for x in (1, 2))
    for task in (
        CrawlTask("00000-crwl", "http://a.test/?%0A"),
        RENDER,
        RenderTask("00002-rndr", "http://a.test/", long_polls=("poll",)),
        CompareTask("00003-cmpr", first, first, (second,), (second,), audits_reference=True),
    ):
        assert unpack_task(task.task_id, pack_task(task, endpoint)) == (task, endpoint)
    assert "hush" not in repr(endpoint)
    assert unpack_task("00001-rndr", b"http://a.test/#/route\r\n") == (RENDER, None)


@pytest.mark.parametrize(
    "data",
    [b"", b"[]", b"\xff", b"{}", b'{"imageUrl": "file:///tmp/a.png"}', b'{"image": "../../x.png"}'],
)
def test_a_result_that_names_no_picture_is_a_failure(data):
    assert isinstance(unpack_answer(RENDER, data), Failure)


def test_the_links_in_a_result_are_made_canonical_and_only_web_links_stay():
    links = ["HTTP://A.test/./b", "http://a.test/b#top", "c", "file:///etc/passwd"]
    task = CrawlTask("00000-crwl", "http://a.test/")
    result = unpack_answer(task, json.dumps({"links": links}).encode())
    assert result.links == ("http://a.test/b", "http://a.test/c")


@pytest.mark.slow
def test_a_page_is_not_blamed_when_the_scheduler_fails_to_serve_a_part_of_it(site, tmp_path):
    """The site plays the scheduler. The stylesheet's loss would look like a broken page."""
    prefix = "/folders?url=http%3A%2F%2Fa.localhost%2F"
    site.routes = RoutesForAnyAccept({"/ping": ""})
    site.routes |= {prefix: page(head='<link rel="stylesheet" href="a.css">')}
    site.routes[f"{prefix}a.css"] = Answer(status=503)
    site.RequestHandlerClass = type("Storing", (site.RequestHandlerClass,), {"do_PUT": store})
    task = RenderTask("00001-rndr", "http://a.localhost/")
    data = pack_task(task, EndpointInfo(site.url, "token", folders=("a.localhost",)))
    with contextlib.closing(TaskRunner(tmp_path)) as runner:
        report = runner.run(task.task_id, data, lambda: None)
        assert (report.state, json.loads(report.data)["type"]) == ("TASK_FAILED", "Breakdown")
        site.routes[f"{prefix}a.css"] = Answer(type="text/css")
        report = runner.run(task.task_id, data, lambda: None)
        assert report.state == "TASK_FINISHED"
        assert json.loads(site.stored)["text"] == name_of(b"", ".txt")


class RoutesForAnyAccept(dict):
    def get(self, path, default):
        return super().get(path.partition("&accept=")[0], default)


def store(request):
    request.server.stored = request.rfile.read(int(request.headers["Content-Length"]))
    request.send_response(201)
    request.send_header("Content-Length", "0")
    request.end_headers()


def test_a_failure_without_data_is_known_by_its_text():
    data = b'{"type": "Failure", "reason": "No luck."}'
    failure = unpack_answer(CrawlTask("00000-crwl", "http://a.test/"), data)
    assert failure.explanation == Why.OTHER(text="No luck.")
