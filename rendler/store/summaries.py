"""A finished page in brief. Lists and checks read these, and so never a whole record."""

from msgspec import Struct

from rendler.model.approvals import ERROR, Difference, group_of
from rendler.model.blame import Place
from rendler.model.causes import Cause
from rendler.model.findings import Scores, Verdict
from rendler.model.missing import Missing
from rendler.model.states import with_state


class Problem(Struct, frozen=True, gc=False, array_like=True):
    difference: Difference
    group: str
    severity: float
    finding: int | None = None  # its place among its comparison's findings
    blamed: tuple[str, ...] = ()  # the views, if it is the odd one out's
    restated_by: Place | None = None  # Then it is not listed, and has that finding's group.
    fault: int | None = None  # its position in its view's capture, if it is a fault
    cause: Cause | None = None
    selector: str | None = None  # where that is not the difference's `element`

    @property
    def element(self) -> str:
        return self.selector or self.difference.element

    @property
    def is_fault(self) -> bool:
        return self.fault is not None

    @property
    def views(self) -> tuple[str, ...]:
        return self.blamed or tuple(filter(None, [self.difference.view]))

    @classmethod
    def of_reason(cls, difference: Difference) -> "Problem":
        group = group_of(difference.kind, difference.rule, *difference.changes)
        return cls(difference, group, 1 if difference.kind == ERROR else 0)


class Result(Struct, frozen=True, gc=False, array_like=True):
    verdict: Verdict
    severity: float
    scores: Scores
    minor: int = 0  # how many minor findings and faults


class Summary(Struct, frozen=True, gc=False, array_like=True):
    page: int
    url: str
    reference_url: str | None
    title: str
    why: str  # the reason, or the worst finding or fault
    thumbnail: str | None
    result: Result  # with the lowest of each score
    views: dict[str, Result]  # by the views that can be blamed, if there are several
    problems: tuple[Problem, ...]
    is_redirect: bool | None = None  # whether its reason is a redirect; None in format 1
    cause: str = ""  # of `why`, in a sentence
    state_name: str = ""
    missing: Missing | None = None  # in a check of an archive

    @property
    def name(self) -> str:
        return with_state(self.url, self.state_name)

    @property
    def listed(self) -> list[Problem]:
        """The problems that are shown. The others are these, as seen from the other side."""
        return [each for each in self.problems if not each.restated_by]

    def restated_by(self, problem: Problem) -> list[Problem]:
        place = problem.difference.view, problem.finding
        return [each for each in self.problems if each.restated_by == place]

    @property
    def is_outdated(self) -> bool:
        """Whether it is of format 1, and so has its reason or its findings only as sentences."""
        return self.is_redirect is None and not self.result.verdict.is_sound
