"""Which part of the reference's picture stands for which part of the subject's.

A patch is a box that has shifted as a whole. Holes are what the pixels have no say on: noise,
changes that are known already, and words that are drawn with other glyphs.
"""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from rendler.compare.matching.outline import NOWHERE, SHADED, Item
from rendler.compare.matching.sides import Change, Sides
from rendler.compare.noise.aspects import SIZE
from rendler.vdom import Rect

_MARKER = 44  # px to the left of a list item's first line, for its bullet or number
_THUMB = 12  # px by which a slider's knob stands out
_SHADOW = 24  # px round a changed element that its decoration may reach
_FOOT = 24  # px at the bottom of a box that go with its lower edge
_FIELDS = ("INPUT", "SELECT", "TEXTAREA")  # The VDOM has no boxes for their words.
_SHADED_BORDER = re.compile(rf"border: ([\d.]+)px[^;]* (?:{'|'.join(SHADED)}) ")
_RADIUS = re.compile(r"border-radius: ([\d.]+)(px|%)")
_HALO = re.compile(r"(?:box-shadow|outline): ([^;]*)")


@dataclass(frozen=True, slots=True)
class Patch:
    area: Rect  # on the subject
    dx: int  # from there to the reference
    dy: int
    is_stretched: bool = False  # its background picture is, so no pixel is quite the same
    is_open: bool = False  # a hole, but for the patches that come after it


@dataclass
class Alignment:
    patches: list[Patch] = field(default_factory=list)  # in the order of painting
    holes: tuple[list[Rect], list[Rect]] = field(default_factory=lambda: ([], []))
    words: list[tuple[Item, Item]] = field(default_factory=list)  # texts that are holes


class _Ground(NamedTuple):
    """The patch that an item lies on."""

    shift: tuple[int, int]
    area: Rect  # the part of the subject that has this shift; NOWHERE if it cannot be compared
    layer: int
    is_picture: bool = False


def align(sides: Sides, known: Sequence[Change], masks: Sequence[Sequence[Rect]]) -> Alignment:
    return _Aligner(sides, known, masks).alignment


def grown(box: Rect, by: int) -> Rect:
    return Rect(box.x - by, box.y - by, box.w + 2 * by, box.h + 2 * by)


