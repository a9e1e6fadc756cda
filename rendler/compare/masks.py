"""Noise as it is shown to people."""

from collections.abc import Sequence

from rendler.compare import naming
from rendler.compare.changes import Sides
from rendler.compare.findings import box_of
from rendler.compare.noise import Noise, roots_of
from rendler.compare.outline import Item
from rendler.model import Box, Mask

_MOST_NAMED = 100


def masks_of(sides: Sides, noises: Sequence[Noise]) -> list[Mask]:
    """The user's own masks are not among them."""
    pairs: list[tuple[Item | None, Item | None]]
    pairs = [(each, each.twin) for each in roots_of(sides.before)]
    pairs += [(None, each) for each in roots_of(sides.after) if not each.twin]
    learnt = [pair for pair in pairs if not any(x and x.style.get("masked") for x in pair)]
    masks = [_mask(a, b, sides) for a, b in learnt[:_MOST_NAMED]]
    for side, noise in enumerate(noises):
        for item, area in noise.areas:
            boxes = (None, Box(*area)) if side else (Box(*area), None)
            masks.append(Mask(naming.selector(item, noise.outline), *boxes))
    return masks


def _mask(a: Item | None, b: Item | None, sides: Sides) -> Mask:
    named, outline = (b, sides.after) if b else (a, sides.before)
    assert named
    old, new = (
        Box(*item.box) if item and item.text else box_of(item, sides, is_before=item is a)
        for item in (a, b)
    )
    return Mask(naming.selector(named, outline), old, new)
