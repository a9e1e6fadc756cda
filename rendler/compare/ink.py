"""Words that are drawn with other glyphs, judged by how much they stand out and how dark they are.

This sees words that are covered, blurred or on another ground, though their boxes are all right.
"""

from collections.abc import Iterator, Sequence

from rendler.compare.changes import Change, Sides
from rendler.compare.outline import Item
from rendler.compare.raster import Raster
from rendler.model import FindingKind as Kind
from rendler.vdom import Rect

_LEAST_WIDTH = 16  # A narrower piece is too much a matter of how its glyphs fall on the pixels.
_FADED = 0.5  # of the contrast
_BRIGHTNESS = {True: (5, 0.05), False: (14, 0.1)}  # levels and share of the contrast, by is_exact


def ink_changes(
    words: Sequence[tuple[Item, Item]],
    sides: Sides,
    rasters: tuple[Raster, Raster],
    masks: Sequence[Sequence[Rect]],
) -> Iterator[Change]:
    levels, share = _BRIGHTNESS[sides.tolerance.is_exact]
    named: set[Item] = set()
    for a, b in words:
        if a.shown != a.box or b.shown != b.box or a.text != b.text or a.in_drawing:
            continue
        if a.element in named or sides.is_browsers_own(a, b):
            continue
        same_lines = [each.own for each in a.node.child_nodes] == [
            each.own for each in b.node.child_nodes
        ]
        lines = (
            zip(a.lines, b.lines, strict=True)
            if same_lines
            else [(max(a.lines, key=_width), max(b.lines, key=_width))]
        )
        for old, new in lines:
            if min(old.w, new.w) < _LEAST_WIDTH:
                continue
            (was_sharp, was_bright), (sharp, bright) = (
                _measure(rasters[0], old),
                _measure(rasters[1], new),
            )
            has_faded = min(sharp, was_sharp) < _FADED * max(sharp, was_sharp) - 16
            if not has_faded and abs(bright - was_bright) <= levels + share * max(
                sharp, was_sharp
            ) * (2 - same_lines):
                continue
            if any(
                (line & mask).area
                for line, side in zip((old, new), masks, strict=True)
                for mask in side
            ):
                continue
            named.add(a.element)
            phrase = "is covered or faded" if has_faded and sharp < was_sharp else "looks different"
            yield Change(Kind.APPEARANCE, a.element, b.element, phrase)
            break


def _width(line: Rect) -> int:
    return line.w


def _measure(raster: Raster, line: Rect) -> tuple[int, float]:
    """The contrast and the mean brightness, in green, of the middle of a line."""
    green = raster.crop(Rect(line.x, line.y + line.h // 5, line.w, line.h - line.h // 3))[
        ..., 1
    ].copy()
    if not green.size:
        return 0, 0
    return int(green.max()) - int(green.min()), int(green.sum()) / green.size
