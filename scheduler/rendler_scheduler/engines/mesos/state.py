"""What the scheduler knows of an agent, an executor and a task that it has launched."""

import math
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field

from rendler.mesos.messages import Attribute, ExecutorInfo, Text
from rendler.mesos.resources import Amount
from rendler.model.cluster import Constraint
from rendler_executors.messages import Kind, Task
from rendler_scheduler.core.events import Role
from rendler_scheduler.engines.cluster.machines import Machine
from rendler_scheduler.engines.mesos import sizes

# A queue holds what its executor did in this time: enough to miss an offer and stay busy.
_QUEUE_SECONDS = 2
_SHORTEST_QUEUE = {Kind.RENDER: 3, Kind.COMPARE: 6, Kind.CRAWL: 10}


@dataclass(eq=False)
class Agent(Machine):
    unmet: Constraint | None = None
    free: Amount = field(default_factory=Amount)  # what its latest offer left
    executors: list["Executor"] = field(default_factory=list)
    answers: int = 0
    heard_at: float = -math.inf  # from any of its executors
    silent_until: float = -math.inf

    def why_excluded(self, role: Role, now: float) -> str | None:
        if self.unmet:
            return f"It does not meet --constraint {self.unmet}."
        if now < self.silent_until:
            return "It has fallen silent."
        return super().why_excluded(role, now)

    @property
    def spare(self) -> Amount:
        """What is free for more executors."""
        tasks = sum(len(each.tasks) for each in self.executors)
        return self.free + sizes.TASK * tasks - sizes.ROOM * len(self.executors)


@dataclass(eq=False)
class Assignment:
    task: Task
    has_started: bool = False
    is_unconfirmed: bool = False  # nothing has been heard of it since a break in the subscription
    due: float | None = None  # Mesos says that it is over, and its result is expected until then


@dataclass(eq=False)
class Executor:
    id: str
    agent: Agent
    role: Role
    size: Amount
    info: ExecutorInfo  # Every launch on it must repeat this exactly.
    heard_at: float  # the last sign of progress, or when its queue last ran empty or filled
    tasks: dict[str, Assignment] = field(default_factory=dict)  # oldest first
    is_admitted: bool = False  # to the endpoint
    has_started: bool = False  # a task
    has_answered: bool = False  # with a result or a page's failure
    ended_at: float | None = None  # From then on it gets no tasks, but may still hold resources.
    exit_status: int | None = None
    start_error: str | None = None  # why it could not start, as far as Mesos has said
    _answered_at: deque[float] = field(default_factory=lambda: deque(maxlen=sizes.LONGEST_QUEUE))

    @property
    def is_live(self) -> bool:
        return self.ended_at is None

    def note_answer(self, now: float) -> None:
        self.has_started = self.has_answered = True
        self._answered_at.append(now)
        self.agent.answers += 1

    def queue_limit(self, now: float) -> int:
        """Short for slow tasks, so that none waits here while another executor is idle."""
        lately = sum(now - each < _QUEUE_SECONDS for each in self._answered_at)
        return min(sizes.LONGEST_QUEUE, _SHORTEST_QUEUE[self.role.kind] + lately)


def unmet_constraint(
    constraints: Iterable[Constraint], hostname: str, attributes: Iterable[Attribute]
) -> Constraint | None:
    known = [*attributes, Attribute("hostname", Text(hostname))]
    for constraint in constraints:
        named = [each for each in known if each.name == constraint.name]
        has_one = any(each.matches(value) for each in named for value in constraint.values)
        if has_one == constraint.negated:
            return constraint
    return None
