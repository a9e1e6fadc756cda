"""Words that are drawn with other glyphs, judged by their contrast, brightness and tint.

This sees words that are covered, blurred or on another background, in boxes that are right.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from rendler.compare.api import Change, Hit, Item, Kind, Rect, Rule, Sides
from rendler.compare.boxes import BoxIndex, overlap
from rendler.compare.findings.paint import drawn_change
from rendler.compare.matching.styles import colour_of, distance, hex_of
from rendler.compare.noise.pixels import colours_of, distance_to
from rendler.compare.pixels.ink import ink_in
from rendler.compare.pixels.raster import Raster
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
_NEAR_ITS_COLOUR = 48  # levels
_OTHER_COLOUR = 12  # levels
_LEAST_WIDTH = 16  # A narrower piece depends too much on how its glyphs fall on the pixels.
_FALLBACK = re.compile(r"[^\0-\u052f\u2000-\u206f]")  # beyond Latin, Greek, Cyrillic, punctuation


class _Measure(NamedTuple):
    contrast: int
    brightness: float
    tint: int  # the greatest gap between a pixel's channels


def contrast_hits(
    words: Sequence[tuple[Item, Item]], sides: Sides, masks: Sequence[Sequence[Rect]]
) -> Iterator[Hit]:
    known_before = BoxIndex([*masks[0], *(x.before.shown for x in sides.hits if x.before)])
    known_after = BoxIndex([*masks[1], *(x.after.shown for x in sides.hits if x.after)])
    rasters = sides.rasters
    named: set[Item] = set()
    fixed = [(a, b) for a, b in sides.pairs if b.position == "fixed" and b.tag]
    for a, b in words:
        if (
            a.shown != a.box
            or b.shown != b.box
            or a.text != b.text
            or (a.in_drawing and sides.tolerance.is_exact)
        ):
            continue
        if a.element in named or sides.is_native(a, b):
            continue
        same_lines = a.has_lines_of(b)
        # Each browser finds its own font, and its own bold, for letters that the page's lacks.
        is_fallback = not sides.tolerance.is_exact and bool(_FALLBACK.search(a.text[:100]))
        widest = [(a.widest_line, b.widest_line)]
        for old, new in zip(a.lines, b.lines, strict=True) if same_lines else widest:
            if min(old.w, new.w) < _LEAST_WIDTH:
                continue
            measures = _measure(rasters[0], old), _measure(rasters[1], new)
            if not (rule := _rule(*measures, sides, is_alike=same_lines and not is_fallback)):
                continue
            values = zip(_Measure._fields, *measures, strict=True)
            changes = [Change(name, f"{x:.0f}", f"{y:.0f}") for name, x, y in values]
            # Words that are pushed may cross an edge or an image, or pass under a fixed element.
            has_crossed = old[:2] != new[:2] and not _is_on_one_colour(rasters[0], old)
            has_crossed = has_crossed and (
                sides.tolerance.is_exact or _has_its_colour(a, old, new, sides)
            )
            is_under = known_before.over(old) or known_after.over(new)
            passing = (x for x in fixed if old.y - x[0].box.y != new.y - x[1].box.y)
            is_under_fixed = any(
                not x.holds(a) and (overlap(old, x.box) or overlap(new, y.box)) for x, y in passing
            )
            if not SURROUNDINGS.applies(has_crossed or is_under or is_under_fixed, b, *changes):
                hit = rule.hit(a.element, b.element, WHOLE, *changes)
                hit.shape = b.node.parent_node if b.in_drawing else None
                if rule is PIXELS:
                    hit.changes.append(_drawn(old, new, sides))
                    hit.is_minor = not (sides.tolerance.is_exact or _is_plain(old, new, sides))
                yield hit
                if not hit.is_minor:
                    named.add(a.element)
                    break


def _has_its_colour(text: Item, old: Rect, new: Rect, sides: Sides) -> bool:
    """Whether some pixel comes about as near to the text's colour on one side as on the other."""
    colour = colour_of(text.style.get("color"))[:3]
    crops = (raster.crop(line) for raster, line in zip(sides.rasters, (old, new), strict=True))
    near, far = sorted(distance_to(colour, colours_of(each)) for each in crops)
    return near > _NEAR_ITS_COLOUR or far < near + 2 * _NEAR_ITS_COLOUR


def _is_plain(old: Rect, new: Rect, sides: Sides) -> bool:
    """Thin strokes never reach their colour, so that of a text must differ by twice as much."""
    before, after = ink_in(sides.rasters[0], old), ink_in(sides.rasters[1], new)
    least, (few, many) = sides.tolerance.plain_colour, sorted((before.pixels, after.pixels))
    is_recoloured = distance(before.colour, after.colour) >= 2 * least
    return (
        is_recoloured
        or distance(before.background, after.background) >= least / 2
        or 2 * few < many
    )


def _drawn(old: Rect, new: Rect, sides: Sides) -> Change:
    before, after = ink_in(sides.rasters[0], old), ink_in(sides.rasters[1], new)
    if 2 * before.contrast < after.contrast:
        return drawn_change("readable text", is_lost=False)
    for name, key in (("text background", "background"), ("paint colour", "colour")):
        colours = getattr(before, key), getattr(after, key)
        if distance(*colours) > _OTHER_COLOUR:
            return Change(name, *map(hex_of, colours))
    if 2 * min(before.pixels, after.pixels) < max(before.pixels, after.pixels):
        return drawn_change("whole text", is_lost=after.pixels < before.pixels)
    return Change("letters")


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
