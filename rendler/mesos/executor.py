"""An executor's side: its agent's events, and its calls (mesos/v1/executor/executor.proto)."""

import ssl
import uuid
from collections.abc import Iterator, Mapping

from msgspec import Struct

from rendler.mesos.messages import Id, TaskStatus
from rendler.mesos.wire import Client


class Launch(Struct, frozen=True):
    task_id: Id
    data: bytes = b""


class Kill(Struct, frozen=True):
    task_id: Id


class _LaunchEvent(Struct):
    task: Launch


class _Envelope(Struct):
    type: str = ""
    launch: _LaunchEvent | None = None
    kill: Kill | None = None


class Agent:
    """The agent that started this process. Any thread may call it; failures are WireErrors."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        """Raises KeyError for a variable that Mesos would have set."""
        tls = _tls(environment)
        endpoint = environment["MESOS_AGENT_ENDPOINT"]
        self._url = f"{'https' if tls else 'http'}://{endpoint}/api/v1/executor"
        self._ids = {
            "framework_id": Id(environment["MESOS_FRAMEWORK_ID"]),
            "executor_id": Id(environment["MESOS_EXECUTOR_ID"]),
        }
        token = environment.get("MESOS_EXECUTOR_AUTHENTICATION_TOKEN")
        self._client = Client({"Authorization": f"Bearer {token}"} if token else {}, tls)

    def events(self) -> Iterator[Launch | Kill]:
        """Until SHUTDOWN or a lost connection. Without checkpoints there is no way back."""
        call = {**self._ids, "type": "SUBSCRIBE", "subscribe": {}}
        stream = self._client.subscribe(self._url, call)
        stream.allow_silence(None)  # An agent's heartbeats are half an hour apart.
        for event in stream.events(_Envelope):
            if event.type in ("SHUTDOWN", "ERROR"):
                return
            if command := event.launch.task if event.launch else event.kill:
                yield command

    def update(self, task_id: str, state: str, data: bytes = b"") -> None:
        status = TaskStatus(
            Id(task_id), state, "SOURCE_EXECUTOR", data=data, uuid=uuid.uuid4().bytes
        )
        self._client.call(self._url, {**self._ids, "type": "UPDATE", "update": {"status": status}})

    def message(self, data: bytes) -> None:
        self._client.call(self._url, {**self._ids, "type": "MESSAGE", "message": {"data": data}})


def _tls(environment: Mapping[str, str]) -> ssl.SSLContext | None:
    """By the variables that Mesos's own executors go by, with their defaults (docs/ssl.md)."""

    def is_on(name: str) -> bool:
        return environment.get(f"LIBPROCESS_SSL_{name}") in ("1", "true")

    if not is_on("ENABLED"):
        return None
    ca_file, ca_folder, certificate, key = (
        environment.get(f"LIBPROCESS_SSL_{name}")
        for name in ("CA_FILE", "CA_DIR", "CERT_FILE", "KEY_FILE")
    )
    tls = ssl.create_default_context(cafile=ca_file, capath=ca_folder)
    if not (is_on("VERIFY_SERVER_CERT") or is_on("VERIFY_CERT")):
        tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
    if certificate:
        tls.load_cert_chain(certificate, key)
    return tls
