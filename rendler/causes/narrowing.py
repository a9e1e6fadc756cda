"""Bisection for a set whose members may only work together (QuickXplain; Junker, 2004)."""

from collections.abc import Callable
from typing import TypeVar

_T = TypeVar("_T")


def narrowed(items: tuple[_T, ...], holds: Callable[[tuple[_T, ...]], bool]) -> tuple[_T, ...]:
    """Those without which it does not hold. It holds for all items, and not for none.

    Where several would do, the earliest are given.
    """

    def needed(given: tuple[_T, ...], rest: tuple[_T, ...]) -> tuple[_T, ...]:
        """It holds with `given` and `rest`, and not with `given` alone."""
        if len(rest) == 1:
            return rest
        first, second = rest[: len(rest) // 2], rest[len(rest) // 2 :]
        if holds(given + first):
            return needed(given, first)
        late = needed(given + first, second)
        return late if holds(given + late) else needed(given + late, first) + late

    return needed((), items)
