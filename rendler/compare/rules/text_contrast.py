"""Words that are drawn with other glyphs, judged by their contrast, brightness and tint.

This sees words that are covered, blurred or on another background, in boxes that are right.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from rendler.compare.api import Change, Hit, Item, Kind, Rect, Rule, Sides
from rendler.compare.boxes import BoxIndex, overlap
from rendler.compare.findings.words import has_its_colour, words_change
from rendler.compare.pixels.raster import Raster
from rendler.compare.rules.letters import FALLBACK, other_letters
from rendler.compare.rules.pixels import PIXELS, WHOLE
from rendler.compare.suppressions import Suppression

COVERED = Rule(
    "text-covered",
    Kind.APPEARANCE,
    "The text has lost its contrast, though its colours are the same.",
    "{name} is covered or faded",
    needs_look=True,
)
SURROUNDINGS = Suppression("text-surroundings", "What lies behind or over the text explains it.")
_LETTER = 5  # px
_LEAST_WIDTH = 16  # A narrower piece depends too much on how its glyphs fall on the pixels.


class _Measure(NamedTuple):
    contrast: int
    brightness: float
    tint: int  # the greatest gap between a pixel's channels


def contrast_hits(
    words: Sequence[tuple[Item, Item]], sides: Sides, masks: Sequence[Sequence[Rect]]
) -> Iterator[Hit]:
    surroundings, named = _Surroundings(sides, masks), set[Item]()
    for a, b in words:
        for hit, old, new in _hits(a, b, sides) if a.text == b.text else ():
            if a.element in named:
                break
            if not SURROUNDINGS.applies(surroundings.explain(a, old, new), b, *hit.changes[1:]):
                hit.shape = b.node.parent_node if b.in_drawing else None
                named |= set() if hit.is_minor else {a.element}
                yield hit


def _hits(a: Item, b: Item, sides: Sides) -> Iterator[tuple[Hit, Rect, Rect]]:
    """Each with the line in which it shows, on both sides."""
    for old, new, is_alike in _lines(a, b, sides):
        measures = _measure(sides.rasters[0], old), _measure(sides.rasters[1], new)
        if rule := _rule(*measures, sides, is_alike=is_alike):
            values = zip(_Measure._fields, *measures, strict=True)
            changes = (Change(name, f"{x:.0f}", f"{y:.0f}") for name, x, y in values)
            hit = rule.hit(a.element, b.element, WHOLE, *changes)
            _describe(hit, b, old, new, sides)
            yield hit, old, new
    if not (sides.tolerance.is_exact or b.style.get("native")):
        for old, new, change in other_letters(a, b, sides):
            yield PIXELS.hit(a.element, b.element, WHOLE, change), old, new


def _lines(a: Item, b: Item, sides: Sides) -> Iterator[tuple[Rect, Rect, bool]]:
    """Those to compare, and whether they have the same letters."""
    is_exact, has_same_lines = sides.tolerance.is_exact, a.has_lines_of(b)
    is_cut = a.shown != a.box or b.shown != b.box
    if is_exact and (is_cut or a.in_drawing):
        return
    # Each browser finds its own font, and its own bold, for letters that the page's lacks.
    is_alike = has_same_lines and (is_exact or not FALLBACK.search(a.text[:100]))
    widest = [(a.widest_line, b.widest_line)]
    for whole_old, whole_new in zip(a.lines, b.lines, strict=True) if has_same_lines else widest:
        old, new = whole_old & a.shown, whole_new & b.shown
        is_shown = 4 * old.h >= 3 * whole_old.h and 4 * new.h >= 3 * whole_new.h
        if is_shown and min(old.w, new.w) >= (_LEAST_WIDTH if is_exact or is_cut else _LETTER):
            yield old, new, is_alike


def _describe(hit: Hit, text: Item, old: Rect, new: Rect, sides: Sides) -> None:
    change, is_plain = words_change(text, old, new, sides)
    if not sides.tolerance.is_exact:
        # So little, or what each browser colours itself, need only be readable.
        is_loose = new.w < _LEAST_WIDTH or text.style.get("native")
        is_readable = change.property != "readable text"
        hit.is_minor = not is_plain or bool(is_loose and is_readable)
        hit.rule = PIXELS if is_readable else hit.rule
    if hit.rule is PIXELS:
        hit.changes.append(change)


class _Surroundings:
    """Words that are pushed may cross an edge or an image, or pass under a fixed element."""

    def __init__(self, sides: Sides, masks: Sequence[Sequence[Rect]]) -> None:
        self._sides = sides
        self._before = BoxIndex([*masks[0], *(x.before.shown for x in sides.hits if x.before)])
        self._after = BoxIndex([*masks[1], *(x.after.shown for x in sides.hits if x.after)])
        self._fixed = [(a, b) for a, b in sides.pairs if b.position == "fixed" and b.tag]

    def explain(self, a: Item, old: Rect, new: Rect) -> bool:
        sides = self._sides
        has_crossed = old[:2] != new[:2] and not _is_on_one_colour(sides.rasters[0], old)
        if has_crossed and (sides.tolerance.is_exact or has_its_colour(a, old, new, sides)):
            return True
        passing = (x for x in self._fixed if old.y - x[0].box.y != new.y - x[1].box.y)
        return bool(self._before.over(old) or self._after.over(new)) or any(
            not x.holds(a) and (overlap(old, x.box) or overlap(new, y.box)) for x, y in passing
        )


def _rule(old: _Measure, new: _Measure, sides: Sides, *, is_alike: bool) -> Rule | None:
    tolerance, (low, high) = sides.tolerance, sorted([old.contrast, new.contrast])
    if low < tolerance.text_contrast_share * high - tolerance.text_contrast:
        return COVERED if new.contrast == low else PIXELS
    spread = high if is_alike else 2 * high
    allowed = tolerance.text_brightness + tolerance.text_brightness_share * spread
    is_tinted = max(old.tint, new.tint) > 2 * min(old.tint, new.tint) + tolerance.text_tint
    is_brighter = abs(new.brightness - old.brightness) > allowed
    return PIXELS if is_brighter or (is_alike and is_tinted) else None


def _is_on_one_colour(raster: Raster, line: Rect) -> bool:
    """Going by what most of its top and its bottom row are."""
    pixels = raster.crop(line)[..., :3]
    edges = np.concatenate([pixels[0], pixels[-1]]).astype(np.int16) if pixels.size else pixels
    return not pixels.size or bool(np.mean(np.abs(edges - np.median(edges, axis=0)) > 24) < 0.3)


def _measure(raster: Raster, line: Rect) -> _Measure:
    """Of the middle of a line. Contrast and brightness go by green."""
    pixels = raster.crop(Rect(line.x, line.y + line.h // 5, line.w, line.h - line.h // 3))
    if not pixels.size:
        return _Measure(0, 0, 0)
    green = pixels[..., 1].copy()
    # A piece's ends may hold a bit of its neighbours.
    some = pixels[::4, 3:-3].astype(np.int16)
    tint = np.abs(some[..., 0:3:2] - some[..., 1:2]).max(initial=0)
    return _Measure(int(green.max()) - int(green.min()), int(green.sum()) / green.size, int(tint))
