"""Two screenshots laid out like the sides of a diff: gaps keep what they share at one height.

It is worked out when a page is shown, so it costs a run nothing, and every stored run has it.
"""

import bisect
import functools
import heapq
import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from rendler.common.errors import InputError
from rendler.common.images import Picture
from rendler.compare.matching.outline import read_outline
from rendler.compare.pixels.cells import CELL
from rendler.compare.tolerances import tolerance_for
from rendler.model.captures import Capture
from rendler.model.views import Box
from rendler.report import anchors
from rendler.report.anchors import Anchor
from rendler.store.blobs import BlobFolder
from rendler.store.run import Run

_GAP_COST = 600  # in the weight of anchors, so that a stray word or a narrow column opens none
# A shift by so few px gets a gap only where it lasts so long. Browsers drift all the way down.
_SLIGHT, _LASTING = 4, 500
_Shift = tuple[int, int]  # from this row of the reference on, the subject is so many px lower


class Band(NamedTuple):
    """Rows in which no side begins or ends a gap."""

    y: int
    height: int
    tops: tuple[int | None, ...]  # its first row in each screenshot; None for a gap


class Strip(NamedTuple):
    """Rows of one screenshot, or a gap in it."""

    y: int
    height: int
    top: int | None


@dataclass(frozen=True)
class Alignment:
    bands: tuple[Band, ...]

    @classmethod
    def of(cls, heights: Sequence[int], shifts: Iterable[_Shift] = ()) -> "Alignment":
        """For one screenshot or two. The one that ends first gets a last gap."""
        bands, tops = list[Band](), [0] * len(heights)

        def add(rows: int, *sides: int) -> None:
            rows = min(rows, *(heights[side] - tops[side] for side in sides))
            if rows > 0:
                y = bands[-1].y + bands[-1].height if bands else 0
                own = (top if side in sides else None for side, top in enumerate(tops))
                bands.append(Band(y, rows, tuple(own)))
                for side in sides:
                    tops[side] += rows

        for row, shift in shifts:
            add(row - tops[0], 0, 1)
            change = shift - (tops[1] - tops[0])
            add(abs(change), int(change > 0))
        add(max(heights), *range(len(heights)))
        for side, height in enumerate(heights):
            add(height, side)
        return cls(tuple(bands))

    @property
    def height(self) -> int:
        return self.bands[-1].y + self.bands[-1].height

    def strips(self, side: int) -> Iterator[Strip]:
        for _, group in itertools.groupby(self.bands, lambda band: band.tops[side] is None):
            bands = list(group)
            yield Strip(bands[0].y, sum(each.height for each in bands), bands[0].tops[side])

    def place(self, side: int, box: Box) -> Box:
        """Where a box of that side's screenshot is shown."""
        leads = [(x.top, x.y - x.top) for x in self.strips(side) if x.top is not None]
        top, last = (
            row + leads[max(0, bisect.bisect(leads, row, key=lambda each: each[0]) - 1)][1]
            for row in (box.y, box.y + max(0, box.height - 1))
        )
        return box._replace(y=top, height=box.height and last + 1 - top)


def shifts_between(run: Run, reference: Capture, subject: Capture) -> tuple[_Shift, ...]:
    """There are none if a blob cannot be read. One screen is too little to go by."""
    old, new = reference.image, subject.image
    if not (old and new) or old == new or reference.is_screen:
        return ()
    blobs = (old, new), (reference.vdom, subject.vdom)
    try:
        return _stored_shifts(run.folder, *blobs, tolerance_for(reference, subject).is_exact)
    except (OSError, InputError):
        return ()


@functools.lru_cache(256)
def _stored_shifts(
    folder: Path, images: tuple[str, str], dumps: tuple[str | None, str | None], is_exact: bool
) -> tuple[_Shift, ...]:
    read = BlobFolder(folder).get
    pictures = [Picture(read(each)) for each in images]
    before, after = (
        read_outline(read(dump), picture) if dump and all(dumps) else None
        for dump, picture in zip(dumps, pictures, strict=True)
    )
    if before and after:
        return shifts_of(anchors.in_outlines(before, after))
    if is_exact:
        return shifts_of(anchors.in_equal_rows(*pictures))
    return shifts_of(anchors.in_like_rows(*pictures), error=CELL)


@dataclass(frozen=True, slots=True)
class _Run:
    """Anchors with one shift, and the runs above them."""

    top: int  # in the reference
    bottom: int
    shift: int
    weight: int  # of all those anchors, less the cost of the gaps
    above: "_Run | None"


def shifts_of(found: Iterable[Anchor], error: int = 0) -> tuple[_Shift, ...]:
    """Anchors may be off by `error` px. A gap opens midway between the anchors around it."""
    runs, shifts, shift = _heaviest_runs(found), list[_Shift](), 0
    for above, run in itertools.pairwise(runs):
        is_lasting = run.bottom - run.top >= _LASTING or run is runs[-1]
        if abs(run.shift - shift) > max(error, 0 if is_lasting else _SLIGHT):
            room = run.top - above.bottom + min(0, run.shift - above.shift)
            shifts.append((above.bottom + room // 2, shift := run.shift))
    return tuple(shifts)


def _heaviest_runs(found: Iterable[Anchor]) -> list[_Run]:
    """From the top down, and in that order on both sides. So of two columns the fuller one wins."""
    best = _Run(0, 0, 0, 0, None)
    latest, unfinished = {0: best}, list[tuple[int, int, _Run]]()
    # Of the runs that end above the anchor in the reference: the heaviest, by their end in the
    # subject. One that ends lower than another and weighs no more is left out.
    ends, heaviest = [0], [best]
    for number, anchor in enumerate(sorted(x for x in found if min(x.old, x.new) >= 0)):
        while unfinished and unfinished[0][0] <= anchor.old:
            run = heapq.heappop(unfinished)[2]
            start = bisect.bisect(ends, run.bottom + run.shift)
            if run.weight > heaviest[start - 1].weight:
                stop = bisect.bisect(heaviest, run.weight, start, key=lambda each: each.weight)
                ends[start:stop], heaviest[start:stop] = [run.bottom + run.shift], [run]
        shift, bottom = anchor.new - anchor.old, anchor.old + anchor.height
        above = heaviest[bisect.bisect(ends, anchor.new) - 1]
        run = _Run(anchor.old, bottom, shift, above.weight - _GAP_COST + anchor.weight, above)
        if (same := latest.get(shift)) and (weight := same.weight + anchor.weight) >= run.weight:
            run = _Run(same.top, max(bottom, same.bottom), shift, weight, same.above)
        latest[shift], best = run, max(best, run, key=lambda each: each.weight)
        heapq.heappush(unfinished, (run.bottom, number, run))
    runs = [best]
    while runs[-1].above:
        runs.append(runs[-1].above)
    return runs[::-1]
