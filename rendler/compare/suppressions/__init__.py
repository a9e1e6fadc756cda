"""The reasons for which a difference is let pass. `rendler explain` lists each use of one."""

import contextlib
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from rendler.model.reasons import Change

if TYPE_CHECKING:
    from rendler.compare.matching.item import Item


@dataclass(frozen=True)
class Suppression:
    id: str
    help: str

    def note(self, where: "Item | str", *changes: Change) -> None:
        if (passes := _passes.get()) is not None:
            passes.append(Pass(self, where, changes))

    def note_area(self, box: Iterable[int]) -> None:
        self.note("an area", Change("box", None, str(list(box))))

    def applies(self, condition: object, where: "Item | str", *changes: Change) -> bool:
        """Whether the condition holds. If so, the difference is noted as let pass."""
        if condition:
            self.note(where, *changes)
        return bool(condition)


class Pass(NamedTuple):
    suppression: Suppression
    where: "Item | str"
    changes: tuple[Change, ...]


_passes: ContextVar[list[Pass] | None] = ContextVar("passes", default=None)


@contextlib.contextmanager
def recording(passes: list[Pass] | None) -> Iterator[None]:
    """Adds what is let pass in this block to the list. With None, nothing is kept."""
    token = _passes.set(passes)
    try:
        yield
    finally:
        _passes.reset(token)


def is_recording() -> bool:
    return _passes.get() is not None


# Those that several modules use. Each of the others stands beside its condition.
TOLERANCE = Suppression("tolerance", "The difference is within the tolerance for these two sides.")
NATIVE = Suppression("native-control", "Each browser draws this control or player in its own way.")
NOISE = Suppression("noise", "It changes from one load of the same side to the next.")
MASK = Suppression("mask", "--mask names it.")
TOO_SMALL = Suppression("too-small", "The element is too small to be noticed.")
EFFECT = Suppression("effect", "A finding in or around it explains it, and is approved with it.")
