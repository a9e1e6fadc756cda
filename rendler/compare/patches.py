"""Which part of the reference's picture stands for which part of the subject's.

A patch is a box that has shifted as a whole. Holes are what the pixels have no say on: noise,
changes that are known already, and words that are drawn with other glyphs.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from rendler.compare.changes import Change, Sides
from rendler.compare.outline import Item
from rendler.vdom import Rect

_MARKER = 44  # px to the left of a list item's first line, for its bullet or number
_SHADOW = 24  # px round a changed element that its decoration may reach


@dataclass(frozen=True, slots=True)
class Patch:
    area: Rect  # on the subject
    dx: int  # from there to the reference
    dy: int
    is_stretched: bool = False  # its background picture is, so no pixel is quite the same


@dataclass
class Alignment:
    patches: list[Patch] = field(default_factory=list)  # in the order of painting
    holes: tuple[list[Rect], list[Rect]] = field(default_factory=lambda: ([], []))
    words: list[tuple[Item, Item]] = field(default_factory=list)  # texts that are holes


def align(sides: Sides, known: Sequence[Change], masks: Sequence[Sequence[Rect]]) -> Alignment:
    alignment, is_exact = Alignment(), sides.tolerance.is_exact
    before, after = alignment.holes
    before += masks[0]
    after += masks[1]
    settled = _settled(known, sides, alignment)
    noisy_rows = [(each.y, each.bottom) for each in masks[1]]
    layers: dict[int, list[Patch]] = {0: [Patch(sides.after.page, 0, 0)]}
    state: dict[Item | None, tuple[int, int, int]] = {None: (0, 0, 0)}  # shift and layer
    for a in sides.before.items:
        dx, dy, layer = state[a] = state[a.parent]
        if not (b := a.twin) or not (a.shown.area or b.shown.area):
            continue
        shift = a.box.x - b.box.x, a.box.y - b.box.y
        if a.text:
            is_still = is_exact and shift[0] == dx == 0 and abs(shift[1] - dy) <= 1
            is_still = is_still and [each[::2] for each in a.lines] == [
                each[::2] for each in b.lines
            ]
            if not is_still or any(y < b.box.bottom and b.box.y < end for y, end in noisy_rows):
                _punch(alignment, a, b)
                alignment.words += [(a, b)] * (a not in settled and not (a.is_noise or b.is_noise))
        # Firefox leaves a backdrop filter out of its screenshots.
        elif sides.is_browsers_own(a, b) or (
            not is_exact and "backdrop" in str(b.style.get("paint"))
        ):
            before.append(grown(a.box, 3))
            after.append(grown(b.box, 3))
        elif a.style.get("display") == "inline" and a.children and a.tag not in ("SVG", "IFRAME"):
            if not is_exact or shift[0] or a.box[2:] != b.box[2:]:
                _punch_inline(alignment, a, b)
        else:
            if b.style.get("position") != "static":
                layer = (
                    max(layer, 1)
                    if not isinstance(z := b.style.get("zIndex"), int) or layer > 1
                    else max(z + 1, layer)
                )
            new = _patches(a, b, shift, (dx, dy), is_exact=is_exact, is_layer=layer != state[a][2])
            layers.setdefault(layer, []).extend(new)
            state[a] = (*shift, layer) if new else (dx, dy, layer)
            if a.style.get("display") == "list-item" and (not is_exact or shift != (0, 0)):
                before.append(_marker(a))
                after.append(_marker(b))
    alignment.patches = [patch for layer in sorted(layers) for patch in layers[layer]]
    return alignment


def grown(box: Rect, by: int) -> Rect:
    return Rect(box.x - by, box.y - by, box.w + 2 * by, box.h + 2 * by)


def _settled(known: Sequence[Change], sides: Sides, alignment: Alignment) -> set[Item]:
    settled: set[Item] = set()
    for change in known:
        for holes, item, outline in zip(
            alignment.holes, (change.before, change.after), (sides.before, sides.after), strict=True
        ):
            if item and item not in settled:
                inside = outline.within(item)
                settled.update(inside)
                holes.append(grown(Rect.around(each.shown for each in inside), _SHADOW))
    return settled


def _patches(
    a: Item,
    b: Item,
    shift: tuple[int, int],
    outer: tuple[int, int],
    *,
    is_exact: bool,
    is_layer: bool,
) -> list[Patch]:
    x, y, width, height = b.box
    grew_by = a.box.w - width, a.box.h - height
    if not a.has_ink:
        off = max(abs(shift[0] - outer[0]), abs(shift[1] - outer[1]))
        return [Patch(b.shown, *shift)] * (off > (0 if is_exact else 1))
    if grew_by == (0, 0):
        return [Patch(b.shown, *shift)] * (shift != outer or is_layer)
    # Each corner goes with its own edges.
    is_stretched = "background-image" in str(b.style.get("paint")) or not b.children
    columns = (
        [(x, width, 0)]
        if not grew_by[0]
        else [(x, width // 2, 0), (x + width // 2, width - width // 2, grew_by[0])]
    )
    foot = min(height // 2, 24)
    rows = (
        [(y, height, 0)]
        if not grew_by[1]
        else [(y, height - foot, 0), (y + height - foot, foot, grew_by[1])]
    )
    return [
        Patch(Rect(left, top, w, h) & b.shown, shift[0] + more_x, shift[1] + more_y, is_stretched)
        for left, w, more_x in columns
        for top, h, more_y in rows
    ]


def _punch(alignment: Alignment, a: Item, b: Item) -> None:
    for holes, item in zip(alignment.holes, (a, b), strict=True):
        holes += [Rect(x - 3, y - 2, w + 6, h + 5) for x, y, w, h in item.lines]


def _punch_inline(alignment: Alignment, a: Item, b: Item) -> None:
    """Its padding, background and generated content flow with its words."""
    for holes, item in zip(alignment.holes, (a, b), strict=True):
        holes.append(grown(item.box, 1))


def _marker(item: Item) -> Rect:
    return Rect(item.box.x - _MARKER, item.box.y, _MARKER + 24, min(item.box.h, 48))
