"""A real Dask cluster: `dask scheduler` and `dask worker`, as processes on loopback."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil

from tests.support.command import wait_until

# With no host given, Dask would probe an outside address to learn its own.
_LOOPBACK = ("--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard")


def _command(process):
    with contextlib.suppress(psutil.Error):
        return " ".join(process.cmdline())
    return ""


class Dask:
    def __init__(self, folder, environment=None, protocol="tcp"):
        folder.mkdir()
        self._folder, self._started = folder, []
        self._scratch = tempfile.TemporaryDirectory(prefix="rd")
        self.scratch = self._scratch.name
        self._environment = {**os.environ, **(environment or {}), "TMPDIR": self.scratch}
        self._options = (*_LOOPBACK, "--protocol", protocol)
        self.workers = []
        self.scheduler = self._start("scheduler", "--port", 0, "--scheduler-file", "scheduler.json")
        self.contact = wait_until(self._identity)
        self.address = f"dask://{self.contact['address'].partition('://')[2]}"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self._started:
            process.kill()
            process.wait()
        wait_until(lambda: not self.processes())
        self._scratch.cleanup()

    def add_worker(self, environment=None, name=None, via=None):
        """`via` is another address of the scheduler."""
        name = name or f"w{len(self.workers)}"
        sizes = ("--nthreads", 1, "--memory-limit", "4GB")
        scheduler = via or self.contact["address"]
        options = (scheduler, "--no-nanny", "--name", name, "--local-directory", name, *sizes)
        self.workers.append(self._start("worker", *options, environment=environment))
        return self.workers[-1]

    def wait_for_workers(self):
        wait_until(lambda: self.logs().count("Registered to:") == len(self.workers))

    def logs(self):
        return "".join(path.read_text() for path in self._folder.glob("*.log"))

    def processes(self):
        """What the workers have started, orphans included."""
        found, own = [], {each.pid for each in self._started}
        for process in psutil.process_iter():
            with contextlib.suppress(psutil.Error):
                marks = [process.environ().get("TMPDIR", ""), *process.cmdline()]
                if process.pid not in own and any(self.scratch in mark for mark in marks):
                    found.append(process)
        return found

    def executors(self):
        return [each for each in self.processes() if "rendler_executors.dask" in _command(each)]

    def has_browser(self, worker):
        children = psutil.Process(worker.pid).children(recursive=True)
        return any("chrom" in _command(each) for each in children)

    def leftovers(self):
        return [*self.processes(), *Path(self.scratch).glob("rendler*")]

    def all_that_is_shown(self):
        """The logs, and the state of workers and tasks from which the dashboard is drawn."""
        from distributed import Client

        with Client(self.contact["address"], set_as_default=False) as client:
            state = client.sync(client.scheduler.dump_state, exclude=())
        return self.logs() + repr(state)

    def _identity(self):
        with contextlib.suppress(OSError, ValueError):
            return json.loads((self._folder / "scheduler.json").read_text())

    def _start(self, kind, *options, environment=None):
        command = [sys.executable, "-m", "dask", kind, *self._options, *map(str, options)]
        with (self._folder / f"{len(self._started)}.log").open("w") as log:
            variables = self._environment | (environment or {})
            process = subprocess.Popen(
                command, cwd=self._folder, env=variables, stdout=log, stderr=log
            )
        self._started.append(process)
        return process
