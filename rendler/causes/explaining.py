"""From candidates to the edits behind one finding.

A probe of the finding's element narrows them cheaply. Only a trial proves them.
"""

import functools
from collections.abc import Callable, Iterable
from typing import NamedTuple

from rendler.causes.edits import CssEdit, Edit, Edits, declarations_of
from rendler.causes.narrowing import narrowed
from rendler.causes.tab import Aspect, Probe, TrialTab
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
    def __init__(
        self, tab: TrialTab, candidates: Edits, is_scripted: Callable[[Edit], bool]
    ) -> None:
        self._tab, self._candidates, self._is_scripted = tab, candidates, is_scripted
        self._confirmed: list[Edits] = []  # single edits
        self._probe = functools.cache(self._probe_after)

    def quickly(self, finding: Finding, trials: Trials) -> Explanation | None:
        """By an edit that has explained another finding, or by those that the probes point to."""
        mends = functools.partial(self._mends, finding, trials)
        starts = self._confirmed if len(self._candidates) > 1 else [self._candidates]
        if edits := next(filter(mends, starts), None):
            return self._least(finding, trials, edits)
        probes = (Probe.of(finding, each) for each in _ASPECTS.get(finding.kind, _OF_PAINT))
        if not (suspects := self._by_probes(self._candidates, probes)):
            return None
        if mends(suspects):
            return self._least(finding, trials, suspects)
        is_likely = len(suspects) <= _MOST_LIKELY
        is_likely = is_likely and trials.result(finding, suspects) is not Result.SAME
        return Explanation(self._drivers(suspects) + suspects, False) if is_likely else None

    def thoroughly(self, finding: Finding, trials: Trials) -> Explanation | None:
        """By trials alone, for what no probe sees, such as a control's own parts."""
        mends = functools.partial(self._mends, finding, trials)
        if mends(self._candidates):
            return self._least(finding, trials, self._candidates)
        # Undoing them all may have done other harm there.
        if trials.result(finding, self._candidates) is not Result.CHANGED:
            return None
        self._tab.undo(())
        blocks = {each.blocks for each in declarations_of(self._candidates)}
        ranks = self._tab.ranks(blocks, self._tab.near(finding))
        nearness = {
            (edit,): min(found)
            for edit in self._candidates
            if (found := [ranks[x.blocks] for x in declarations_of([edit]) if x.blocks in ranks])
        }
        edits = next(filter(mends, sorted(nearness, key=nearness.__getitem__)[:_MOST_ALONE]), None)
        return self._least(finding, trials, edits) if edits else None

    def _mends(self, finding: Finding, trials: Trials, edits: Edits) -> bool:
        """A finding also goes when it is only hidden, as a slight colour is on another ground.

        So the properties that it names must change too, if any edit changes them.
        """
        if not finding.is_fault:
            named = Probe.of(finding, Aspect.NAMED)
            before, after = (self._probe(named, frozenset(x)) for x in ((), self._candidates))
            if before != after and self._probe(named, frozenset(edits)) == before:
                return False
        return trials.is_gone(finding, edits)

    def _least(self, finding: Finding, trials: Trials, edits: Edits) -> Explanation | None:
        mends = functools.partial(self._mends, finding, trials)
        least = narrowed(edits, mends)
        if len(least) > _MOST_TOGETHER or not (mends(least) and trials.comes_back(finding)):
            return None
        if drivers := self._drivers(least):
            return Explanation(drivers + least, False) if len(drivers) <= _MOST_LIKELY else None
        if len(least) == 1 and least not in self._confirmed:
            self._confirmed.append(least)
        return Explanation(least, True)

    def _drivers(self, edits: Edits) -> Edits:
        """For edits that scripts have made, those of CSS that resize what they may measure."""
        if not all(map(self._is_scripted, edits)):
            return ()
        css = tuple(each for each in self._candidates if isinstance(each, CssEdit))
        elements = (each.operations[0].element for each in edits)
        return self._by_probes(css, (Probe(each, Aspect.SURROUNDINGS) for each in elements))

    def _by_probes(self, edits: Edits, probes: Iterable[Probe]) -> Edits:
        """The fewest of the edits that do to the first probe that they change what all do."""
        for probe in probes:
            if (target := self._probe(probe, frozenset(edits))) != self._probe(probe, frozenset()):
                break
        else:
            return ()
        return narrowed(edits, lambda some: self._probe(probe, frozenset(some)) == target)

    def _probe_after(self, probe: Probe, edits: frozenset[Edit]) -> int:
        self._tab.undo(edits)
        return self._tab.probe(probe)
