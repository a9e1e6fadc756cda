"""Starts executors as real processes, and kills what they leave behind."""

import contextlib
import os
import subprocess
import threading
import time

import psutil

_GONE = (psutil.Error, ProcessLookupError, PermissionError)


def _table():
    """Every process with its parent and session, but for the test's own session."""
    rows = []
    for pid in psutil.pids():
        with contextlib.suppress(*_GONE):
            process = psutil.Process(pid)
            rows.append((process, process.ppid(), os.getsid(pid)))
    own = os.getsid(0)
    return [row for row in rows if row[2] != own]


def _family(pids, table):
    """These processes, their descendants, and all that share a session with any of them."""
    pids, sessions, family, size = set(pids), set(), set(), -1
    while size < len(family):
        size = len(family)
        for process, parent, session in table:
            if process.pid in pids or parent in pids or session in sessions:
                family.add(process)
                pids.add(process.pid)
                sessions.add(session)
    return family


def _lives(process):
    with contextlib.suppress(*_GONE):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def _kill_families(pids):
    # All are stopped first: a child forked in between would lose its parent and get away.
    stopped = set()
    while fresh := _family({*pids, *(each.pid for each in stopped)}, _table()) - stopped:
        for process in fresh:
            with contextlib.suppress(*_GONE):
                process.suspend()
        stopped |= fresh
    for process in stopped:
        with contextlib.suppress(*_GONE):
            process.kill()
    return stopped


class Process:
    def __init__(self, child, on_exit):
        self.pid = child.pid
        self.alive = True
        self.supervised = True  # A dead agent cleans up after nobody.
        self._child = child
        self._reaping = threading.Lock()
        self.watcher = threading.Thread(target=self._watch, args=[on_exit], daemon=True)
        self.watcher.start()

    def _watch(self, on_exit):
        # While it is not reaped, its id and so its session's cannot pass to a stranger.
        with contextlib.suppress(ChildProcessError):
            os.waitid(os.P_PID, self.pid, os.WEXITED | os.WNOWAIT)
        if self.supervised:
            self.kill()
        with self._reaping:
            code = self._child.wait()
            self.alive = False
        on_exit(code << 8 if code >= 0 else -code)

    def kill(self):
        """As with the posix launcher, an orphan in a session of its own survives."""
        with self._reaping:
            return _kill_families([self.pid]) if self.alive else set()


class Launcher:
    def __init__(self):
        self._processes = []
        self._sandboxes = set()
        self._seen = set()
        self._closing = threading.Event()
        self._census = threading.Thread(target=self._take_census, daemon=True)
        self._census.start()

    def start(self, command, environment, sandbox, on_exit):
        program = command.get("value", "")
        arguments = command.get("arguments", [program])
        if command["shell"]:
            program, arguments = "/bin/sh", ["sh", "-c", program]
        self._sandboxes.add(str(sandbox))
        with (sandbox / "stdout").open("w") as stdout, (sandbox / "stderr").open("w") as stderr:
            try:
                child = subprocess.Popen(
                    arguments,
                    executable=program,
                    env=environment,
                    cwd=sandbox,
                    stdin=subprocess.DEVNULL,
                    stdout=stdout,
                    stderr=stderr,
                    start_new_session=True,
                )
            except (OSError, ValueError) as error:
                print(f"Failed to execute '{program}': {error}", file=stderr)
                on_exit(1 << 8)
                return None
        self._processes.append(Process(child, on_exit))
        return self._processes[-1]

    def _take_census(self):
        """Remembers descendants, so that `close` finds those that have since been orphaned."""
        while not self._closing.wait(2):
            self._seen = set(filter(_lives, self._seen))
            pids = [process.pid for process in self._processes if process.alive]
            if pids := pids + [process.pid for process in self._seen]:
                self._seen = _family(pids, _table())

    def _from_a_sandbox(self, process):
        with contextlib.suppress(*_GONE):
            return process.environ().get("MESOS_SANDBOX") in self._sandboxes
        return False

    def close(self):
        self._closing.set()
        self._census.join()
        if not self._processes:
            return
        killed = set().union(*(process.kill() for process in self._processes))
        strays = [*filter(_lives, self._seen), *filter(self._from_a_sandbox, psutil.process_iter())]
        killed |= _kill_families([process.pid for process in strays])
        for process in self._processes:
            process.watcher.join()
        deadline = time.monotonic() + 10
        while any(map(_lives, killed)) and time.monotonic() < deadline:
            time.sleep(0.01)
