"""The edits between two releases' stylesheets, whatever files they are in."""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace

from rendler.causes.alignment import stretches
from rendler.causes.css import Block, Declaration, shared_blocks
from rendler.causes.edits import CssEdit, Draft, Verb

# What a build puts into a file's name or query.
_VERSION = re.compile(r"[.-](?=[\w-]*[\dA-Z])[\w-]{6,}(?=\.\w+[?#\")])|\?[^\")]*")
# A move into a layer that takes more along cannot be undone beside the other edits.
_MOST_RELAYERED = 500
_Pairs = dict[Declaration, Declaration]  # from the old to the new


class CssDiff:
    def __init__(
        self, old: Sequence[Declaration], sheets: dict[int, Sequence[Declaration]], spare: int
    ) -> None:
        """`spare` is the number of an empty sheet, for what has no place in the others."""
        self._old = old
        new = [each for sheet in sheets.values() for each in sheet]
        self._equal: _Pairs = {}
        self._changed: _Pairs = {}
        hunks: dict[Declaration, int] = {}  # of those that have no partner at their place
        for at, (is_equal, a, b) in enumerate(stretches(map(_key, old), map(_key, new))):
            if is_equal:
                self._equal.update(zip(old[a], new[b], strict=True))
            else:
                hunks |= dict.fromkeys(self._pair_in_place(old[a], new[b]), at)
        self._gone = dict.fromkeys(each for each in old if each in hunks)
        self._fresh = dict.fromkeys(each for each in new if each in hunks)
        self._moved = self._take(_key)
        self._far = self._take(_place)
        self._retargeted = self._take_blocks(hunks)
        relayered = {a: b for a, b in self._equal.items() if a.layers != b.layers}
        self._relayered = relayered if len(relayered) <= _MOST_RELAYERED else {}

        self._dormant: _Pairs = {}
        before, after = self._places()
        merged: dict[int, Sequence[Declaration]] = {
            number: [
                x for each in sheet for x in (*before.get(each, ()), each, *after.get(each, ()))
            ]
            for number, sheet in sheets.items()
        }
        self.draft = Draft(merged | {spare: before.get(None, [])}, self._dormant.values())

    def edits(self) -> Iterator[CssEdit]:
        dormant = self._dormant
        for verb, pairs in ((Verb.CHANGED, self._changed | self._far), (Verb.MOVED, self._moved)):
            for old, new in pairs.items():
                yield CssEdit(verb=verb, removes=(new,), restores=(dormant[old],), old=old)
        by_blocks: dict[tuple[Block | None, Block | None], list[Declaration]] = {}
        pairs = self._retargeted | self._relayered
        for old, new in pairs.items():
            by_blocks.setdefault(_differing_blocks(old, new), []).append(old)
        for (old_block, block), olds in by_blocks.items():
            yield CssEdit(
                verb=Verb.RETARGETED,
                removes=tuple(pairs[each] for each in olds),
                restores=tuple(dormant[each] for each in olds),
                old=olds[0],
                block=block,
                old_block=old_block,
            )
        yield from (CssEdit(verb=Verb.ADDED, removes=(each,)) for each in self._fresh)
        yield from (CssEdit(verb=Verb.REMOVED, restores=(dormant[x],), old=x) for x in self._gone)

    def _pair_in_place(
        self, old: Sequence[Declaration], new: Sequence[Declaration]
    ) -> Iterator[Declaration]:
        """By selector and property, in their order. It gives those that are left."""
        for is_equal, a, b in stretches(map(_place, old), map(_place, new)):
            for one, other in zip(old[a], new[b], strict=True) if is_equal else ():
                (self._equal if _key(one) == _key(other) else self._changed)[one] = other
            if not is_equal:
                yield from (*old[a], *new[b])

    def _take(self, key: Callable[[Declaration], Hashable]) -> _Pairs:
        """Pairs those that are left and have one key, in their order."""
        waiting: dict[Hashable, list[Declaration]] = {}
        for each in reversed(self._fresh):
            waiting.setdefault(key(each), []).append(each)
        pairs = {old: some.pop() for old in self._gone if (some := waiting.get(key(old)))}
        for old, new in pairs.items():
            del self._gone[old], self._fresh[new]
        return pairs

    def _take_blocks(self, hunks: dict[Declaration, int]) -> _Pairs:
        """Rules with the same declarations at the same place, under another selector or query."""
        contents: dict[tuple[Block, ...], list[str]] = {}
        for each in (*self._gone, *self._fresh):
            contents.setdefault(each.blocks, []).append(each.text)
        keys = {blocks: hash(tuple(texts)) for blocks, texts in contents.items()}
        return self._take(lambda each: (hunks[each], keys[each.blocks], each.text))

    def _places(self) -> tuple[dict[Declaration | None, list[Declaration]], ...]:
        """The dormant declarations that go before and after each of the page's own."""
        anchors = self._equal | self._changed
        before: dict[Declaration | None, list[Declaration]] = {}
        after: dict[Declaration | None, list[Declaration]] = {}
        waiting: list[Declaration] = []
        last: Declaration | None = None
        for each in (*self._old, None):
            if each is not None and each not in anchors:
                waiting.append(each)
                continue
            is_late = last is None
            for old in waiting:
                is_late = is_late or bool(each and _shared(old, each) > _shared(old, last))
                anchor = each if is_late else last
                new = anchors[anchor] if anchor else None
                (before if is_late else after).setdefault(new, []).append(
                    self._make_dormant(old, anchor, new)
                )
            waiting, last = [], each
            if each and (each not in self._equal or each in self._relayered):
                dormant = self._make_dormant(each, each, anchors[each])
                after.setdefault(anchors[each], []).append(dormant)
        return before, after

    def _make_dormant(
        self, old: Declaration, anchor: Declaration | None, new: Declaration | None
    ) -> Declaration:
        """It enters the page's blocks where it shared the reference's with its anchor."""
        blocks = old.blocks
        if anchor and new and anchor not in self._relayered:
            shared = _shared(old, anchor)
            outer = max(0, len(new.blocks) - (len(anchor.blocks) - shared))
            blocks = new.blocks[:outer] + blocks[shared:]
        self._dormant[old] = replace(old, blocks=blocks)
        return self._dormant[old]


def _key(declaration: Declaration) -> Hashable:
    value = declaration.value_key
    return declaration.path, declaration.name, _VERSION.sub("", value) if "url(" in value else value


def _place(declaration: Declaration) -> Hashable:
    return declaration.path, declaration.name


def _shared(one: Declaration, other: Declaration | None) -> int:
    return shared_blocks(one.blocks, other.blocks) if other else 0


def _differing_blocks(old: Declaration, new: Declaration) -> tuple[Block | None, Block | None]:
    """The outermost. One is None if the other has been put around the rule, or taken away."""
    names = [[each.key or each.prelude for each in side.blocks] for side in (old, new)]
    pairs = enumerate(zip(*names, strict=False))
    at = next((at for at, (a, b) in pairs if a != b), min(map(len, names)))
    a, b = old.blocks[at:], new.blocks[at:]
    return (a[0] if a and len(a) >= len(b) else None), (b[0] if b and len(b) >= len(a) else None)
