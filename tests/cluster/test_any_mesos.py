"""End to end, on the stand-in or, with RENDLER_TEST_MESOS=HOST:PORT, on a real cluster."""

import re
import urllib.parse
import urllib.request

import pytest

from tests.support.clusters import (
    CHROMIUM,
    assert_whole,
    fetch,
    finished_pages,
    start_run,
    write_site,
)
from tests.support.command import wait_until


def test_the_demo_has_the_same_results_on_mesos_as_locally(rendler, mesos):
    def essence(out):
        return [
            (
                line["url"],
                line["state"],
                line["verdict"],
                line["reason"],
                line["links"],
                line["comparisons"],
            )
            for line in rendler.lines(out)
        ]

    part = "demo", "--exclude", "/(about|summit|journey)/|reserve|passes"
    rendler(*part, "--out", "here")
    rendler(*part, "--out", "there", "--master", mesos.address)
    assert essence("there") == essence("here")
    assert [line["verdict"] for line in rendler.lines("here")] == ["match", "match", "differ"]
    assert (rendler.folder / "there/result.pdf").is_file()

    (framework,) = mesos.completed()
    assert mesos.frameworks() == []
    tasks = framework["completed_tasks"]
    assert all(re.fullmatch(r"\d{5}-(crwl|rndr|cmpr)", task["id"]) for task in tasks)
    kinds = {(task["id"][-4:], task["executor_id"].partition("-")[0]) for task in tasks}
    assert kinds == {("crwl", "crawl"), ("rndr", "render"), ("cmpr", "compare")}
    agents = sum(each["active"] for each in mesos.state()["slaves"])
    assert len({task["slave_id"] for task in tasks if "rndr" in task["id"]}) >= min(agents, 2)
    wait_until(lambda: not mesos.executors())


def test_a_killed_scheduler_resumes_as_the_same_framework(rendler, mesos):
    start_run(rendler, mesos.address).kill()
    (framework,) = mesos.frameworks()
    earlier = {task["id"] for task in framework["tasks"] + framework["completed_tasks"]}
    done = finished_pages(rendler)

    assert_whole(rendler, rendler.start("resume", "run"))
    (ended,) = mesos.completed()
    assert (ended["id"], mesos.frameworks()) == (framework["id"], [])
    ids = [task["id"] for task in ended["completed_tasks"]]
    assert len(ids) == len(set(ids))
    assert sum(each.endswith("rndr") for each in set(ids) - earlier) == 8 - done
    wait_until(lambda: not mesos.executors())


def test_an_operator_sees_the_progress_and_can_tear_the_run_down(rendler, mesos):
    process = start_run(rendler, mesos.address)
    progress = fetch(mesos.frameworks()[0]["webui_url"])
    assert re.search(r"<h1>\d of 8 pages", progress)
    assert "rendler.localhost" not in progress + mesos.all_that_is_shown()
    form = urllib.parse.urlencode({"frameworkId": mesos.frameworks()[0]["id"]}).encode()
    fetch(urllib.request.Request(f"http://{mesos.address}/master/teardown", form))
    stdout, stderr = process.communicate(timeout=60)
    assert process.returncode == 3
    assert stderr.endswith("Framework has been removed.\n")
    assert "To go on: rendler resume run" in stdout


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        (["--executor-command", "no-such-program"], "no-such-program, was not found"),
        (["--executor-command", "exit 7"], "exit 7, exited with status 7"),
        (["--user", "nobody-at-all"], "Mesos says: "),
        (["--constraint", "rack=none"], "does not meet --constraint rack=none"),
        (["--browser", "old=/no/firefox"], "/no/firefox is not installed"),
    ],
)
def test_what_no_agent_can_do_ends_the_run_with_the_reason(rendler, mesos, options, reason):
    site = write_site(rendler.folder / "site", 1)
    printed = rendler("run", site, *CHROMIUM, "--master", mesos.address, *options, status=3)
    last = printed.stderr.splitlines()[-1]
    assert last.startswith("rendler: No agent can run")
    assert reason in last
    assert mesos.frameworks() == []
