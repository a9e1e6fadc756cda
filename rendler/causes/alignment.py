"""Which stretches of two sequences are equal."""

import itertools
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein


class Stretch(NamedTuple):
    is_equal: bool
    old: slice
    new: slice


def stretches(old: Iterable[Hashable], new: Iterable[Hashable]) -> Iterator[Stretch]:
    numbers: dict[Hashable, int] = {}
    a, b = ([numbers.setdefault(each, len(numbers)) for each in side] for side in (old, new))
    # With the hint, time grows with the number of edits, and not with the square of the length.
    steps = Levenshtein.opcodes(a, b, score_hint=64)
    for is_equal, run in itertools.groupby(steps, lambda step: step.tag == "equal"):
        first, last = (all_steps := list(run))[0], all_steps[-1]
        yield Stretch(
            is_equal, slice(first.src_start, last.src_end), slice(first.dest_start, last.dest_end)
        )
