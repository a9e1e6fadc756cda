"""Whether so much of a page is masked that the rest cannot make it a match."""

from collections.abc import Sequence

from rendler.compare.api import Item, Rect
from rendler.compare.boxes import BoxIndex
from rendler.compare.noise import masks, words
from rendler.compare.noise.aspects import OWN_PIXELS, SOURCE, WORDS
from rendler.compare.noise.takes import Takes

_MOSTLY = 0.5
_NEARLY_ALL = 0.8
_LARGE = 150_000  # px²


def is_mostly_noise(takes: Takes) -> bool:
    outline = takes.outline
    leaves = [x for x in outline.items if x.is_seen and not (x.children or x.style.get("masked"))]
    shares = {each: _masked_share(each, takes) for each in leaves}
    texts = [each for each in leaves if each.text]
    steady = [each for each in texts if shares[each] < _MOSTLY]
    index, most = BoxIndex(each.shown for each in steady), _MOSTLY * _length(steady)

    def is_backdrop(box: Rect) -> bool:
        """Whether it is only the background behind most of the words, which are compared."""
        near = (steady[at] for at in index.near(box))
        return _length([each for each in near if box.contains(each.shown)]) > most

    area = sum(shares[each] * each.shown.area for each in texts if not each.is_masked)
    for item in outline.items:
        if item.tag and not item.style.get("masked"):
            boxes = [masks.placed(each, item) for each in takes.areas.get(item, ())]
            if item.is_masked or item.varies & {OWN_PIXELS, SOURCE}:
                boxes += masks.boxes_of(item)
            area += sum((x & outline.page).area for x in boxes if not is_backdrop(x))
            if boxes and item.is_masked and boxes[-1].area > _LARGE and _holds_most(item, texts):
                return True
    containers = [outline.root, *(each for each in outline.items if each.tag == "MAIN")]
    return area > _MOSTLY * outline.page.area or any(
        _is_nearly_all_masked({x: share for x, share in shares.items() if each.holds(x)})
        for each in containers
    )


def _masked_share(leaf: Item, takes: Takes) -> float:
    if leaf.is_masked or leaf.varies & {OWN_PIXELS, SOURCE}:
        return 1
    if WORDS not in leaf.varies:
        return 0
    return words.varied_share(list(map(str, takes.values(leaf, WORDS))))


def _holds_most(item: Item, texts: Sequence[Item]) -> bool:
    return _length([each for each in texts if item.holds(each)]) > _MOSTLY * _length(texts)


def _is_nearly_all_masked(shares: dict[Item, float]) -> bool:
    """Both of the words, and of the painted area."""
    letters = sum(share * len(each.text) for each, share in shares.items())
    area = sum(share * each.shown.area for each, share in shares.items())
    has_few_words = letters >= _NEARLY_ALL * _length(list(shares))
    return has_few_words and area > _NEARLY_ALL * sum(each.shown.area for each in shares)


def _length(texts: Sequence[Item]) -> int:
    return sum(len(each.text) for each in texts)
