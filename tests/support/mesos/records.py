"""What a master knows. It may lag behind the agents, and is lost when the master dies."""

import time
from collections import deque
from dataclasses import dataclass

from tests.support.mesos.messages import TERMINAL
from tests.support.mesos.resources import Resources

# A framework that is not partition-aware hears TASK_LOST in place of these.
_NEWER_STATES = {"TASK_DROPPED", "TASK_GONE", "TASK_UNREACHABLE", "TASK_UNKNOWN"}


def has_capability(framework_info, name):
    return {"type": name} in framework_info.get("capabilities", [])


def make_status(framework_info, task_id, state, source, reason, message, **ids):
    if state in _NEWER_STATES and not has_capability(framework_info, "PARTITION_AWARE"):
        state = "TASK_LOST"
    return {
        "task_id": {"value": task_id},
        "state": state,
        "message": message,
        "source": source,
        "reason": reason,
        **{name: {"value": value} for name, value in ids.items() if value is not None},
        "timestamp": time.time(),
    }


class Task:
    def __init__(self, info):
        self.info = info
        self.id = info["task_id"]["value"]
        self.agent_id = info["agent_id"]["value"]
        self.executor_id = info["executor"]["executor_id"]["value"]
        self.resources = Resources.read(info["resources"])
        self.state = "TASK_STAGING"
        self.forwarded = {}  # The last update passed on, which may be older than `state`.

    @property
    def ended(self):
        return self.state in TERMINAL


class KnownExecutor:
    def __init__(self, info, agent_id):
        self.info = info
        self.agent_id = agent_id
        self.resources = Resources.read(info["resources"])


@dataclass(eq=False)
class Offer:
    id: str
    framework: object
    agent: object
    role: str
    resources: Resources
    made: float
    answered: float | None = None  # Also set when the master takes the offer back.


@dataclass
class Filter:
    role: str
    agent: object
    resources: Resources
    until: float


class Framework:
    def __init__(self, info):
        self.info = info
        self.id = info["id"]["value"]
        self.stream = None
        self.stream_id = None
        self.tasks = {}
        self.completed_tasks = deque(maxlen=1000)
        self.executors = {}  # by (agent id, executor id)
        self.suppressed = set()
        self.filters = []

    def can(self, capability):
        return has_capability(self.info, capability)

    @property
    def roles(self):
        if self.can("MULTI_ROLE"):
            return self.info.get("roles", [])
        return [self.info.get("role", "*")]

    @property
    def connected(self):
        return self.stream is not None

    def send(self, kind, content=None):
        if self.stream:
            self.stream.send(kind, content)

    def holders(self):
        """The executors and tasks whose resources are in use."""
        return [*self.executors.values(), *(task for task in self.tasks.values() if not task.ended)]

    def complete(self, task):
        self.completed_tasks.append(self.tasks.pop(task.id))
