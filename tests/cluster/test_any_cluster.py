"""End to end, on the stand-in or, with RENDLER_TEST_MESOS=HOST:PORT, on a real cluster."""

import re
import signal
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


def test_the_demo_gives_what_it_gives_on_this_machine(rendler, mesos):
    def essence(out):
        return [
            (line["url"], line["verdict"], line["reason"], line["links"], line["comparisons"])
            for line in rendler.lines(out)
        ]

    rendler("demo", "--out", "here")
    rendler("demo", "--out", "there", "--master", mesos.address)
    assert essence("there") == essence("here")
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


def test_ctrl_c_frees_the_cluster_and_the_run_resumes_there(rendler, mesos):
    process = start_run(rendler, mesos.address)
    (framework,) = mesos.frameworks()
    progress = fetch(framework["webui_url"])
    assert re.search(r"<h1>\d of 8 pages", progress)
    assert "rendler.localhost" not in progress + mesos.all_that_is_shown()

    process.send_signal(signal.SIGINT)
    process.communicate(timeout=60)
    assert (process.returncode, mesos.frameworks()) == (130, [])
    wait_until(lambda: not mesos.executors())
    assert_whole(rendler, rendler.start("resume", "run"))
    assert len(mesos.completed()) == 2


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


def test_after_a_crash_the_failover_timeout_frees_the_cluster(rendler, mesos):
    start_run(rendler, mesos.address, "--failover-timeout", 1).kill()
    wait_until(lambda: not mesos.frameworks() and not mesos.executors())
    assert_whole(rendler, rendler.start("resume", "run"))
    assert len(mesos.completed()) == 2


def test_executors_that_are_killed_lose_nothing(rendler, mesos):
    process = start_run(rendler, mesos.address)
    if not (executors := mesos.executors()):
        process.terminate()
        process.wait()
        pytest.skip("No agent is on this machine.")
    for executor in executors.values():
        executor.kill()
    assert_whole(rendler, process)


def test_an_operators_teardown_stops_the_run(rendler, mesos):
    process = start_run(rendler, mesos.address)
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


def test_a_run_is_recorded_and_its_archive_is_checked_there(rendler, mesos):
    (site := rendler.folder / "small").mkdir()
    (site / "index.html").write_text("<link rel=stylesheet href=a.css><a href=b.html>On</a>")
    (site / "b.html").write_text("<link rel=stylesheet href=a.css><p>Words<img src=lost.png>")
    (site / "a.css").write_text("body { background: gold }" + " " * 300_000)
    there = "--master", mesos.address
    rendler.run(site, "--record", *CHROMIUM, *there)
    rendler("export", "run", "--format", "wacz", "--output", "site.wacz")
    lines = rendler.qa("site.wacz", "--check", *there)
    assert [line["comparisons"][0]["scores"]["screenshot"] for line in lines.values()] == [1, 1]
    assert {each["match"] for each in lines["/b.html"]["captures"][1]["resources"]} == {"exact"}


def test_a_login_reaches_the_executors_and_mesos_does_not_show_it(rendler, mesos, site):
    site.routes["/"] = "<!doctype html>Hello"
    options = ["--header", "X-Key: s3cret", "--master", mesos.address, "--browser", "chromium"]
    assert rendler.run(site.url, *options)["/"]["verdict"] == "unchecked"
    assert {(each.by_crawler, each.headers["X-Key"]) for each in site.visits} == {
        (True, "s3cret"),
        (False, "s3cret"),
    }
    assert "s3cret" not in str(mesos.state())
