import contextlib
import os
import random
import resource
import signal

import psutil
import pytest
from PIL import Image

from rendler.store.run import Run, is_run
from tests.support.command import wait_until
from tests.support.pictures import png
from tests.support.site import Answer, page

NAMES = [f"/{number}" for number in range(6)]


@pytest.fixture
def stalled(rendler, site):
    """A run in both browsers that has finished three pages, and whose others hang."""
    site.routes |= {"/": page(links=NAMES)} | {name: page(name) for name in NAMES}
    for name in NAMES[2:]:
        site.routes[name] = lambda request: Answer(
            page(), delay=999 * ("Mozilla" in request.headers["User-Agent"])
        )
    process = rendler.start("run", site.url, "--out", "run", "--timeout", 300, "--workers", 4)

    def has_three():
        with Run(rendler.folder / "run") as run:
            return run.verdicts().total() == 3

    wait_until(lambda: is_run(rendler.folder / "run") and has_three())
    return process


def resume_and_check(rendler, site):
    site.routes |= {name: page(name) for name in NAMES}
    site.visits.clear()
    rendler("resume", "run")
    assert [line["verdict"] for line in rendler.lines()] == ["match"] * 7
    assert sorted(site.paths()) == sorted(NAMES[2:] * 2), "finished work was done again"


def test_ctrl_c_leaves_reports_and_nothing_else(rendler, site, stalled):
    assert "still working" in rendler.refusal("resume", "run")
    os.killpg(stalled.pid, signal.SIGINT)
    stdout, stderr = stalled.communicate(timeout=60)
    assert stalled.returncode == 130
    assert (rendler.processes(), list(rendler.scratch.iterdir())) == ([], [])
    assert "3 of 7 pages" in stdout
    assert stderr.endswith("rendler resume run\n")
    assert len(rendler.lines()) == 3
    assert (rendler.folder / "run/result.pdf").is_file()
    resume_and_check(rendler, site)


@pytest.mark.parametrize("workers_too", [False, True])
def test_kill_9_loses_nothing_and_leaves_no_browser(rendler, site, stalled, workers_too):
    scheduler = psutil.Process(stalled.pid)
    for process in [scheduler, *scheduler.children() * workers_too]:
        process.kill()
    wait_until(lambda: not rendler.processes() and not list(rendler.scratch.iterdir()))
    resume_and_check(rendler, site)


def test_killed_workers_are_replaced(rendler, site, stalled):
    site.routes |= {name: page(name) for name in NAMES}
    for worker in psutil.Process(stalled.pid).children():
        with contextlib.suppress(psutil.NoSuchProcess):
            worker.kill()
    stalled.communicate(timeout=120)
    assert [line["verdict"] for line in rendler.lines()] == ["match"] * 7
    assert (rendler.processes(), list(rendler.scratch.iterdir())) == ([], [])


def test_a_disk_that_takes_no_more_stops_the_run_and_blames_no_page(rendler, site):
    noise = Image.frombytes("RGB", (1200, 700), random.Random(0).randbytes(1200 * 700 * 3))
    limit = (2_000_000, resource.RLIM_INFINITY)

    def heavy(_):
        # Only now, since browsers that inherit the limit could not write their own files.
        for worker in psutil.Process(process.pid).children():
            worker.rlimit(psutil.RLIMIT_FSIZE, limit)
        return Answer(png(noise), type="image/png")

    site.routes |= {"/": page(links=["a"]), "/a": page('<img src="noise">'), "/noise": heavy}
    process = rendler.start(
        "run", site.url, "--out", "run", "--browser", "chromium", "--workers", 1
    )
    _, stderr = process.communicate(timeout=120)
    assert process.returncode == 3
    assert stderr.endswith("is full. Make room, then: rendler resume run\n")

    site.routes["/noise"] = Answer(png(noise), type="image/png")
    rendler("resume", "run")
    assert [line["verdict"] for line in rendler.lines()] == ["unchecked"] * 2


def test_errors_can_be_tried_again_after_an_outage(rendler, site):
    site.routes |= {"/": page(links=["a"]), "/a": Answer(status=403), "/b": page()}
    assert rendler.run(site.url, "--browser", "chromium")["/a"]["verdict"] == "error"
    site.routes["/a"] = page(links=["b"])
    site.visits.clear()
    assert "finished already" in rendler("resume", "run").stderr
    rendler("resume", "run", "--retry-errors")
    assert [line["verdict"] for line in rendler.lines()] == ["unchecked"] * 3
    assert "/" not in site.paths()
