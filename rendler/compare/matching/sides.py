"""What every rule is given: two matched outlines, their screenshots, and the hits so far."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import TypeVar

from rendler.compare.matching.item import Item
from rendler.compare.matching.outline import Outline
from rendler.compare.matching.pairing import Shuffled, match
from rendler.compare.pixels.raster import Raster, Rasters
from rendler.compare.registry import Hit
from rendler.compare.tolerances import Tolerance

MOST_HITS = 400  # of one stage. Beyond this many it is another page, and the judge stops.
T = TypeVar("T")


@dataclass
class Sides:
    before: Outline
    after: Outline
    rasters: Rasters
    tolerance: Tolerance
    shuffled: Shuffled
    reordered: list[tuple[Item, Item]] = field(init=False)
    pairs: list[tuple[Item, Item]] = field(init=False)  # in the reference's order
    hits: list[Hit] = field(default_factory=list)
    minor: list[Hit] = field(default_factory=list)
    is_incomplete: bool = False  # The judge has stopped early, so this can be no match.

    def __post_init__(self) -> None:
        self.reordered = match(self.before, self.after, self.shuffled)
        self.pairs = [(item, item.twin) for item in self.before.items if item.twin]

    def steady(self) -> Iterator[tuple[Item, Item]]:
        return (pair for pair in self.pairs if not (pair[0].is_masked or pair[1].is_masked))

    def raster_of(self, item: Item) -> Raster:
        return self.rasters[item.outline is self.after]

    def limited(self, found: Iterable[T], most: int = MOST_HITS) -> list[T]:
        """The first ones. If that leaves any out, the comparison is incomplete."""
        first = list(itertools.islice(found, most + 1))
        self.is_incomplete |= len(first) > most
        return first[:most]

    def is_native(self, a: Item, b: Item) -> bool:
        """A control that each browser draws, colours and sizes in its own way.

        So it does with a formula, a video that it may have no codec for, and a broken image.
        """
        is_native = a.style.get("native") or b.style.get("native") or a.tag in ("MATH", "VIDEO")
        is_native = is_native or a.style.get("loaded") == b.style.get("loaded") == 0
        return bool(is_native) and not self.tolerance.is_exact


def outermost(a: Item, b: Item, has_it: Callable[[Item, Item], bool]) -> tuple[Item, Item]:
    """A style passes down to all that is in an element, so a change is named where it begins."""
    if not a.tag and a.parent and b.parent:
        a, b = a.parent, b.parent
    for above in (each for each in a.ancestors() if not each.is_wrapper):
        if not (above.twin and has_it(above, above.twin)):
            break
        a, b = above, above.twin
    return a, b


def differing(key: str, old: object, new: object) -> Callable[[Item, Item], bool]:
    return lambda x, y: (x.style.get(key), y.style.get(key)) == (old, new)
