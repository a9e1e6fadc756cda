"""Faults that only the stand-in can be made to have."""

import itertools
import shlex
import sys

from tests.support.clusters import (
    CHROMIUM,
    assert_whole,
    calls_of,
    finished_pages,
    start_run,
    write_site,
)
from tests.support.command import verdicts, wait_until
from tests.support.site import Answer, page


def finished_renders(cluster):
    """A result reaches the endpoint first, so a run may end before its last updates count."""
    ids = {each["task_id"]["value"] for each in cluster.updates if each["state"] == "TASK_FINISHED"}
    return sum(each.endswith("rndr") for each in ids)


def test_a_run_finishes_though_an_agent_dies(rendler, cluster):
    doomed, _ = cluster.add_agent(), cluster.add_agent()
    process = start_run(rendler, cluster.address, pages=14)
    doomed.kill()
    assert_whole(rendler, process, pages=14)
    assert any(update["state"] == "TASK_LOST" for update in cluster.updates)
    wait_until(lambda: not doomed.executors())


def test_rescinded_offers_lose_no_page_and_repeat_none(rendler, cluster):
    cluster.add_agent()
    cluster.rescind_next(2)
    process = start_run(rendler, cluster.address)
    cluster.rescind_next(2)
    assert_whole(rendler, process)
    assert 0 < finished_renders(cluster) <= 8, "work was redone"


def test_no_work_is_redone_when_the_master_restarts_and_later_falls_silent(rendler, cluster):
    cluster.add_agent()
    process = start_run(rendler, cluster.address, pages=14, delay=1.5)
    cluster.restart_master(downtime=2.5, agents_return_after=4)
    wait_until(lambda: len(calls_of(cluster, "SUBSCRIBE")) == 2)
    done = finished_pages(rendler)
    wait_until(lambda: finished_pages(rendler) > done)
    cluster.mute_streams()
    stderr = assert_whole(rendler, process, pages=14)

    first, *later = (call.body for call in calls_of(cluster, "SUBSCRIBE"))
    assert "framework_id" not in first
    assert len(later) == 2
    assert later[0] == later[1]
    assert "does not answer" in stderr
    assert "answers again" in stderr
    assert 0 < finished_renders(cluster) <= 14, "work was redone"


def test_an_executor_that_starts_while_the_master_is_away_waits_for_its_task(
    rendler, cluster, site
):
    agent, gate = cluster.add_agent(), rendler.folder / "gate"
    site.routes["/"] = page("Hello")
    command = f"until [ -e {gate} ]; do sleep 0.1; done; "
    command += f"exec {shlex.quote(sys.executable)} -m rendler_executors.mesos"
    there = "--master", cluster.address, "--executor-command", command, "--out", "run"
    process = rendler.start("run", site.url, *CHROMIUM, "--header", "X-Key: hush", *there)
    wait_until(agent.executors)
    cluster.stop_master()
    gate.touch()
    (task,) = agent.started[0].tasks.values()
    wait_until(lambda: task.state == "TASK_STARTING")
    cluster.start_master()
    assert "left out" not in assert_whole(rendler, process, pages=1)
    assert task.state == "TASK_FINISHED"


def test_a_task_that_never_reports_is_run_again(rendler, cluster):
    cluster.add_agent()
    cluster.swallow_next("rndr")
    rendler.shorten("engines.mesos.engine", "_MIN_SILENCE", 0)
    assert_whole(rendler, start_run(rendler, cluster.address, "--timeout", 7, pages=3), pages=3)


def test_a_page_that_kills_its_executor_takes_no_other_page_with_it(rendler, cluster, site):
    agent = cluster.add_agent(cpus=1.2)
    names = [f"/{number}" for number in range(4)]

    def poison(request):
        if "Mozilla" in request.headers["User-Agent"]:
            for executor in agent.executors():
                if executor.id.startswith("render"):
                    executor.process.kill()
        return Answer(page(), delay=0.5)

    site.routes |= {"/": page(links=["bad", *names]), "/bad": poison} | dict.fromkeys(names, page())
    lines = rendler.run(site.url, *CHROMIUM, "--master", cluster.address)
    assert verdicts(lines) == dict.fromkeys(["/", *names], "unchecked") | {"/bad": "error"}
    assert "The executor died (Killed)" in lines["/bad"]["reason"]
    assert site.paths(by_crawler=False).count("/bad") == 3


def test_a_master_that_never_comes_back_leaves_a_run_that_can_move(rendler, cluster):
    cluster.add_agent()
    rendler.shorten("engines.mesos.framework", "CONNECT_SECONDS", 5)
    process = start_run(rendler, cluster.address, "--failover-timeout", 1)
    cluster.stop_master()
    _, stderr = process.communicate(timeout=120)
    assert process.returncode == 3
    assert stderr.endswith(f"{cluster.address} does not answer: connection refused.\n")
    assert_whole(rendler, rendler.start("resume", "run", "--master", "local"))


def test_offers_are_answered_and_stopped_while_there_is_no_work(rendler, cluster):
    cluster.add_agent()
    site = write_site(rendler.folder / "site", 1)
    rendler.run(site, *CHROMIUM, "--delay", 4, "--master", cluster.address)
    kinds = [call.body["type"] for call in cluster.calls]
    steps = [kind for kind in kinds if kind in ("ACCEPT", "SUPPRESS", "REVIVE", "TEARDOWN")]
    assert [kind for kind, _ in itertools.groupby(steps)][-5:] == [
        "SUPPRESS",
        "REVIVE",
        "ACCEPT",
        "SUPPRESS",
        "TEARDOWN",
    ]
    assert all(offer.answered for offer in cluster.offers)
    answers = len(calls_of(cluster, "ACCEPT")) + len(calls_of(cluster, "DECLINE"))
    assert answers == len(cluster.offers)
