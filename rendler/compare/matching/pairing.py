"""Pairing two outlines' items, from the top down.

Children that are the same are paired first, in their order. What lies between them is paired by
likeness, once wrappers that only one side has are looked through. Classes are only a hint.
"""

from collections.abc import Callable, Collection, Hashable, Iterator

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from rendler.compare.matching.item import Item
from rendler.compare.matching.outline import Outline
from rendler.compare.matching.shuffling import Items, Pair, name_of, pairs_in_any_order, unpaired

# For two parents, the tags of the children that may stand in any order. None for all.
Shuffled = Callable[[Item, Item], Collection[str] | None]
_MOST_TRIES = 400  # pairs whose likeness is worked out for one gap
_DEEPEST_WRAPPING = 4
_SAMPLE = 300  # items that stand for a large subtree
_LETTERS = 500  # that stand for a long text
_LEAST_LIKENESS = 0.3  # Two elements with one tag, or two texts, always have this much.
_LOOKS = ("display", "backgroundColor", "paint", "padding", "margin")


def match(before: Outline, after: Outline, shuffled: Shuffled) -> list[Pair]:
    """Set every item's twin. Gives the pairs that have changed their place in the tree."""
    for item in (*before.items, *after.items):
        item.twin, item.is_wrapper = None, False
    matcher = _Matcher(before, after, shuffled)
    matcher.descend([(before.root, after.root)])
    unique: dict[int, Item | None] = {}
    for item in unmatched(after):
        unique[item.key] = None if item.key in unique else item
    moved = [
        (item, twin)
        for item in unmatched(before)
        if item.tag and before.words(item) and (twin := unique.pop(item.key, None))
    ]
    matcher.descend(list(moved))
    return moved


def unmatched(outline: Outline) -> list[Item]:
    """The outermost items that the other side lacks."""
    return [
        item
        for item in outline.items
        if not (item.twin or item.is_wrapper)
        and (item.parent is None or item.parent.twin or item.parent.is_wrapper)
    ]


def text_likeness(a: Item, b: Item) -> float:
    """From 0 to 1, going by how they begin."""
    return fuzz.ratio(a.text[:_LETTERS], b.text[:_LETTERS]) / 100


