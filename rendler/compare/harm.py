"""Across browsers, a hit needs pixels that show it, and fails the page only if it is plain."""

from collections.abc import Iterable, Iterator

from rendler.compare.api import Hit, Item, Rect, Sides
from rendler.compare.boxes import grown, moved
from rendler.compare.matching.item import EMBEDDED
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
        if UNSEEN_MARKUP.applies(not _shows(hit, sides), hit.item, *hit.changes):
            continue
        hit.shape = hit.item.node.parent_node if hit.item.in_drawing else None
        if hit.is_minor:
            sides.minor.append(hit)
        else:
            yield hit


def _shows(hit: Hit, sides: Sides) -> bool:
    """Where the pixels tell how plainly, it marks a faint hit as minor."""
    a, b, name = hit.before, hit.after, hit.changes[0].property
    seen = [each for each in (a, b) if each and each.is_seen]
    if a and b and hit.rule.repaints and not name.startswith("::"):  # That counts as words do.
        difference = _repainted(name, a, b, sides)
    elif not seen or name == "page width":  # It shows by what it has pushed, or by the page's size.
        return True
    elif not any(_is_drawn(each, sides) for each in seen):
        return False
    elif len(seen) == 2 or seen[0].outline.words(seen[0]):  # One word looks much like another.
        return True
    else:
        difference = _in_its_place(seen[0], sides)
    hit.is_minor |= not difference.is_plain
    return difference.is_seen


def _is_drawn(item: Item, sides: Sides) -> bool:
    """Whether the screenshot has more than one colour where it, or what it holds, should show."""
    raster = sides.raster_of(item)
    painted = (x for x in item.outline.within(item, _SAMPLE) if x.is_painted and x.shown.area)
    return any(
        ink_in(raster, x.shown if x.text else grown(x.shown, 1)).contrast > UNSEEN for x in painted
    )


def _repainted(name: str, a: Item, b: Item, sides: Sides) -> Difference:
    """Of the part that both boxes have, without the words and images in it."""
    shift, reach = a.shift_from(b), max(shadow_reach(a), shadow_reach(b))
    sizes = zip(a.box[2:], b.box[2:], strict=True)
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


def _in_its_place(item: Item, sides: Sides) -> Difference:
    """For what only one side has or shows."""
    holder = next((each for each in item.ancestors() if each.twin), item)
    assert holder.twin
    rasters = sides.raster_of(holder.twin), sides.raster_of(item)
    area = grown(Rect.around(each.shown for each in item.outline.within(item, _SAMPLE)), 1)
    return difference_in(rasters, area, holder.twin.shift_from(holder))
