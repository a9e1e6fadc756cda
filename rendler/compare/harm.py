"""Across browsers, a hit needs pixels that show it, and fails the page only if it is plain."""

from collections.abc import Iterable, Iterator

from rendler.compare.api import Hit, Item, Rect, Sides
from rendler.compare.boxes import grown, moved
from rendler.compare.pixels.difference import Difference, difference_in
from rendler.compare.pixels.ink import ink_in
from rendler.compare.pixels.patches import shadow_reach
from rendler.compare.suppressions.unseen_markup import UNSEEN_MARKUP
from rendler.compare.tolerances import UNSEEN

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
    """Of the part that both boxes have. Words may break elsewhere, so they are left out."""
    shift, reach = a.shift_from(b), max(shadow_reach(a), shadow_reach(b))
    area = grown(Rect(b.box.x, b.box.y, min(a.box.w, b.box.w), min(a.box.h, b.box.h)), reach)
    holes = [] if hit.changes[0].property in ("opacity", "clip-path", "filter") else _lines_in(b)
    holes += [moved(each, (-shift[0], -shift[1])) for each in _lines_in(a) if holes]
    return difference_in(sides.rasters, area, shift, holes)


def _lines_in(item: Item) -> list[Rect]:
    texts = (each for each in item.outline.within(item) if each.text and each.is_seen)
    return [grown(line, 2) for each in texts for line in each.lines]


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
