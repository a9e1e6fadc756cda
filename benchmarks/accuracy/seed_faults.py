"""Choosing a page's fault, and proving by pixels that it shows."""

import random
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from benchmarks.accuracy.cases import Fault, Steps
from benchmarks.accuracy.tab import Spot, Tab, changed_pixels
from rendler.vdom import Rect

# Paint comes twice, since it has three times the variants of any other kind.
KINDS = (
    *("missing", "broken-image", "moved", "paint", "icon", "overlapping", "font-size"),
    *("collapsed", "invisible", "sideways", "word", "z-order", "clipped", "lost-stylesheet"),
    *("padding", "recoloured", "paint", "text-align", "resized", "added", "line-height"),
)
# The least that counts as showing: this many pixels, changed by more than this of 255.
MIN_PIXELS = 12
MIN_CHANGE = 16
_ATTEMPTS = 5
_SURROUNDINGS = 64


class _Blame(Struct):
    before: Steps | None
    after: Steps | None


def choose_fault(
    kind: str, tabs: Sequence[Tab], chance: random.Random
) -> tuple[Fault, Rect] | None:
    """A fault that shows in every tab, with its target's box in the first."""
    for fault, box in _proposals(kind, tabs[0], chance):
        blame = _prove(fault, tabs[0])
        if blame and all(_prove(fault, tab) == blame for tab in tabs[1:]):
            return replace(fault, before=blame.before, after=blame.after), box
    return None


def _proposals(kind: str, tab: Tab, chance: random.Random) -> Iterator[tuple[Fault, Rect]]:
    candidates = {
        variant: tab.ask("candidates", kind, variant, answer=list[Spot])
        for variant in tab.ask("variants", kind)
    }
    for _ in range(_ATTEMPTS):
        if not (variants := [name for name, spots in candidates.items() if spots]):
            return
        variant = chance.choice(variants)
        spots = candidates[variant]
        # Words and links outnumber everything else, so the order of size is drawn first.
        order = chance.choice(sorted({_order_of_size(each) for each in spots}))
        spot = chance.choice([each for each in spots if _order_of_size(each) == order])
        spots.remove(spot)
        size, pick = chance.randrange(3), chance.randrange(1000)
        yield Fault(kind, variant, size, pick, spot.steps, spot.file), spot.box


def _order_of_size(spot: Spot) -> int:
    return (spot.box.area > 3_000) + (spot.box.area > 40_000)


def around(box: Rect, margin: int) -> Rect:
    return Rect(box.x - margin, box.y - margin, box.w + 2 * margin, box.h + 2 * margin)


def _prove(fault: Fault, tab: Tab) -> _Blame | None:
    sound = tab.rest()
    area = Rect(0, 0, sound.width, sound.height)
    if fault.target:
        if not (box := tab.ask("locate", fault.target, answer=Rect | None)):
            return None
        area &= around(box, _SURROUNDINGS)
        if not area.area:
            return None
    before = tab.pixels(area)
    if not (blame := tab.ask("apply", fault, answer=_Blame | None)):
        return None
    broken = tab.rest()
    if fault.kind == "sideways":
        shows = broken.width >= sound.width + 20  # The picture itself is wider.
    else:
        shows = changed_pixels(before, tab.pixels(area), MIN_CHANGE) >= MIN_PIXELS
    tab.ask("undo")
    tab.rest()
    # Unless the change goes away with the fault, it may have been the page's own.
    return blame if shows and not changed_pixels(before, tab.pixels(area), MIN_CHANGE) else None
