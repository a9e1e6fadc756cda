"""Geometry of boxes."""

from collections import defaultdict
from collections.abc import Iterable

from rendler.vdom import Rect

Shift = tuple[int, int]
_BAND = 256  # px


def grown(box: Rect, by: int) -> Rect:
    return Rect(box.x - by, box.y - by, box.w + 2 * by, box.h + 2 * by)


def moved(box: Rect, by: Shift) -> Rect:
    return Rect(box.x + by[0], box.y + by[1], box.w, box.h)


def relative_to(origin: Rect, box: Rect) -> Rect:
    return moved(box, (-origin.x, -origin.y))


def are_level(a: Rect, b: Rect) -> bool:
    return a.y < b.y + b.h and b.y < a.y + a.h


def overlap(a: Rect, b: Rect) -> bool:
    return are_level(a, b) and (a & b).area > 0


class BoxIndex:
    """Finds the boxes near an area, without going through all of a long page's."""

    def __init__(self, boxes: Iterable[Rect]) -> None:
        self._boxes, self._bands = list(boxes), defaultdict[int, list[int]](list)
        for index, box in enumerate(self._boxes):
            for band in _bands_of(box):
                self._bands[band].append(index)

    def near(self, area: Rect) -> list[int]:
        """The indices, in order, of at least all boxes that are level with the area."""
        return sorted({index for band in _bands_of(area) for index in self._bands.get(band, ())})

    def over(self, area: Rect) -> list[Rect]:
        return [box for index in self.near(area) if overlap(box := self._boxes[index], area)]


def _bands_of(box: Rect) -> range:
    return range(box.y // _BAND, box.bottom // _BAND + 1)
