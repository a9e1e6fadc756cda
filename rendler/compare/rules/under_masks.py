"""Changes that a mask would hide: to an image that varies, and to what lies in front of one."""

from collections.abc import Iterator, Sequence

import numpy as np

from rendler.compare.api import Change, Hit, Item, Kind, Rect, Rule, Sides
from rendler.compare.boxes import BoxIndex, moved, relative_to
from rendler.compare.matching.item import EMBEDDED
from rendler.compare.matching.styles import colour_of
from rendler.compare.noise import masks, pixels
from rendler.compare.noise.aspects import OWN_PIXELS, SOURCE
from rendler.compare.noise.images import crops_of, fronts_of, leaves_in
from rendler.compare.noise.takes import Takes, Version
from rendler.compare.rules.pixels import PIXELS, WHOLE, area_change
from rendler.compare.rules.text_contrast import COVERED
from rendler.compare.tolerances import LEAST_AREA

EMPTY = Rule(
    "empty-image",
    Kind.IMAGE,
    "A canvas or image that varies is empty on one side.",
    lambda x: "is empty" if x.changes[0].subject == "empty" else "shows something, and was empty",
)
RECOLOURED = Rule(
    "drawing-colours",
    Kind.APPEARANCE,
    "A drawing that varies never has one of the other side's main colours.",
    "{name} is drawn in other colours",
)
STEADY_PART = Rule(
    "steady-part",
    Kind.APPEARANCE,
    "A drawing that varies differs in a part that does not.",
    "{name} looks different where it is steady",
    needs_look=True,
)
_DRAWN = ("CANVAS", "SVG")
_SEEN = 48  # levels from a text's colour, within which some pixel of it must be to count as seen
_FADED = 64  # levels further away than that pixel


def varying_image_hits(sides: Sides, before: Takes, after: Takes) -> Iterator[Hit]:
    for a, b in sides.steady():
        is_varied = a.varies & {OWN_PIXELS, SOURCE} and a.style.get("loaded") == b.style.get(
            "loaded"
        )
        if not (is_varied and a.is_seen and b.is_seen and (a.tag in EMBEDDED or not a.children)):
            continue
        olds, news = crops_of(a, before), crops_of(b, after)
        holes = fronts_of(a) + fronts_of(b)
        old, new = ([pixels.colours_of(each, holes) for each in side] for side in (olds, news))
        is_drawn = a.tag in _DRAWN and OWN_PIXELS in a.varies
        if pixels.is_emptied(old, new):
            yield EMPTY.hit(a, b, Change("image", "drawn", "empty"), detail="empty")
        elif pixels.is_emptied(new, old):
            yield EMPTY.hit(a, b, Change("image", "empty", "drawn"), detail="filled")
        elif is_drawn and (pixels.lacks_a_colour(old, new) or pixels.lacks_a_colour(new, old)):
            yield RECOLOURED.hit(a, b, Change("colours", *map(pixels.palette, (old, new))))
        elif is_drawn and sides.tolerance.is_exact and min(len(olds), len(news)) > 1:
            part = pixels.has_one_size(olds, news) and pixels.changed_steady_part(olds, news, holes)
            if part:
                area = moved(part, b.shown[:2])
                yield STEADY_PART.hit(a, b, area_change(area), area=area)


def front_hits(
    sides: Sides, before: Takes, after: Takes, boxes: Sequence[Sequence[Rect]]
) -> Iterator[Hit]:
    """For the words and images in front of a mask, whose pixels no other rule sees."""
    if not boxes[1]:
        return
    backgrounds = BoxIndex(boxes[1])
    old_covers, new_covers = (
        BoxIndex(box for x in side.items if x.is_masked for box in masks.boxes_of(x))
        for side in (sides.before, sides.after)
    )
    for a, b in sides.steady():
        if not (a.is_seen and b.is_seen) or (a.children and a.tag != "SVG"):
            continue
        background = Rect.around(backgrounds.over(b.shown))
        if not background.area or old_covers.over(a.shown) or new_covers.over(b.shown):
            continue
        if a.text:
            old, new = (list(map(_colour_gap, x)) for x in (before.versions(a), after.versions(b)))
            if max(old) <= _SEEN and min(new) > max(old) + _FADED:
                yield COVERED.hit(a.element, b.element, WHOLE)
        elif sides.tolerance.is_exact and not masks.boxes_of(b):
            yield from _changed_in_front(a, b, before, after, background)


def _changed_in_front(
    a: Item, b: Item, before: Takes, after: Takes, background: Rect
) -> Iterator[Hit]:
    olds, news = crops_of(a, before), crops_of(b, after)
    if not pixels.has_one_size(olds, news) or pixels.is_ever_alike(olds[:1], news[:1]):
        return
    around = relative_to(b.box, background)
    versions = (*before.versions(a), *after.versions(b))
    colours = np.concatenate([_colours_around(each, around) for each in versions])
    lost = pixels.one_sided_foreground(olds, news, colours)
    # Edges are blended with the background, so only solid parts count.
    solid = lost[1:, 1:] & lost[:-1, 1:] & lost[1:, :-1] & lost[:-1, :-1]
    if solid.sum() >= LEAST_AREA:
        yield PIXELS.hit(a, b, WHOLE, Change("shape"))


def _colours_around(version: Version, background: Rect) -> pixels.Colours:
    outline = version.take.outline
    area = masks.placed(background, version.item) & outline.page
    return pixels.colours_of(version.take.raster.crop(area), leaves_in(area, outline))


def _colour_gap(version: Version) -> int:
    """How near any pixel of a text comes to the text's colour."""
    item = version.item
    crop = version.take.raster.crop(item.widest_line & item.shown)
    colour = colour_of(item.node.inherited.get("color"))
    return pixels.distance_to(colour[:3], pixels.colours_of(crop))
