"""A finished page in brief. Lists and checks read these, and so never a whole record."""

import hashlib

from msgspec import Struct

from rendler.approvals import Difference
from rendler.model import Scores, Verdict

ERROR, UNLISTED = "error", "unlisted"  # kinds of difference that are no findings


class Problem(Struct, frozen=True, gc=False, array_like=True):
    difference: Difference
    group: str
    severity: float
    finding: int | None = None  # its place among its comparison's findings


class Result(Struct, frozen=True, gc=False, array_like=True):
    verdict: Verdict
    severity: float
    scores: Scores


class Summary(Struct, frozen=True, gc=False, array_like=True):
    page: int
    url: str
    reference_url: str | None
    title: str
    why: str  # the reason, or the worst finding
    thumbnail: str | None
    result: Result  # with the lowest of each score
    views: dict[str, Result]  # by subject view, if there are several comparisons
    problems: tuple[Problem, ...]


def digest(text: str) -> str:
    """A group for what has none."""
    return hashlib.sha256(text.encode()).hexdigest()[:8]
