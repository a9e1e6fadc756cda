"""The parts of mesos/v1/mesos.proto that Rendler uses. Other fields are ignored.

States, reasons and event types stay strings, so that a newer Mesos can add to them.
"""

from typing import Any

from msgspec import Struct


class _Message(Struct, frozen=True, omit_defaults=True):
    pass


class Id(_Message, frozen=True):
    value: str


class Scalar(_Message, frozen=True):
    value: float


class Text(_Message, frozen=True):
    value: str


class Range(_Message, frozen=True):
    begin: int
    end: int


class Ranges(_Message, frozen=True):
    range: tuple[Range, ...] = ()


class Attribute(_Message, frozen=True):
    name: str
    text: Text | None = None
    scalar: Scalar | None = None
    ranges: Ranges | None = None

    def matches(self, value: str) -> bool:
        if self.text:
            return self.text.value == value
        try:
            number = float(value)
        except ValueError:
            return False
        if self.ranges:
            return any(each.begin <= number <= each.end for each in self.ranges.range)
        return self.scalar == Scalar(number)


class Resource(_Message, frozen=True):
    """The fields after `scalar` say whose it is. A launch must repeat them as they were offered."""

    name: str
    type: str
    scalar: Scalar | None = None
    role: str | None = None
    reservation: dict[str, Any] | None = None
    allocation_info: dict[str, Any] | None = None


class Address(_Message, frozen=True):
    port: int
    hostname: str | None = None
    ip: str | None = None


class Url(_Message, frozen=True):
    address: Address


class Offer(_Message, frozen=True):
    id: Id
    agent_id: Id
    hostname: str
    url: Url | None = None
    resources: tuple[Resource, ...] = ()
    attributes: tuple[Attribute, ...] = ()
    executor_ids: tuple[Id, ...] = ()  # this framework's executors on the agent


class AgentInfo(_Message, frozen=True):
    id: Id
    hostname: str
    attributes: tuple[Attribute, ...] = ()


class RegisteredAgent(_Message, frozen=True):
    agent_info: AgentInfo
    active: bool = False
    total_resources: tuple[Resource, ...] = ()


class Capability(_Message, frozen=True):
    type: str


class FrameworkInfo(_Message, frozen=True):
    user: str
    name: str
    roles: tuple[str, ...]
    capabilities: tuple[Capability, ...]
    failover_timeout: float
    id: Id | None = None
    principal: str | None = None
    hostname: str | None = None
    webui_url: str | None = None


class Variable(_Message, frozen=True):
    name: str
    value: str


class Environment(_Message, frozen=True):
    variables: tuple[Variable, ...]


class CommandInfo(_Message, frozen=True):
    value: str  # for `sh -c`
    environment: Environment | None = None
    user: str | None = None


class ExecutorInfo(_Message, frozen=True):
    type: str
    executor_id: Id
    framework_id: Id
    name: str
    command: CommandInfo
    resources: tuple[Resource, ...]
    container: dict[str, Any] | None = None


class TaskInfo(_Message, frozen=True):
    name: str
    task_id: Id
    agent_id: Id
    resources: tuple[Resource, ...]
    executor: ExecutorInfo
    data: bytes


class TaskStatus(_Message, frozen=True):
    task_id: Id
    state: str
    source: str = ""
    reason: str = ""
    message: str = ""
    data: bytes = b""
    agent_id: Id | None = None
    executor_id: Id | None = None
    uuid: bytes | None = None  # only updates that have one are acknowledged
