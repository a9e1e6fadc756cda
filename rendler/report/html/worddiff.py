"""Two texts side by side, with the words that differ marked."""

import itertools
import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from rapidfuzz.distance import Levenshtein


class Words(StrEnum):
    SAME = "same"
    CHANGED = "changed"
    MASKED = "masked"  # They differ, and that does not count.


Pieces = list[tuple[str, Words]]
# Scripts without spaces are compared by the character.
_UNSPACED = "\u0e00-\u0eff\u3000-\u9fff\uff00-\uffef"
_WORD = re.compile(rf"[{_UNSPACED}]\s*|[^\s{_UNSPACED}]+\s*|\s+")
_CONTEXT = 2  # lines
_MAX_WORK = 10**9  # The alignment is quadratic. Beyond this, a block differs as a whole.


@dataclass(frozen=True)
class Row:
    old: Pieces
    new: Pieces
    folded: int = 0  # it is so many equal lines, far from any change

    @property
    def differs(self) -> bool:
        return any(kind is Words.CHANGED for _, kind in (*self.old, *self.new))

    @property
    def has_masked(self) -> bool:
        return any(kind is Words.MASKED for _, kind in (*self.old, *self.new))


def word_diff(
    old: str, new: str, old_masked: Container[int] = (), new_masked: Container[int] = ()
) -> list[Row]:
    """With the places of each text's masked characters."""
    before, after = old.splitlines(keepends=True), new.splitlines(keepends=True)
    rows: list[Row] = []
    blocks, old_at, new_at = list(_blocks(before, after)), 0, 0
    for index, (a, b, differs) in enumerate(blocks):
        if differs:
            rows.append(row := Row([], []))
            for x, y, marked in _blocks(_WORD.findall("".join(a)), _WORD.findall("".join(b))):
                masked = _are_masked(x, old_at, old_masked), _are_masked(y, new_at, new_masked)
                if len(x) == len(y):  # What takes the place of a masked word does not count either.
                    masked = (list(map(max, *masked)),) * 2
                for pieces, words, flags in zip((row.old, row.new), (x, y), masked, strict=True):
                    pieces += _pieces(words, flags, differ=marked)
                old_at, new_at = old_at + sum(map(len, x)), new_at + sum(map(len, y))
            continue
        old_at, new_at = old_at + sum(map(len, a)), new_at + sum(map(len, b))
        head = _CONTEXT * (index > 0)
        tail = len(a) - _CONTEXT * (index < len(blocks) - 1)
        if tail - head <= _CONTEXT or len(blocks) == 1:
            rows.append(_same(a))
        else:
            parts = (a[:head], 0), (a[head:tail], tail - head), (a[tail:], 0)
            rows += [_same(lines, folded) for lines, folded in parts if lines]
    return rows


def changed_places(text: str, other: str) -> Iterator[int]:
    """Those of the text's characters whose words the other lacks."""
    start = 0
    for words, kind in (piece for row in word_diff(text, other) for piece in row.old):
        if kind is Words.CHANGED:
            yield from range(start, start + len(words))
        start += len(words)


def _are_masked(words: list[str], start: int, masked: Container[int]) -> list[bool]:
    """A word that is partly masked, as "12:03," may be, counts as masked."""
    spans = itertools.pairwise(itertools.accumulate(map(len, words), initial=start))
    return [bool(masked) and any(at in masked for at in range(*span)) for span in spans]


def _pieces(words: list[str], masked: list[bool], *, differ: bool) -> Pieces:
    kinds = (Words.SAME if not differ else Words.MASKED if x else Words.CHANGED for x in masked)
    runs = itertools.groupby(zip(words, kinds, strict=True), lambda each: each[1])
    return [("".join(word for word, _ in run), kind) for kind, run in runs]


def _same(lines: Sequence[str], folded: int = 0) -> Row:
    pieces = [("".join(lines), Words.SAME)]
    return Row(pieces, pieces, folded)


def _blocks(old: list[str], new: list[str]) -> Iterator[tuple[list[str], list[str], bool]]:
    """Equal and differing stretches in turn. The space after an item does not count."""
    a, b = ([each.strip() for each in side] for side in (old, new))
    bound = _MAX_WORK // max(len(a), len(b), 1)
    if Levenshtein.distance(a, b, score_cutoff=bound, score_hint=64) > bound:
        yield old, new, True
        return
    i = j = 0
    for match in Levenshtein.editops(a, b, score_hint=64).as_matching_blocks():
        if (i, j) != (match.a, match.b):
            yield old[i : match.a], new[j : match.b], True
        i, j = match.a + match.size, match.b + match.size
        if match.size:
            yield old[match.a : i], new[match.b : j], False
