"""Each side of the protocol, against a counterpart that is not Rendler's."""

import getpass
import json
import shlex
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from PIL import Image

from rendler.mesos import events, messages
from rendler.mesos.access import Access
from rendler.mesos.masters import Masters
from rendler.mesos.resources import Amount, Pool
from rendler.mesos.scheduler import Master
from rendler.mesos.subscription import Subscription
from tests.support.command import ROOT, verdicts, wait_until
from tests.support.site import Answer, page

SYSTEM_PYTHON = "/usr/bin/python3"
MULTI_ROLE = messages.Capability("MULTI_ROLE")
OURS = f"{shlex.quote(sys.executable)} -m rendler_executors.mesos"


@pytest.fixture
def pymesos(tmp_path):
    """Its `http-parser` does not build on Python 3.11, but Debian has mended that."""
    check = f"{SYSTEM_PYTHON} -c 'import http_parser'"
    if subprocess.run(check, shell=True, capture_output=True).returncode:
        pytest.skip("It needs Debian's python3-http-parser.")
    uv = shutil.which("uv") or ROOT / ".tools/bin/uv"
    install = [uv, "pip", "install", "--quiet", "--no-deps", "--python", sys.executable, "--target"]
    subprocess.run([*install, tmp_path / "peer", "pymesos==0.3.15", "six", "addict"], check=True)
    return tmp_path / "peer"


def with_peer(pymesos, mesos, mode):
    program = Path(__file__).with_name("peer_executor.py")
    peer = f"PYTHONPATH={pymesos} exec {SYSTEM_PYTHON} {program} {mode}"
    command = f'if [ "$RENDLER_EXECUTOR" = compare ]; then exec {OURS}; else {peer}; fi'
    return "--master", mesos.address, "--executor-command", command


@pytest.mark.parametrize(("mode", "key"), [("plain", None), ("fetching", "hush")])
def test_an_executor_on_pymesos_works_under_our_scheduler(rendler, mesos, site, pymesos, mode, key):
    site.routes |= {"/": page(links=["a#part", "b"]), "/a": page(links=["/"]), "/b": page()}
    login = ["--header", f"X-Key: {key}"] if key else []
    lines = rendler.run(site.url, *login, *with_peer(pymesos, mesos, mode))
    assert {each.headers["X-Key"] for each in site.visits if each.path == "/b"} == {key}
    assert verdicts(lines) == dict.fromkeys(["/", "/a", "/b"], "match")
    assert lines["/"]["links"] == [f"{site.url}/a", f"{site.url}/b"]
    assert lines["/"]["comparisons"][0]["scores"]["text"] is None
    assert Image.open(rendler.folder / "run" / lines["/a"]["captures"][0]["image"]).size == (16, 16)


def test_with_a_login_an_executor_that_cannot_fetch_tasks_ends_the_run_with_the_upgrade_step(
    rendler, mesos, site, pymesos
):
    site.routes["/"] = page(links=["a"])
    options = "--header", "X-Key: hush", *with_peer(pymesos, mesos, "plain")
    last = rendler("run", site.url, *options, status=3).stderr.splitlines()[-1]
    assert last.startswith("rendler: No agent can run")
    assert "'Fetching a task' in docs/executors.md" in last


class PlainScheduler:
    """As the original RENDLER: a task's data is a URL and no more."""

    def __init__(self, address, tasks):
        self._tasks, self._ready = tasks, threading.Event()
        self.messages, self.updates = {}, {}
        info = messages.FrameworkInfo(getpass.getuser(), "plain", ("*",), (MULTI_ROLE,), 0)
        self._subscription = Subscription(Access(Masters.parse(address)), lambda _: info, self._on)
        self.master = Master(self._subscription, self._on)
        self._ready.set()

    def state(self, task_id):
        return self.updates[task_id].state if task_id in self.updates else None

    def _on(self, event):
        self._ready.wait()
        if isinstance(event, events.Offers) and self._tasks:
            self._launch(event.offers[0])
        elif isinstance(event, events.Message):
            self.messages[json.loads(event.data)["taskId"]] = json.loads(event.data)
        elif isinstance(event, events.Update):
            self.updates[event.status.task_id.value] = event.status
            self.master.acknowledge(event.status)

    def _launch(self, offer):
        pool, framework = Pool(offer.resources), self._subscription.info.id
        command, size = messages.CommandInfo(OURS), pool.take(Amount(700, 1500))
        executor = messages.ExecutorInfo("CUSTOM", messages.Id("e"), framework, "e", command, size)
        tasks = [
            messages.TaskInfo(
                name, messages.Id(name), offer.agent_id, pool.take(Amount(1, 1)), executor, data
            )
            for name, data in self._tasks.items()
        ]
        self._tasks = None
        self.master.accept([offer.id], tasks)


def test_our_executor_takes_bare_urls_and_obeys_kill(mesos, site):
    site.routes |= {"/": page("Hello", links=["a"]), "/slow": Answer(delay=999)}
    url, slow = site.url.encode(), f"{site.url}/slow".encode()
    tasks = {"00000-crwl": url, "00001-rndr": url, "00002-rndr": b"file:///etc/passwd"}
    scheduler = PlainScheduler(mesos.address, tasks | {"00003-crwl": slow, "00004-crwl": url})
    try:
        wait_until(lambda: scheduler.state("00003-crwl") == "TASK_RUNNING")
        for task_id in ("00004-crwl", "00003-crwl"):
            scheduler.master._call("kill", task_id=messages.Id(task_id))
            wait_until(lambda task_id=task_id: scheduler.state(task_id) == "TASK_KILLED")
    finally:
        scheduler.master.tear_down()

    crawl, render = scheduler.messages["00000-crwl"], scheduler.messages["00001-rndr"]
    assert (crawl["url"], crawl["links"]) == (f"{site.url}/", [f"{site.url}/a"])
    assert json.loads(scheduler.updates["00001-rndr"].data) == render
    assert Image.open(render["imageUrl"].removeprefix("file://")).size == (1280, 800)
    assert scheduler.state("00002-rndr") == "TASK_FAILED"
    assert b"does not begin with an http(s) URL" in scheduler.updates["00002-rndr"].data
