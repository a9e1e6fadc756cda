"""From candidates to the edits behind one finding.

A probe of the finding's element narrows them cheaply. Only a trial proves them.
"""

import functools
from typing import NamedTuple

from rendler.causes.edits import Edits, declarations_of
from rendler.causes.narrowing import narrowed
from rendler.causes.tab import Aspect, TrialTab
from rendler.causes.trials import Result, Trials
from rendler.model.findings import Finding
from rendler.model.findings import FindingKind as Kind

_MOST_TOGETHER = 6  # More edits than this are no answer to "which line?".
_MOST_LIKELY = 2
_MOST_ALONE = 4
_OF_PAINT = (Aspect.NAMED, Aspect.LOOK, Aspect.PLACE)
_OF_PLACE = (Aspect.PLACE, Aspect.LOOK)
_OF_PRESENCE = (Aspect.SHOWN, Aspect.LOOK, Aspect.PLACE)
# For each kind of finding the aspects that its cause may change, the likeliest first.
_ASPECTS = {
    Kind.RESIZED: (Aspect.SIZE, *_OF_PLACE),
    **dict.fromkeys(
        [Kind.MOVED, Kind.LAYOUT, Kind.OVERFLOW, Kind.CLIPPED, Kind.OVERLAP], _OF_PLACE
    ),
    **dict.fromkeys([Kind.MISSING, Kind.ADDED, Kind.INVISIBLE, Kind.BLANK], _OF_PRESENCE),
}


class Explanation(NamedTuple):
    edits: Edits
    is_confirmed: bool


class Explainer:
    def __init__(self, tab: TrialTab, candidates: Edits) -> None:
        self._tab, self._candidates = tab, candidates
        self._confirmed: list[Edits] = []  # single edits
        self._suspects = functools.cache(self._by_probes)

    def quickly(self, finding: Finding, trials: Trials) -> Explanation | None:
        """By an edit that has explained another finding, or by those that the probes point to."""
        starts = self._confirmed if len(self._candidates) > 1 else [self._candidates]
        if edits := next((each for each in starts if trials.is_gone(finding, each)), None):
            return Explanation(edits, True)
        if not (suspects := self._suspects(finding)):
            return None
        if trials.is_gone(finding, suspects):
            return self._least(finding, suspects, trials)
        is_likely = len(suspects) <= _MOST_LIKELY
        is_likely = is_likely and trials.result(finding, suspects) is not Result.SAME
        return Explanation(suspects, False) if is_likely else None

    def thoroughly(self, finding: Finding, trials: Trials) -> Explanation | None:
        """By trials alone, for what no probe sees, such as a control's own parts."""
        if trials.is_gone(finding, self._candidates):
            return self._least(finding, self._candidates, trials)
        # Undoing them all may have done other harm there.
        if trials.result(finding, self._candidates) is not Result.CHANGED:
            return None
        self._tab.undo(())
        blocks = {each.blocks for each in declarations_of(self._candidates)}
        ranks = self._tab.ranks(blocks, self._tab.near(finding))
        nearness = {
            edit: min(found)
            for edit in self._candidates
            if (found := [ranks[x.blocks] for x in declarations_of([edit]) if x.blocks in ranks])
        }
        nearest = sorted(nearness, key=nearness.__getitem__)[:_MOST_ALONE]
        edits = next(((each,) for each in nearest if trials.is_gone(finding, (each,))), None)
        return self._least(finding, edits, trials) if edits else None

    def _least(self, finding: Finding, edits: Edits, trials: Trials) -> Explanation | None:
        least = narrowed(edits, functools.partial(trials.is_gone, finding))
        if len(least) > _MOST_TOGETHER or not trials.is_gone(finding, least):
            return None
        if len(least) == 1 and least not in self._confirmed:
            self._confirmed.append(least)
        return Explanation(least, True)

    def _by_probes(self, finding: Finding) -> Edits:
        """The fewest edits that do to its element what all of them do."""

        def probe(edits: Edits, aspect: Aspect) -> int:
            self._tab.undo(edits)
            return self._tab.probe(finding, aspect)

        aspects = _ASPECTS.get(finding.kind, _OF_PAINT)
        before, after = ({x: probe(edits, x) for x in aspects} for edits in ((), self._candidates))
        if (aspect := next((x for x in aspects if before[x] != after[x]), None)) is None:
            return ()
        return narrowed(self._candidates, lambda edits: probe(edits, aspect) == after[aspect])
