"""The master's events for a scheduler (mesos/v1/scheduler/scheduler.proto)."""

from msgspec import Struct

from rendler.mesos.messages import Id, Offer, RegisteredAgent, TaskStatus


class Subscribed(Struct, frozen=True):
    framework_id: Id
    heartbeat_interval_seconds: float = 15


class Offers(Struct, frozen=True):
    offers: tuple[Offer, ...] = ()


class Rescind(Struct, frozen=True):
    offer_id: Id


class Update(Struct, frozen=True):
    status: TaskStatus


class Message(Struct, frozen=True):
    agent_id: Id
    executor_id: Id
    data: bytes


class Exit(Struct, frozen=True):
    """A FAILURE event: an executor has exited, or without one, the agent is gone."""

    agent_id: Id | None = None
    executor_id: Id | None = None
    status: int | None = None  # as waitpid gives it


class Error(Struct, frozen=True):
    """The master will not serve this framework, and trying again will not help."""

    message: str


class Envelope(Struct, frozen=True):
    """One record of the stream. A heartbeat has none of these."""

    subscribed: Subscribed | None = None
    offers: Offers | None = None
    rescind: Rescind | None = None
    update: Update | None = None
    message: Message | None = None
    failure: Exit | None = None
    error: Error | None = None


class Disconnected(Struct, frozen=True):
    """There is no subscription. Calls are dropped until the next `Subscribed`."""

    reason: str


class AgentList(Struct, frozen=True):
    """The operator API's answer to GET_AGENTS."""

    agents: tuple[RegisteredAgent, ...] = ()


Event = Subscribed | Offers | Rescind | Update | Message | Exit | Error | Disconnected | AgentList
