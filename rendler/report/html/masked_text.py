"""Which characters of a page's text were left out of its verdict."""

import itertools
from collections.abc import Iterator

from rapidfuzz.distance import Levenshtein

from rendler.compare.findings.grouping import box_of
from rendler.compare.matching.item import Item
from rendler.compare.matching.outline import Outline
from rendler.model.views import Box

_MAX_WORK = 2 * 10**10  # length times distance. Beyond this, nothing is shown as masked.


def under_masks(text: str, outline: Outline, masks: set[Box], findings: set[Box]) -> Iterator[int]:
    """The places in the text of what masked elements hold, unless its element has a finding."""
    items = [each for each in outline.items if each.text and not each.is_hidden]
    masked = {x for x in _held(outline, masks) if x.text and box_of(x) not in findings}
    places = [at for at, letter in enumerate(text) if not letter.isspace()]
    letters = [(x.lower(), item in masked) for item in items for x in item.text if x != " "]
    ours, theirs = [text[at].lower() for at in places], [letter for letter, _ in letters]
    bound = _MAX_WORK // max(len(ours), len(theirs), 1)
    if masked and Levenshtein.distance(ours, theirs, score_cutoff=bound, score_hint=64) <= bound:
        for block in Levenshtein.editops(ours, theirs, score_hint=64).as_matching_blocks():
            flags = (is_masked for _, is_masked in letters[block.b : block.b + block.size])
            yield from itertools.compress(places[block.a : block.a + block.size], flags)


def _held(outline: Outline, boxes: set[Box]) -> set[Item]:
    """All in the innermost item that has each box. So a heading over a masked image is not."""
    found: dict[Box | None, Item] = {}
    for item in outline.items:
        found[box_of(item) if item.tag else Box(*item.box)] = item
    return {each for box in boxes & found.keys() for each in outline.within(found[box])}
