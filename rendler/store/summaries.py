"""A finished page in brief. Lists and checks read these, and so never a whole record."""

import hashlib

from msgspec import Struct

from rendler.model.approvals import UNCHECKED, Difference
from rendler.model.findings import Scores, Verdict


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
    is_redirect: bool | None = None  # whether its reason is a redirect; None in format 1

    @property
    def is_outdated(self) -> bool:
        """Whether it was stored when being unchecked was not yet among a page's problems."""
        if self.is_redirect is None and self.result.verdict is Verdict.SKIPPED:
            return True
        results = (self.result, *self.views.values())
        return any(each.verdict is Verdict.UNCHECKED for each in results) and not any(
            each.difference.kind == UNCHECKED for each in self.problems
        )


def digest(text: str) -> str:
    """A group for what has none."""
    return hashlib.sha256(text.encode()).hexdigest()[:8]
