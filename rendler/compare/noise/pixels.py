"""What the pixels of a varying area still tell. A side is that area's crop in each of its takes."""

import functools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from rendler.common.images import Pixels
from rendler.compare.boxes import grown
from rendler.compare.pixels import cells
from rendler.compare.pixels.cells import Marks, uncovered
from rendler.compare.tolerances import ONE_COLOUR, UNSEEN
from rendler.vdom import Rect

Crops = Sequence[Pixels]
Colours = NDArray[np.uint8]  # rows of red, green and blue
_SPARSE = 0.15
_OTHER_COLOUR = 32
_MAIN_SHARE = 0.02  # of an area, from which on a colour is one of its main ones
_RARE_SHARE = 0.002
_MOST_SAMPLES = 200_000
_NEAR = 2 * cells.CELL


def has_one_size(*sides: Crops) -> bool:
    return len({each.shape for side in sides for each in side}) == 1 and sides[0][0].size > 0


def colours_of(crop: Pixels, holes: Sequence[Rect] = ()) -> Colours:
    colours = crop[uncovered(crop, holes)][:, :3]
    return colours[:: len(colours) // _MOST_SAMPLES | 1]


def is_emptied(ours: Sequence[Colours], theirs: Sequence[Colours]) -> bool:
    """Whether one side always shows something, and the other next to nothing."""

    def drawn_share(colours: Colours) -> float:
        if not len(colours):
            return 0
        gaps = np.abs(colours - np.median(colours, axis=0)).max(axis=1)
        return float((gaps > ONE_COLOUR).mean())

    least, most = min(map(drawn_share, ours)), max(map(drawn_share, theirs))
    # One take of a random drawing may be sparse by chance.
    return least > 0 and most <= (_SPARSE * least if min(len(ours), len(theirs)) > 1 else 0)


def lacks_a_colour(ours: Sequence[Colours], theirs: Sequence[Colours]) -> bool:
    """Whether one side always draws in the same main colours, and the other never in one."""
    palettes = set(map(_main_colours, ours))
    if len(ours) == 1 or len(palettes) > 1:
        return False
    return any(
        all(distance_to(colour, each) > _OTHER_COLOUR for each in theirs)
        for colour in palettes.pop()
    )


def palette(side: Sequence[Colours]) -> str:
    """The main colours that all its takes have."""
    shared = frozenset.intersection(*map(_main_colours, side))
    return " ".join(sorted(f"#{bytes(each).hex()}" for each in shared))


def distance_to(colour: Sequence[int], colours: Colours) -> int:
    """From the nearest of them, in levels."""
    return int(np.abs(colours - np.array(colour, np.int16)).max(axis=1).min(initial=255))


def is_ever_alike(ours: Crops, theirs: Crops, holes: Sequence[Rect] = ()) -> bool:
    return any(
        x.shape == y.shape and not ((_gaps(x, y) > UNSEEN) & uncovered(x, holes)).any()
        for x in ours
        for y in theirs
    )


def varied(side: Crops) -> Marks:
    return functools.reduce(np.logical_or, (_gaps(side[0], each) > UNSEEN for each in side))


def changed_steady_part(olds: Crops, news: Crops, holes: Sequence[Rect]) -> Rect | None:
    """A part that differs between the sides, away from all that varies on either."""
    is_hole = uncovered(olds[0], holes)
    noise = (varied(olds) | varied(news)) & is_hole
    changed = (_gaps(olds[0], news[0]) > UNSEEN) & is_hole & ~noise
    noisy = [grown(each, _NEAR) for each in _regions(noise, gap=4)]
    apart = (x for x in _regions(changed, gap=1) if not any((x & each).area for each in noisy))
    return next(apart, None)


def one_sided_foreground(olds: Crops, news: Crops, background: Colours) -> Marks:
    """The pixels that only one side has, in every take, in colours that the background lacks."""
    # The blended edges of what is in front are too few to count as the background's colours.
    counts = np.bincount(_coarse(background), minlength=16**3)
    is_rare, found = counts <= _RARE_SHARE * len(background), np.zeros(olds[0].shape[:2], bool)
    for ours, theirs in ((olds, news), (news, olds)):
        if len(ours) > 1:
            is_other = np.all([_gaps(ours[0], each) > _OTHER_COLOUR for each in theirs], axis=0)
            found |= ~varied(ours) & is_rare[_coarse(ours[0])] & is_other
    return found


def _coarse(colours: Pixels) -> NDArray[np.intp]:
    return np.asarray(colours[..., :3] // 16 @ np.array([256, 16, 1]))


def _gaps(a: Pixels, b: Pixels) -> NDArray[np.uint8]:
    return np.asarray(functools.reduce(np.maximum, np.moveaxis(cells.gaps(a, b), 2, 0)))


def _regions(marks: Marks, *, gap: int) -> list[Rect]:
    for axis in (0, 1):
        marks = np.logical_or.reduceat(marks, range(0, marks.shape[axis], cells.CELL), axis)
    return [Rect(*box) for box, _ in cells.regions(marks, gap=gap)]


def _main_colours(colours: Colours) -> frozenset[tuple[int, ...]]:
    numbers, counts = np.unique(colours @ np.array([1 << 16, 1 << 8, 1]), return_counts=True)
    main = numbers[counts >= _MAIN_SHARE * len(colours)].tolist()
    return frozenset(tuple(each.to_bytes(3)) for each in main)
