"""Which part of the reference's screenshot stands for which part of the subject's.

A patch is a box that has shifted as a whole. Holes are the areas that are not compared: noise,
changes that are known already, and words that are drawn with other glyphs.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from rendler.compare.api import Hit, Item, Rect, Sides
from rendler.compare.boxes import Shift, grown, moved
from rendler.compare.matching.item import NOWHERE
from rendler.compare.noise.aspects import SIZE
from rendler.compare.pixels.holes import holes_of, initial_area

_MOST_STRETCH = 1.25
_THUMB = 12  # px by which a slider's knob stands out
_SHADOW = 24  # px round a changed element that its decoration may reach
_FOOT = 24  # px at the bottom of a box that go with its lower edge
_HALO = re.compile(r"(?:box-shadow|outline): ([^;]*)")


@dataclass(frozen=True, slots=True)
class Patch:
    area: Rect  # on the subject
    dx: int  # from there to the reference
    dy: int
    is_stretched: bool = False  # its background image is, so no pixel is quite the same
    is_hole: bool = False  # It is not compared, except where a later patch lies on it.


@dataclass
class Alignment:
    patches: list[Patch] = field(default_factory=list)  # in the order of painting
    holes: tuple[list[Rect], list[Rect]] = field(default_factory=lambda: ([], []))
    words: list[tuple[Item, Item]] = field(default_factory=list)  # texts that are holes


class _Background(NamedTuple):
    """The patch that an item lies on."""

    shift: Shift
    area: Rect  # the part of the subject that has this shift; NOWHERE if it cannot be compared
    layer: int
    is_image: bool = False


class _Aligner:
    def __init__(self, sides: Sides, masks: Sequence[Sequence[Rect]]) -> None:
        self.alignment = Alignment(holes=(list(masks[0]), list(masks[1])))
        self._sides, self._is_exact = sides, sides.tolerance.is_exact
        self._noisy_rows = np.zeros(sides.after.page.h, bool)
        for each in masks[1]:
            self._noisy_rows[max(0, each.y) : max(0, each.bottom)] = True
        self._known: set[Item] = set()  # to have changed
        for hit in sides.hits:
            self._leave_out(hit)
        page = sides.after.page
        self._layers: dict[int, list[Patch]] = {0: [Patch(page, 0, 0)]}
        backgrounds: dict[Item | None, _Background] = {None: _Background((0, 0), page, 0)}
        for a in sides.before.items:
            background = backgrounds[a.parent]
            if (b := a.twin) and (a.shown.area or b.shown.area):
                background = self._place(a, b, background)
            backgrounds[a] = background
        self.alignment.patches = [x for layer in sorted(self._layers) for x in self._layers[layer]]

    def _place(self, a: Item, b: Item, background: _Background) -> _Background:
        """Gives the background for what is in it."""
        if a.is_on_a_path and not self._is_exact:
            return background
        if a.text:
            self._place_words(a, b, background)
        elif self._sides.is_native(a, b):
            self._add_holes(a, b, _THUMB if a.style.get("type") == "range" else 3)
        elif b.style.get("type") == "range" and not self._is_exact:
            self._place_slider(a, b, background)
        elif a.display == "inline" and a.children and a.tag not in ("SVG", "IFRAME"):
            is_only_words = a.box == a.children[0].box and len(a.children) == 1 and not a.is_painted
            if not (self._is_exact or is_only_words) and _is_one_line(a) and _is_one_line(b):
                return self._place_box(a, b, background)
            # Its padding, background and generated content flow with its words.
            has_shifted = not self._is_exact or a.box.x != b.box.x or a.box[2:] != b.box[2:]
            if has_shifted and (self._is_exact or not is_only_words):
                self._add_holes(a, b, 1)
        else:
            return self._place_box(a, b, background)
        return background

    def _place_words(self, a: Item, b: Item, background: _Background) -> None:
        (x, y), (dx, dy) = a.shift_from(b), background.shift
        if (
            self._is_exact
            and x == dx == 0
            and abs(y - dy) <= 1
            and [each[::2] for each in a.lines] == [each[::2] for each in b.lines]
            and background.area.contains(b.shown)
            and not self._noisy_rows[b.shown.y : b.shown.bottom].any()
        ):
            return
        for holes, item in zip(self.alignment.holes, (a, b), strict=True):
            lines = item.lines if self._is_exact else [x & item.shown for x in item.lines]
            holes += [Rect(x - 3, y - 2, w + 6, h + 5) for x, y, w, h in lines if w and h]
            if not self._is_exact and (initial := initial_area(item)).area:
                holes.append(initial)
        is_apart = background.area is NOWHERE and self._is_exact
        if not (a in self._known or a.is_noise or b.is_noise or is_apart):
            self.alignment.words.append((a, b))

    def _place_slider(self, a: Item, b: Item, background: _Background) -> None:
        """One browser's box holds the thumb, and another's only the track in its middle."""
        dx, dy = a.shift_from(b)
        dx, dy = dx + (a.box.w - b.box.w) // 2, dy + (a.box.h - b.box.h) // 2
        area = Rect.around([b.box, moved(a.box, (-dx, -dy))])
        patch = Patch(grown(area, _THUMB // 2), dx, dy, is_hole=not b.shown.area)
        self._layers.setdefault(_layer(b, background.layer), []).append(patch)

    def _place_box(self, a: Item, b: Item, background: _Background) -> _Background:
        shift, layer = a.shift_from(b), _layer(b, background.layer)
        patches = self._layers.setdefault(layer, [])
        off = max(abs(x - y) for x, y in zip(shift, background.shift, strict=True))
        growth = max(abs(a.box.w - b.box.w), abs(a.box.h - b.box.h))
        is_alike = growth <= (0 if self._is_exact else self._sides.tolerance.pixels.reach)
        if a.is_painted and (reach := shadow_reach(b)):
            halo = grown(b.box, reach + 1)
            if off or not is_alike or not background.area.contains(halo):
                is_hole = self._is_exact or not is_alike
                patches.append(Patch(grown(_covering(a, b), reach + 1), *shift, is_hole=is_hole))
                off = max(off, 2)
        for holes, item in zip(self.alignment.holes, (a, b), strict=True):
            holes += holes_of(item, is_exact=self._is_exact, has_shifted=shift != (0, 0))
        if _shows_another_background(a, b, background, is_exact=self._is_exact):
            if background.area is not NOWHERE:
                patches.append(Patch(b.shown, *shift, is_hole=True))
            return _Background(shift, NOWHERE, layer)
        if a.is_painted and not is_alike:
            patches.append(Patch(_covering(a, b), *shift, is_hole=True))
            patches += (corners := _corners(a, b))
            return _Background(shift, corners[0].area, layer)
        is_inside = background.area.contains(b.shown) or background.area == self._sides.after.page
        is_apart = a.is_painted and not (is_inside and layer == background.layer)
        if is_apart or off > (0 if self._is_exact or a.is_painted else 1):
            patches.append(Patch(b.shown, *shift))
            return _Background(shift, b.shown, layer, b.has_background_image)
        is_image = b.has_background_image or (background.is_image and not is_opaque(b))
        return background._replace(layer=layer, is_image=is_image)

    def _add_holes(self, a: Item, b: Item, reach: int) -> None:
        for holes, item in zip(self.alignment.holes, (a, b), strict=True):
            holes.append(grown(item.box, reach))

    def _leave_out(self, hit: Hit) -> None:
        for holes, item in zip(self.alignment.holes, (hit.before, hit.after), strict=True):
            if item and item not in self._known:
                self._known.update(inside := item.outline.within(item))
                holes.append(grown(Rect.around(each.shown for each in inside), _SHADOW))


def align(sides: Sides, masks: Sequence[Sequence[Rect]]) -> Alignment:
    return _Aligner(sides, masks).alignment


def _is_one_line(item: Item) -> bool:
    return item.box.h < 2 * item.node.numeric_font_size


def _layer(item: Item, outer: int) -> int:
    if item.position == "static":
        return outer
    z = item.style.get("zIndex")
    return max(z + 1, outer) if isinstance(z, int) and outer <= 1 else max(outer, 1)


def shadow_reach(item: Item) -> int:
    """How far its shadows and its outline reach beyond its box."""
    layers = ",".join(_HALO.findall(item.paint)).split(",")
    reaches = (
        sum(abs(float(length)) for length in re.findall(r"(-?[\d.]+)px", each))
        for each in layers
        if "inset" not in each
    )
    return round(min(max(reaches, default=0), 2 * _SHADOW))


def _shows_another_background(a: Item, b: Item, background: _Background, *, is_exact: bool) -> bool:
    """Whether the image behind it is scaled in another way, or has shifted against it.

    Across browsers nearly every image is, so there displacement.py allows for it.
    """
    has_image = b.has_background_image
    is_rescaled = a.box[2:] != b.box[2:] if is_exact else not _is_about_as_large(a.box, b.box)
    if has_image and b.children and is_rescaled:
        return True
    is_overlay = is_exact and b.position == "fixed" and b.is_painted and not has_image
    has_slid = is_exact and background.is_image and a.shift_from(b) != background.shift
    return (is_overlay or has_slid or background.area is NOWHERE) and not is_opaque(b)


def _is_about_as_large(old: Rect, new: Rect) -> bool:
    return all(
        max(x, y) <= _MOST_STRETCH * min(x, y) for x, y in zip(old[2:], new[2:], strict=True)
    )


def is_opaque(item: Item) -> bool:
    return item.tag == "IMG" or str(item.style.get("backgroundColor")).startswith("rgb(")


def _covering(a: Item, b: Item) -> Rect:
    """On the subject, large enough for both."""
    return Rect(b.box.x, b.box.y, max(a.box.w, b.box.w), max(a.box.h, b.box.h))


def _corners(a: Item, b: Item) -> list[Patch]:
    """For a box that has changed its size: each corner goes with its own edges."""
    (x, y, width, height), (dx, dy) = b.box, a.shift_from(b)
    if a.varies & SIZE:  # Its far edges may be anywhere.
        shared = Rect(x, y, min(width, a.box.w) - _FOOT, min(height, a.box.h) - _FOOT)
        return [Patch(shared & b.shown, dx, dy, "background-image" in b.paint)]
    wider, taller = a.box.w - width, a.box.h - height
    half, foot = width // 2 if wider else 0, min(height // 2, _FOOT) if taller else 0
    columns = [(x, width - half, 0), (x + width - half, half, wider)]
    rows = [(y, height - foot, 0), (y + height - foot, foot, taller)]
    is_stretched = "background-image" in b.paint or not b.children
    return [
        Patch(Rect(left, top, w, h) & b.shown, dx + more_x, dy + more_y, is_stretched)
        for left, w, more_x in columns[: 2 if half else 1]
        for top, h, more_y in rows[: 2 if foot else 1]
    ]
