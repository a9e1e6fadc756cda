"""All the rules, in their order: from two matched outlines and their pictures to the changes."""

from collections.abc import Sequence

import numpy as np

from rendler.compare.layout.flow import Flow
from rendler.compare.matching.sides import Change, Sides
from rendler.compare.pixels import areas as paint
from rendler.compare.pixels.patches import Alignment, Patch, align, grown
from rendler.compare.pixels.raster import Raster
from rendler.compare.rules.content import content_changes
from rendler.compare.rules.display import style_changes
from rendler.compare.rules.geometry import layout_changes
from rendler.compare.rules.overflow import clipping_changes, sideways_change
from rendler.compare.rules.text_contrast import ink_changes
from rendler.compare.suppressions.pixels import Excuses
from rendler.model.findings import FindingKind as Kind
from rendler.vdom import Rect

Rasters = tuple[Raster, Raster]
Masks = Sequence[Sequence[Rect]]  # on each side
MOST_CHANGES = 400  # Beyond this many, the page is another page, and there is no more to learn.
_MOST_AREAS = 40
_UNSEEN = 3  # levels
_OF_THE_EDGE = ("border", "box-shadow", "outline")
_EDGE = 2  # px


def find_changes(
    sides: Sides, rasters: Rasters, noise: Masks, own_masks: Masks = ((), ())
) -> list[Change]:
    """`own_masks` are the user's. Those of `noise` hide only pixels, not what the VDOM says."""
    masks = [[*x, *y] for x, y in zip(noise, own_masks, strict=True)]
    is_exact, pixels = sides.tolerance.is_exact, sides.tolerance.pixels
    changes = [*content_changes(sides), *style_changes(sides)]
    if len(changes) > MOST_CHANGES:
        return changes
    if is_exact and changes and any(masks) and _is_unchanged(sides, rasters, masks):
        changes = [each for each in changes if _may_show_in(each, sides, noise)]
    if is_exact:
        changes = [each for each in changes if _shows(each, sides, rasters)]
    flow = Flow(sides)
    changes += layout_changes(sides, flow, changes, pixels)
    changes += clipping_changes(sides, changes)
    changes += list(sideways_change(sides, changes))
    if is_exact and not changes and not _has_noise_pushed(sides):
        return _in_place(sides, flow, rasters, masks)
    alignment = align(sides, changes, masks)
    leeway = paint.SHIFTED if is_exact else paint.ACROSS_BROWSERS
    areas = paint.changed_areas(*rasters, alignment, leeway)
    excuses = Excuses(sides, rasters, alignment, leeway)
    areas = [area for area in areas[:_MOST_AREAS] if not excuses.cover(area)]
    words = ink_changes(alignment.words, sides, rasters, _covers(changes, masks))
    return [*changes, *paint.area_changes(areas, sides), *words]


def _covers(changes: Sequence[Change], masks: Masks) -> Masks:
    """Words under something that has changed are no further news."""
    items = ([each.before for each in changes], [each.after for each in changes])
    return [
        [*side, *(item.shown for item in more if item)]
        for side, more in zip(masks, items, strict=True)
    ]


def _has_noise_pushed(sides: Sides) -> bool:
    """Words that change can move their neighbours by less than a pixel, which no box shows."""
    for outline in (sides.before, sides.after):
        for item in outline.items:
            if (item.is_noise or item.varies) and (
                not item.twin or item.box != item.twin.box or item.text != item.twin.text
            ):
                return True
    return False


def _areas_in_place(sides: Sides, rasters: Rasters, masks: Masks) -> list[Rect]:
    both = [*masks[0], *masks[1]]
    alignment = Alignment([Patch(sides.after.page, 0, 0)], (both, both))
    return paint.changed_areas(*rasters, alignment, paint.IN_PLACE)


def _is_unchanged(sides: Sides, rasters: Rasters, masks: Masks) -> bool:
    """Pictures that are equal but for their masks match as well, whatever the markup."""
    return sides.before.page == sides.after.page and not _areas_in_place(sides, rasters, masks)


def _may_show_in(change: Change, sides: Sides, noise: Masks) -> bool:
    """Whether the pixels that it would change are masked."""
    is_own_paint = change.kind is Kind.APPEARANCE or change.detail.startswith("ground ")
    boxes = [*noise[0], *noise[1]]
    for item, outline in ((change.before, sides.before), (change.after, sides.after)):
        inside = [] if item is None else [item] if is_own_paint else outline.within(item)
        for area in (each.shown for each in inside if each.has_ink):
            if 2 * sum((area & box).area for box in boxes) > area.area:
                return True
    return False


def _in_place(sides: Sides, flow: Flow, rasters: Rasters, masks: Masks) -> list[Change]:
    """In one browser, with nothing to excuse a shift, every pixel counts where it is."""
    before, after, areas = sides.before, sides.after, _areas_in_place(sides, rasters, masks)
    if not areas and before.page == after.page:
        return []
    changes = layout_changes(sides, flow, [], 0)[:1] or list(paint.area_changes(areas, sides))
    new, old = (f"{each.page.w:,} x {each.page.h:,}" for each in (after, before))
    size = f"is {new} px, not {old}"
    return changes or [Change(Kind.RESIZED, before.root, after.root, size, weight=0.3)]


def _shows(change: Change, sides: Sides, rasters: Rasters) -> bool:
    """Whether a change in the markup has changed the picture."""
    a, b = change.before, change.after
    if (a and b and a.box[2:] != b.box[2:]) or change.kind is Kind.MOVED:
        return True
    item, holder = change.item, change.item.parent
    # One that is new or gone may lie under another, and still push what follows it.
    is_in_flow = not (a and b) and item.style.get("position") not in ("absolute", "fixed")
    if is_in_flow and holder and holder.twin and abs(holder.box.h - holder.twin.box.h) > 1:
        return True
    old = a.box if a else item.box
    new = b.box if b else item.box
    is_item = item.style.get("display") == "list-item"  # Its bullet lies outside it.
    reach = (44 if is_item else 8) * (change.kind is Kind.APPEARANCE)
    first, second = rasters[0].crop(grown(old, reach)), rasters[1].crop(grown(new, reach))
    if first.shape != second.shape or not first.size or first.size > 40_000_000:
        return True
    gaps = np.maximum(first, second) - np.minimum(first, second)
    if change.detail.startswith(_OF_THE_EDGE):  # A change of what it holds is no proof of it.
        corner = grown(new, reach) & rasters[1].page
        for each in sides.after.within(item)[1:]:
            x, y, width, height = each.shown & grown(new, -_EDGE) & corner
            if each.has_ink and width and height:
                gaps[y - corner.y : y - corner.y + height, x - corner.x : x - corner.x + width] = 0
    return bool(gaps.max() > _UNSEEN)
