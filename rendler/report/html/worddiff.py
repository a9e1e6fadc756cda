"""Two texts side by side, with the words that differ marked."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Levenshtein

from rendler.common.errors import InputError
from rendler.compare.rules.stored_text import as_replayed
from rendler.model.captures import Capture
from rendler.model.pages import PageRecord
from rendler.report.html.showings import Showing
from rendler.store.run import Run

Pieces = list[tuple[str, bool]]  # text, and whether it differs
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
        return any(differs for _, differs in (*self.old, *self.new))


def texts_of(run: Run, record: PageRecord, showing: Showing) -> list[str | None]:
    """Those from which the text score was made."""
    captures = [record.captures.get(view) for view in showing.views]
    crawlers = [each.crawler_text if each else None for each in captures]
    blobs = crawlers if all(crawlers) else [each.text if each else None for each in captures]
    texts = [_read(run, blob) for blob in blobs]
    match texts, captures:
        case [str(stored), str(replayed)], [_, Capture(title=title)] if all(crawlers):
            return [as_replayed(stored, replayed, title=title), replayed]
    return texts


def word_diff(old: str, new: str) -> list[Row]:
    before, after = old.splitlines(keepends=True), new.splitlines(keepends=True)
    rows: list[Row] = []
    blocks = list(_blocks(before, after))
    for index, (a, b, differs) in enumerate(blocks):
        if differs:
            words = list(_blocks(_WORD.findall("".join(a)), _WORD.findall("".join(b))))
            old_side = [("".join(x), marked) for x, _, marked in words if x]
            rows.append(Row(old_side, [("".join(y), marked) for _, y, marked in words if y]))
            continue
        head = _CONTEXT * (index > 0)
        tail = len(a) - _CONTEXT * (index < len(blocks) - 1)
        if tail - head <= _CONTEXT or len(blocks) == 1:
            rows.append(_same(a))
        else:
            parts = (a[:head], 0), (a[head:tail], tail - head), (a[tail:], 0)
            rows += [_same(lines, folded) for lines, folded in parts if lines]
    return rows


def _same(lines: Sequence[str], folded: int = 0) -> Row:
    pieces = [("".join(lines), False)]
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


def _read(run: Run, blob: str | None) -> str | None:
    try:
        return run.blobs.get(blob).decode(errors="replace") if blob else None
    except (OSError, InputError):
        return None
