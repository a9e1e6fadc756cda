"""Across browsers, a hit needs pixels that show it, and fails the page only if it is plain."""

from collections.abc import Iterable, Iterator

from rendler.compare.api import Hit, Item, Rect, Sides
from rendler.compare.boxes import grown, moved
from rendler.compare.matching.outline import EMBEDDED
from rendler.compare.pixels.difference import Difference, difference_in
from rendler.compare.pixels.ink import ink_in
from rendler.compare.pixels.patches import shadow_reach
from rendler.compare.suppressions.unseen_markup import UNSEEN_MARKUP
from rendler.compare.tolerances import UNSEEN

_OF_ALL_INSIDE = ("opacity", "clip-path", "filter")
_RIM = 6  # px by which a border may have made its box larger
_SAMPLE = 400  # items of an element that are looked at


def harmful(hits: Iterable[Hit], sides: Sides) -> Iterator[Hit]:
    """The minor ones go to the sides. They explain nothing, so they can hide no other."""
    for hit in hits:
        is_generated = hit.changes[0].property.startswith("::")  # It counts as words do.
        if hit.rule.repaints and hit.before and hit.after and not is_generated:
            difference = _repainted(hit, hit.before, hit.after, sides)
            shows, hit.is_minor = difference.is_seen, not difference.is_plain
        elif hit.before and hit.after and hit.before.is_seen == hit.after.is_seen:
            shows = not hit.item.is_seen or any(is_drawn(x, sides) for x in (hit.before, hit.after))
        else:
            shows = _shows_on_its_side(hit, sides)
        if UNSEEN_MARKUP.applies(not shows, hit.item, *hit.changes):
            continue
        hit.shape = hit.item.node.parent_node if hit.item.in_drawing else None
        if hit.is_minor:
            sides.minor.append(hit)
        else:
            yield hit


def is_drawn(item: Item, sides: Sides) -> bool:
    """Whether the screenshot has more than one colour where it, or what it holds, should show."""
    raster = sides.raster_of(item)
    painted = (x for x in item.outline.within(item, _SAMPLE) if x.is_painted and x.shown.area)
    return any(
        ink_in(raster, x.shown if x.text else grown(x.shown, 1)).contrast > UNSEEN for x in painted
    )


def _repainted(hit: Hit, a: Item, b: Item, sides: Sides) -> Difference:
    """Of the part that both boxes have, without the words and images in it."""
    shift, reach = a.shift_from(b), max(shadow_reach(a), shadow_reach(b))
    name, sizes = hit.changes[0].property, zip(a.box[2:], b.box[2:], strict=True)
    width, height = (
        max(x) if name == "border" and abs(x[0] - x[1]) < 2 * _RIM else min(x) for x in sizes
    )
    area, holes = grown(Rect(b.box.x, b.box.y, width, height), reach), list[Rect]()
    if name not in _OF_ALL_INSIDE:
        holes = [*_contents(b), *(moved(each, (-shift[0], -shift[1])) for each in _contents(a))]
    return difference_in(sides.rasters, area, shift, holes)


def _contents(item: Item) -> list[Rect]:
    inside = item.outline.within(item)[1:]
    leaves = (each for each in inside if each.is_seen and (each.text or each.tag in EMBEDDED))
    return [line for each in leaves for line in each.lines]


def _shows_on_its_side(hit: Hit, sides: Sides) -> bool:
    """For what only one side has or shows. One word looks much like another, so words always do."""
    item = next(each for each in (hit.before, hit.after) if each and each.is_seen)
    if not is_drawn(item, sides):
        return False
    holder = next(each for each in item.ancestors() if each.twin) if item.parent else item
    if item.outline.words(item) or not holder.twin:
        return True
    rasters = sides.raster_of(holder.twin), sides.raster_of(item)
    area = grown(Rect.around(each.shown for each in item.outline.within(item, _SAMPLE)), 1)
    difference = difference_in(rasters, area, holder.twin.shift_from(holder))
    hit.is_minor |= not difference.is_plain
    return difference.is_seen
