"""One task at a time: from its data to the bytes that answer it."""

import contextlib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import msgspec

from rendler.common.errors import PageError, RendlerError
from rendler.net.folders import Folders
from rendler.store.blobs import BlobFolder
from rendler_executors.cluster.data import Answer, Home, Receipt, unpack_task, unpack_task_address
from rendler_executors.cluster.remote import Remote
from rendler_executors.host import Executor, attempt, make_executor
from rendler_executors.messages import Breakdown, Failure, Kind, Result, Task


class Report(NamedTuple):
    answer: Answer
    data: bytes  # for the task's last status update: the answer, or a receipt for it
    message: bytes | None = None  # the result, for a scheduler that has no endpoint

    @property
    def state(self) -> str:
        return "TASK_FAILED" if isinstance(self.answer, Failure | Breakdown) else "TASK_FINISHED"


class TaskRunner:
    """Holds the executor that the tasks ask for. One without an endpoint stores in the sandbox."""

    def __init__(
        self, sandbox: Path, send_digest: Callable[[str], None] = lambda digest: None
    ) -> None:
        """`send_digest` tells the scheduler, through the cluster, of this executor's own token."""
        self._sandbox, self._send_digest = sandbox, send_digest
        self._is_admitted = False
        self._made_for: tuple[Kind, Remote | None] | None = None
        self._executor: Executor | None = None
        self._remote: Remote | None = None

    def run(self, task_id: str, data: bytes, on_start: Callable[[], None]) -> Report:
        """Setting up is not yet a start."""
        answer = self._answer(task_id, data, on_start)
        # What Mesos carries can be overheard, and a result's URLs can hold a login.
        if self._remote and not isinstance(answer, Breakdown):
            try:
                return _upload(self._remote, answer)
            except RendlerError as error:
                answer = Breakdown(str(error))
        data = msgspec.json.encode(answer)
        return Report(answer, data, data if isinstance(answer, Result) else None)

    def close(self) -> None:
        if self._executor:
            self._executor.close()

    def _answer(self, task_id: str, data: bytes, on_start: Callable[[], None]) -> Answer:
        try:
            task = self._receive(task_id, data)
        except (ValueError, PageError) as error:
            return Failure(task_id, str(error))
        except (RendlerError, OSError) as error:
            return Breakdown(str(error))
        try:
            executor = self._set_up(Kind.of(task_id))
        except (RendlerError, ImportError, OSError) as error:
            return Breakdown(str(error))
        on_start()
        answer = attempt(executor, task)
        if self._remote and self._remote.trouble:
            self._made_for = None
            return Breakdown(self._remote.trouble)  # Parts of the page may be missing.
        return answer

    def _receive(self, task_id: str, data: bytes) -> Task:
        if address := unpack_task_address(data):
            remote = self._connect(address)
            if not self._is_admitted:
                self._send_digest(remote.digest)
            data = remote.task(task_id)
            self._is_admitted = True
            return unpack_task(task_id, data)[0]
        task, home = unpack_task(task_id, data)
        self._remote = self._connect(home) if home else None
        return task

    def _connect(self, home: Home) -> Remote:
        if not self._remote or self._remote.home != home:
            self._remote, self._is_admitted = Remote(home), False
        self._remote.trouble = None
        return self._remote

    def _set_up(self, kind: Kind) -> Executor:
        if self._executor and self._made_for == (kind, self._remote):
            return self._executor
        with contextlib.suppress(OSError):
            self.close()
        self._executor = None
        if self._remote:
            self._remote.check()
            folders = Folders(self._remote.home.folders, self._remote.serve)
            self._executor = make_executor(kind, self._remote, folders, self._remote.ask)
        else:
            self._executor = make_executor(kind, BlobFolder(self._sandbox), Folders.local({}))
        self._made_for = (kind, self._remote)
        return self._executor


def _upload(remote: Remote, answer: Result | Failure) -> Report:
    try:
        url = remote.put_result(answer.task_id, msgspec.json.encode(answer))
    except PageError as error:  # It is too large.
        answer = Failure(answer.task_id, str(error))
        url = remote.put_result(answer.task_id, msgspec.json.encode(answer))
    return Report(answer, msgspec.json.encode(Receipt(answer.task_id, url)))
