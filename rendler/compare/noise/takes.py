"""One side's takes, and what was seen to vary among them. Its items are those of the first take."""

import functools
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import LCSseq

from rendler.compare.api import Hit, Item, Kind, Outline, Rect, Sides
from rendler.compare.boxes import BoxIndex, grown, relative_to
from rendler.compare.layout.deviations import find_deviations
from rendler.compare.layout.flow import Flow
from rendler.compare.matching.item import EMBEDDED
from rendler.compare.matching.pairing import unmatched
from rendler.compare.noise import aspects, masks
from rendler.compare.noise.aspects import LOADED, OWN_PIXELS, PLACE, SHOWN, SIZE, SOURCE
from rendler.compare.pipeline import find_hits
from rendler.compare.pixels.areas import is_alike
from rendler.compare.pixels.patches import Patch
from rendler.compare.pixels.raster import Raster
from rendler.compare.tolerances import IN_PLACE, ONE_BROWSER

_SMALL = 150_000  # px², up to which an element that changes in much of its box changes in all
_AREA_MARGIN = 6
_LEAST_PEERS = 3


@dataclass(eq=False)
class Take:
    outline: Outline
    raster: Raster
    twins: dict[Item, Item] = field(default_factory=dict)  # of the first take's items


class Version(NamedTuple):
    """An item as one take has it."""

    item: Item
    take: Take


