"""The text score."""

from rapidfuzz.distance import Levenshtein

# The distance takes time in proportion to length x distance. This much takes about a second.
_MAX_WORK = 2 * 10**10
_PIECE = 10_000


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
