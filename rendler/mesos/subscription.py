"""A scheduler's subscription, renewed after new leaders, restarts and broken connections."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus
from urllib.parse import urlsplit

import msgspec
from msgspec.structs import replace

from rendler.mesos import events
from rendler.mesos.access import Access
from rendler.mesos.messages import FrameworkInfo
from rendler.mesos.wire import Client, RejectedError, Stream, WireError

MISSED_HEARTBEATS = 5
_FIRST_PAUSE, _LONGEST_PAUSE = 0.25, 3
_MAX_REDIRECTS = 4
_REMOVED = "Framework has been removed"


@dataclass(frozen=True)
class Session:
    origin: str
    stream: Stream

    @property
    def url(self) -> str:
        return f"{self.origin}/api/v1/scheduler"


class Subscription:
    """`listener` is called on the subscription's own thread."""

    def __init__(
        self,
        access: Access,
        describe: Callable[[str], FrameworkInfo | None],
        listener: Callable[[events.Event], None],
    ) -> None:
        """`describe` is called once, with the first master's HOST:PORT. With None, this ends."""
        self._masters, self._describe, self._listener = access.masters, describe, listener
        self.client = Client(access.headers, access.tls)
        self.info: FrameworkInfo | None = None
        self.session: Session | None = None
        self._leader: str | None = None  # the latest that took a subscription
        self._pause = _FIRST_PAUSE
        self._closed = threading.Event()
        threading.Thread(target=self._stay_subscribed, daemon=True).start()

    def stop_renewing(self) -> None:
        self._closed.set()

    def disconnect(self) -> None:
        if session := self.session:
            session.stream.disconnect()

    def _stay_subscribed(self) -> None:
        while not self._closed.is_set():
            try:
                self._listen(*self._connect())
                failure = WireError("it closed the connection")
            except WireError as error:
                failure = error
            self.session = None
            # If a subscription has worked once, the settings are right, so it is retried.
            if failure.is_permanent and not self._leader:
                self._listener(events.Error(str(failure)))
                return
            self._listener(events.Disconnected(str(failure)))
            self._closed.wait(self._pause)
            self._pause = min(2 * self._pause, _LONGEST_PAUSE)

    def _connect(self) -> tuple[str, Stream]:
        failures = []
        for host in dict.fromkeys(filter(None, [*self._masters.candidates(), self._leader])):
            self.info = self.info or self._describe(host)
            if self.info is None:
                self.stop_renewing()
                raise WireError("there is no framework to subscribe")
            try:
                return self._subscribe(host, self.info)
            except WireError as error:
                failures.append(error)
        raise min(failures, key=lambda error: error.is_permanent)

    def _subscribe(self, host: str, info: FrameworkInfo) -> tuple[str, Stream]:
        call = {"type": "SUBSCRIBE", "subscribe": {"framework_info": info}}
        call |= {"framework_id": msgspec.to_builtins(info.id)} if info.id else {}
        for _ in range(_MAX_REDIRECTS):
            try:
                origin = f"{self._masters.scheme}://{host}"
                # A stalled master acts on a SUBSCRIBE that was given up, when it wakes. It then
                # keeps offers for that framework for good. So only one that answers is sent any.
                self.client.probe(f"{origin}/health")
                return host, self.client.subscribe(f"{origin}/api/v1/scheduler", call)
            except RejectedError as error:
                if error.status != HTTPStatus.TEMPORARY_REDIRECT:
                    raise _with_advice(error, info) from None
                # Only the host is taken, so that the secret never leaves https.
                host = urlsplit(error.location).netloc or error.location
        raise WireError("the masters redirect to each other")

    def _listen(self, host: str, stream: Stream) -> None:
        for envelope in stream.events(events.Envelope):
            assert self.info
            if subscribed := envelope.subscribed:
                stream.allow_silence(MISSED_HEARTBEATS * subscribed.heartbeat_interval_seconds)
                self.info = replace(self.info, id=subscribed.framework_id)
                self.session = Session(f"{self._masters.scheme}://{host}", stream)
                self._leader, self._pause = host, _FIRST_PAUSE
            if envelope.error and _REMOVED in envelope.error.message and not self._leader:
                self.info = replace(self.info, id=None)  # An earlier scheduler's has timed out.
                raise WireError("it has removed the earlier framework")
            if envelope.error:
                self._closed.set()
            for event in filter(None, msgspec.structs.astuple(envelope)):
                self._listener(event)


def _with_advice(error: RejectedError, info: FrameworkInfo) -> WireError:
    if error.status == HTTPStatus.UNAUTHORIZED:
        reason = "it does not accept" if info.principal else "it wants a"
        return WireError(f"{reason} --credential", is_permanent=True)
    if "agent::Call" in error.body:
        return WireError("it is an agent, not a master", is_permanent=True)
    if error.status in (HTTPStatus.NOT_FOUND, HTTPStatus.NOT_IMPLEMENTED):
        return WireError(f"{error}, so it is no Mesos master", is_permanent=True)
    return WireError(str(error), is_permanent=error.status < HTTPStatus.INTERNAL_SERVER_ERROR)
