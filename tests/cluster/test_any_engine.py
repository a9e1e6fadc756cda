"""One suite for this machine, Mesos and Dask."""

import contextlib
import os
import signal
import threading
from collections import Counter

import psutil
import pytest

from rendler.auth.login import Login
from rendler.model.cluster import Cluster
from rendler.model.pages import Page
from rendler.model.plan import Plan, Route
from rendler.model.views import View
from rendler.report.check import check_run
from rendler.store.writer import RunWriter
from rendler_executors.messages import CrawlResult, CrawlTask, Kind
from rendler_scheduler.core.events import Role
from rendler_scheduler.driver.observer import Observer
from rendler_scheduler.engines.engine import Status
from rendler_scheduler.planning.planner import Start
from rendler_scheduler.runner.places import choose_place
from rendler_scheduler.runner.running import begin
from tests.library.faults.pages import HEAD
from tests.support.clusters import CHROMIUM, finished_pages
from tests.support.command import wait_until
from tests.support.pictures import opened
from tests.support.site import Answer, page

NAMES = [f"/{number}" for number in range(4)]
on_clusters = pytest.mark.parametrize("place", ["mesos", "dask"], indirect=True)


@pytest.fixture
def stalled(rendler, site, place):
    """A run that has finished three pages, and whose others hang."""
    site.routes |= {"/": page(links=NAMES)} | {name: page(name) for name in NAMES}
    for name in NAMES[2:]:
        site.routes[name] = lambda request: Answer(
            page(), delay=999 * ("Mozilla" in request.headers["User-Agent"])
        )
    options = ("--out", "run", "--timeout", 300, "--master", place.master, *place.options)
    process = rendler.start("run", site.url, *options)
    wait_until(lambda: finished_pages(rendler) == 3 and NAMES[2] in site.paths(by_crawler=False))
    return process


def assert_complete(rendler):
    lines = rendler.lines()
    assert len(lines) == 5
    assert {line["verdict"] for line in lines} in ({"match"}, {"unchecked"})


def resume_and_check(rendler, site, place):
    site.routes |= {name: page(name) for name in NAMES}
    site.visits.clear()
    stderr = rendler("resume", "run").stderr
    assert place.master == "local" or place.master.removeprefix("dask://") in stderr
    assert_complete(rendler)
    views = len(rendler.lines()[0]["captures"])
    assert sorted(site.paths()) == sorted(NAMES[2:] * views), "finished work was done again"


def test_ctrl_c_leaves_reports_and_no_process(rendler, site, place, stalled):
    assert "still working" in rendler.refusal("resume", "run")
    os.killpg(stalled.pid, signal.SIGINT)
    stdout, stderr = stalled.communicate(timeout=60)
    assert stalled.returncode == 130
    assert (rendler.processes(), list(rendler.scratch.iterdir())) == ([], [])
    wait_until(lambda: not place.leftovers())
    assert "3 of 5 pages" in stdout
    assert stderr.endswith("rendler resume run\n")
    assert len(rendler.lines()) == 3
    assert (rendler.folder / "run/result.pdf").is_file()
    resume_and_check(rendler, site, place)


@pytest.mark.parametrize(
    ("place", "executors_too"),
    [("local", False), ("local", True), ("mesos", False), ("dask", False)],
    indirect=["place"],
)
def test_kill_9_loses_nothing_and_leaves_no_browser(rendler, site, place, stalled, executors_too):
    for process in [stalled, *place.executors() * executors_too]:
        process.kill()
    wait_until(lambda: not place.leftovers())
    resume_and_check(rendler, site, place)


def test_killed_executors_are_replaced(rendler, site, place, stalled):
    site.routes |= {name: page(name) for name in NAMES}
    for executor in place.executors():
        with contextlib.suppress(psutil.NoSuchProcess):
            executor.kill()
    stalled.communicate(timeout=120)
    assert_complete(rendler)
    wait_until(lambda: not place.leftovers())


