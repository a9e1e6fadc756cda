"""Whether an element that only one side's first take has may be absent by chance."""

import itertools
from collections.abc import Hashable

from rendler.compare.findings.naming import file_name
from rendler.compare.matching.item import Item
from rendler.compare.noise import words
from rendler.compare.noise.aspects import COUNT
from rendler.compare.noise.takes import Takes, Version, place_of

_MOST_TRIES = 20
SLOT = 300_000  # px², up to which contents may take each other's place whatever they are


def may_be_absent(item: Item, ours: Takes, theirs: Takes) -> bool:
    """Whether it, or one like it, was seen to come and go in its place on either side."""
    if ours.comes_and_goes(item):
        return True
    if not ((place := place_of(item)) and (holder := place.twin)):
        return False
    is_pooled = ours.do_most_peers_vary(holder, COUNT) or theirs.do_most_peers_vary(place, COUNT)
    transients = theirs.transients_in(place, with_its_peers=is_pooled)
    if ours.is_retaken and theirs.is_retaken:
        contents = list(map(content_of, ours.versions(item)))
        alike = [content_of(each) for each in transients if each.item.tag == item.tag]
        return contents[0] in alike or any(
            not words.differ(contents, [x]) for x in alike[:_MOST_TRIES]
        )
    # A single take does not say what else its side may show, so a weaker likeness is enough.
    is_slot = place in theirs.late_items and any(map(theirs.comes_and_goes, place.children))
    both = itertools.chain(transients, ours.transients_in(holder, with_its_peers=is_pooled))
    marks = _marks(item)
    return (is_slot and item.box.area <= SLOT) or any(marks & _marks(x.item) for x in both)


def content_of(version: Version) -> str:
    """Its words, and the names of its images."""
    inside = version.take.outline.within(version.item)
    parts = (x.text or file_name(x.own("src")) for x in inside if x.is_seen)
    return " ".join(filter(None, parts))


def _marks(item: Item) -> set[Hashable]:
    """Several ways to recognise it on the other side, where its class may have another name."""
    marks: set[Hashable] = {(item.tag, x, item.own(x)) for x in ("id", "className") if item.own(x)}
    marks.add(item.key if item.children or item.text else (item.tag, *item.box[2:]))
    if item.tag == "LI" or any(each.tag for each in item.children):
        marks.add((item.tag, *(each.tag for each in item.children)))
    return marks
