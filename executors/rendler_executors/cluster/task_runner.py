"""One task at a time: from its data to the bytes that answer it."""

import contextlib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import msgspec

from rendler.common.errors import PageError, RendlerError
from rendler.net.folders import Folders
from rendler.store.blobs import BlobFolder
from rendler_executors.cluster.endpoint_client import EndpointClient
from rendler_executors.cluster.protocol import (
    Answer,
    EndpointInfo,
    Receipt,
    unpack_task,
    unpack_task_address,
)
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
        self._made_for: tuple[Kind, EndpointClient | None] | None = None
        self._executor: Executor | None = None
        self._client: EndpointClient | None = None

    def run(self, task_id: str, data: bytes, on_start: Callable[[], None]) -> Report:
        """`on_start` is called once the executor is set up."""
        answer = self._answer(task_id, data, on_start)
        # What Mesos carries can be overheard, and a result's URLs can hold a login.
        if self._client and not isinstance(answer, Breakdown):
            try:
                return _upload(self._client, answer)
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
        if self._client and self._client.last_error:
            self._made_for = None
            return Breakdown(self._client.last_error)  # Parts of the page may be missing.
        return answer

    def _receive(self, task_id: str, data: bytes) -> Task:
        if address := unpack_task_address(data):
            client = self._connect(address)
            if not self._is_admitted:
                self._send_digest(client.digest)
            data = client.task(task_id)
            self._is_admitted = True
            return unpack_task(task_id, data)[0]
        task, endpoint = unpack_task(task_id, data)
        self._client = self._connect(endpoint) if endpoint else None
        return task

    def _connect(self, endpoint: EndpointInfo) -> EndpointClient:
        if not self._client or self._client.endpoint != endpoint:
            self._client, self._is_admitted = EndpointClient(endpoint), False
        self._client.last_error = None
        return self._client

    def _set_up(self, kind: Kind) -> Executor:
        if self._executor and self._made_for == (kind, self._client):
            return self._executor
        with contextlib.suppress(OSError):
            self.close()
        self._executor = None
        if self._client:
            self._client.check()
            folders = Folders(self._client.endpoint.folders, self._client.serve)
            self._executor = make_executor(kind, self._client, folders, self._client.ask)
        else:
            self._executor = make_executor(kind, BlobFolder(self._sandbox), Folders.local({}))
        self._made_for = (kind, self._client)
        return self._executor


def _upload(client: EndpointClient, answer: Result | Failure) -> Report:
    try:
        url = client.put_result(answer.task_id, msgspec.json.encode(answer))
    except PageError as error:  # It is too large.
        answer = Failure(answer.task_id, str(error))
        url = client.put_result(answer.task_id, msgspec.json.encode(answer))
    return Report(answer, msgspec.json.encode(Receipt(answer.task_id, url)))
