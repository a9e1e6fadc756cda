"""What a page has to show: its comparisons, its views by themselves, and pictures of faults."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from rendler.common.wording import listed
from rendler.model.blame import (
    across_views,
    reported_faults,
    reported_outcomes,
    restatements,
    with_views,
)
from rendler.model.faults import Fault
from rendler.model.findings import Comparison, Finding, Outcome, Verdict, worst
from rendler.model.pages import PageRecord
from rendler.model.plan import Plan
from rendler.model.views import Side


class Listed(NamedTuple):
    position: int  # among its comparison's findings
    finding: Finding
    remark: str


class ListedFault(NamedTuple):
    name: str  # of its marks
    label: str  # its number, after those of the findings
    faults: list[Fault]  # one for each of the views that have it
    showing: str  # the key of the one whose pictures have its box
    remark: str

    @property
    def finding(self) -> Finding:
        return self.faults[0].finding

    def is_at(self, view: str, position: int | None) -> bool:
        return any((each.view, each.position) == (view, position) for each in self.faults)


class Picture(NamedTuple):
    """One screen that `lint` has taken of faults."""

    image: str
    width: int
    name: str  # such as "768 px (2)"


@dataclass(frozen=True)
class Showing:
    """A comparison, or a view that nothing is compared with."""

    views: tuple[str, ...]  # the reference first
    comparison: Comparison | None = None
    findings: tuple[Listed, ...] = ()
    restated: tuple[tuple[int, Finding], ...] = ()  # the rest, which are the odd one out's
    majority: str = ""  # if its subject is the odd one out: the browsers that agree, in words
    outcomes: tuple[Outcome, ...] = ()  # of its views by themselves
    faults: tuple[ListedFault, ...] = ()  # of its views, in whichever picture
    minor_faults: tuple[ListedFault, ...] = ()
    picture: Picture | None = None  # in place of the capture's screenshot
    of_panes: bool = False  # with the pictures of the scrolling panes in their place

    @property
    def subject(self) -> str:
        return self.views[-1]

    @property
    def key(self) -> str:
        return self.panes_key if self.of_panes else _key(self.subject, self.picture)

    @property
    def panes_key(self) -> str:
        return f"{self.subject}, panes"

    @property
    def is_cleared(self) -> bool:
        """Whether all that it has found is blamed on the odd one out."""
        has_more = self.findings or (self.comparison and self.comparison.unlisted)
        return bool(self.restated) and not has_more

    @property
    def verdict(self) -> Verdict | None:
        """None where it has none of its own: it is not to blame, or its faults show elsewhere."""
        verdicts = [Verdict.BROKEN] * bool(self.own(self.faults))
        if self.comparison and not self.is_cleared:
            verdicts.append(self.comparison.verdict)
        if not self.picture:
            ends = (each.verdict for each in self.outcomes)
            verdicts += (each for each in ends if not (self.faults and each.is_sound))
        return worst(verdicts) if verdicts else None

    @property
    def reasons(self) -> list[str]:
        ends: list[Comparison | Outcome | None] = [self.comparison, *self.outcomes]
        return list(dict.fromkeys(each.reason for each in ends if each and each.reason))

    def has_box_of(self, finding: Finding) -> bool:
        """For a comparison's finding. The page's screenshot has only the box of its pane."""
        return self.of_panes == bool(finding.pane_boxes)

    def own(self, faults: tuple[ListedFault, ...]) -> list[ListedFault]:
        """Those whose boxes are in its pictures."""
        return [each for each in faults if each.showing == self.key]


def showings(record: PageRecord, plan: Plan) -> list[Showing]:
    pairs = {*((a.label, b.label) for a, b in plan.pairs()), *record.comparisons}
    order, paired = [view.label for view in plan.views], {view for pair in pairs for view in pair}
    bare = [_compared(record, plan, pair) for pair in pairs]
    bare += (Showing((view,)) for view in order if view not in paired)
    bare.sort(key=lambda each: [order.index(view) for view in reversed(each.views)])
    return [each for showing in bare for each in _with_faults(showing, record, plan)]


def _compared(record: PageRecord, plan: Plan, pair: tuple[str, str]) -> Showing:
    comparison, restated = record.comparisons.get(pair), restatements(record)
    own, others, agreeing = [], [], set[str]()
    for index, finding in enumerate(comparison.findings if comparison else ()):
        if (pair[1], index) in restated:
            others.append((index, finding))
        else:
            own.append(Listed(index, finding, _other_side(record, plan, pair[1], finding)))
            agreeing.update(view for view, _ in finding.restates)
    majority = [view.browser.label for view in plan.views if view.label in agreeing]
    return Showing(pair, comparison, tuple(own), tuple(others), listed(majority))


def _other_side(record: PageRecord, plan: Plan, view: str, finding: Finding) -> str:
    """What the majority has, if that is another fault and no lesser one. It may be wrong too."""
    restated = {x: record.comparisons[view, x].findings[index] for x, index in finding.restates}
    worse = {
        other: each.message
        for other, each in restated.items()
        if each.severity >= finding.severity and not each.kind.is_like(finding.kind)
    }
    return with_views(next(iter(worse.values())), worse, plan) if worse else ""


def _with_faults(showing: Showing, record: PageRecord, plan: Plan) -> Iterator[Showing]:
    """It, and then one for each picture of its faults."""

    def entry(same: list[Fault], name: str, label: str) -> ListedFault:
        key = _key(showing.subject, pictures.get(same[0].finding.image))
        is_in_one = len(same) < len(subjects)
        return ListedFault(name, label, same, key, f"Only in {same[0].view}." * is_in_one)

    subjects = [view.label for view in plan.subject_views if view.label in showing.views]
    counted, minor = (
        across_views(each for each in some if each.view in subjects)
        for some in reported_faults(record, plan)
    )
    pictures = _pictures([same[0].finding for same in (*counted, *minor)])
    number = len(showing.findings) + 1
    first_minor = len(showing.comparison.minor) if showing.comparison else 0
    outcomes = reported_outcomes(record, plan)
    showing = replace(
        showing,
        outcomes=tuple(outcomes[view] for view in subjects if view in outcomes),
        faults=tuple(entry(x, f"fault-{n}", str(number + n)) for n, x in enumerate(counted)),
        minor_faults=tuple(
            entry(x, f"minor-{n}", "minor") for n, x in enumerate(minor, first_minor)
        ),
    )
    yield showing
    if any(each.finding.pane_boxes for each in showing.findings):
        yield replace(showing, of_panes=True)
    yield from (replace(showing, picture=each) for each in pictures.values())


def _pictures(faults: list[Finding]) -> dict[str | None, Picture]:
    """By blob, the narrowest first."""
    pictures, at_width = dict[str | None, Picture](), Counter[int]()
    for fault in sorted(faults, key=lambda each: each.worst_width or 0):
        if fault.image and fault.image not in pictures:
            at_width[width := fault.worst_width or 0] += 1
            name = f"{width} px" + f" ({at_width[width]})" * (at_width[width] > 1)
            pictures[fault.image] = Picture(fault.image, width, name)
    return pictures


def _key(view: str, picture: Picture | None) -> str:
    return f"{view} at {picture.name}" if picture else view


def roles(plan: Plan, showing: Showing) -> tuple[str, ...]:
    if showing.picture:
        return (f"At {showing.picture.width} px",)
    if len(showing.views) == 1:
        return ("Replay" if plan.is_qa else "Capture",)
    if Side.REFERENCE not in plan.sides:
        return ("Majority", "Odd one out") if showing.majority else ("Reference", "Subject")
    before = "Crawl" if plan.against_crawl else "Earlier run" if plan.earlier_run else "Reference"
    return before, "Replay" if plan.is_qa else "Subject"
