"""At which widths to scan a page, so that all widths are known.

A layout jumps only where a query of the page's begins or ends to hold, and where something wraps.
Between those it changes steadily, so samples and bisection find each range of a fault.
"""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from rendler.browser.faults.evidence import Scan
from rendler.model.views import LINT_WIDTHS

STEP = 64  # px between samples at most, where the layout changes
_NEARLY_WORST = 0.9


class Stretch(NamedTuple):
    """Neighbouring samples that all have one suspect."""

    key: str
    first: int
    last: int
    worst: tuple[int, ...]  # those at which it is about as bad as it gets


class Samples:
    def __init__(self, scan_at: Callable[[int], Scan]) -> None:
        self._scan_at = scan_at
        self._scans: dict[int, Scan] = {}

    def take(self, queried: Iterable[int]) -> None:
        """Each of `queried` is the last width before a media query begins or ends to hold."""
        stops = {LINT_WIDTHS[0], LINT_WIDTHS[-1], *(x + past for x in queried for past in (0, 1))}
        for low, high in itertools.pairwise(sorted(each for each in stops if each in LINT_WIDTHS)):
            if self._at(low).is_like(self._at(high)):
                continue
            steps = math.ceil((high - low) / STEP)
            widths = [low + (high - low) * step // steps for step in range(steps + 1)]
            for pair in itertools.pairwise(widths):
                self._between_containers(*pair)

    def stretches(self) -> list[Stretch]:
        widths = sorted(self._scans)
        keys = dict.fromkeys(x.key for each in widths for x in self._scans[each].suspects)
        found = []
        for key in keys:
            amounts = [(each, self._scans[each].amount_of(key)) for each in widths]
            for is_there, run in itertools.groupby(amounts, lambda each: each[1] is not None):
                if is_there:
                    known = {width: amount or 0 for width, amount in run}
                    least = _NEARLY_WORST * max(known.values())
                    worst = tuple(width for width in known if known[width] >= least)
                    found.append(Stretch(key, min(known), max(known), worst))
        return found

    def range_of(self, stretch: Stretch) -> tuple[int, int]:
        """To the pixel."""
        return self._end(stretch.key, stretch.first, -1), self._end(stretch.key, stretch.last, 1)

    def _at(self, width: int) -> Scan:
        if width not in self._scans:
            self._scans[width] = self._scan_at(width)
        return self._scans[width]

    def _between_containers(self, low: int, high: int) -> None:
        if self._at(low).containers != self._at(high).containers and high - low > 1:
            self._between_containers(low, middle := (low + high) // 2)
            self._between_containers(middle, high)

    def _end(self, key: str, inside: int, direction: int) -> int:
        beyond = sorted(
            (x for x in self._scans if (x - inside) * direction > 0), reverse=direction < 0
        )
        for outside in beyond:
            while abs(outside - inside) > 1 and self._at(outside).amount_of(key) is None:
                middle = (inside + outside) // 2
                has_it = self._at(middle).amount_of(key) is not None
                inside, outside = (middle, outside) if has_it else (inside, middle)
            if self._at(outside).amount_of(key) is None:
                break
            inside = outside
        return inside


def visits(stretches: Iterable[Stretch]) -> dict[int, list[Stretch]]:
    """A few widths, among which each stretch has one of its worst. The narrowest comes first."""
    left, chosen = list(stretches), dict[int, list[Stretch]]()
    while left:
        width, _ = Counter(x for each in left for x in each.worst).most_common(1)[0]
        chosen[width] = [each for each in left if width in each.worst]
        left = [each for each in left if width not in each.worst]
    return dict(sorted(chosen.items()))
