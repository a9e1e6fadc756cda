"""A scheduler's calls to the master (mesos/v1/scheduler/scheduler.proto)."""

import contextlib
import queue
import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence

import msgspec

from rendler.mesos import events
from rendler.mesos.messages import Id, TaskInfo, TaskStatus
from rendler.mesos.subscription import Subscription
from rendler.mesos.wire import RejectedError, WireError

_FLUSH_SECONDS, _TEARDOWN_SECONDS = 0.5, 3
_ACKNOWLEDGERS = 4
_Outbox = queue.SimpleQueue[Mapping[str, object] | None]  # None ends a thread that reads it


class _AgentsAnswer(msgspec.Struct):
    get_agents: events.AgentList


class Master:
    """Calls go out in order on a thread of their own, so a master that hangs blocks nothing.

    Acknowledgements are most of all calls and need no order. They have other threads, so that
    neither they nor a launch wait for one round trip after another.

    A call that fails is dropped and the subscription is renewed. So whoever gets `Subscribed`
    must assume that any earlier call was lost.
    """

    def __init__(self, subscription: Subscription, listener: Callable[[events.Event], None]):
        self._subscription, self._listener = subscription, listener
        self._calls, self._acknowledgements = _Outbox(), _Outbox()
        outboxes = [self._calls, *[self._acknowledgements] * _ACKNOWLEDGERS]
        self._senders = {
            threading.Thread(target=self._deliver, args=(x,), daemon=True): x for x in outboxes
        }
        for sender in self._senders:
            sender.start()

    def accept(self, offer_ids: Sequence[Id], tasks: Sequence[TaskInfo]) -> None:
        launch = {"type": "LAUNCH", "launch": {"task_infos": tasks}}
        self._call("accept", offer_ids=offer_ids, operations=[launch], filters=_refusing(0))

    def decline(self, offer_ids: Sequence[Id], seconds: float) -> None:
        self._call("decline", offer_ids=offer_ids, filters=_refusing(seconds))

    def suppress(self) -> None:
        self._call("suppress")

    def revive(self) -> None:
        self._call("revive")

    def acknowledge(self, status: TaskStatus) -> None:
        if status.uuid and status.agent_id:
            self._acknowledgements.put(acknowledgement(status))

    def reconcile(self, tasks: Iterable[tuple[str, str]] = ()) -> None:
        """Ask for the state of these (task, agent) ids; without any, of all that it knows."""
        named = [{"task_id": Id(task), "agent_id": Id(agent)} for task, agent in tasks]
        self._call("reconcile", tasks=named)

    def shut_down(self, executor_id: str, agent_id: str) -> None:
        self._call("shutdown", executor_id=Id(executor_id), agent_id=Id(agent_id))

    def list_agents(self) -> None:
        """The answer is an `AgentList` event, unless the operator API is closed to us."""
        threading.Thread(target=self._ask_for_agents, daemon=True).start()

    def tear_down(self) -> bool:
        """End the framework, and disconnect. False if the master was not reached."""
        self._subscription.stop_renewing()
        for outbox in self._senders.values():
            outbox.put(None)
        deadline = time.monotonic() + _FLUSH_SECONDS
        for sender in self._senders:
            sender.join(max(0, deadline - time.monotonic()))
        try:
            return self._post({"type": "TEARDOWN"}, _TEARDOWN_SECONDS)
        except WireError:
            return False
        finally:
            self._subscription.disconnect()

    def _call(self, name: str, **fields: object) -> None:
        self._calls.put({"type": name.upper(), **({name: fields} if fields else {})})

    def _deliver(self, outbox: _Outbox) -> None:
        while call := outbox.get():
            session = self._subscription.session
            try:
                self._post(call)
            except WireError as error:
                # Mesos marks a call that it will never accept only by these words.
                if isinstance(error, RejectedError) and error.body.startswith("Failed to"):
                    self._listener(events.Error(str(error)))
                elif session:
                    session.stream.disconnect()

    def _post(self, call: Mapping[str, object], seconds: float | None = None) -> bool:
        session, info = self._subscription.session, self._subscription.info
        if session and info:
            body = {"framework_id": info.id, **call}
            self._subscription.client.call(session.url, body, session.stream.id, seconds)
        return session is not None

    def _ask_for_agents(self) -> None:
        if session := self._subscription.session:
            with contextlib.suppress(WireError, msgspec.DecodeError):
                url = f"{session.origin}/api/v1"
                answer = self._subscription.client.call(url, {"type": "GET_AGENTS"})
                self._listener(msgspec.json.decode(answer, type=_AgentsAnswer).get_agents)


def acknowledgement(status: TaskStatus) -> dict[str, object]:
    fields = {"agent_id": status.agent_id, "task_id": status.task_id, "uuid": status.uuid}
    return {"type": "ACKNOWLEDGE", "acknowledge": fields}


def _refusing(seconds: float) -> dict[str, float]:
    return {"refuse_seconds": seconds}
