"""Rectangles, in whole CSS pixels."""

from collections.abc import Iterable
from typing import NamedTuple


class Rect(NamedTuple):
    x: int
    y: int
    w: int
    h: int

    @classmethod
    def around(cls, rects: Iterable["Rect"]) -> "Rect":
        """The smallest that holds them all. Empty ones do not count."""
        if not (solid := [each for each in rects if each.area]):
            return cls(0, 0, 0, 0)
        x, y = min(each.x for each in solid), min(each.y for each in solid)
        right, bottom = max(each.right for each in solid), max(each.bottom for each in solid)
        return cls(x, y, right - x, bottom - y)

    @property
    def right(self) -> int:
        return self.x + self.w

    @property
    def bottom(self) -> int:
        return self.y + self.h

    @property
    def area(self) -> int:
        return self.w * self.h if self.w > 0 and self.h > 0 else 0

    def has_point(self, x: float, y: float) -> bool:
        return self.x <= x < self.right and self.y <= y < self.bottom

    def contains(self, other: "Rect") -> bool:
        (x, y, w, h), (left, top, width, height) = self, other
        return x <= left and y <= top and left + width <= x + w and top + height <= y + h

    def __and__(self, other: "Rect") -> "Rect":
        (x, y, w, h), (left, top, width, height) = self, other
        right, bottom = min(x + w, left + width), min(y + h, top + height)
        x, y = max(x, left), max(y, top)
        return Rect(x, y, max(0, right - x), max(0, bottom - y))
