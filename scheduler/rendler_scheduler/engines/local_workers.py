"""The local engine's worker processes, and their launcher (`rendler_executors/launcher.py`)."""

import contextlib
import socket
from pathlib import Path

import msgspec
import psutil

from rendler.common.errors import RendlerError
from rendler_executors.messages import Breakdown, Reply, Sources, Task
from rendler_executors.process import how_it_ended, start_module
from rendler_scheduler.core.events import Role

_REPLIES = msgspec.json.Decoder(Reply | Breakdown)


class DeadLauncherError(RendlerError):
    pass


class Launcher:
    def __init__(self, run_folder: Path) -> None:
        self._requests, theirs = socket.socketpair()
        with theirs:
            # A library's print is no part of the summary, so it goes to standard error.
            self._process = start_module(
                "rendler_executors.launcher", str(run_folder), stdin=theirs.fileno(), stdout=2
            )

    def fork(self, kind: str, channel: socket.socket) -> psutil.Process:
        if (pid := self._ask(kind, channel.fileno())) is None:
            ending = how_it_ended(self._process.wait())
            raise DeadLauncherError(f"No worker can be started: their launcher {ending}.")
        return psutil.Process(pid)

    def exit_status(self, worker: psutil.Process) -> int | None:
        """Of one that has been killed or has ended. None if the launcher has died before it."""
        return self._ask(str(worker.pid))

    def close(self) -> None:
        self._requests.close()
        self._process.kill()
        self._process.wait()

    def _ask(self, request: str, *descriptors: int) -> int | None:
        with contextlib.suppress(OSError):
            socket.send_fds(self._requests, [request.encode()], descriptors)
            if answer := self._requests.recv(64):
                return int(answer)
        return None


class Worker:
    """It ends when its input does."""

    def __init__(self, role: Role, launcher: Launcher, sources: Sources) -> None:
        self.role, self._launcher = role, launcher
        self.task_id: str | None = None
        self._unread = bytearray()
        self.channel, theirs = socket.socketpair()
        with theirs:
            try:
                self._process = launcher.fork(role.kind, theirs)
            except DeadLauncherError:
                self.channel.close()
                raise
        self._send(sources)

    def give(self, task: Task) -> None:
        self.task_id = task.task_id
        self._send(task)

    def read(self) -> Reply | Breakdown | None:
        """Its reply, once that is whole. Raises ConnectionError if it has died."""
        if not (data := self.channel.recv(1 << 20)):
            raise ConnectionError
        self._unread += data
        if not data.endswith(b"\n"):
            return None
        line, self._unread, self.task_id = self._unread, bytearray(), None
        reply: Reply | Breakdown = _REPLIES.decode(line)
        return reply

    def close_input(self) -> None:
        with contextlib.suppress(OSError):
            self.channel.shutdown(socket.SHUT_WR)

    def stop(self, seconds: float = 0) -> int | None:
        """Kills it, unless it ends by itself in that time. Gives its exit status."""
        self.channel.settimeout(seconds)
        with self.channel, contextlib.suppress(OSError):
            while self.channel.recv(1 << 20):
                pass
        with contextlib.suppress(psutil.NoSuchProcess):
            self._process.kill()
        return self._launcher.exit_status(self._process)

    def _send(self, message: Sources | Task) -> None:
        with contextlib.suppress(ConnectionError):  # `read` finds it dead.
            self.channel.sendall(msgspec.json.encode(message) + b"\n")
