"""Running the real `rendler` command, and seeing what it leaves behind."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from rendler.model.states import with_state

ROOT = Path(__file__).parents[2]
RENDLER = [sys.executable, "-m", "rendler_scheduler"]


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return value


def _with_one_worker(arguments):
    """To start a further browser costs more than a test's few pages."""
    return arguments if {"--workers", "--master"} & set(arguments) else ("--workers", 1, *arguments)


class Command:
    """Its processes get a temporary folder of their own, by which they can be recognised."""

    def __init__(self, folder):
        self.folder = folder
        self._scratch = tempfile.TemporaryDirectory(prefix="rt")
        self.scratch = Path(self._scratch.name)
        self.environment = {**os.environ, "TMPDIR": str(self.scratch)}
        self.environment.pop("SSL_CERT_FILE", None)  # It would have the proxy open all https.
        self._started = []
        self._program = RENDLER

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self._started:
            process.kill()
            process.communicate()
        wait_until(lambda: not self.processes())
        self._scratch.cleanup()

    def __call__(self, *arguments, status=0, **options):
        process = self.start(*arguments, **options)
        stdout, stderr = process.communicate(timeout=240)
        assert "Traceback" not in stderr, stderr
        assert process.returncode == status, stdout + stderr
        return subprocess.CompletedProcess(arguments, status, stdout, stderr)

    def start(self, *arguments, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        process = subprocess.Popen(
            [*self._program, *map(str, arguments)],
            cwd=self.folder,
            env=self.environment,
            text=True,
            start_new_session=True,
            **{**pipes, **options},
        )
        self._started.append(process)
        return process

    def shorten(self, module, wait, seconds):
        """Sets a constant of the scheduler's, for a test that would only sit that wait out."""
        source = f"import rendler_scheduler.{module} as m; assert m.{wait}; m.{wait} = {seconds}"
        self._program = [sys.executable, "-c", f"{source}; import rendler_scheduler.__main__"]

    def run(self, *arguments, out="run", **options):
        """`rendler run`, giving its lines by path. What it printed is in `printed`."""
        self.printed = self("run", *_with_one_worker(arguments), "--out", out, **options)
        return self.by_path(out)

    def qa(self, *arguments, out="qa", **options):
        """As `run`, for an archive."""
        self.printed = self("qa", *_with_one_worker(arguments), "--out", out, **options)
        return self.by_path(out)

    def by_path(self, out):
        return {with_state("/" + x["url"].split("/", 3)[3], x["state"]): x for x in self.lines(out)}

    def refusal(self, *arguments, status=2):
        """The one line with which it refuses."""
        (line,) = self(*arguments, status=status).stderr.splitlines()
        return line

    def lines(self, out="run"):
        return list(map(json.loads, (self.folder / out / "result.jsonl").read_bytes().splitlines()))

    def processes(self):
        found = []
        for process in psutil.process_iter():
            with contextlib.suppress(psutil.Error):
                # Chromium overwrites its environment, but names its profile.
                marks = [process.environ().get("TMPDIR", ""), *process.cmdline()]
                if any(str(self.scratch) in mark for mark in marks):
                    found.append(process)
        return found


def verdicts(lines):
    return {path: line["verdict"] for path, line in lines.items()}
