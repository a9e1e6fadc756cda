"""Changes that a mask would hide: to a varying picture, and to what lies in front of one."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from rendler.compare.matching.outline import PICTURES, Item, Outline
from rendler.compare.matching.sides import Change, Sides
from rendler.compare.noise import masks, pixels
from rendler.compare.noise.aspects import PICTURE, SOURCE
from rendler.compare.noise.takes import Takes, Version
from rendler.compare.pixels.patches import grown
from rendler.compare.rules.colours import colour_of
from rendler.model.findings import FindingKind as Kind
from rendler.vdom import Rect

_DRAWN = ("CANVAS", "SVG")
_BAND = 256  # px
_INKED = 48  # levels from a text's colour, within which some pixel of it must be to count as seen
_FADED = 64  # levels further away than that pixel


def is_steady_and_unlike(a: Item, b: Item, before: Takes, after: Takes) -> bool:
    """Whether one side always shows one picture, which the other was never seen to show."""
    is_steady = any(
        len(takes.versions(item)) > 1 and PICTURE not in takes.varied.get(item, ())
        for item, takes in ((a, before), (b, after))
    )
    if not is_steady:
        return False
    holes = _fronts(a, before.outline) + _fronts(b, after.outline)
    olds, news = _crops(a, before), _crops(b, after)
    # That it is empty is a finding of its own, which says more.
    is_empty = pixels.is_emptied(*([pixels.colours_of(x, holes) for x in y] for y in (olds, news)))
    return not ((is_empty and a.tag in PICTURES) or pixels.is_ever_alike(olds, news, holes))


def varying_areas(
    before: Takes, after: Takes, *, is_exact: bool
) -> tuple[masks.Areas, masks.Areas]:
    """Each side's, but for those where the other side always shows something else."""

    def is_noise(item: Item, area: Rect, ours: Takes, theirs: Takes) -> bool:
        if not (is_exact and theirs.is_retaken and item.twin) or item.twin in theirs.areas:
            return True
        xs, ys = (
            [x.take.raster.crop(masks.placed(area, x.item)) for x in versions]
            for versions in (ours.versions(item), theirs.versions(item.twin))
        )
        return pixels.is_ever_alike(xs, ys)

    old, new = (
        {
            item: [x for x in areas if is_noise(item, x, *both)]
            for item, areas in both[0].areas.items()
        }
        for both in ((before, after), (after, before))
    )
    return old, new


def picture_changes(sides: Sides, before: Takes, after: Takes) -> Iterator[Change]:
    for a, b in sides.steady():
        is_varied = a.varies & {PICTURE, SOURCE} and a.style.get("loaded") == b.style.get("loaded")
        if not (is_varied and a.is_seen and b.is_seen and (a.tag in PICTURES or not a.children)):
            continue
        olds, news = _crops(a, before), _crops(b, after)
        holes = _fronts(a, sides.before) + _fronts(b, sides.after)
        old, new = ([pixels.colours_of(each, holes) for each in side] for side in (olds, news))
        is_drawn = a.tag in _DRAWN and PICTURE in a.varies
        if pixels.is_emptied(old, new):
            yield Change(Kind.IMAGE, a, b, "is empty", "empty")
        elif pixels.is_emptied(new, old):
            yield Change(Kind.IMAGE, a, b, "shows something, and was empty", "filled")
        elif is_drawn and (pixels.lacks_a_colour(old, new) or pixels.lacks_a_colour(new, old)):
            yield Change(Kind.APPEARANCE, a, b, "is drawn in other colours")
        elif is_drawn and sides.tolerance.is_exact and min(len(olds), len(news)) > 1:
            part = pixels.has_one_size(olds, news) and pixels.changed_steady_part(olds, news, holes)
            if part:
                area = part._replace(x=part.x + b.shown.x, y=part.y + b.shown.y)
                yield Change(Kind.APPEARANCE, a, b, "looks different where it is steady", area=area)