class Crawls(list):
    """Stands for the core."""

    def take(self, offer):
        return (self.pop(),) if self and offer.slots.get(Kind.CRAWL) else ()

    def wanted(self):
        return {Role(Kind.CRAWL)} if self else set()

    def status(self):
        return Status(Counter(), 1, None)


def test_a_task_that_hangs_is_killed_and_the_next_one_runs(rendler, site, place, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(rendler.scratch))
    site.routes |= {"/hangs": Answer(page(), delay=999), "/": page()}
    work, events = Crawls([CrawlTask("00000-crwl", f"{site.url}/hangs")]), []
    where = choose_place(None if place.master == "local" else Cluster(master=place.master), 1)
    with (
        RunWriter.create(rendler.folder / "run", Plan(views=(View(),)), []) as run,
        contextlib.closing(where.engine(run, print)) as engine,
    ):

        def turn():
            events.extend(engine.poll(0.05))
            engine.dispatch(work)
            return [each.task_id for each in events if isinstance(each, CrawlResult)]

        wait_until(lambda: turn() or "/hangs" in site.paths())
        frozen = place.executors()
        for executor in frozen:
            executor.suspend()
        engine.kill("00000-crwl")
        wait_until(lambda: turn() or not set(frozen) & set(place.executors()))
        work.append(CrawlTask("00001-crwl", f"{site.url}/"))
        assert wait_until(turn) == ["00001-crwl"]


@pytest.mark.parametrize("place", ["local"], indirect=True)
@pytest.mark.parametrize(("launcher_too", "ending"), [(False, "died (Killed)"), (True, "died")])
def test_a_killed_worker_fails_its_task_with_its_status(
    rendler, site, place, monkeypatch, launcher_too, ending
):
    monkeypatch.setenv("TMPDIR", str(rendler.scratch))
    site.routes |= {"/hangs": Answer(page(), delay=999), "/": page()}
    work = Crawls([CrawlTask("00000-crwl", f"{site.url}/hangs")])
    with (
        RunWriter.create(rendler.folder / "run", Plan(views=(View(),)), []) as run,
        contextlib.closing(choose_place(None, 1).engine(run, print)) as engine,
    ):
        engine.dispatch(work)
        wait_until(lambda: "/hangs" in site.paths())
        (worker,) = place.executors()
        for process in [worker.parent()] * launcher_too + [worker]:
            process.kill()
        (failure,) = wait_until(lambda: engine.poll(0.05))
        assert failure.reason == f"The worker process {ending}."
        work.append(CrawlTask("00001-crwl", f"{site.url}/"))
        engine.dispatch(work)
        assert isinstance(wait_until(lambda: engine.poll(0.05))[0], CrawlResult)
    assert not place.leftovers()


@pytest.mark.parametrize("place", ["local"], indirect=True)
def test_a_launcher_that_dies_while_it_is_asked_for_a_worker_is_replaced(
    rendler, site, place, monkeypatch
):
    monkeypatch.setenv("TMPDIR", str(rendler.scratch))
    site.routes["/"] = page()
    with (
        RunWriter.create(rendler.folder / "run", Plan(views=(View(),)), []) as run,
        contextlib.closing(choose_place(None, 1).engine(run, print)) as engine,
    ):
        (launcher,) = wait_until(rendler.processes)
        launcher.suspend()
        threading.Timer(0.3, launcher.kill).start()
        engine.dispatch(Crawls([CrawlTask("00000-crwl", f"{site.url}/")]))
        assert isinstance(wait_until(lambda: engine.poll(0.05))[0], CrawlResult)
    assert not place.leftovers()


