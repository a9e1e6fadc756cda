"""What changes between two takes of one view, and so says nothing about the other side.

Noise is held by element, not by area. So a clock or an advert is left out wherever it has been
pushed to, and what it pushes is still compared.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from rapidfuzz.distance import Postfix, Prefix

from rendler.compare.changes import ONE_BROWSER, Change, Sides
from rendler.compare.content import file_name, text_phrase
from rendler.compare.matching import strays
from rendler.compare.outline import Item, Outline
from rendler.compare.patches import grown
from rendler.compare.raster import Raster
from rendler.compare.rules import find_changes
from rendler.model import FindingKind as Kind
from rendler.vdom import Rect

_DIGIT = re.compile(r"\d")
_SMALL = 0.15  # of a window. All that is in so small an element goes with it.
_WINDOW_HEIGHT = 800
_SNUG = 8  # times the area of its noise, up to which a parent that holds nothing else is noise too
_SHORT_TEXT = 12  # words
_MOSTLY = 0.5  # of the picture
_NEARLY_ALL = 0.8  # of the words and of the ink


@dataclass
class Noise:
    """One side's. Its items are those of the first take."""

    outline: Outline
    roots: dict[Item, Rect] = field(default_factory=dict)  # with where each has been seen
    areas: list[tuple[Item, Rect]] = field(default_factory=list)  # restless parts of larger ones
    passers: set[object] = field(default_factory=set)  # marks of elements that come and go
    unsteady: set[Item] = field(default_factory=set)  # those that something comes and goes in
    stretchy: set[Item] = field(default_factory=set)  # large ones of which only the size changes
    steady_words: dict[Item, tuple[int, int]] = field(default_factory=dict)  # at a text's ends

    def learn(self, first: Raster, later: Outline, picture: Raster) -> None:
        """From a later take."""
        self.mark_masked(later)
        sides = Sides(self.outline, later, ONE_BROWSER)
        self.unsteady |= {each.parent for each in strays(self.outline) if each.parent}
        self.unsteady |= {twin for each in strays(later) if (twin := _place_of(each))}
        self.unsteady |= {
            a for a, b in sides.pairs if a.style.get("loaded") != b.style.get("loaded")
        }
        self.spread(sides)
        for _ in range(2):  # What the first changes hid shows once they are left out.
            masks = [boxes(each, self) for each in (self.outline, later)]
            if not (changes := find_changes(sides, (first, picture), masks)):
                break
            for change in changes:
                self._note(change, sides)
            self.spread(sides)
        # Beside other noise the rules allow a pixel's shift, in which a slow drawing hides.
        for a, b in sides.pairs:
            is_in_place = a.tag == "CANVAS" and a.shown == b.shown and not a.is_noise
            if is_in_place and not np.array_equal(first.crop(a.shown), picture.crop(b.shown)):
                self.roots[a] = a.shown
                _silence(a, self.outline)

    def mark_masked(self, outline: Outline) -> None:
        for item in outline.items:
            item.is_noise = item.is_noise or bool(item.style.get("masked"))

    def spread(self, sides: Sides) -> None:
        """To the twins of what is noise, and to what comes and goes."""
        for outline in (sides.before, sides.after):
            for item in strays(outline) if self.passers else ():
                if not self.passers.isdisjoint(_marks(item)):
                    _silence(item, outline)
        for a, b in sides.pairs:
            if a.is_noise != b.is_noise:
                _silence(a, sides.before)
                _silence(b, sides.after)

    def _note(self, change: Change, sides: Sides) -> None:
        a, b = change.before, change.after
        if not (a and b):
            self.passers.update(_marks(change.item))
        if a is None:
            assert b
            _silence(b, sides.after)
            return
        window = self.outline.viewport_width * _WINDOW_HEIGHT
        is_small = a.box.area < _SMALL * window
        is_content = change.kind in (
            Kind.MISSING,
            Kind.ADDED,
            Kind.INVISIBLE,
            Kind.TEXT,
            Kind.IMAGE,
        )
        if change.kind is Kind.RESIZED and a.children and a.box.area > _MOSTLY * window:
            self.stretchy.add(a)
        elif change.area and a.children and not (is_small and change.area.area * 8 > a.box.area):
            x, y = a.box.x - change.item.box.x, a.box.y - change.item.box.y
            self.areas.append(
                (
                    a,
                    grown(change.area, 6)._replace(
                        x=change.area.x + x - 6, y=change.area.y + y - 6
                    ),
                )
            )
        elif is_content or is_small or not a.children or change.kind is not Kind.OVERFLOW:
            if a.text and b and len(old := a.text.split()) > _SHORT_TEXT:
                new, known = b.text.split(), self.steady_words.get(a, (len(old),) * 2)
                ends = Prefix.similarity(old, new) - 3, Postfix.similarity(old, new) - 3
                self.steady_words[a] = (
                    max(0, min(ends[0], known[0])),
                    max(0, min(ends[1], known[1])),
                )
            else:
                a = _widened(a)
            # What turns or wanders will be somewhere else again on the other side.
            is_restless = change.kind in (Kind.MOVED, Kind.RESIZED, Kind.OVERLAP) and is_small
            self.roots[a] = grown(
                a.shown, max(a.box.w, a.box.h) // 4 if is_restless and a.box.area < 10_000 else 0
            )
            _silence(a, self.outline)


