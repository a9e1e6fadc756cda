"""Running the rules, stage by stage, on two matched sides."""

import functools
import itertools
import re
from collections.abc import Iterator, Sequence

from rendler.compare.api import Hit, Item, Rect, Sides, Stage
from rendler.compare.harm import harmful
from rendler.compare.matching.item import CONTROLS, WORDLESS
from rendler.compare.matching.sides import MOST_HITS
from rendler.compare.pixels.areas import Area, changed_areas
from rendler.compare.pixels.patches import Alignment, Patch, align
from rendler.compare.registry import checks
from rendler.compare.rules.geometry import box_hits, page_size_hit
from rendler.compare.rules.pixels import area_hits
from rendler.compare.rules.text_contrast import contrast_hits
from rendler.compare.suppressions import NOISE
from rendler.compare.suppressions.pixels import unexplained_areas
from rendler.compare.suppressions.scrollbars import mask_scrollbars
from rendler.compare.suppressions.unseen_markup import seen_in_boxes, seen_in_pixels
from rendler.compare.tolerances import IN_PLACE

Masks = Sequence[Sequence[Rect]]  # on each side


def find_hits(
    sides: Sides, noise: Masks, own_masks: Masks = ((), ()), *, share_a_size: bool = False
) -> list[Hit]:
    """`own_masks` are the user's. Those of `noise` hide only pixels, not what the VDOM says.

    `share_a_size` says that some take of each side has one size of the page.
    """
    masks = [[*x, *y] for x, y in zip(noise, own_masks, strict=True)]
    if not sides.tolerance.is_exact:
        return _across_browsers(sides, masks)
    hits = sides.hits = [*_run(Stage.CONTENT, sides), *_style_hits(sides)]
    if len(hits) > MOST_HITS:
        sides.is_incomplete = True
        return hits
    is_unchanged = functools.cache(lambda: _is_unchanged(sides, masks))
    hits[:] = seen_in_pixels(hits, sides, [*noise[0], *noise[1]], is_unchanged)
    for each in (*checks(Stage.LAYOUT), *checks(Stage.OVERFLOW)):
        hits += seen_in_boxes(each(sides), is_unchanged)
    if not hits and not _has_noise_pushed(sides):
        # Nothing explains a shift, so every pixel counts where it is.
        areas = _areas_in_place(sides, masks)
        is_same_size = sides.before.page == sides.after.page
        if not areas and (is_same_size or NOISE.applies(share_a_size, "the page's size")):
            return []
        if not (shifts := box_hits(sides, 0)):
            return area_hits(sides.limited(areas), sides) or [page_size_hit(sides)]
        hits.append(shifts[0])
        for later in shifts[1:]:  # They may be only the rounding of its push.
            shifts[0].explains(later.item, later.changes)
    return [*hits, *_pixel_hits(sides, masks)]


def _across_browsers(sides: Sides, masks: Masks) -> list[Hit]:
    masks = [[*x, *y] for x, y in zip(masks, mask_scrollbars(sides), strict=True)]
    found = itertools.chain(_run(Stage.CONTENT, sides), _style_hits(sides))
    hits = sides.hits = sides.limited(harmful(found, sides))
    if sides.is_incomplete:
        return hits
    for each in (*checks(Stage.LAYOUT), *checks(Stage.OVERFLOW), *checks(Stage.ACROSS_BROWSERS)):
        hits += sides.limited(harmful(each(sides), sides))
    return [*hits, *_pixel_hits(sides, masks)]


def _pixel_hits(sides: Sides, masks: Masks) -> list[Hit]:
    alignment = align(sides, masks)
    areas = changed_areas(sides.rasters, alignment, sides.tolerance.pixels)
    hits = area_hits(unexplained_areas(areas, sides, alignment), sides)
    hits += contrast_hits(alignment.words, sides, masks)
    named = {each.after for each in sides.minor}
    sides.minor += (each for each in hits if each.is_minor and each.after not in named)
    return sides.limited(each for each in hits if not each.is_minor)


def _run(stage: Stage, *arguments: Item | Sides) -> Iterator[Hit]:
    return itertools.chain.from_iterable(each(*arguments) for each in checks(stage))


def _style_hits(sides: Sides) -> Iterator[Hit]:
    named: set[tuple[Item | None, str, str]] = set()  # An inherited style is named only once.
    alike: set[tuple[int, int, bool]] = set()  # Items share their styles, so most pairs repeat.
    for a, b in sides.steady():
        if not (a.is_seen and b.is_seen) or (key := (id(a.style), id(b.style), not a.tag)) in alike:
            continue
        if a.style == b.style:
            alike.add(key)
            continue
        for hit in (
            *(_run(Stage.TEXT_STYLE, a, b, sides) if _has_words(a) else ()),
            *(_run(Stage.BOX_STYLE, a, b, sides) if a.tag else ()),
        ):
            if (name := (hit.before, hit.rule.id, hit.detail)) not in named:
                named.add(name)
                yield hit


def _has_words(item: Item) -> bool:
    is_labelled = item.tag in CONTROLS and item.style.get("type") not in WORDLESS
    is_glyph = re.search(r'::\w+: "[^"]', item.paint)
    return not item.tag or (not item.children and bool(is_labelled or is_glyph))


def _is_unchanged(sides: Sides, masks: Masks) -> bool:
    """Whether the screenshots are equal but for their masks."""
    is_comparable = sides.before.page == sides.after.page
    return is_comparable and any(masks) and not _areas_in_place(sides, masks)


def _has_noise_pushed(sides: Sides) -> bool:
    """Words that change can move their neighbours by less than a pixel, which no box shows."""
    return any(
        not item.twin or item.box != item.twin.box or item.text != item.twin.text
        for item in (*sides.before.items, *sides.after.items)
        if item.is_noise or item.varies
    )


def _areas_in_place(sides: Sides, masks: Masks) -> list[Area]:
    both = [*masks[0], *masks[1]]
    alignment = Alignment([Patch(sides.after.page, 0, 0)], (both, both))
    return changed_areas(sides.rasters, alignment, IN_PLACE)
