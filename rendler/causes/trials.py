"""Whether a finding is still there when some edits are undone."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from enum import Enum, auto

from rendler.browser.faults.evidence import Suspect
from rendler.browser.faults.examiner import Examiner
from rendler.causes.edits import Edit, Edits
from rendler.causes.picture_judge import PictureJudge
from rendler.causes.tab import Picture, TrialTab
from rendler.faults.elements import element_faults, suspicions_of
from rendler.model.findings import Finding
from rendler.model.views import Box


class Result(Enum):
    GONE = auto()
    CHANGED = auto()  # or there is a new finding in its place
    SAME = auto()
    UNTRIED = auto()  # The fresh tab does not have it, or is too large to compare.


class Trials(ABC):
    def is_gone(self, finding: Finding, edits: Edits) -> bool:
        return self.result(finding, edits) is Result.GONE

    def first_that_mends(self, finding: Finding, edits: Edits) -> Edit | None:
        edit = next((each for each in edits if self.is_gone(finding, (each,))), None)
        return edit if edit and self.comes_back(finding) else None

    @abstractmethod
    def result(self, finding: Finding, edits: Edits) -> Result: ...

    @abstractmethod
    def comes_back(self, finding: Finding) -> bool:
        """With nothing undone. A trial or its screenshot can change a page for good."""


class DifferenceTrials(Trials):
    """The tab is captured, and judged against the comparison's other side as the page was."""

    def __init__(self, tab: TrialTab, judge: PictureJudge) -> None:
        self._tab, self._judge = tab, judge
        self._findings: dict[frozenset[Edit], Sequence[Finding] | None] = {}
        self._control = tab.picture()
        self._again: Picture | None = None  # the control, as it is since the last trial
        self._is_as_captured = self._control and judge.is_as_captured(self._control)

    def leaves_nothing(self, edits: Edits) -> bool:
        return self._findings.get(frozenset(edits)) == ()

    def result(self, finding: Finding, edits: Edits) -> Result:
        if finding.pane_boxes:  # Their picture would take the page apart for further trials.
            return Result.UNTRIED
        if self._control is None or (left := self._left(edits)) is None:
            return Result.UNTRIED
        if not left and self._is_as_captured:
            return Result.GONE
        control = self._left(()) or ()
        if (own := _same_as(finding, control)) is None:
            return Result.UNTRIED
        if stays := _same_as(own, left):
            is_same = (stays.changes, stays.count) == (own.changes, own.count)
            return Result.SAME if is_same else Result.CHANGED
        # An undo that does more harm than good has only covered the finding up.
        new = [x for x in left if not ((old := _same_as(x, control)) and old.count >= x.count)]
        is_clean = len(left) <= len(control) and not any(self._meet(own, each) for each in new)
        return Result.GONE if is_clean else Result.CHANGED

    def comes_back(self, finding: Finding) -> bool:
        if self._again is None:
            self._tab.undo(())
            self._again = self._tab.picture()
        if not (self._again and self._control):
            return False
        if self._again.png == self._control.png:
            return True
        again = self._judge.findings(self._again, is_trial=False)
        return _same_as(finding, again or ()) is not None

    def _left(self, edits: Edits) -> Sequence[Finding] | None:
        if (key := frozenset(edits)) not in self._findings:
            if edits:
                self._tab.undo(edits)
                self._again = None
            picture = self._tab.picture() if edits else self._control
            self._findings[key] = picture and self._judge.findings(picture, is_trial=bool(edits))
        return self._findings[key]

    def _meet(self, one: Finding, other: Finding) -> bool:
        """On the side that no trial moves or, failing that, on the tab's."""
        pairs = [(one.reference_box, other.reference_box), (one.subject_box, other.subject_box)]
        for a, b in pairs if self._judge.is_of_subject else reversed(pairs):
            if a and b:
                return a.area_in(b) > 0
        return True


def _same_as(finding: Finding, others: Sequence[Finding]) -> Finding | None:
    tests: list[Callable[[Finding], bool]] = [
        lambda each: (each.group, each.rule) == (finding.group, finding.rule),
        lambda each: (each.selector, each.rule) == (finding.selector, finding.rule),
    ]
    return next((each for is_same in tests for each in others if is_same(each)), None)


class FaultTrials(Trials):
    """The tab is examined anew."""

    def __init__(self, tab: TrialTab, faults: Sequence[Finding]) -> None:
        self._tab, self._examiner = tab, Examiner(tab.session, tab.options)
        tab.undo(())
        suspects = self._examiner.scan().suspects
        self._known = {each.key for each in suspects}
        self._suspects = _proved(faults, suspects, self._examiner, tab)
        self._results: dict[tuple[str | None, frozenset[Edit]], Result] = {}

    def box_of(self, fault: Finding) -> Box | None:
        """In the tab. None if that does not have the fault."""
        return next((each.box for each in self._suspects.get(fault.group, ())), None)

    def result(self, finding: Finding, edits: Edits) -> Result:
        if (key := (finding.group, frozenset(edits))) not in self._results:
            own = self._suspects.get(finding.group)
            self._results[key] = self._tried(own, edits) if own else Result.UNTRIED
        return self._results[key]

    def comes_back(self, finding: Finding) -> bool:
        self._tab.undo(())
        scan = self._examiner.scan()
        return all(scan.amount_of(each.key) is not None for each in self._suspects[finding.group])

    def _tried(self, own: list[Suspect], edits: Edits) -> Result:
        self._tab.undo(edits)
        scan = self._examiner.scan()
        amounts = [scan.amount_of(each.key) for each in own]
        if amounts == [each.amount for each in own]:
            return Result.SAME
        keys = {each.key for each in own}
        doubtful = [
            each
            for each in scan.suspects
            if each.key in keys
            or (each.key not in self._known and any(each.box.area_in(x.box) for x in own))
        ]
        if not scan.is_whole or self._examiner.prove(doubtful, self._tab.viewport.width):
            return Result.CHANGED
        return Result.GONE


class ForeignFaultTrials(Trials):
    """For faults that only the other browser has. The difference is gone if they come here too."""

    def __init__(self, tab: TrialTab, faults: Sequence[Finding]) -> None:
        self._tab, self._faults, self._examiner = tab, faults, Examiner(tab.session, tab.options)
        self._groups = functools.cache(self._groups_with)

    def result(self, finding: Finding, edits: Edits) -> Result:
        if finding.group in self._groups(frozenset()):
            return Result.UNTRIED
        return Result.GONE if finding.group in self._groups(frozenset(edits)) else Result.SAME

    def comes_back(self, finding: Finding) -> bool:
        return finding.group not in self._groups_with(frozenset())

    def _groups_with(self, edits: frozenset[Edit]) -> Collection[str | None]:
        self._tab.undo(edits)
        return _proved(self._faults, self._examiner.scan().suspects, self._examiner, self._tab)


def _proved(
    faults: Sequence[Finding], suspects: Sequence[Suspect], examiner: Examiner, tab: TrialTab
) -> dict[str | None, list[Suspect]]:
    """Those of the faults' kinds, by the groups of their faults."""
    wanted = {each for fault in faults for each in suspicions_of(fault)}
    proofs = examiner.prove((x for x in suspects if x.suspicion in wanted), tab.viewport.width)
    groups: dict[str | None, list[Suspect]] = {}
    for proof, finding, _ in element_faults(proofs):
        groups.setdefault(finding.group, []).append(proof.suspect)
    return groups
