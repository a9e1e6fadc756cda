"""The client of the Dask scheduler: lists its workers, and starts executors on them."""

import contextlib
import logging
import socket
import threading
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import distributed
import msgspec
from distributed.versions import VersionMismatchWarning
from msgspec.structs import replace

from rendler.common.errors import RendlerError
from rendler_executors.cluster.protocol import EndpointInfo

_LIST_SECONDS, _SILENCE_SECONDS, _CLOSE_SECONDS = 0.5, 120, 5
_TOPIC = "rendler-token-digests"


class WorkerInfo(msgspec.Struct, frozen=True):
    """A worker, in the fields of Dask's `Scheduler.identity`."""

    host: str
    name: Any
    nthreads: int
    memory_limit: int | None
    status: str


@dataclass(frozen=True)
class WorkerList:
    workers: dict[str, WorkerInfo]  # by address


@dataclass(frozen=True)
class TokenDigest:
    executor: str
    digest: str


@dataclass(frozen=True)
class Ended:
    executor: str
    reason: str
    is_breakdown: bool = False
    is_for_all_roles: bool = False


class DaskClient:
    """It connects on a thread of its own, so that Ctrl-C need not wait for a silent scheduler."""

    def __init__(
        self,
        address: str,
        notify: Callable[[WorkerList | TokenDigest | Ended | RendlerError], None],
    ) -> None:
        self._address, self._notify = address, notify
        self._client: Any = None
        self._futures: dict[str, Any] = {}  # Dask cancels a task whose future is dropped.
        self._closing = threading.Event()
        # Dask would print tracebacks and tables across the progress display.
        for logger in map(logging.getLogger, ("distributed", "distributed.client")):
            logger.handlers, logger.propagate = [logging.NullHandler()], False
        warnings.simplefilter("ignore", VersionMismatchWarning)
        threading.Thread(target=self._watch, daemon=True).start()

    def start(self, executor: str, worker: str, endpoint: EndpointInfo) -> None:
        try:
            # On each start, since Dask's client does not subscribe again after it has reconnected.
            self._client.subscribe_topic(_TOPIC, self._on_digest)
            future = self._client.submit(
                _dask_task(endpoint, executor), key=executor, workers=[worker], pure=False
            )
        except Exception as error:  # noqa: BLE001 - Dask raises plain ones when it is cut off
            raise self._lost(error) from None
        self._futures[executor] = future
        future.add_done_callback(self._on_done)

    def forget(self, executor: str) -> None:
        self._futures.pop(executor, None)

    def close(self) -> None:
        self._closing.set()
        if self._client:
            with contextlib.suppress(OSError):
                self._client.close(timeout=_CLOSE_SECONDS)

    def _watch(self) -> None:
        try:
            security: Any = distributed.Security()  # type: ignore[no-untyped-call]
            scheme = "tls" if security.require_encryption or security.tls_ca_file else "tcp"
            self._client = distributed.Client(  # type: ignore[no-untyped-call]
                f"{scheme}://{self._address}",
                name="rendler",
                security=security,
                set_as_default=False,
            )
        except Exception as error:  # noqa: BLE001 - whatever answers there may not be Dask
            problem = f"The Dask scheduler at {self._address} cannot be used"
            self._notify(RendlerError(f"{problem}: {self._diagnose(error)}."))
            return
        try:
            while not self._closing.is_set():
                # Unlike `scheduler_info`, this does not hide a failure behind an old answer.
                client = self._client
                identity = client.sync(
                    client.scheduler.identity, n_workers=-1, callback_timeout=_SILENCE_SECONDS
                )
                self._notify(
                    WorkerList(msgspec.convert(identity["workers"], dict[str, WorkerInfo]))
                )
                self._closing.wait(_LIST_SECONDS)
        except Exception as error:  # noqa: BLE001 - the run would wait for ever
            self._notify(self._lost(error))

    def _on_digest(self, event: tuple[float, tuple[str, str]]) -> None:
        self._notify(TokenDigest(*event[1]))

    def _on_done(self, future: Any) -> None:
        try:
            ended = Ended(future.key, *future.result(_CLOSE_SECONDS))
        except BaseException as error:  # noqa: BLE001 - a cancelled future raises no Exception
            ended = Ended(future.key, f"Dask says: {_explain(error)}.")
        self._notify(ended)

    def _diagnose(self, error: Exception) -> str:
        """Dask reports most failures to connect as a timeout."""
        url = urlsplit(f"//{self._address}")
        try:
            socket.create_connection((url.hostname, url.port or 0), _CLOSE_SECONDS).close()
        except OSError as cause:
            return _explain(cause)
        return f"{_explain(error)}. Check the port, and the TLS settings in Dask's configuration"

    def _lost(self, error: Exception) -> RendlerError:
        return RendlerError(f"The Dask scheduler at {self._address} is lost: {_explain(error)}.")


def _dask_task(endpoint: EndpointInfo, executor: str) -> Callable[[], tuple[str, bool, bool]]:
    """A closure is sent as code, so it runs even without Rendler. It must hold no secret."""
    encoded, version = msgspec.json.encode(replace(endpoint, token="")), endpoint.version

    def rendler_executor() -> tuple[str, bool, bool]:
        try:
            from rendler import __version__

            if __version__ != version:
                return f"It has Rendler {__version__}, not {version}.", True, True
            from rendler_executors.dask.supervisor import supervise
        except ImportError as error:
            return f"Rendler is not installed there: {error}.", True, True
        # Browsers that held all of the worker's threads would keep the other executors out.
        distributed.secede()  # type: ignore[no-untyped-call]
        log = distributed.get_worker().log_event
        return *supervise(encoded, executor, lambda digest: log(_TOPIC, (executor, digest))), False

    return rendler_executor


def _explain(error: BaseException) -> str:
    while isinstance(error.__cause__, Exception):
        error = error.__cause__
    if isinstance(error, TimeoutError):
        return "it is silent"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    return str(error).partition("\n")[0].rstrip(".") or type(error).__name__
