"""Names that a build has changed, as CSS Modules and scoped styles do with each edit of a file."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from rendler.causes.css import Block, Declaration

# A class, an id or an attribute.
_NAME = re.compile(r"(?<=[.#\[])(?<!\\.)(?:\\[0-9a-fA-F]{1,6} ?|\\.|[\w-])+")
_HASH = re.compile(r"(?=.*[\dA-Z])[a-zA-Z\d]{5,}")
_MOST_SHARING = 50  # names; a declaration that more have tells none of them apart
_Traits = dict[str, set[tuple[str, ...]]]


def names_in(block: Block) -> list[str]:
    return [] if block.prelude.startswith("@") else _NAME.findall(block.prelude)


def renames(old: Sequence[Declaration], new: Sequence[Declaration]) -> dict[str, str]:
    """From a name that only the old has to one that only the new has, for much the same rules."""
    old_names, new_names = (
        {name for block in {x for each in side for x in each.blocks} for name in names_in(block)}
        for side in (old, new)
    )
    gone, fresh = _traits(old, old_names - new_names), _traits(new, new_names - old_names)
    owners: dict[tuple[str, ...], list[str]] = {}
    for name, traits in fresh.items():
        for trait in traits:
            owners.setdefault(trait, []).append(name)
    pairs = []
    for name, traits in gone.items():
        telling = (x for x in map(owners.get, traits) if x and len(x) <= _MOST_SHARING)
        for other, common in Counter(each for some in telling for each in some).items():
            # Each declaration is two traits, so two utilities for one property share a half.
            share = common / max(len(traits), len(fresh[other]))
            is_rehashed = _differ_in_a_hash(name, other)
            if share > (0.3 if is_rehashed else 0.8):
                pairs.append((-share - is_rehashed, name, other))
    found: dict[str, str] = {}
    taken: set[str] = set()
    for _, name, other in sorted(pairs):
        if name not in found and other not in taken:
            found[name] = other
            taken.add(other)
    return found


def renamed(declarations: Sequence[Declaration], names: Mapping[str, str]) -> list[Declaration]:
    def rename(text: str) -> str:
        return _NAME.sub(lambda name: names.get(name[0], name[0]), text)

    blocks = {
        block: replace(block, prelude=rename(block.prelude), key=rename(block.key))
        for block in {x for each in declarations for x in each.blocks}
        if not names.keys().isdisjoint(names_in(block))
    }
    return [
        replace(each, blocks=tuple(blocks.get(x, x) for x in each.blocks)) if blocks else each
        for each in declarations
    ]


def _traits(declarations: Sequence[Declaration], names: set[str]) -> _Traits:
    """For each name, what its rules declare, under selectors without any of the names."""
    traits: _Traits = {}
    for each in declarations if names else ():
        for name in names.intersection(x for block in each.blocks for x in names_in(block)):
            place = _masked(" ".join(each.path), name, names), each.name
            traits.setdefault(name, set()).update([place, (*place, each.value_key)])
    return traits


def _masked(path: str, own: str, changed: set[str]) -> str:
    return _NAME.sub(lambda x: "&" if x[0] == own else "?" if x[0] in changed else x[0], path)


def _differ_in_a_hash(old: str, new: str) -> bool:
    pieces = [set(re.split(r"[-_]+", each)) for each in (old, new)]
    return any(map(_HASH.fullmatch, pieces[0] ^ pieces[1])) and "\\" not in old + new
