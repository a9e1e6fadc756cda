"""Pairing the children of two parents, where they may stand in any order."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence

from rendler.compare.matching.item import Item

Items = Sequence[Item]
Pair = tuple[Item, Item]
_MOST = 0.7  # of the entries
_SAMPLE = 60  # items that stand for a large subtree


def pairs_in_any_order(xs: Items, ys: Items) -> list[Pair]:
    """Entries are known by their words. A few equal numbers may be chance, but not most."""
    are_cells = all(each.tag in ("TD", "TH") for each in xs)
    if len(xs) == len(ys) and (are_cells or len(xs) == 1):
        return [(x, y) for x, y in zip(xs, ys, strict=True) if x.tag == y.tag]
    tokens = {item: _tokens(item) for item in (*xs, *ys)}
    words = {item: frozenset(filter(str.isalpha, some)) for item, some in tokens.items()}
    pairs = _by_own_tokens(xs, ys, words)
    rest = unpaired(xs, ys, pairs)
    if len(numbered := _by_own_tokens(*rest, tokens)) >= _MOST * max(map(len, rest)):
        pairs += numbered
    places = {item: index for side in (xs, ys) for index, item in enumerate(side)}
    keys: list[Callable[[Item], Hashable]] = [
        lambda item: words[item] and (name_of(item), words[item]),
        lambda item: len(xs) == len(ys) and (name_of(item), places[item]),
        lambda item: (name_of(item), item.key),
        name_of,
    ]
    for key in keys:
        pairs += _by_key(*unpaired(xs, ys, pairs), key)
    return pairs


def unpaired(xs: Items, ys: Items, pairs: Sequence[Pair]) -> tuple[list[Item], list[Item]]:
    paired = {item for pair in pairs for item in pair}
    return [x for x in xs if x not in paired], [y for y in ys if y not in paired]


def _by_key(xs: Items, ys: Items, key: Callable[[Item], Hashable]) -> list[Pair]:
    """Those with equal keys, in their order. A false key pairs nothing."""
    waiting: dict[Hashable, list[Item]] = {}
    for y in reversed(ys):
        waiting.setdefault(key(y), []).append(y)
    return [(x, waiting[name].pop()) for x in xs if (name := key(x)) and waiting.get(name)]


def _by_own_tokens(xs: Items, ys: Items, tokens: dict[Item, frozenset[str]]) -> list[Pair]:
    """Those that share half of the tokens which none of their siblings has."""
    old, new = (_sole_owners(side, tokens) for side in (xs, ys))
    shared = Counter((old[token], new[token]) for token in sorted(old.keys() & new.keys()))
    own = Counter([*old.values(), *new.values()])
    pairs: list[Pair] = []
    taken: set[Item] = set()
    for (x, y), count in shared.most_common():
        if x.tag == y.tag and 4 * count >= own[x] + own[y] and taken.isdisjoint((x, y)):
            taken.update((x, y))
            pairs.append((x, y))
    return pairs


def _tokens(item: Item) -> frozenset[str]:
    some = item.outline.within(item, _SAMPLE)
    return frozenset(token.strip(".,:;!?") for each in some for token in each.text.split())


def _sole_owners(items: Items, words: dict[Item, frozenset[str]]) -> dict[str, Item]:
    counts = Counter(word for item in items for word in words[item])
    return {word: item for item in items for word in words[item] if counts[word] == 1}


def name_of(item: Item) -> Hashable:
    return item.tag, item.own("className"), item.own("id")
