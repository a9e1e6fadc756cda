"""What the API gives. The fields are named as in result.jsonl, which docs/results.md describes."""

import gzip
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from rendler.common.errors import InputError
from rendler.model import captures
from rendler.model.causes import CauseKind
from rendler.model.findings import FindingKind, Mask, Scores, Verdict
from rendler.model.reasons import Change
from rendler.model.views import Box
from rendler_scheduler.cli.errors import own_errors


@dataclass(frozen=True, kw_only=True)
class Cause:
    """The line behind a finding. It is `confirmed` if undoing it has taken the finding away."""

    kind: CauseKind
    message: str
    url: str | None
    line: int | None
    selector: str | None
    property: str | None
    value: str | None
    confirmed: bool


@dataclass(frozen=True, kw_only=True)
class Finding:
    """A difference between two captures, or a fault of one. Its `message` may be reworded."""

    kind: FindingKind
    rule: str | None
    message: str
    selector: str | None
    changes: tuple[Change, ...]
    severity: float
    count: int
    reference_box: Box | None
    subject_box: Box | None
    cause: Cause | None
    view: str
    widths: tuple[int, int] | None = None  # of the window, for a fault

    def __str__(self) -> str:
        cause = self.cause.message if self.cause else None
        lines = [f"{self.kind}: {self.message}", self.selector, cause]
        return "\n  ".join(filter(None, lines))


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """What `compare` has found. It is true only if it has `passed`."""

    verdict: Verdict
    reason: str | None
    findings: tuple[Finding, ...]
    minor: tuple[Finding, ...]  # They do not decide the verdict.
    scores: Scores
    masks: tuple[Mask, ...]  # what was left out, since it changes by itself

    @property
    def passed(self) -> bool:
        return self.verdict is Verdict.MATCH

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        head = ": ".join(filter(None, [self.verdict, self.reason]))
        return "\n".join([head, *map(str, self.findings)])


@dataclass(frozen=True, repr=False)
class Capture:
    """One page in one view. One from a run reads its files from that run's folder."""

    _takes: tuple[captures.Capture, ...]  # The first is judged, and the others show its noise.
    _read: Callable[[str], bytes] = field(compare=False)

    @property
    def url(self) -> str:
        return self._takes[0].url

    @property
    def view(self) -> str:
        """Such as "chromium 1280x800"."""
        return self._takes[0].view

    @property
    def browser(self) -> str:
        """Its name and version."""
        return self._takes[0].browser

    @property
    def error(self) -> str | None:
        return self._takes[0].error

    def screenshot(self) -> bytes:
        """A PNG of the whole page."""
        return self._file(self._takes[0].image, "screenshot")

    def text(self) -> str:
        """The visible text."""
        return self._file(self._takes[0].text, "text").decode()

    def vdom(self) -> str:
        """The Visual DOM, as docs/vdom.md describes it."""
        return gzip.decompress(self._file(self._takes[0].vdom, "VDOM")).decode()

    def _file(self, name: str | None, noun: str) -> bytes:
        if name is None:
            why = self.error or "Its run has not kept one (see --keep)."
            raise InputError(f"{self.url} has no {noun} in {self.view}. {why}")
        with own_errors():
            return self._read(name)

    def __repr__(self) -> str:
        return f"Capture(url={self.url!r}, view={self.view!r})"


@dataclass(frozen=True, kw_only=True)
class Page:
    """A page of a run, in one state."""

    url: str
    state: str | None  # None for the page as it loads
    verdict: Verdict
    reason: str | None
    findings: tuple[Finding, ...]
    faults: tuple[Finding, ...]
    minor: tuple[Finding, ...]
    title: str | None
    status: int | None
    reference_url: str | None
    captures: tuple[Capture, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Run:
    """A run's results. It is true only if it has `passed`, and as a path it is its folder."""

    folder: Path
    failure: str | None  # why --check would fail
    is_finished: bool
    notes: tuple[str, ...]  # what the command would have warned of
    pages: tuple[Page, ...] = field(repr=False)  # those with a verdict, in the order of discovery

    @property
    def passed(self) -> bool:
        """Whether --check would pass, with the run's approvals and its review."""
        return self.failure is None

    def __bool__(self) -> bool:
        return self.passed

    def __fspath__(self) -> str:
        return str(self.folder)
