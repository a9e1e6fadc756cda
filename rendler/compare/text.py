"""Comparing the visible text of two captures."""

from rapidfuzz.distance import Levenshtein, Postfix, Prefix

from rendler.model import Finding
from rendler.wording import shorten

# The distance takes time in proportion to length x distance. This much takes about a second.
_MAX_WORK = 2 * 10**10
_PIECE = 10_000
_QUOTE = 60


def text_score(a: str, b: str) -> float:
    """1 - Levenshtein distance / the longer length."""
    longer = max(len(a), len(b))
    if a == b:
        return 1.0
    bound = _MAX_WORK // longer
    distance = Levenshtein.distance(a, b, score_cutoff=bound, score_hint=64)
    if distance > bound:
        distance = min(longer, _distance_in_pieces(a, b, longer // _PIECE + 1))
    return 1 - distance / longer


def _distance_in_pieces(a: str, b: str, pieces: int) -> int:
    """An upper bound, in linear time."""

    def piece(text: str, index: int) -> str:
        return text[len(text) * index // pieces : len(text) * (index + 1) // pieces]

    return sum(Levenshtein.distance(piece(a, i), piece(b, i)) for i in range(pieces))


def text_findings(reference: str, subject: str) -> list[Finding]:
    """The stretch from the first word that differs to the last. White space does not count."""
    before, after = reference.split(), subject.split()
    if "".join(before) == "".join(after):
        return []
    head = Prefix.similarity(before, after)
    before, after = before[head:], after[head:]
    tail = Postfix.similarity(before, after)
    old, new = (shorten(" ".join(words[: len(words) - tail]), _QUOTE) for words in (before, after))
    if not new:
        return [Finding("text", f"Text is missing: “{old}”")]
    if not old:
        return [Finding("text", f"Text was added: “{new}”")]
    return [Finding("text", f"The text reads “{new}”, not “{old}”")]
