"""Which of the images and areas that vary on one side are noise between the sides."""

from rendler.compare.boxes import grown, overlap, relative_to
from rendler.compare.matching.item import EMBEDDED, Item
from rendler.compare.matching.outline import Outline
from rendler.compare.noise import masks, pixels
from rendler.compare.noise.aspects import OWN_PIXELS
from rendler.compare.noise.takes import Takes
from rendler.vdom import Rect


def is_steady_and_unlike(a: Item, b: Item, before: Takes, after: Takes) -> bool:
    """Whether one side always shows one image, which the other was never seen to show."""
    is_steady = any(
        len(takes.versions(item)) > 1 and OWN_PIXELS not in takes.varied.get(item, ())
        for item, takes in ((a, before), (b, after))
    )
    if not is_steady:
        return False
    holes = fronts_of(a) + fronts_of(b)
    olds, news = crops_of(a, before), crops_of(b, after)
    # An image that is empty has a rule of its own, whose finding says more.
    is_empty = pixels.is_emptied(*([pixels.colours_of(x, holes) for x in y] for y in (olds, news)))
    return not ((is_empty and a.tag in EMBEDDED) or pixels.is_ever_alike(olds, news, holes))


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

    def noise_of(ours: Takes, theirs: Takes) -> masks.Areas:
        each = ours.areas.items()
        return {item: [x for x in areas if is_noise(item, x, ours, theirs)] for item, areas in each}

    return noise_of(before, after), noise_of(after, before)


def crops_of(item: Item, takes: Takes) -> pixels.Crops:
    return [each.take.raster.crop(each.item.shown) for each in takes.versions(item)]


def fronts_of(image: Item) -> list[Rect]:
    return leaves_in(image.shown, image.outline, image)


def leaves_in(area: Rect, outline: Outline, owner: Item | None = None) -> list[Rect]:
    """The words, controls and images that cover a part of the area, from its corner."""
    background = grown(area, -4)
    return [
        relative_to(area, grown(item.shown, 2))
        for item in outline.near(area)
        if overlap(item.shown, area) and item.is_painted and item is not owner
        if item.text or not item.shown.contains(background)
    ]
