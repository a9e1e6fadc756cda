"""One task at a time: from its data to the bytes that answer it."""

import contextlib
from collections.abc import Callable
from pathlib import Path

import msgspec

from rendler.errors import PageError, RendlerError
from rendler.net.folders import Folders
from rendler.store.blobs import BlobFolder
from rendler_executors.host import Executor, attempt, make_executor
from rendler_executors.mesos.data import Answer, Home, Receipt, unpack_task
from rendler_executors.mesos.remote import Remote
from rendler_executors.messages import Breakdown, Failure, Kind

# Mesos holds each update in memory until it is acknowledged.
MAX_INLINE_BYTES = 256_000


class Bench:
    """Holds the executor that the tasks ask for. One without an endpoint stores in the sandbox."""

    def __init__(self, sandbox: Path) -> None:
        self._sandbox = sandbox
        self._made_for: tuple[Kind, Home | None] | None = None
        self._executor: Executor | None = None
        self._remote: Remote | None = None

    def run(self, task_id: str, data: bytes, on_start: Callable[[], None]) -> tuple[bool, bytes]:
        """Whether the task has a result, and its answer. Setting up is not yet a start."""
        answer = self._answer(task_id, data, on_start)
        encoded = msgspec.json.encode(answer)
        if self._remote and len(encoded) > MAX_INLINE_BYTES:
            try:
                answer = Receipt(task_id, self._remote.put_result(task_id, encoded))
            except PageError as error:
                answer = Failure(task_id, str(error))
            except RendlerError as error:
                answer = Breakdown(str(error))
            encoded = msgspec.json.encode(answer)
        return not isinstance(answer, Failure | Breakdown), encoded

    def close(self) -> None:
        if self._executor:
            self._executor.close()

    def _answer(self, task_id: str, data: bytes, on_start: Callable[[], None]) -> Answer | Receipt:
        try:
            task, home = unpack_task(task_id, data)
        except ValueError as error:
            return Failure(task_id, str(error))
        try:
            executor = self._set_up(Kind.of(task_id), home)
        except (RendlerError, ImportError, OSError) as error:
            return Breakdown(str(error))
        on_start()
        answer = attempt(executor, task)
        if self._remote and self._remote.trouble:
            self._made_for = None
            return Breakdown(self._remote.trouble)  # Parts of the page may be missing.
        return answer

    def _set_up(self, kind: Kind, home: Home | None) -> Executor:
        if self._executor and self._made_for == (kind, home):
            return self._executor
        with contextlib.suppress(OSError):
            self.close()
        self._executor, self._remote = None, Remote(home) if home else None
        if home and self._remote:
            self._remote.check()
            folders = Folders(home.folders, self._remote.serve)
            self._executor = make_executor(kind, self._remote, folders)
        else:
            self._executor = make_executor(kind, BlobFolder(self._sandbox), Folders.local({}))
        self._made_for = (kind, home)
        return self._executor