class _Aligner:
    def __init__(
        self, sides: Sides, known: Sequence[Change], masks: Sequence[Sequence[Rect]]
    ) -> None:
        self.alignment = Alignment(holes=(list(masks[0]), list(masks[1])))
        self._sides, self._is_exact = sides, sides.tolerance.is_exact
        self._noisy_rows = np.zeros(sides.after.page.h, bool)
        for each in masks[1]:
            self._noisy_rows[max(0, each.y) : max(0, each.bottom)] = True
        self._settled = self._settle(known)
        page = sides.after.page
        self._layers: dict[int, list[Patch]] = {0: [Patch(page, 0, 0)]}
        grounds: dict[Item | None, _Ground] = {None: _Ground((0, 0), page, 0)}
        for a in sides.before.items:
            ground = grounds[a.parent]
            if (b := a.twin) and (a.shown.area or b.shown.area):
                ground = self._place(a, b, ground)
            grounds[a] = ground
        self.alignment.patches = [x for layer in sorted(self._layers) for x in self._layers[layer]]

    def _place(self, a: Item, b: Item, ground: _Ground) -> _Ground:
        """Gives the ground for what is in it."""
        # Firefox leaves a backdrop filter out of its screenshots.
        is_unfiltered = not self._is_exact and "backdrop" in str(b.style.get("paint"))
        if a.text:
            self._place_words(a, b, ground)
        elif self._sides.is_browsers_own(a, b) or is_unfiltered:
            self._punch(a, b, _THUMB if a.style.get("type") == "range" else 3)
        elif a.style.get("display") == "inline" and a.children and a.tag not in ("SVG", "IFRAME"):
            # Its padding, background and generated content flow with its words.
            is_astir = not self._is_exact or a.box.x != b.box.x or a.box[2:] != b.box[2:]
            is_only_words = a.box == a.children[0].box and len(a.children) == 1 and not a.has_ink
            if is_astir and (self._is_exact or not is_only_words):
                self._punch(a, b, 1)
        else:
            return self._place_box(a, b, ground)
        return ground

    def _place_words(self, a: Item, b: Item, ground: _Ground) -> None:
        (x, y), (dx, dy) = _shift(a, b), ground.shift
        if (
            self._is_exact
            and x == dx == 0
            and abs(y - dy) <= 1
            and [each[::2] for each in a.lines] == [each[::2] for each in b.lines]
            and ground.area.contains(b.shown)
            and not self._noisy_rows[b.shown.y : b.shown.bottom].any()
        ):
            return
        for holes, item in zip(self.alignment.holes, (a, b), strict=True):
            holes += [Rect(x - 3, y - 2, w + 6, h + 5) for x, y, w, h in item.lines]
        if not (a in self._settled or a.is_noise or b.is_noise or ground.area is NOWHERE):
            self.alignment.words.append((a, b))

    def _place_box(self, a: Item, b: Item, ground: _Ground) -> _Ground:
        shift, layer = _shift(a, b), _layer(b, ground.layer)
        patches = self._layers.setdefault(layer, [])
        off = max(abs(x - y) for x, y in zip(shift, ground.shift, strict=True))
        is_alike = a.box[2:] == b.box[2:]
        if a.has_ink and (reach := halo_of(b)):
            halo = grown(b.box, reach + 1)
            if off or not is_alike or not ground.area.contains(halo):
                patches.append(Patch(grown(_covering(a, b), reach + 1), *shift, is_open=True))
                off = max(off, 2)
        self._punch_edges(a, b)
        if _shows_another_ground(a, b, ground):
            patches += [Patch(b.shown, *shift, is_open=True)] * (ground.area is not NOWHERE)
            return _Ground(shift, NOWHERE, layer)
        if a.has_ink and not is_alike:
            patches.append(Patch(_covering(a, b), *shift, is_open=True))
            patches += (corners := _corners(a, b))
            return _Ground(shift, corners[0].area, layer)
        is_astray = not ground.area.contains(b.shown) and ground.area != self._sides.after.page
        if off > (0 if self._is_exact or a.has_ink else 1) or (
            a.has_ink and (is_astray or layer != ground.layer)
        ):
            patches.append(Patch(b.shown, *shift))
            return _Ground(shift, b.shown, layer, b.has_picture_behind)
        is_picture = b.has_picture_behind or (ground.is_picture and not _is_opaque(b))
        return ground._replace(layer=layer, is_picture=is_picture)

    def _punch_edges(self, a: Item, b: Item) -> None:
        """The parts of a box that a browser draws in its own way, or that show what is behind."""
        paint = str(b.style.get("paint"))
        shaded = not self._is_exact and _SHADED_BORDER.search(paint)
        radius = b.style.get("position") == "fixed" and _RADIUS.search(paint)
        is_item = b.style.get("display") == "list-item"
        has_marker = is_item and (not self._is_exact or _shift(a, b) != (0, 0))
        for holes, box in zip(self.alignment.holes, (a.box, b.box), strict=True):
            if a.tag in _FIELDS and not self._is_exact and box.w > 2 * box.h:
                holes.append(grown(box, -3))
            if has_marker:
                holes.append(Rect(box.x - _MARKER, box.y, _MARKER + 24, min(box.h, 48)))
            if shaded:
                holes += _frame(box, round(float(shaded[1])) + 1)
            if radius:
                holes += _tips(box, float(radius[1]) * (box.w / 100 if radius[2] == "%" else 1))

    def _punch(self, a: Item, b: Item, reach: int) -> None:
        for holes, item in zip(self.alignment.holes, (a, b), strict=True):
            holes.append(grown(item.box, reach))

    def _settle(self, known: Sequence[Change]) -> set[Item]:
        settled: set[Item] = set()
        outlines = self._sides.before, self._sides.after
        for change in known:
            items = change.before, change.after
            for holes, item, outline in zip(self.alignment.holes, items, outlines, strict=True):
                if item and item not in settled:
                    inside = outline.within(item)
                    settled.update(inside)
                    holes.append(grown(Rect.around(each.shown for each in inside), _SHADOW))
        return settled


