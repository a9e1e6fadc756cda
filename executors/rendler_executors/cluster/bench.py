"""One task at a time: from its data to the bytes that answer it."""

import contextlib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import msgspec

from rendler.errors import PageError, RendlerError
from rendler.net.folders import Folders
from rendler.store.blobs import BlobFolder
from rendler_executors.cluster.data import Answer, Home, Receipt, unpack_task
from rendler_executors.cluster.remote import Remote
from rendler_executors.host import Executor, attempt, make_executor
from rendler_executors.messages import Breakdown, Failure, Kind

MAX_MESSAGE_BYTES = 1_000_000  # Messages pass through the master, which has others to serve.


class Report(NamedTuple):
    message: bytes | None
    state: str
    data: bytes


class Bench:
    """Holds the executor that the tasks ask for. One without an endpoint stores in the sandbox."""

    def __init__(self, sandbox: Path) -> None:
        self._sandbox = sandbox
        self._made_for: tuple[Kind, Home | None] | None = None
        self._executor: Executor | None = None
        self._remote: Remote | None = None

    def run(self, task_id: str, data: bytes, on_start: Callable[[], None]) -> Report:
        """Setting up is not yet a start."""
        answer = self._answer(task_id, data, on_start)
        whole = brief = msgspec.json.encode(answer)
        # An agent's API shows a status's data to everyone, and URLs can hold secrets.
        if self._remote and not isinstance(answer, Breakdown):
            try:
                brief = msgspec.json.encode(
                    Receipt(task_id, self._remote.put_result(task_id, whole))
                )
            except RendlerError as error:
                is_refused = isinstance(error, PageError)
                answer = Failure(task_id, str(error)) if is_refused else Breakdown(str(error))
                brief = msgspec.json.encode(answer)
        if isinstance(answer, Failure | Breakdown):
            return Report(None, "TASK_FAILED", brief)
        return Report(whole if len(whole) <= MAX_MESSAGE_BYTES else brief, "TASK_FINISHED", brief)

    def close(self) -> None:
        if self._executor:
            self._executor.close()

    def _answer(self, task_id: str, data: bytes, on_start: Callable[[], None]) -> Answer:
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
            self._executor = make_executor(kind, self._remote, folders, self._remote.ask)
        else:
            self._executor = make_executor(kind, BlobFolder(self._sandbox), Folders.local({}))
        self._made_for = (kind, home)
        return self._executor
