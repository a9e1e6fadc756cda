"""Where noise lies in the screenshots, and how it is shown to people."""

from collections.abc import Iterator, Mapping, Sequence

from rendler.compare.api import Box, Item, Outline, Rect, Sides
from rendler.compare.boxes import grown, moved
from rendler.compare.findings import selectors
from rendler.compare.findings.grouping import box_of
from rendler.compare.noise import aspects
from rendler.compare.pixels.patches import shadow_reach
from rendler.model.findings import Mask

Areas = Mapping[Item, Sequence[Rect]]  # parts of elements, from the corners of their boxes
_ICON = 10_000  # px², up to which an element that changes its size may be a spinner
_MARGIN = 2


def boxes(
    sides: Sides, old_areas: Areas, new_areas: Areas, *, has_backgrounds: bool = True
) -> list[list[Rect]]:
    """For each side. A background is a mask that steady things may lie in front of."""
    found = [
        [
            box
            for item in outline.items
            if item.is_masked or (item.varies and (has_backgrounds or item.text))
            for box in boxes_of(item)
        ]
        for outline in (sides.before, sides.after)
    ]
    for a, b, area in _parts(old_areas, new_areas) if has_backgrounds else ():
        for side, item in zip(found, (a, b), strict=True):
            side.append(placed(area, item))
    return found


def boxes_of(item: Item) -> list[Rect]:
    if not item.is_seen or (item.parent and item.parent.is_masked):
        return []
    if item.text:
        is_varied = item.is_masked or aspects.is_repainted(item)
        return [grown(line & item.shown, _MARGIN) for line in item.lines] if is_varied else []
    if item.is_masked:
        painted = [x for x in item.outline.within(item) if x.is_painted and x.shown.area]
        reach = max(map(shadow_reach, painted[:50]), default=0)
        return [grown(Rect.around(each.shown for each in painted), reach + _MARGIN)]
    if item.varies & aspects.SIZE and item.is_painted and not item.children:
        spare = max(item.box.w, item.box.h) // 4 if item.box.area < _ICON else 0
        return [grown(item.shown, spare + shadow_reach(item) + _MARGIN)]
    return [grown(item.shown, shadow_reach(item) + _MARGIN)] if aspects.is_repainted(item) else []


def placed(area: Rect, item: Item) -> Rect:
    return moved(area, item.box[:2])


def masks_of(sides: Sides, old_areas: Areas, new_areas: Areas) -> Iterator[Mask]:
    """The user's own masks are not among them."""
    pairs: list[tuple[Item | None, Item | None]]
    pairs = [(each, each.twin) for each in _outermost(sides.before)]
    named = {b for _, b in pairs}
    pairs += [(each.twin, each) for each in _outermost(sides.after) if each not in named]
    learnt = [pair for pair in pairs if not any(x and x.style.get("masked") for x in pair)]
    yield from (_mask(a, b) for a, b in learnt)
    for a, b, area in _parts(old_areas, new_areas):
        yield Mask(selectors.selector(b), Box(*placed(area, a)), Box(*placed(area, b)))


def _parts(old_areas: Areas, new_areas: Areas) -> Iterator[tuple[Item, Item, Rect]]:
    yield from ((a, a.twin, area) for a in old_areas if a.twin for area in old_areas[a])
    yield from ((b.twin, b, area) for b in new_areas if b.twin for area in new_areas[b])


def _outermost(outline: Outline) -> Iterator[Item]:
    until = 0
    for item in outline.items:
        is_noisy = item.order >= until and (item.is_masked or item.varies)
        if is_noisy and (boxes_of(item) or aspects.ORDER in item.varies):
            until = item.end
            yield item


def _mask(a: Item | None, b: Item | None) -> Mask:
    named = b or a
    assert named
    old, new = (Box(*item.box) if item and item.text else box_of(item) for item in (a, b))
    return Mask(selectors.selector(named), old, new)