def front_changes(
    sides: Sides, before: Takes, after: Takes, boxes: Sequence[Sequence[Rect]]
) -> Iterator[Change]:
    """To the words and pictures under the masks, which no other rule sees the pixels of."""
    if not boxes[1]:
        return
    grounds = _BoxIndex(boxes[1])
    old_covers, new_covers = (
        _BoxIndex(box for x in side.items if x.is_masked for box in masks.boxes_of(x, side))
        for side in (sides.before, sides.after)
    )
    for a, b in sides.steady():
        if not (a.is_seen and b.is_seen) or (a.children and a.tag != "SVG"):
            continue
        ground = Rect.around(grounds.over(b.shown))
        if not ground.area or old_covers.over(a.shown) or new_covers.over(b.shown):
            continue
        if a.text:
            old, new = (list(map(_ink_gap, x)) for x in (before.versions(a), after.versions(b)))
            if max(old) <= _INKED and min(new) > max(old) + _FADED:
                yield Change(Kind.APPEARANCE, a.element, b.element, "is covered or faded")
        elif sides.tolerance.is_exact and not masks.boxes_of(b, sides.after):
            yield from _changed_in_front(a, b, before, after, ground)


def _changed_in_front(
    a: Item, b: Item, before: Takes, after: Takes, ground: Rect
) -> Iterator[Change]:
    olds, news = _crops(a, before), _crops(b, after)
    if not pixels.has_one_size(olds, news) or pixels.is_ever_alike(olds[:1], news[:1]):
        return
    around = ground._replace(x=ground.x - b.box.x, y=ground.y - b.box.y)
    colours = np.concatenate(
        [_colours_around(each, around) for each in (*before.versions(a), *after.versions(b))]
    )
    lost = pixels.lost_foreground(olds, news, colours) | pixels.lost_foreground(news, olds, colours)
    # Edges are blended with the ground, so only solid parts count.
    solid = lost[1:, 1:] & lost[:-1, 1:] & lost[1:, :-1] & lost[:-1, :-1]
    if solid.sum() >= pixels.LEAST_PIXELS:
        yield Change(Kind.APPEARANCE, a, b, "looks different")


def _colours_around(version: Version, ground: Rect) -> pixels.Colours:
    outline = version.take.outline
    area = masks.placed(ground, version.item) & outline.page
    return pixels.colours_of(version.take.raster.crop(area), _leaves_in(area, outline))


def _ink_gap(version: Version) -> int:
    """How near any pixel of a text comes to the text's colour."""
    item = version.item
    crop = version.take.raster.crop(max(item.lines, key=lambda line: line.w) & item.shown)
    colour = colour_of(item.node.inherited.get("color"))
    return pixels.distance_to(colour[:3], pixels.colours_of(crop))


def _crops(item: Item, takes: Takes) -> pixels.Crops:
    return [each.take.raster.crop(each.item.shown) for each in takes.versions(item)]


def _fronts(picture: Item, outline: Outline) -> list[Rect]:
    return _leaves_in(picture.shown, outline, picture)


def _leaves_in(area: Rect, outline: Outline, owner: Item | None = None) -> list[Rect]:
    """The words, controls and pictures that cover a part of the area, from its corner."""
    ground = grown(area, -4)
    boxes = (
        grown(item.shown, 2)
        for item in outline.items
        if _overlap(item.shown, area) and item.has_ink and item is not owner
        if item.text or not item.shown.contains(ground)
    )
    return [box._replace(x=box.x - area.x, y=box.y - area.y) for box in boxes]


def _overlap(a: Rect, b: Rect) -> bool:
    return a.y < b.y + b.h and b.y < a.y + a.h and (a & b).area > 0


class _BoxIndex:
    """Finds the boxes that overlap one, without going through all of a long page's."""

    def __init__(self, boxes: Iterable[Rect]) -> None:
        self._bands: dict[int, list[Rect]] = {}
        for box in boxes:
            for band in self._bands_of(box):
                self._bands.setdefault(band, []).append(box)

    def over(self, box: Rect) -> list[Rect]:
        near = (each for band in self._bands_of(box) for each in self._bands.get(band, ()))
        return [each for each in near if _overlap(each, box)]

    @staticmethod
    def _bands_of(box: Rect) -> range:
        return range(box.y // _BAND, box.bottom // _BAND + 1)
