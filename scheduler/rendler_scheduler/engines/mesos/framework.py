"""The Mesos framework: its endpoint, its subscription and its id."""

import getpass
import math
import time
from collections import Counter
from collections.abc import Callable, Iterator
from urllib.parse import urlsplit

from rendler.common.errors import RendlerError
from rendler.common.wording import duration
from rendler.mesos import events
from rendler.mesos.access import Access
from rendler.mesos.messages import Capability, FrameworkInfo, Id
from rendler.mesos.scheduler import Master
from rendler.mesos.subscription import Subscription
from rendler.model.cluster import Cluster
from rendler.store.writer import RunWriter
from rendler_executors.cluster.protocol import EndpointInfo, pack_task
from rendler_executors.messages import Task
from rendler_scheduler.engines.cluster.endpoint import Delivery, Endpoint
from rendler_scheduler.engines.cluster.inbox import Inbox
from rendler_scheduler.engines.mesos.launches import has_plain_tasks, plain_url
from rendler_scheduler.engines.mesos.progress_page import Snapshot

# For a first subscription. It is time enough for masters to elect a leader.
CONNECT_SECONDS = 20
_NOTICE_SECONDS = 2
_CAPABILITIES = (Capability("MULTI_ROLE"), Capability("PARTITION_AWARE"))
Incoming = events.Event | Delivery


class Framework:
    """It does not checkpoint, so the tasks of an agent that dies are known to be lost at once."""

    def __init__(
        self, run: RunWriter, cluster: Cluster, access: Access, warn: Callable[[str], None]
    ) -> None:
        self._run, self._cluster, self._access, self._warn = run, cluster, access, warn
        self.snapshot = Snapshot(Counter())  # for the progress page
        self.find_task: Callable[[str], Task | None] = lambda task_id: None
        self._inbox = Inbox[Incoming]()
        self._earlier_id = run.handover.framework
        self._endpoint: Endpoint | None = None
        self._master: Master | None = None
        self.id: str | None = None
        self.is_connected = False
        self._disconnected_at = math.inf
        self._last_error = "it is silent"
        self._has_warned = False

    @property
    def master(self) -> Master:
        """The subscription begins with the first use, so that no offer waits for the scheduler."""
        if self._master is None:
            notify = self._inbox.put
            subscription = Subscription(self._access, self._describe, notify)
            self._master, self._disconnected_at = Master(subscription, notify), time.monotonic()
        return self._master

    @property
    def endpoint_info(self) -> EndpointInfo:
        assert self._endpoint, "there are no offers before the subscription"
        return self._endpoint.info

    def admit(self, token_digest: str) -> None:
        assert self._endpoint
        self._endpoint.tokens.admit(token_digest)

    def receive(self, timeout: float) -> Iterator[Incoming]:
        """What has come, or comes within this time. Raises where the framework cannot go on."""
        assert self.master
        for event in self._inbox.events(timeout):
            self._note(event)
            yield event
        if not self.is_connected:
            self._wait()

    def close(self) -> None:
        is_gone = self._master is not None and self._master.tear_down()
        if self._endpoint:
            self._endpoint.close()
        if is_gone:
            self._run.handover.framework = None
        elif self.id:
            wait = duration(self._cluster.failover_timeout)
            self._warn(f"The master was not told of the end. It frees the executors in {wait}.")

    def _describe(self, master: str) -> FrameworkInfo | None:
        """This runs on the subscription's thread."""
        run, cluster = self._run, self._cluster
        try:
            self._endpoint = Endpoint(run, master, cluster.advertise, self._inbox.put)
        except RendlerError as error:
            self._inbox.put(error)
            return None
        self._endpoint.progress_page = lambda: self.snapshot.html()
        self._endpoint.find_tasks = self._packed_task
        self._endpoint.allows_plain_http = has_plain_tasks(cluster, run.plan)
        return FrameworkInfo(
            user=cluster.user or getpass.getuser(),
            name="rendler",
            roles=(cluster.role,),
            capabilities=_CAPABILITIES,
            failover_timeout=cluster.failover_timeout,
            id=Id(self._earlier_id) if self._earlier_id else None,
            principal=self._access.principal,
            hostname=urlsplit(self.endpoint_info.url).hostname,
            webui_url=f"{plain_url(self.endpoint_info)}/",
        )

    def _packed_task(self, task_id: str) -> list[bytes] | None:
        task = self.find_task(task_id)
        return [pack_task(task, self.endpoint_info)] if task else None

    def _note(self, event: Incoming) -> None:
        match event:
            case events.Subscribed(framework_id):
                if self._has_warned:
                    self._warn("The master answers again." if self.id else "The master answers.")
                self._run.handover.framework = self.id = framework_id.value
                self.is_connected, self._has_warned = True, False
            case events.Disconnected(reason):
                if self.is_connected:
                    self._disconnected_at = time.monotonic()
                self.is_connected, self._last_error = False, reason
            case events.Error(message):
                self.id = None
                raise RendlerError(_refusal(str(self._access.masters), message))

    def _wait(self) -> None:
        away = time.monotonic() - self._disconnected_at
        limit = max(CONNECT_SECONDS, self._cluster.failover_timeout if self.id else 0)
        problem = f"The master at {self._access.masters} does not answer: {self._last_error}."
        if away > limit:
            raise RendlerError(problem)
        if away > _NOTICE_SECONDS and not self._has_warned:
            self._has_warned = True
            self._warn(f"{problem} Trying for {duration(limit)}.")


def _refusal(masters: str, message: str) -> str:
    advice = " Give the earlier --credential, or wait for the --failover-timeout."
    advice *= "Changing framework's principal" in message
    return f"The master at {masters} cannot be used: {message.rstrip('.')}.{advice}"
