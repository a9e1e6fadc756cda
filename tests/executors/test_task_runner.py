import contextlib
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rendler.model.reasons import Why
from rendler.store.blobs import name_of
from rendler.web import urls
from rendler_executors.cluster.data import Home, pack_task, unpack_answer, unpack_task
from rendler_executors.cluster.links import checked_links
from rendler_executors.cluster.task_runner import TaskRunner
from rendler_executors.messages import CrawlTask, Failure, RenderTask
from tests.support.site import Answer, page

RENDER = RenderTask("00001-rndr", "http://a.test/#/route")


def test_a_task_survives_packing():
    home = Home("http://scheduler.test", "hush", "1", ("a.localhost",))
    for task in (RENDER, CrawlTask("00000-crwl", "http://a.test/?%0A")):
        assert unpack_task(task.task_id, pack_task(task, home)) == (task, home)
    assert "hush" not in repr(home)
    assert unpack_task("00001-rndr", b"http://a.test/#/route\r\n") == (RENDER, None)


@pytest.mark.parametrize(
    "data",
    [b"", b"[]", b"\xff", b"{}", b'{"imageUrl": "file:///tmp/a.png"}', b'{"image": "../../x.png"}'],
)
def test_a_result_that_names_no_picture_is_a_failure(data):
    assert isinstance(unpack_answer(RENDER, data), Failure)


STARTS = ["http://a.test/", "https://b-1.test/", "http://xn--a.test/", "http://1.2/", "http://", ""]
PIECES = [*"aZ0_~-/.?=&#@:%' é\n", "..", "%2e", "%7e", "0x", "a.test", ":80", "/a/"]


@settings(max_examples=300)
@given(st.lists(st.tuples(st.sampled_from(STARTS), st.lists(st.sampled_from(PIECES), max_size=4))))
def test_links_that_are_not_parsed_come_out_as_if_they_were(parts):
    links = [start + "".join(pieces) for start, pieces in parts] + [STARTS[0] + "a" * 8000]
    assert checked_links(links, RENDER.url) == urls.canonical_links(links, RENDER.url)


@pytest.mark.slow
def test_a_page_is_not_blamed_when_the_scheduler_fails_to_serve_a_part_of_it(site, tmp_path):
    """The site plays the scheduler. The stylesheet's loss would look like a broken page."""
    prefix = "/folders?url=http%3A%2F%2Fa.localhost%2F"
    site.routes |= {"/ping": "", prefix: page(head='<link rel="stylesheet" href="a.css">')}
    site.routes[f"{prefix}a.css"] = Answer(status=503)
    site.RequestHandlerClass = type("Storing", (site.RequestHandlerClass,), {"do_PUT": store})
    task = RenderTask("00001-rndr", "http://a.localhost/")
    data = pack_task(task, Home(site.url, "token", folders=("a.localhost",)))
    with contextlib.closing(TaskRunner(tmp_path)) as bench:
        report = bench.run(task.task_id, data, lambda: None)
        assert (report.state, json.loads(report.data)["type"]) == ("TASK_FAILED", "Breakdown")
        site.routes[f"{prefix}a.css"] = Answer(type="text/css")
        report = bench.run(task.task_id, data, lambda: None)
        assert report.state == "TASK_FINISHED"
        assert json.loads(site.stored)["text"] == name_of(b"", ".txt")


def store(request):
    request.server.stored = request.rfile.read(int(request.headers["Content-Length"]))
    request.send_response(201)
    request.send_header("Content-Length", "0")
    request.end_headers()


def test_a_failure_without_data_is_known_by_its_text():
    data = b'{"type": "Failure", "reason": "No luck."}'
    failure = unpack_answer(CrawlTask("00000-crwl", "http://a.test/"), data)
    assert failure.explanation == Why.OTHER(text="No luck.")
