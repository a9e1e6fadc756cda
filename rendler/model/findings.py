"""What judging gives: findings, comparisons and verdicts."""

from collections.abc import Iterable
from enum import StrEnum

from msgspec import Struct

from rendler.model.causes import Cause, CauseKind
from rendler.model.reasons import Change, Reason
from rendler.model.views import Box


class Verdict(StrEnum):
    """Worst first."""

    ERROR = "error"
    DIFFER = "differ"
    BROKEN = "broken"  # it has a fault of its own; never a comparison's verdict
    UNCHECKED = "unchecked"
    MATCH = "match"
    CLEAN = "clean"  # it was to be checked by itself, and has no fault
    SKIPPED = "skipped"

    @property
    def rank(self) -> int:
        return _RANKS[self]

    @property
    def is_problem(self) -> bool:
        return self in (Verdict.ERROR, Verdict.DIFFER, Verdict.BROKEN)

    @property
    def needs_approval(self) -> bool:
        """Without one, it fails --check."""
        return self.is_problem or self is Verdict.UNCHECKED

    @property
    def is_sound(self) -> bool:
        return self in (Verdict.MATCH, Verdict.CLEAN)


_RANKS = {verdict: rank for rank, verdict in enumerate(Verdict)}


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    return min(verdicts, key=lambda verdict: verdict.rank)


class Scores(Struct, frozen=True):
    screenshot: float | None = None
    text: float | None = None
    layout: float | None = None


class FindingKind(StrEnum):
    """docs/findings.md says what each means."""

    BLANK = "blank"
    CHALLENGE = "challenge"
    RESOURCE = "resource"
    SCRIPT = "script"
    MISSING = "missing"
    ADDED = "added"
    INVISIBLE = "invisible"
    IMAGE = "image"
    OVERFLOW = "overflow"
    CLIPPED = "clipped"
    OVERLAP = "overlap"
    LAYOUT = "layout"
    MOVED = "moved"
    RESIZED = "resized"
    TEXT = "text"
    FONT = "font"
    COLOR = "color"
    APPEARANCE = "appearance"
    NEW_PAGE = "new-page"
    MISSING_PAGE = "missing-page"

    def is_like(self, other: "FindingKind") -> bool:
        """Whether one difference can be of both kinds, as seen from its two sides."""
        presence = (FindingKind.MISSING, FindingKind.ADDED, FindingKind.INVISIBLE)
        return self is other or (self in presence and other in presence)


class Finding(Struct, frozen=True):
    """Its `message` is for people, and is made from the rest. Nothing else may depend on it."""

    kind: FindingKind
    message: str = ""
    reference_box: Box | None = None
    subject_box: Box | None = None
    selector: str | None = None
    severity: float = 1  # from 0 to 1
    group: str | None = None  # the same for findings that look alike, on any page
    missing_url: str | None = None  # what the archive lacks, if that is the cause
    rule: str | None = None  # None in format 1, and from an executor that names none
    changes: tuple[Change, ...] = ()
    noun: str = ""  # for its element, such as "link"
    label: str = ""  # the element's first words, unless they vary
    count: int = 1  # of elements with this cause; the other fields are the first one's
    fingerprints: tuple[str, ...] = ()  # of all that it stands for, by which it is approved
    cause: Cause | None = None
    path: str | None = None  # its element as approvals name it, where that is not `selector`
    # Where it is in each side's picture of its panes. Its other boxes are then those of its pane.
    pane_boxes: tuple[Box | None, Box | None] | None = None
    # These two are set where the first browser is the odd one out. See model/blame.py.
    blamed: tuple[str, ...] = ()  # views
    restates: tuple[tuple[str, int], ...] = ()  # other comparisons' findings, by subject and index
    # These are set on a fault: a finding about one capture by itself.
    widths: tuple[int, int] | None = None  # of the window, from and to
    worst_width: int | None = None  # where `lint` has taken `image`
    image: str | None = None  # a blob with one screen; then `subject_box` is in that

    @property
    def is_fault(self) -> bool:
        return self.widths is not None

    @property
    def problem(self) -> str | None:
        """The group under which it is reported and decided: its cause's, where that is known."""
        return (self.cause and self.cause.group) or self.group

    @property
    def shown_cause(self) -> Cause | None:
        """A file that failed is left out, since the worst message of its group names it."""
        return self.cause if self.cause and self.cause.kind is not CauseKind.RESOURCE else None


class Mask(Struct, frozen=True):
    """Something that changed between two takes of one view, and was left out of the verdict."""

    selector: str | None
    reference_box: Box | None
    subject_box: Box | None


class Comparison(Struct, frozen=True, kw_only=True):
    """`reference` and `subject` are the labels of two views."""

    reference: str
    subject: str
    verdict: Verdict
    scores: Scores = Scores()
    findings: tuple[Finding, ...] = ()
    minor: tuple[Finding, ...] = ()  # They are shown, and do not decide the verdict.
    unlisted: tuple[str, ...] = ()  # the fingerprints of further, lesser findings
    masks: tuple[Mask, ...] = ()
    reason: str | None = None
    why: Reason | None = None


class Outcome(Struct, frozen=True):
    """How a page ended. Every page gets exactly one."""

    verdict: Verdict
    reason: str | None = None
    why: Reason | None = None