class _Matcher:
    def __init__(self, before: Outline, after: Outline, shuffled: Shuffled) -> None:
        self._before, self._after, self._shuffled = before, after, shuffled
        self._words: dict[Item, frozenset[str]] = {}

    def descend(self, pairs: list[Pair]) -> None:
        while pairs:
            a, b = pairs.pop()
            if a.key == b.key:
                for x, y in zip(self._before.within(a), self._after.within(b), strict=True):
                    x.twin, y.twin = y, x
            else:
                a.twin, b.twin = b, a
                pairs += self._children(a, b)
        for outline in (self._before, self._after):
            for item in reversed(outline.items):  # It is no wrapper if no child has a twin.
                if item.is_wrapper:
                    item.is_wrapper = any(each.twin or each.is_wrapper for each in item.children)

    def _children(self, a: Item, b: Item) -> list[Pair]:
        xs: Items = a.children
        ys: Items = b.children
        tags = self._shuffled(a, b)
        if a.tag == "TABLE" and [x.tag for x in xs] != [y.tag for y in ys]:
            xs, ys = _rows_of(xs), _rows_of(ys)
        pairs = []
        if tags is None or tags:
            old, new = ([x for x in side if tags is None or x.tag in tags] for side in (xs, ys))
            pairs = pairs_in_any_order(old, new)
            xs, ys = unpaired(xs, ys, pairs)
        return pairs + self._align(xs, ys, 0 if tags is None else _DEEPEST_WRAPPING)

    def _align(self, xs: Items, ys: Items, depth: int) -> list[Pair]:
        pairs: list[Pair] = []
        for rest_x, rest_y in _gaps(xs, ys, lambda x: (x.key, name_of(x), x.file), pairs):
            for gap_x, gap_y in _gaps(rest_x, rest_y, lambda item: item.key, pairs):
                if len(gap_x) == len(gap_y) == 1 and _is_evident(gap_x[0], gap_y[0]):
                    pairs.append((gap_x[0], gap_y[0]))
                    continue
                opened_x = self._unwrapped(gap_x, gap_y, self._likeness) if depth else gap_x
                opened_y = gap_y
                if depth and opened_x is gap_x:
                    opened_y = self._unwrapped(gap_y, gap_x, lambda y, x: self._likeness(x, y))
                if opened_x is gap_x and opened_y is gap_y:
                    pairs += self._by_likeness(gap_x, gap_y)
                else:
                    pairs += self._align(opened_x, opened_y, depth - 1)
        return pairs

    def _unwrapped(
        self, ours: Items, theirs: Items, likeness: Callable[[Item, Item], float]
    ) -> Items:
        """With each wrapper's children in its place. The same object if there is no wrapper."""
        deeper = [child for each in theirs for child in each.children]
        deeper_keys = {each.key for each in deeper}
        by_key = {x.key: x for x in theirs if x.key not in deeper_keys and (x.tag or x.text[3:])}

        def is_wrapper(item: Item) -> bool:
            for child in item.children:
                if other := by_key.get(child.key):
                    return len(item.children) > 1 or likeness(child, other) > likeness(item, other)
            tries = len(item.children) * (len(theirs) + len(deeper)) * len(ours)
            if not item.children or tries > 10 * _MOST_TRIES:
                return False
            own = max(likeness(item, other) for other in theirs)
            return any(
                max(likeness(child, other) for other in theirs)
                > max(own, 0.8, *(likeness(child, other) for other in deeper)) + 0.01
                for child in item.children
            )

        if not (wrappers := set(filter(is_wrapper, ours))):
            return ours
        for item in wrappers:
            item.is_wrapper = True
        return [each for item in ours for each in (item.children if item in wrappers else [item])]

    def _by_likeness(self, xs: Items, ys: Items) -> list[Pair]:
        """The pairs, in order, with the greatest likeness in all."""
        if len(xs) * len(ys) > _MOST_TRIES:
            pairs: list[Pair] = []
            for rest in _gaps(xs, ys, name_of, pairs):
                list(_gaps(*rest, lambda item: item.tag, pairs))
            return pairs
        above: list[tuple[float, tuple[Pair, ...]]] = [(0, ())] * (len(ys) + 1)
        for x in xs:
            row = above[:1]
            for column, y in enumerate(ys):
                best = max(row[column], above[column + 1], key=lambda each: each[0])
                likeness, (total, chosen) = self._likeness(x, y), above[column]
                is_better = likeness >= _LEAST_LIKENESS and total + likeness > best[0]
                row.append((total + likeness, (*chosen, (x, y))) if is_better else best)
            above = row
        return list(above[-1][1])

    def _likeness(self, x: Item, y: Item) -> float:
        if not (x.tag and y.tag):
            return 0 if x.tag or y.tag else _LEAST_LIKENESS + text_likeness(x, y)
        ours, theirs = self._words_of(x), self._words_of(y)
        shared = 2 * len(ours & theirs) / (len(ours) + len(theirs)) if ours and theirs else 0
        if x.tag != y.tag:
            return shared - 0.1 if shared > 0.6 else 0
        same = sum(x.style.get(key) == y.style.get(key) for key in _LOOKS)
        same += sum(abs(old - new) <= 2 for old, new in zip(x.box[2:], y.box[2:], strict=True))
        names = (x.own(key) and x.own(key) == y.own(key) for key in ("id", "className", "src"))
        return _LEAST_LIKENESS + shared + 0.03 * same + 0.15 * sum(map(bool, names))

    def _words_of(self, item: Item) -> frozenset[str]:
        if item not in self._words:
            some = item.outline.within(item, _SAMPLE)[1:]
            leaves = " ".join(each.text or each.tag for each in some if not each.children)
            self._words[item] = frozenset(leaves.split())
        return self._words[item]


def _gaps(
    xs: Items, ys: Items, key: Callable[[Item], Hashable], pairs: list[Pair]
) -> Iterator[tuple[Items, Items]]:
    """Add the items with equal keys to `pairs`, and give the stretches between them."""
    numbers: dict[Hashable, int] = {}
    keys = [[numbers.setdefault(key(each), len(numbers)) for each in side] for side in (xs, ys)]
    at_x = at_y = 0
    for block in Levenshtein.opcodes(*keys, score_hint=8).as_matching_blocks():
        if at_x < block.a and at_y < block.b:
            yield xs[at_x : block.a], ys[at_y : block.b]
        at_x, at_y = block.a + block.size, block.b + block.size
        pairs += zip(xs[block.a : at_x], ys[block.b : at_y], strict=True)


def _rows_of(children: Items) -> Items:
    """A table's rows look the same in whichever section they stand."""
    for each in children:
        each.is_wrapper = each.tag in ("THEAD", "TBODY", "TFOOT")
    return [row for each in children for row in (each.children if each.is_wrapper else [each])]


def _is_evident(x: Item, y: Item) -> bool:
    if x.tag != y.tag:
        return False
    has_same_name = name_of(x) == name_of(y) and bool(x.own("className") or x.own("id"))
    return has_same_name or [each.tag for each in x.children] == [each.tag for each in y.children]
