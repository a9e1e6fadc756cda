"""Which findings are the first browser's own, because most others agree against it.

Each other browser is compared with the first. Where most of them differ from it, they are also
compared with each other, and the first with each of them. Both directions are needed, since a rule
may see harm in only one. One bug gives somewhat different findings in each comparison, so findings
are related by their element and their place. In doubt, a finding stays with its subject.
"""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from rendler.model.findings import Comparison, Finding, Mask, Verdict
from rendler.model.views import Box

Pair = tuple[str, str]  # the labels of a reference and a subject


def pairs_to_compare(firsts: Sequence[Comparison]) -> list[Pair]:
    """`firsts` are those of the first browser with each other one, at one viewport."""
    differing = [each.subject for each in firsts if each.verdict is Verdict.DIFFER]
    if not _is_majority(len(differing), firsts):
        return []
    turned = [(view, firsts[0].reference) for view in differing]
    return [*itertools.permutations(differing, 2), *turned]


def blame(firsts: Sequence[Comparison], further: Mapping[Pair, Comparison]) -> Comparison | None:
    """The first browser as the subject, with its own findings. `further` has `pairs_to_compare`."""
    if not pairs_to_compare(firsts):
        return None
    vote = _Vote(firsts, further)
    outvoted = {each: views for each in vote.findings if (views := vote.majority_for(each))}
    kept = [x for x in vote.findings if x.subject != vote.first and x not in outvoted]
    forward = [each for each in outvoted if each.subject != vote.first]
    turned = {each: views for each, views in outvoted.items() if each.subject == vote.first}
    if not (forward and turned):
        return None
    witness = next(iter(turned)).reference
    findings = [
        replace(
            each.finding,
            reference_box=each.finding.reference_box if each.reference == witness else None,
            severity=max(x.finding.severity for x in (each, *restated)),
            blamed=vote.blamed_for(each, turned[each]),
            restates=tuple((x.subject, x.index) for x in restated),
        )
        for each, restated in _restatements(forward, turned, witness).items()
        if restated or not any(map(each.has_element_of, kept))
    ]
    return Comparison(
        reference=witness,
        subject=vote.first,
        verdict=Verdict.DIFFER,
        scores=next(each.scores for each in firsts if each.subject == witness),
        findings=tuple(sorted(findings, key=lambda each: -each.severity)),
        masks=further[witness, vote.first].masks,
    )


@dataclass(frozen=True)
class _Found:
    """A finding, in its comparison."""

    reference: str
    subject: str
    index: int
    finding: Finding = field(compare=False)

    def has_element_of(self, other: "_Found") -> bool:
        return self.finding.selector == other.finding.selector

    def is_same_as(self, other: "_Found") -> bool:
        return self.has_element_of(other) and self.finding.kind.is_like(other.finding.kind)

    def may_include(self, other: "_Found") -> bool:
        """Of the elements that a finding counts, it names only the first."""
        return self.finding.count > 1 and self.finding.kind.is_like(other.finding.kind)

    def is_near(self, other: "_Found") -> bool:
        """Boxes of one view are compared if there are any. What has no box is everywhere."""
        own, others = (_boxes(x.finding, x.reference, x.subject) for x in (self, other))
        pairs = [(own[view], others[view]) for view in own.keys() & others.keys()]
        pairs = pairs or list(itertools.product(own.values(), others.values()))
        return self.has_element_of(other) or not pairs or any(_overlap(*each) for each in pairs)


