"""Which of the images and areas that vary on one side are noise between the sides."""

from rendler.compare.matching.outline import PICTURES, Item, Outline
from rendler.compare.noise import masks, pixels
from rendler.compare.noise.aspects import PICTURE
from rendler.compare.noise.takes import Takes
from rendler.compare.pixels.patches import grown
from rendler.vdom import Rect


def is_steady_and_unlike(a: Item, b: Item, before: Takes, after: Takes) -> bool:
    """Whether one side always shows one picture, which the other was never seen to show."""
    is_steady = any(
        len(takes.versions(item)) > 1 and PICTURE not in takes.varied.get(item, ())
        for item, takes in ((a, before), (b, after))
    )
    if not is_steady:
        return False
    holes = fronts_of(a, before.outline) + fronts_of(b, after.outline)
    olds, news = crops_of(a, before), crops_of(b, after)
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


def crops_of(item: Item, takes: Takes) -> pixels.Crops:
    return [each.take.raster.crop(each.item.shown) for each in takes.versions(item)]


def fronts_of(picture: Item, outline: Outline) -> list[Rect]:
    return leaves_in(picture.shown, outline, picture)


def leaves_in(area: Rect, outline: Outline, owner: Item | None = None) -> list[Rect]:
    """The words, controls and pictures that cover a part of the area, from its corner."""
    background = grown(area, -4)
    boxes = (
        grown(item.shown, 2)
        for item in outline.near(area)
        if overlap(item.shown, area) and item.is_painted and item is not owner
        if item.text or not item.shown.contains(background)
    )
    return [box._replace(x=box.x - area.x, y=box.y - area.y) for box in boxes]


def overlap(a: Rect, b: Rect) -> bool:
    return a.y < b.y + b.h and b.y < a.y + a.h and (a & b).area > 0
