"""What the driver needs of an engine."""

from typing import Protocol

from rendler_executors.messages import Breakdown, Reply
from rendler_scheduler.core.events import Decline, Kill, Launch, Offer


class Engine(Protocol):
    def poll(self, timeout: float) -> list[Reply | Breakdown | Offer]:
        """Wait at most this long for news. Each offer must be answered before the next poll."""

    def perform(self, instruction: Launch | Decline | Kill) -> None: ...

    def close(self) -> None:
        """Stop all tasks, and leave nothing running."""
