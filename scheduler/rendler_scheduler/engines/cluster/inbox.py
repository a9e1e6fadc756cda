"""How events get from an engine's other threads to the scheduler's."""

import contextlib
import queue
from collections.abc import Iterator
from typing import TypeVar

from rendler.common.errors import RendlerError

_Event = TypeVar("_Event")


class Inbox(queue.SimpleQueue[_Event | OSError | RendlerError]):
    def events(self, timeout: float) -> Iterator[_Event]:
        """What has come, or comes within this time. An error that was put in is raised."""
        first = []
        with contextlib.suppress(queue.Empty):
            first.append(self.get(timeout=timeout))
        for event in [*first, *(self.get() for _ in range(self.qsize()))]:
            if isinstance(event, OSError | RendlerError):
                raise event
            yield event