@on_clusters
def test_a_run_is_recorded_reused_and_explained_and_its_archive_is_checked_there(rendler, place):
    (site := rendler.folder / "small").mkdir()
    (site / "index.html").write_text("<link rel=stylesheet href=a.css><a href=b.html>On</a>")
    (site / "b.html").write_text("<link rel=stylesheet href=a.css><p>Words<img src=lost.png>")
    (site / "a.css").write_text("body { background: gold }" + " " * 300_000)
    there = "--master", place.master
    state = '[[state]]\nname = "over"\npages = "/$"\nsteps = [{hover = "a"}]'
    (rendler.folder / "rendler.toml").write_text(state)
    rendler.run(site, "--record", *CHROMIUM, *there, "--blobs", rendler.folder)
    reusing = "--against", "run", "--changed-only", "--check", "--blobs", rendler.folder
    lines = rendler.run(site, *reusing, *there, out="later")
    reused = {path: line["captures"][1]["reused"] for path, line in lines.items()}
    assert reused == dict.fromkeys(["/", "/b.html", "/ [over]"], True)
    (rendler.folder / "rendler.toml").unlink()
    (site / "a.css").write_text("body {\n  background: teal }")
    lines = rendler.run(site, "--against", "run", "--blobs", rendler.folder, *there, out="edited")
    causes = [line["findings"][0]["cause"] for line in lines.values()]
    assert [(each["line"], each["confirmed"]) for each in causes] == [(2, True)] * 2
    rendler("export", "run", "--format", "wacz", "--output", "site.wacz")
    lines = rendler.qa("site.wacz", "--check", *there)
    assert [line["comparisons"][0]["scores"]["screenshot"] for line in lines.values()] == [1, 1]
    assert {each["match"] for each in lines["/b.html"]["captures"][1]["resources"]} == {"exact"}


@on_clusters
def test_a_login_reaches_the_executors_and_the_cluster_does_not_show_it(rendler, place, site):
    shown = []

    def hello(_):
        shown.append(place.all_that_is_shown())
        return Answer("<!doctype html>Hello")

    site.routes["/"] = hello
    options = ["--header", "X-Key: s3cret", "--master", place.master, *CHROMIUM]
    assert rendler.run(site.url, *options)["/"]["verdict"] == "unchecked"
    assert {(each.by_crawler, each.headers["X-Key"]) for each in site.visits} == {
        (True, "s3cret"),
        (False, "s3cret"),
    }
    everything = "".join([*shown, place.all_that_is_shown()])
    assert "render-" in everything
    assert [each for each in ("s3cret", '"token"', site.url) if each in everything] == []


def test_an_executors_bug_is_rendlers_fault_and_keeps_its_traceback(site, place, tmp_path):
    token = "a1b2c3d4e5f6a7b8"
    # The command line refuses such a pattern, so an executor does not expect one.
    route = Route(blocked=(f"(?P={token})",))
    plan, login = Plan(views=(View(),)).via(route), Login(headers=(("X-Key", token),))
    start = Start(plan, [Page(0, f"{site.url}/")], [], [], login)
    where = choose_place(None if place.master == "local" else Cluster(master=place.master), 1)
    with begin(start, tmp_path / "run", where, Observer()) as run:
        ((_, outcome),) = run.outcomes()
        assert "Rendler failed on 1 page" in check_run(run).failure
    assert (outcome.verdict, outcome.why.rule) == ("error", "internal-error")
    assert outcome.reason.startswith("Rendler failed, through no fault of the page")
    log = (tmp_path / "run/run.log").read_text()
    assert log.count("| Traceback (most recent call last):") == 3
    assert "in is_blocked" in log
    assert "unknown group name 'XX" in log
    assert token not in log + outcome.reason
    assert ("takes tasks" in log) == (place.master != "local")


@on_clusters
def test_the_pictures_of_lint_reach_the_run_folder(rendler, site, place):
    site.routes["/"] = page('<p style="width:700px;background:teal">Wide</p>', head=HEAD)
    rendler("lint", site.url, "--out", "run", "--master", place.master, *place.options)
    ((fault,),) = (line["faults"] for line in rendler.lines())
    assert opened((rendler.folder / "run" / fault["image"]).read_bytes()).size == (320, 800)
