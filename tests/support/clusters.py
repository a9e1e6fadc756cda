"""Looking at a cluster from outside, in ways that work on the stand-in and on real Mesos."""

import contextlib
import json
import shutil
import urllib.request

import psutil

from rendler.store.run import Run, is_run
from tests.support.command import wait_until
from tests.support.site import page

CHROMIUM = ("--browser", "chromium")
BASICS = ("sh", "rm", "sleep", "dirname", "basename", "readlink", "uname", "grep", "cat", "id")


def path_with(folder, *programs):
    folder.mkdir()
    for program in filter(None, map(shutil.which, [*BASICS, "fc-list", *programs])):
        (folder / program.rpartition("/")[2]).symlink_to(program)
    return dict.fromkeys(("PATH", "PLAYWRIGHT_BROWSERS_PATH"), str(folder))


def fetch(url):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as answer:
        return answer.read().decode()


class Observer:
    """It sees only the frameworks that subscribe after it is made."""

    def __init__(self, address):
        self.address = address
        self._earlier = set()
        self._earlier = {each["id"] for each in [*self.frameworks(), *self.completed()]}

    def state(self):
        return json.loads(fetch(f"http://{self.address}/state"))

    def frameworks(self):
        return self._ours("frameworks")

    def completed(self):
        return self._ours("completed_frameworks")

    def all_that_is_shown(self):
        state = self.state()
        agents = [each["pid"].partition("@")[2] for each in state["slaves"] if each["active"]]
        return json.dumps(state) + "".join(fetch(f"http://{each}/state") for each in agents)

    def executors(self):
        """The processes of those that run on this machine, by executor id."""
        ids = {each["id"] for each in [*self.frameworks(), *self.completed()]}
        found = {}
        for process in psutil.process_iter():
            with contextlib.suppress(psutil.Error):
                is_executor = "rendler_executors.mesos" in process.cmdline()
                if is_executor and process.environ().get("MESOS_FRAMEWORK_ID") in ids:
                    found[process.environ()["MESOS_EXECUTOR_ID"]] = process
        return found

    def _ours(self, key):
        return [
            each
            for each in self.state()[key]
            if each["name"] == "rendler" and each["id"] not in self._earlier
        ]


def write_site(folder, pages):
    """A folder of this many pages, which any agent can reach through the scheduler."""
    folder.mkdir()
    names = [f"{number}.html" for number in range(1, pages)]
    (folder / "index.html").write_text(page("Home", links=names))
    for name in names:
        (folder / name).write_text(page(f"<h1>Page {name}</h1><p>{'Some words. ' * 40}"))
    return folder


def finished_pages(rendler):
    if not is_run(rendler.folder / "run"):
        return 0
    with Run(rendler.folder / "run") as run:
        return run.verdicts().total()


def start_run(rendler, master, *options, pages=8, delay=0.7):
    """A slow run in one browser, once its first page is finished."""
    site = write_site(rendler.folder / "site", pages)
    options = (*CHROMIUM, "--delay", delay, "--out", "run", *options)
    process = rendler.start("run", site, "--master", master, *options)
    wait_until(lambda: finished_pages(rendler) or process.poll() is not None)
    assert not process.returncode, process.communicate()
    return process


def assert_whole(rendler, process, pages=8):
    """The run of `start_run` ends well, with one line and one picture for each page."""
    stdout, stderr = process.communicate(timeout=200)
    assert process.returncode == 0, stdout + stderr
    lines = rendler.lines()
    assert [line["verdict"] for line in lines] == ["unchecked"] * pages
    images = {capture["image"] for line in lines for capture in line["captures"]}
    assert len(images) == pages
    assert all((rendler.folder / "run" / image).is_file() for image in images)
    return stderr


def calls_of(cluster, kind):
    return [call for call in cluster.calls if call.body.get("type") == kind]


def executor_names(agent):
    return {task["executor"]["name"].removeprefix("Rendler ") for task in agent.launched}