class _Vote:
    def __init__(self, firsts: Sequence[Comparison], further: Mapping[Pair, Comparison]) -> None:
        self.first, self._firsts = firsts[0].reference, firsts
        self._all = {**further, **{(each.reference, each.subject): each for each in firsts}}
        self._differing = [each.subject for each in firsts if each.verdict is Verdict.DIFFER]
        self.findings = [x for view in self._differing for x in self._between(self.first, view)]
        self._disputed = {
            frozenset(views): set(self._disputed_by(*views))
            for views in itertools.combinations(self._differing, 2)
        }

    def majority_for(self, found: _Found) -> list[str]:
        """The views that agree against the first on it, if they are a majority."""
        view = found.reference if found.subject == self.first else found.subject
        agreeing = [x for x in self._differing if x == view or self._agrees(x, view, found)]
        return agreeing if _is_majority(len(agreeing), self._firsts) else []

    def blamed_for(self, found: _Found, majority: list[str]) -> tuple[str, ...]:
        """The first view, and those that are like it there."""
        others = (x.subject for x in self._firsts if _votes(x) and x.subject not in majority)
        alike = (x for x in others if not any(map(found.is_near, self._between(self.first, x))))
        return self.first, *alike

    def _agrees(self, voter: str, view: str, found: _Found) -> bool:
        """Whether the voter is as `view` is, where that differs from the first."""
        across = self._all[view, voter], self._all[voter, view]
        disputed = self._disputed[frozenset((view, voter))]
        if found in disputed or any(not _votes(each) or each.unlisted for each in across):
            return False
        own = (each for each in self._between(self.first, voter) if each not in disputed)
        drift = self._between(self.first, voter, minor=True)
        # Where the two differ in something else, it takes the same finding to agree on this.
        is_contested = any(map(found.is_near, self._between(view, voter)))
        confirms = found.is_same_as if is_contested else found.is_near
        if any(map(confirms, own)) or any(map(found.is_same_as, drift)):
            return True
        # It says nothing of this place. That is agreement only if the two are alike all over.
        return not (
            self._between(view, voter)
            or any(map(found.is_same_as, self._between(view, voter, minor=True)))
            or any(_is_masked(found, each) for each in across)
        )

    def _disputed_by(self, a: str, b: str) -> Iterator[_Found]:
        """The findings against the first view that may come from a difference between these two."""
        pool = [*self._between(self.first, a), *self._between(self.first, b)]
        reported = [each for each in pool if each.reference == self.first]
        for across in self._between(a, b):
            tests = (across.is_same_as, across.has_element_of)
            if test := next((x for x in tests if any(map(x, reported))), None):
                alike = (x for x in pool if x.finding.group == across.finding.group)
                yield from (*filter(test, pool), *(x for x in alike if x.may_include(across)))
            else:  # No finding names it, so any around it may hide it.
                yield from (x for x in pool if x.is_near(across) or x.may_include(across))

    def _between(self, a: str, b: str, *, minor: bool = False) -> list[_Found]:
        """In both directions."""
        comparisons = filter(None, (self._all.get((a, b)), self._all.get((b, a))))
        return [
            _Found(each.reference, each.subject, index, finding)
            for each in comparisons
            for index, finding in enumerate(each.minor if minor else each.findings)
        ]


def _restatements(
    forward: list[_Found], turned: dict[_Found, list[str]], witness: str
) -> dict[_Found, list[_Found]]:
    """The witness's `turned` findings, each with the `forward` ones that it restates.

    Another view's is added only for what those leave unsaid. `turned` gives each one's majority.
    """
    chosen = {each: list[_Found]() for each in turned if each.reference == witness}

    def first_of(*candidates: Iterable[_Found]) -> _Found | None:
        return next(itertools.chain(*candidates), None)

    rest = []
    for each in forward:
        if match := first_of(filter(each.is_same_as, chosen), filter(each.has_element_of, chosen)):
            chosen[match].append(each)
        else:
            rest.append(each)
    for each in rest:
        free = [x for x, some in chosen.items() if all(y.subject != each.subject for y in some)]
        free = [x for x in free if each.subject in turned[x]]
        if match := first_of(filter(each.is_near, free), filter(each.has_element_of, turned), free):
            chosen.setdefault(match, []).append(each)
    return chosen


def _votes(comparison: Comparison) -> bool:
    """A view that has failed, or was not checked in full, has no say."""
    return comparison.verdict in (Verdict.DIFFER, Verdict.MATCH)


def _is_majority(views: int, firsts: Sequence[Comparison]) -> bool:
    return 2 * views > 1 + sum(map(_votes, firsts))


def _is_masked(found: _Found, comparison: Comparison) -> bool:
    own = _boxes(found.finding, found.reference, found.subject).values()
    views = comparison.reference, comparison.subject
    masks = (box for mask in comparison.masks for box in _boxes(mask, *views).values())
    return any(_overlap(*each) for each in itertools.product(own, masks))


def _boxes(marked: Finding | Mask, reference: str, subject: str) -> dict[str, Box]:
    boxes = {reference: marked.reference_box, subject: marked.subject_box}
    return {view: box for view, box in boxes.items() if box}


def _overlap(a: Box, b: Box) -> bool:
    is_across = a.x < b.x + b.width and b.x < a.x + a.width
    return is_across and a.y < b.y + b.height and b.y < a.y + a.height
