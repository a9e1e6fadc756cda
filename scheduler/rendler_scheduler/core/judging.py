"""From one page's captures to its comparisons, with the retakes that these need.

A view is rendered again for three reasons. A comparison that finds something asks for another take
of each side, to tell noise from change, and is made again if that shows anything new. A first take
that lacks what a later one has, such as a script that failed once, is replaced. And where machines
differ in fonts or browser versions, two renders that ran at once may come out unlike: one is then
replaced by a render on a machine like the other's.

Last, if most browsers differ from the first, further comparisons tell whether it is the odd one
out. Only their blame is recorded, with the outcome, so a resumed run makes them again.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from rendler.compare import odd_one_out
from rendler.model.captures import Capture
from rendler.model.findings import Comparison
from rendler.model.pages import Found, PageRecord
from rendler.model.plan import ATTEMPTS, MAX_TAKES, Plan
from rendler.model.takes import are_alike, is_less_complete, is_worth_retaking
from rendler.model.views import RenderEnvironment, Side, View
from rendler.web import urls
from rendler_executors.messages import Kind
from rendler_scheduler.core import verdicts
from rendler_scheduler.core.causes import with_restated_causes
from rendler_scheduler.core.events import Forget, Record
from rendler_scheduler.core.jobs import Job

# A machine's environment is known after its first capture, so few replacements can miss.
_REPLACEMENTS_PER_PAIR = 8
Pair = tuple[View, View]
Steps = Iterator[Job | Record | Forget]


@dataclass(slots=True)
class Judging:
    record: PageRecord
    plan: Plan
    pairs: tuple[Pair, ...]
    can_render: Callable[[str, RenderEnvironment], bool]
    _begun: set[View] = field(default_factory=set)
    _comparing: set[Pair] = field(default_factory=set)
    _takes_wanted: dict[Pair, int] = field(default_factory=dict)
    # A comparison that awaits a take, and how many more it wants if that shows nothing new.
    _provisional: dict[Pair, tuple[Comparison, int]] = field(default_factory=dict)
    _retaking: set[View] = field(default_factory=set)
    _replacements: int = 0
    _incomplete_takes: Counter[View] = field(default_factory=Counter)
    _further: dict[odd_one_out.Pair, Comparison] = field(default_factory=dict)

    @property
    def is_complete(self) -> bool:
        return self._is_compared and not self._comparing

    @property
    def _is_compared(self) -> bool:
        is_captured = len(self.record.captures) == len(self.plan.views)
        return is_captured and len(self.record.comparisons) >= len(self.pairs)

    def first_renders(self) -> Steps:
        """Those that can begin now. A reference that may reuse its subject's capture awaits it."""
        record = self.record
        for view in self.plan.views:
            crawl, job = record.crawls[view.side], self._first_render(view)
            if view in self._begun or view.label in record.captures:
                continue
            if crawl.found is not Found.PAGE:
                capture = Capture(view=view.label, url=crawl.url, error=crawl.reason, why=crawl.why)
                yield from self.captured(view, capture)
            elif not self._awaits_subject(job):
                self._begun.add(view)
                yield job

    def _awaits_subject(self, job: Job) -> bool:
        subject = self.record.crawls[Side.SUBJECT]
        return (
            job.view.side is Side.REFERENCE is self.plan.reusing_side
            and subject.found is Found.PAGE
            and urls.path(subject.url) == urls.path(job.url)
            and job.partners[0].label not in self.record.captures
        )

    def _first_render(self, view: View) -> Job:
        partners = tuple(a if b == view else b for a, b in self.pairs if view in (a, b))
        return Job(Kind.RENDER, self.record, view, partners=partners)

    def captured(self, view: View, capture: Capture) -> Steps:
        capture = verdicts.with_the_crawls_failures(capture, self.record.crawls[view.side])
        if capture.take == 1:
            self.record.captures[view.label] = capture
        else:
            self.record.retakes.setdefault(view.label, []).append(capture)
            self._retaking.discard(view)
        yield Record(self.record.page.id, capture)

    def compared(self, pair: Pair, comparison: Comparison, more_takes: int = 0) -> Steps:
        self._comparing.discard(pair)
        takes = self._takes_wanted.get(pair, 1)
        if pair not in self.pairs:
            self._further[pair[0].label, pair[1].label] = comparison
        elif more_takes and takes < MAX_TAKES and not all(map(self._is_stored, pair)):
            self._takes_wanted[pair] = takes + 1
            self._provisional[pair] = comparison, more_takes - 1
        else:
            comparison = verdicts.with_portable_why(comparison, self.record.page)
            self.record.comparisons[pair[0].label, pair[1].label] = comparison
            yield Record(self.record.page.id, comparison)

    def advance(self) -> Steps:
        """Whatever can be done now for each pair."""
        record = self.record
        for pair in self.pairs:
            reference, subject = pair
            key = (reference.label, subject.label)
            ready = all(label in record.captures for label in key)
            if not ready or key in record.comparisons or pair in self._comparing:
                continue
            if comparison := verdicts.without_comparing(record, reference, subject, self.plan):
                yield from self.compared(pair, comparison)
            elif incomplete := next(filter(self._has_incomplete_first_take, pair), None):
                if incomplete not in self._retaking and not any(
                    incomplete in x for x in self._comparing
                ):
                    self._incomplete_takes[incomplete] += 1
                    yield from self._replace(self._first_render(incomplete))
            elif job := self._replacement(reference, subject):
                self._replacements += 1
                yield from self._replace(job)
            elif short := [view for view in pair if self._lacks_a_take(view, pair)]:
                yield from (self._retake(view) for view in short if view not in self._retaking)
            elif (provisional := self._provisional.pop(pair, None)) and self._is_steady(pair):
                yield from self.compared(pair, *provisional)
                yield from self.advance()
            else:
                self._comparing.add(pair)
                yield Job(Kind.COMPARE, record, subject, reference)
        if self._is_compared and not (self._comparing or self._further):
            yield from self._compare_further()

    def blame(self) -> Steps:
        """Once it is complete."""
        for firsts in self._firsts():
            if comparison := odd_one_out.blame(firsts, self._further):
                yield Record(self.record.page.id, with_restated_causes(comparison, firsts))

    def _compare_further(self) -> Steps:
        for firsts in self._firsts():
            for labels in odd_one_out.pairs_to_compare(firsts):
                views = {view.label: view for view in self.plan.views}
                reference, subject = (views[label] for label in labels)
                self._comparing.add((reference, subject))
                yield Job(Kind.COMPARE, self.record, subject, reference)

    def _firsts(self) -> Iterable[list[Comparison]]:
        """The comparisons of each reference."""
        firsts: dict[View, list[Comparison]] = {}
        for a, b in self.pairs:
            firsts.setdefault(a, []).append(self.record.comparisons[a.label, b.label])
        return firsts.values()

    def _replace(self, job: Job) -> Steps:
        record, label = self.record, job.view.label
        self._begun.add(job.view)
        del record.captures[label]
        record.comparisons = {key: x for key, x in record.comparisons.items() if label not in key}
        self._provisional.clear()
        yield Forget(record.page.id, label)
        yield job

    def _has_incomplete_first_take(self, view: View) -> bool:
        first, *later = self.record.takes(view)
        return self._incomplete_takes[view] < ATTEMPTS and any(
            is_less_complete(first, x) for x in later
        )

    def _is_steady(self, pair: Pair) -> bool:
        return all(are_alike(self.record.takes(view)) for view in pair)

    def _is_stored(self, view: View) -> bool:
        return self.plan.is_stored(view.side)

    def _lacks_a_take(self, view: View, pair: Pair) -> bool:
        takes = self.record.takes(view)
        wanted = max(self._takes_wanted.get(pair, 1), 1 + is_worth_retaking(takes[0]))
        return len(takes) < wanted and not self._is_stored(view)

    def _retake(self, view: View) -> Job:
        self._retaking.add(view)
        take = len(self.record.takes(view)) + 1
        return Job(Kind.RENDER, self.record, view, partners=(view,), take=take)

    def _replacement(self, reference: View, subject: View) -> Job | None:
        """The render that would make two captures alike, if they are not and a machine can."""
        record = self.record
        if self._replacements >= _REPLACEMENTS_PER_PAIR * len(self.pairs):
            return None
        in_use = {view.label for pair in (*self._comparing, *self._takes_wanted) for view in pair}
        in_use |= {*record.retakes, *(label for key in record.comparisons for label in key)}
        for view, partner in ((subject, reference), (reference, subject)):
            job = Job(Kind.RENDER, record, view, partners=(partner,))
            is_free = view.label not in in_use and not self._is_stored(view)
            is_unlike = not job.environment.is_like(record.captures[view.label].environment)
            if is_free and is_unlike and self.can_render(view.browser.label, job.environment):
                return job
        return None