def is_stretched(change: Change, before: Noise, after: Noise) -> bool:
    is_stretchy = change.before in before.stretchy or change.after in after.stretchy
    return change.kind is Kind.RESIZED and is_stretchy


def lasting_changes(sides: Sides, before: Noise, after: Noise) -> Iterator[Change]:
    """What noise does not excuse: that an element is gone, or an image broken, in every take."""
    for ours, theirs, kind in ((before, after, Kind.MISSING), (after, before, Kind.ADDED)):
        replaced = {_place_of(each) for each in strays(theirs.outline)}
        for item in strays(ours.outline):
            place = _place_of(item)
            is_learnt = item in ours.roots and item.tag and item.is_seen
            is_steady = item.parent not in ours.unsteady and place not in theirs.unsteady
            if (
                is_learnt
                and is_steady
                and place
                and not place.is_noise
                and item.parent not in replaced
            ):
                a, b = (item, None) if ours is before else (None, item)
                yield Change(kind, a, b, "is missing" if a else "is new", is_swap=True)
    for a, b in sides.pairs:
        is_broken = a.tag == "IMG" and a.style.get("loaded") and not b.style.get("loaded")
        is_steady = a not in before.unsteady and b not in after.unsteady
        if is_broken and is_steady and a.is_noise and a.is_seen and not a.style.get("masked"):
            yield Change(Kind.IMAGE, a, b, "is broken", file_name(b.own("src")), is_swap=True)


def _place_of(stray: Item) -> Item | None:
    """What would hold it on the other side."""
    return next((each.twin for each in stray.ancestors() if each.twin), None)


def steady_word_changes(before: Noise, after: Noise) -> Iterator[Change]:
    """A clock in a long text does not excuse the rest of that text."""
    texts = {*before.steady_words, *(each.twin for each in after.steady_words)}
    for a in sorted(filter(None, texts), key=lambda each: each.order):
        if (b := a.twin) is None or a.element.is_noise or b.element.is_noise:
            continue
        ends = [each for each in (before.steady_words.get(a), after.steady_words.get(b)) if each]
        head, tail = min(each[0] for each in ends), min(each[1] for each in ends)
        old, new = (
            " ".join(
                word
                for word in words[:head] + words[len(words) - tail :]
                if not _DIGIT.search(word)
            )
            for words in (a.text.split(), b.text.split())
        )
        if old != new:
            yield Change(Kind.TEXT, a, b, text_phrase(old, new), is_swap=True)


def _widened(item: Item) -> Item:
    """An advert is more than those of its parts that two takes happened to differ in."""
    while (parent := item.parent) and parent.parent:
        holds_more = any(
            each.is_seen and not each.is_noise and each is not item for each in parent.children
        )
        if holds_more or (item.tag and parent.box.area > _SNUG * item.box.area):
            break
        item = parent
    return item


def _marks(item: Item) -> set[object]:
    """By which it is known again on the other side, where its class may have another name."""
    names = {(item.tag, key, item.own(key)) for key in ("id", "className") if item.own(key)}
    return {item.key, *names} if item.children or item.text else {(item.tag, *item.box[2:]), *names}


def _silence(item: Item, outline: Outline) -> None:
    for each in outline.within(item):
        each.is_noise = True


def roots_of(outline: Outline) -> list[Item]:
    return [
        each
        for each in outline.items
        if each.is_noise and not (each.parent and each.parent.is_noise)
    ]


def boxes(outline: Outline, *noises: Noise) -> list[Rect]:
    """Where one side's picture is masked."""
    found = []
    for root in roots_of(outline):
        inside = [each.shown for each in outline.within(root) if each.has_ink or not each.children]
        spare = max(
            (
                (noise.roots[each].w - each.shown.w) // 2
                for noise in noises
                for each in (root, root.twin)
                if each and each in noise.roots
            ),
            default=0,
        )
        has_shadow = any(
            "box-shadow" in str(each.style.get("paint")) for each in outline.within(root)[:50]
        )
        if root.text:
            found += [grown(line, 2) for line in root.lines]
        elif (box := Rect.around(inside)).area:
            found.append(grown(box, spare + (32 if has_shadow else 2)))
    for noise in noises:
        for item, area in noise.areas:
            if noise.outline is outline:
                found.append(area)
            elif twin := item.twin:
                found.append(
                    area._replace(
                        x=area.x + twin.box.x - item.box.x, y=area.y + twin.box.y - item.box.y
                    )
                )
    return found


def is_mostly_noise(noise: Noise) -> bool:
    outline = noise.outline
    roots = [each for each in roots_of(outline) if not each.style.get("masked")]
    area = sum(
        Rect.around(x.shown for x in outline.within(each) if x.has_ink).area for each in roots
    )
    if (
        area + sum((each & outline.page).area for _, each in noise.areas)
        > _MOSTLY * outline.page.area
    ):
        return True
    leaves = [
        each
        for each in outline.items
        if each.is_seen and not each.children and not each.style.get("masked")
    ]
    noisy = [each for each in leaves if each.is_noise]
    has_few_words = sum(len(each.text) for each in noisy) >= _NEARLY_ALL * sum(
        len(each.text) for each in leaves
    )
    return (
        bool(noisy)
        and has_few_words
        and sum(each.shown.area for each in noisy)
        > _NEARLY_ALL * sum(each.shown.area for each in leaves)
    )
