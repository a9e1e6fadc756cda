"""`rendler-executor`: works through the tasks that its agent sends, in their order."""

import contextlib
import os
import shutil
import signal
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from rendler.mesos.executor import Agent, Launch
from rendler.mesos.wire import WireError
from rendler_executors.cluster.task_runner import TaskRunner
from rendler_executors.mesos.scratch import make_scratch
from rendler_executors.mesos.user import become_owner_of

# A long task is reported as running this often, so that it is not mistaken for a hang.
HEARTBEAT_SECONDS = 10
_LAST_UPDATE_SECONDS = 1


class _Process:
    """Three threads: the agent's events, the tasks, and the heartbeat."""

    def __init__(self, agent: Agent, sandbox: Path, scratch: Path) -> None:
        self._agent, self._runner = agent, TaskRunner(sandbox, self._send_digest)
        self._scratch = scratch
        self._changed = threading.Condition()  # Also held for updates, so none follows a final one.
        self._waiting: dict[str, bytes] = {}
        self._current: str | None = None
        self._reported_at: float | None = None

    def serve(self) -> NoReturn:
        for job in (self._work, self._send_heartbeats):
            threading.Thread(target=self._end_after, args=(job,), daemon=True).start()
        self._end_after(self._listen)

    def _end_after(self, job: Callable[[], None]) -> NoReturn:
        status = 1
        try:
            job()
            status = 0
        except WireError as error:
            print(f"rendler-executor: lost its agent: {error}.", file=sys.stderr)
        except KeyboardInterrupt:
            status = 130
        except Exception:  # noqa: BLE001 - a thread that dies alone would leave tasks hanging
            traceback.print_exc()
        # The lock is kept: a task whose browser is closed under it must not report a failure.
        self._changed.acquire()
        with contextlib.suppress(Exception):
            self._runner.close()
        shutil.rmtree(self._scratch, ignore_errors=True)
        os._exit(status)

    def _listen(self) -> None:
        for command in self._agent.events():
            task_id = command.task_id.value
            with self._changed:
                if isinstance(command, Launch):
                    self._waiting[task_id] = command.data
                    self._changed.notify()
                elif self._waiting.pop(task_id, None) is not None:
                    self._agent.update(task_id, "TASK_KILLED")
                elif task_id == self._current:
                    self._agent.update(task_id, "TASK_KILLED")
                    self._changed.acquire()
                    time.sleep(_LAST_UPDATE_SECONDS)
                    return  # A thread cannot be stopped, so the process ends with its task.

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting)
                task_id = self._current = next(iter(self._waiting))
                data = self._waiting.pop(task_id)
            report = self._runner.run(task_id, data, self._report_running)
            with self._changed:
                self._current = self._reported_at = None
                if report.message:
                    self._agent.message(report.message)
                self._agent.update(task_id, report.state, report.data)

    def _send_heartbeats(self) -> None:
        while True:
            time.sleep(HEARTBEAT_SECONDS / 4)
            with self._changed:
                if self._reported_at and time.monotonic() - self._reported_at >= HEARTBEAT_SECONDS:
                    self._report_running()

    def _send_digest(self, digest: str) -> None:
        with self._changed:
            assert self._current
            self._agent.update(self._current, "TASK_STARTING", digest.encode())

    def _report_running(self) -> None:
        with self._changed:
            assert self._current
            self._agent.update(self._current, "TASK_RUNNING")
            self._reported_at = time.monotonic()


def main() -> None:
    try:
        agent = Agent(os.environ)
    except KeyError as missing:
        sys.exit(f"rendler-executor is for a Mesos agent to start: {missing} is not set.")
    sandbox = Path(os.environ.get("MESOS_SANDBOX", ".")).resolve()
    try:
        become_owner_of(sandbox)
    except OSError as error:
        sys.exit(f"rendler-executor cannot become the owner of {sandbox}: {error.strerror}.")
    scratch = make_scratch(Path(tempfile.gettempdir()))
    tempfile.tempdir = str(scratch)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    _Process(agent, sandbox, scratch).serve()