class Takes:
    def __init__(self, takes: Sequence[Take]) -> None:
        """Takes with equal screenshots are the same object."""
        self._takes, self.first = takes, takes[0]
        self.outline, self.is_retaken = self.first.outline, len(takes) > 1
        self.pages = {each.outline.page for each in takes}
        self.varied: dict[Item, set[str]] = defaultdict(set)
        self.areas: dict[Item, list[Rect]] = defaultdict(list)  # from the corner of the item's box
        self.shuffled: dict[Item, set[str]] = defaultdict(set)  # the tags that change places in it
        self.late_items: dict[Item, list[Version]] = defaultdict(list)  # only later takes have them
        self._pools: dict[str, dict[int, tuple[set[Hashable], int]]] = {}
        self.transients_in = functools.cache(self._transients_in)
        for take in dict.fromkeys(takes):
            if take is not self.first:
                self._learn(take)
        self.outline.forget_noise()

    def versions(self, item: Item) -> list[Version]:
        """In the takes that have it."""
        found = ((item if x is self.first else x.twins.get(item), x) for x in self._takes)
        return [Version(twin, take) for twin, take in found if twin]

    def values(self, item: Item, aspect: str) -> list[Hashable]:
        return [aspects.value_of(each.item, aspect) for each in self.versions(item)]

    def comes_and_goes(self, item: Item) -> bool:
        return len(self.versions(item)) < len(self._takes)

    def _transients_in(self, parent: Item, *, with_its_peers: bool) -> list[Version]:
        """The children that come and go, from whichever take has them."""
        parents = self._families[self.peers[parent]] if with_its_peers else [parent]
        firsts = (x for each in parents for x in each.children if self.comes_and_goes(x))
        late_items = (x for each in parents for x in self.late_items.get(each, ()))
        return [*(Version(each, self.first) for each in firsts), *late_items]

    def is_in_shuffled(self, item: Item) -> bool:
        return any(
            each.parent and each.tag in self.shuffled.get(each.parent, ())
            for each in (item, *item.ancestors())
        )

    def pool(self, item: Item, aspect: str) -> set[Hashable]:
        """The values that its peers were seen to vary between."""
        return self._pool(item, aspect)[0]

    def has_among_shuffled(self, item: Item, aspect: str, value: Hashable) -> bool:
        """Whether any of its peers has the value, in a list whose entries change places."""
        if not (self.pool(item, aspect) and self.is_in_shuffled(item)):
            return False
        return any(aspects.value_of(x, aspect) == value for x in self._families[self.peers[item]])

    def do_most_peers_vary(self, item: Item, aspect: str) -> bool:
        """If so, it may have been steady by chance: one of a dozen random ratings often is."""
        if not (varying := self._pool(item, aspect)[1]):
            return False
        everyone = len(self._families[self.peers[item]])
        return _LEAST_PEERS <= everyone <= 2 * varying or self.is_in_shuffled(item)

    @functools.cached_property
    def peers(self) -> dict[Item, int]:
        """Equal for the same part of each entry of a list, such as the prices of its cards."""
        peers = {self.outline.root: 0}
        for parent in self.outline.items:
            for index, item in enumerate(parent.children):
                is_entry = item.tag in ("LI", "IMG", *self.shuffled.get(parent, ())) or (
                    item.tag not in ("TD", "TH") and any(each.tag for each in item.children)
                )
                name = item.own("className") if is_entry else index
                peers[item] = hash((peers[parent], item.tag, name))
        return peers

    @functools.cached_property
    def _families(self) -> dict[int, list[Item]]:
        families = defaultdict(list)
        for item, peers in self.peers.items():
            families[peers].append(item)
        return families

    def _pool(self, item: Item, aspect: str) -> tuple[set[Hashable], int]:
        if aspect not in self._pools:
            pools = self._pools[aspect] = {}
            for each in (x for x, varied in self.varied.items() if aspect in varied):
                values, count = pools.get(self.peers[each], (set(), 0))
                values.update(self.values(each, aspect))
                pools[self.peers[each]] = values, count + 1
        pools = self._pools[aspect]
        return pools.get(self.peers[item], (set(), 0)) if pools else (set(), 0)

    def _learn(self, take: Take) -> None:
        """From the VDOM first, then from the boxes, then from the pixels that are left."""
        self.outline.forget_noise()
        rasters = self.first.raster, take.raster
        sides = Sides(self.outline, take.outline, rasters, ONE_BROWSER, lambda *_: None)
        take.twins = dict(sides.pairs)
        for item in (*unmatched(self.outline), *unmatched(take.outline)):
            aspects.mask(item)
        for item in unmatched(take.outline):
            if place := place_of(item):
                self.late_items[place].append(Version(item, take))
        for a, b in sides.pairs:
            self._learn_order(a)
            self._learn_aspects(a, b, take)
        self._learn_boxes(sides)
        self._learn_images(sides, take)
        for _ in range(2):  # What the first changes hid shows once they are left out.
            if not (hits := find_hits(sides, masks.boxes(sides, self.areas, {}))):
                break
            for hit in hits:
                self._learn_hit(hit)

    def _note(self, item: Item, varied: set[str] | frozenset[str]) -> None:
        if varied and item.twin:
            self.varied[item] |= varied
            aspects.skip(item, item.twin, varied)

    def _learn_order(self, parent: Item) -> None:
        children = [x for x in parent.children if x.twin and x.twin.parent is parent.twin]
        places = [each.twin.order for each in children if each.twin]
        if places != sorted(places):
            steps = LCSseq.editops(places, sorted(places))
            self.shuffled[parent] |= {children[x.src_pos].tag for x in steps if x.tag == "delete"}
            self._note(parent, {aspects.ORDER})
        if tags := self.shuffled.get(parent):
            free_places(parent, tags)

    def _learn_aspects(self, a: Item, b: Item, take: Take) -> None:
        if a.is_masked or not (a.is_seen or b.is_seen):
            return
        varied = aspects.differing(a, b)
        if SOURCE in varied and self._has_same_pixels(a, b, take):
            varied.remove(SOURCE)
        self._note(a, varied)
        if varied & {SHOWN, LOADED}:
            for item in self.outline.within(a)[1:]:
                self._note(item, aspects.differing(item, item.twin) if item.twin else set())
            aspects.mask(a)
            aspects.mask(b)

    def _learn_boxes(self, sides: Sides) -> None:
        for deviation in list(find_deviations(sides, Flow(sides), ONE_BROWSER.position)):
            unit = deviation.unit
            self._note(unit.a, PLACE if deviation.aspect in PLACE else {deviation.aspect})
            # What is turned or scaled changes both ways, and so do the boxes of all in it.
            if deviation.aspect in SIZE and unit.width and unit.height and unit.a.box.area < _SMALL:
                self._note(unit.a, {OWN_PIXELS})
                for item in self.outline.within(unit.a):
                    self._note(item, PLACE | SIZE | {"letters", "leading"})

    def _has_same_pixels(self, a: Item, b: Item, take: Take) -> bool:
        return np.array_equal(self.first.raster.crop(a.shown), take.raster.crop(b.shown))

    def _learn_images(self, sides: Sides, take: Take) -> None:
        """The rules allow a shift of one pixel beside other noise, and so miss a slow animation."""
        images = [
            (a, b)
            for a, b in sides.steady()
            if a.tag in EMBEDDED and a.is_seen and a.shown[2:] == b.shown[2:]
            if SOURCE not in a.varies and not self._has_same_pixels(a, b, take)
        ]
        # A canvas may be the background that the others lie on.
        for is_canvas in (True, False):
            boxes = masks.boxes(sides, self.areas, {}, has_backgrounds=not is_canvas)
            holes = list(map(BoxIndex, boxes))
            for a, b in (pair for pair in images if (pair[0].tag == "CANVAS") == is_canvas):
                patch = Patch(b.shown, *relative_to(b.shown, a.shown)[:2])
                tolerance = IN_PLACE if is_canvas else ONE_BROWSER.pixels
                if not is_alike(sides.rasters, patch, holes, tolerance):
                    self._note(a, {OWN_PIXELS})

    def _learn_hit(self, hit: Hit) -> None:
        a, b, area = hit.before, hit.after, hit.area
        if not (a and b):
            return
        if hit.kind is not Kind.APPEARANCE:
            geometry = {Kind.MOVED: PLACE, Kind.RESIZED: SIZE, Kind.OVERLAP: PLACE | SIZE}
            self._note(a, geometry.get(hit.kind, {hit.kind}))
        elif not (area and a.children) or a.box.area < min(_SMALL, 8 * area.area):
            self._note(a, {OWN_PIXELS})
        else:
            self.areas[a].append(grown(relative_to(b.box, area), _AREA_MARGIN))


def place_of(item: Item) -> Item | None:
    """What would be its parent on the other side."""
    return next((each.twin for each in item.ancestors() if each.twin), None)


def free_places(parent: Item, tags: set[str]) -> None:
    """Let the children with these tags stand anywhere. In a line, they push all the others too."""
    shuffled = [each for each in parent.children if each.tag in tags]
    if any(not x.tag or x.display.startswith("inline") for x in shuffled):
        shuffled = parent.children
    # In a row, other neighbours stretch it to another height.
    is_row = parent.display.endswith(("flex", "grid"))
    for child in shuffled:
        is_spread = child.display in ("inline", "contents")
        for item in parent.outline.within(child) if is_spread else [child]:
            if item.twin:
                aspects.skip(item, item.twin, PLACE | {"height"} if is_row else PLACE)
