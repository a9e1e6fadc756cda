"""Colours, as computed styles spell them."""

import re
from typing import NamedTuple

_NUMBER = r"\s*(\d+(?:\.\d*)?|\.\d+)\s*"
_RGB = re.compile(rf"\s*rgba?\s*\({_NUMBER},{_NUMBER},{_NUMBER}(?:,{_NUMBER})?\)\s*", re.IGNORECASE)


class Color(NamedTuple):
    r: int
    g: int
    b: int
    alpha: float = 1

    @classmethod
    def parse(cls, text: str) -> "Color":
        """From `rgb(…)` or `rgba(…)`. Raises ValueError for anything else."""
        if not (found := _RGB.fullmatch(text)):
            raise ValueError(f"{text!r} is no rgb() or rgba() colour.")
        r, g, b = (round(min(float(each), 255)) for each in found.groups()[:3])  # as CSS clamps
        return cls(r, g, b, min(float(found[4] or 1), 1))

    @property
    def like_grey(self) -> bool:
        return self.r == self.g == self.b and 100 <= self.r <= 200

    def __str__(self) -> str:
        channels = f"{self.r}, {self.g}, {self.b}"
        return f"rgb({channels})" if self.alpha == 1 else f"rgba({channels}, {self.alpha:g})"