def _shift(a: Item, b: Item) -> tuple[int, int]:
    return a.box.x - b.box.x, a.box.y - b.box.y


def _layer(item: Item, outer: int) -> int:
    if item.style.get("position") == "static":
        return outer
    z = item.style.get("zIndex")
    return max(z + 1, outer) if isinstance(z, int) and outer <= 1 else max(outer, 1)


def halo_of(item: Item) -> int:
    """How far its shadows and its outline reach beyond its box."""
    layers = ",".join(_HALO.findall(str(item.style.get("paint", "")))).split(",")
    reaches = (
        sum(abs(float(length)) for length in re.findall(r"(-?[\d.]+)px", each))
        for each in layers
        if "inset" not in each
    )
    return round(min(max(reaches, default=0), 2 * _SHADOW))


def _shows_another_ground(a: Item, b: Item, ground: _Ground) -> bool:
    """A picture that is scaled in another way, or that it has been pushed across, or under."""
    has_picture = b.has_picture_behind
    if has_picture and b.children and a.box[2:] != b.box[2:]:
        return True
    is_veil = b.style.get("position") == "fixed" and b.has_ink and not has_picture
    has_slid = ground.is_picture and _shift(a, b) != ground.shift
    return (is_veil or has_slid or ground.area is NOWHERE) and not _is_opaque(b)


def _is_opaque(item: Item) -> bool:
    return item.tag == "IMG" or str(item.style.get("backgroundColor")).startswith("rgb(")


def _covering(a: Item, b: Item) -> Rect:
    """On the subject, large enough for both."""
    return Rect(b.box.x, b.box.y, max(a.box.w, b.box.w), max(a.box.h, b.box.h))


def _tips(box: Rect, radius: float) -> list[Rect]:
    width, height = (round(min(radius, length / 2)) + 1 for length in box[2:])
    corners = itertools.product((box.x, box.right - width), (box.y, box.bottom - height))
    return [Rect(x, y, width, height) for x, y in corners]


def _frame(box: Rect, thickness: int) -> list[Rect]:
    x, y, width, height = grown(box, 1)
    across = [Rect(x, top, width, thickness + 1) for top in (y, box.bottom - thickness)]
    return across + [Rect(left, y, thickness + 1, height) for left in (x, box.right - thickness)]


def _corners(a: Item, b: Item) -> list[Patch]:
    """For a box that has changed its size: each corner goes with its own edges."""
    (x, y, width, height), (dx, dy) = b.box, _shift(a, b)
    if a.varies & SIZE:  # Its far edges may be anywhere.
        shared = Rect(x, y, min(width, a.box.w) - _FOOT, min(height, a.box.h) - _FOOT)
        return [Patch(shared & b.shown, dx, dy, "background-image" in str(b.style.get("paint")))]
    wider, taller = a.box.w - width, a.box.h - height
    half, foot = width // 2 * bool(wider), min(height // 2, _FOOT) * bool(taller)
    columns = [(x, width - half, 0), (x + width - half, half, wider)]
    rows = [(y, height - foot, 0), (y + height - foot, foot, taller)]
    is_stretched = "background-image" in str(b.style.get("paint")) or not b.children
    return [
        Patch(Rect(left, top, w, h) & b.shown, dx + more_x, dy + more_y, is_stretched)
        for left, w, more_x in columns[: 1 + bool(half)]
        for top, h, more_y in rows[: 1 + bool(foot)]
    ]
