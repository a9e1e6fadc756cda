"""What the driver and an engine need of each other."""

from collections import Counter
from dataclasses import dataclass
from typing import Protocol

from rendler.model.findings import Verdict
from rendler_executors.messages import Breakdown, Reply, Task
from rendler_scheduler.core.events import Offer, Role, Started, Supply


@dataclass(frozen=True)
class Notice:
    """Something that the user should know, though the run goes on."""

    message: str


@dataclass(frozen=True)
class Status:
    verdicts: Counter[Verdict]
    pages: int
    held_up_by: str | None


EngineEvent = Reply | Breakdown | Started | Supply | Notice


class Work(Protocol):
    """The core's queues, as an engine sees them."""

    def take(self, offer: Offer) -> tuple[Task, ...]:
        """The tasks to launch on this offer. With none, the offer is declined."""

    def wanted(self) -> set[Role]:
        """The roles for which an offer would be taken now."""

    def status(self) -> Status: ...


class Engine(Protocol):
    """`poll` and `dispatch` are called in turn. A RendlerError from either ends the run."""

    def poll(self, timeout: float) -> list[EngineEvent]:
        """Wait at most this long for events."""

    def dispatch(self, work: Work) -> None:
        """Offer what room there is, and launch what is taken."""

    def kill(self, task_id: str) -> None: ...

    def close(self) -> None:
        """Stop all tasks, and leave nothing running."""
