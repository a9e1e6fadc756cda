"""In one browser, a change of the markup counts only if the screenshot has changed with it."""

from collections.abc import Callable, Iterable, Sequence

from rendler.compare.api import Hit, Kind, Rect, Sides
from rendler.compare.boxes import BoxIndex, grown, relative_to
from rendler.compare.noise.aspects import PLACE
from rendler.compare.pixels import cells
from rendler.compare.pixels.holes import MARKER
from rendler.compare.suppressions import Suppression
from rendler.compare.tolerances import UNSEEN

UNSEEN_MARKUP = Suppression("unseen-markup", "The markup differs, but no pixel differs with it.")
_OF_THE_EDGE = ("border", "box-shadow", "outline")
_EDGE = 2  # px
_SHADOW = 8  # px
_LARGEST_CROP = 40_000_000  # bytes; a larger element is taken to show its change


def seen_in_pixels(
    hits: Iterable[Hit], sides: Sides, noise: Sequence[Rect], is_unchanged: Callable[[], bool]
) -> list[Hit]:
    """`is_unchanged` says whether the screenshots are equal outside their masks."""
    masks = BoxIndex(noise)
    changed = _seen(hits, lambda hit: _has_changed_pixels(hit, sides))
    return _seen(changed, lambda hit: not is_unchanged() or _may_lie_under(masks, hit))


def seen_in_boxes(hits: Iterable[Hit], is_unchanged: Callable[[], bool]) -> list[Hit]:
    return _seen(hits, lambda hit: _has_moved_paint(hit) or not is_unchanged())


def _seen(hits: Iterable[Hit], shows: Callable[[Hit], bool]) -> list[Hit]:
    return [x for x in hits if not UNSEEN_MARKUP.applies(not shows(x), x.item, *x.changes)]


def _has_moved_paint(hit: Hit) -> bool:
    """Whether anything that shows in its element has another box, by more than its own noise."""
    inside = (x for x in hit.item.outline.within(hit.item) if x.is_painted and not x.is_noise)
    is_cut = hit.kind is Kind.CLIPPED
    return is_cut or any(x.twin and x.box != x.twin.box and not x.varies & PLACE for x in inside)


def _may_lie_under(noise: BoxIndex, hit: Hit) -> bool:
    """Whether the pixels that it would change are masked."""
    is_own_paint = hit.kind is Kind.APPEARANCE or hit.changes[0].property == "background-color"
    for item in filter(None, (hit.before, hit.after)):
        inside = [item] if is_own_paint else item.outline.within(item)
        for area in (each.shown for each in inside if each.is_painted):
            if 2 * sum((area & box).area for box in noise.over(area)) > area.area:
                return True
    return False


def _has_changed_pixels(hit: Hit, sides: Sides) -> bool:
    a, b = hit.before, hit.after
    if (a and b and a.box[2:] != b.box[2:]) or hit.kind is Kind.MOVED:
        return True
    item, holder = hit.item, hit.item.parent
    # One that is new or gone may lie under another, and still push what follows it.
    is_in_flow = not (a and b) and not item.is_out_of_flow
    if is_in_flow and holder and holder.twin and abs(holder.box.h - holder.twin.box.h) > 1:
        return True
    reach = MARKER if item.display == "list-item" else _SHADOW
    old, new = (grown((x or item).box, reach if hit.kind is Kind.APPEARANCE else 0) for x in (a, b))
    first, second = sides.rasters[0].crop(old), sides.rasters[1].crop(new)
    if first.shape != second.shape or not first.size or first.size > _LARGEST_CROP:
        return True
    gaps = cells.gaps(first, second)
    if hit.changes[0].property.startswith(_OF_THE_EDGE):  # Its contents' pixels do not count.
        inside, origin = grown(item.box, -_EDGE), new & sides.after.page
        for each in (x for x in sides.after.within(item)[1:] if x.is_painted):
            gaps[cells.index_of(relative_to(origin, each.shown & inside))] = 0
    return bool(gaps.max() > UNSEEN)
