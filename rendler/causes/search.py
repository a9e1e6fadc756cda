"""One search for causes, in a fresh tab."""

import contextlib
import dataclasses
import functools
from collections.abc import Callable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from rendler.causes.css import subject_of
from rendler.causes.describing import Describer
from rendler.causes.edits import CssEdit, Draft, Edits, declarations_of
from rendler.causes.explaining import Explainer, Explanation
from rendler.causes.harmful import harmful_edits, is_styled
from rendler.causes.page import StyledPage
from rendler.causes.picture_judge import PictureJudge
from rendler.causes.places import Places
from rendler.causes.releases import candidates, compare_releases
from rendler.causes.script_errors import error_behind, own_errors
from rendler.causes.source_maps import Fetch
from rendler.causes.support import ignored_edits, unsupported_edits
from rendler.causes.tab import OutOfTimeError, TrialTab
from rendler.causes.trials import DifferenceTrials, FaultTrials, ForeignFaultTrials, Trials
from rendler.compare.judge import Read
from rendler.model.captures import Capture
from rendler.model.causes import Cause
from rendler.model.findings import Finding
from rendler.model.searches import Dropped, Search
from rendler.web import urls


class TabSearch:
    def __init__(
        self,
        search: Search,
        tab: TrialTab,
        page: StyledPage,
        files: Mapping[str, bytes],
        read: Read,
        fetch: Fetch,
    ) -> None:
        """`files` are what the tab has loaded, by URL."""
        self._search, self._tab, self._page = search, tab, page
        self._judge = None
        if search.comparison and search.other:
            self._judge = PictureJudge(search.comparison, search.own, search.other, read)
        frames = urls.canonical_links(tab.session.traffic.documents())
        self._describer = Describer(page, Places(page, files, frames, fetch))
        self._found: dict[Finding, Callable[[], Cause]] = {}
        self._confirmed: set[Finding] = set()
        self._css_edits: Sequence[CssEdit] = ()  # between releases

    def run(
        self, findings: Sequence[Finding], old_page: StyledPage | None, dropped: Dropped | None
    ) -> None:
        """With the reference's page between releases, and with what this browser drops across."""
        with contextlib.suppress(OutOfTimeError):
            if old_page:
                self._between_releases(findings, old_page)
            elif dropped is not None:
                self._across_browsers(findings, dropped)
            if not self._search.is_of_reference:
                self._of_faults([x for x in findings if is_styled(x) and x not in self._found])

    def causes(self, findings: Sequence[Finding]) -> Iterator[Cause | None]:
        """It may fetch source maps, and needs the tab no more."""
        for finding in findings:
            error = error_behind(finding, *self._sides, has_other_lead=finding in self._found)
            if error and finding not in self._confirmed:
                is_alone = self._search.is_across_browsers and error in own_errors(*self._sides)
                browser = self._search.own.browser if is_alone else None
                yield self._describer.of_script_error(error, browser)
            else:
                yield self._found[finding]() if finding in self._found else None

    def _between_releases(self, findings: Sequence[Finding], old_page: StyledPage) -> None:
        release = compare_releases(old_page, self._page)
        describer = dataclasses.replace(
            self._describer, draft=release.draft, old_page=old_page, old_declarations=release.old
        )
        self._css_edits = release.css
        self._explain(findings, candidates(release, self._tab), describer)

    def _across_browsers(self, findings: Sequence[Finding], dropped: Dropped) -> None:
        search = self._search
        assert search.other
        edits = unsupported_edits(self._page, dropped, search.dropped_by_other)
        ranks = self._tab.ranks({each.blocks for each in declarations_of(edits)})
        applying = tuple(x for x in edits if any(each.blocks in ranks for each in x.removes))
        describer = dataclasses.replace(
            self._describer,
            draft=self._plain_draft,
            browser=search.own.browser,
            other_browser=search.other.browser,
            dropped_by_other=search.dropped_by_other,
        )
        self._explain(findings, applying, describer)
        # Only the worst is worth trials with no lead.
        worst = next((each for each in findings if not each.is_fault), None)
        if worst and worst not in self._confirmed and not own_errors(*self._sides):
            self._of_ignored(worst, describer)

    def _of_ignored(self, finding: Finding, describer: Describer) -> None:
        """It is never confirmed: taking a declaration away can hide what the other has lost."""
        self._tab.undo(())
        near = self._tab.near(finding)
        if edits := ignored_edits(self._page, near, self._tab):
            self._tab.edit(describer.draft, edits)
            trials = self._trials([finding])[finding]
            if edit := trials.first_that_mends(finding, edits):
                self._note(finding, Explanation((edit,), False), describer, near)

    def _explain(self, findings: Sequence[Finding], edits: Edits, describer: Describer) -> None:
        """Each finding gets a quick try before any gets a thorough one."""
        if not edits:
            return
        self._tab.edit(describer.draft, edits)
        near = {each: self._tab.near(each) for each in findings}
        trials = self._trials(findings)
        explainer = Explainer(self._tab, edits, describer.is_scripted)
        for explain in (explainer.quickly, explainer.thoroughly):
            for finding in (each for each in trials if each not in self._confirmed):
                if found := explain(finding, own := trials[finding]):
                    is_whole = isinstance(own, DifferenceTrials) and own.leaves_nothing(found.edits)
                    self._note(finding, found, describer, near[finding], explains_all=is_whole)
                    # The page is then as the reference, which lacks all the faults that count.
                    is_of_release = is_whole and found.is_confirmed and describer.old_page
                    for fault in filter(is_styled, findings if is_of_release else ()):
                        self._note(fault, found, describer, near[fault])

    def _trials(self, findings: Sequence[Finding]) -> dict[Finding, Trials]:
        search, trials = self._search, dict[Finding, Trials]()
        differences = [each for each in findings if not each.is_fault]
        if differences and self._judge:
            trials |= dict.fromkeys(differences, DifferenceTrials(self._tab, self._judge))
        if faults := list(filter(is_styled, findings)):
            kind = ForeignFaultTrials if search.is_of_reference else FaultTrials
            trials |= dict.fromkeys(faults, kind(self._tab, faults))
        return trials

    def _of_faults(self, faults: Sequence[Finding]) -> None:
        if not faults:
            return
        tab, trials = self._tab, FaultTrials(self._tab, faults)
        near = {x: tab.near(x, box) for x in faults if (box := trials.box_of(x))}
        edits = {x: harmful_edits(x, self._page, elements, tab) for x, elements in near.items()}
        tab.edit(self._plain_draft, tuple(each for some in edits.values() for each in some))
        describer = dataclasses.replace(self._describer, draft=self._plain_draft)
        # Where a release's edit has done other harm, it is likelier than any older declaration.
        is_sure = not (self._css_edits and self._found)
        for fault, some in edits.items():
            if edit := trials.first_that_mends(fault, some):
                self._note(fault, Explanation((edit,), is_sure), describer, near[fault])

    def _note(
        self,
        finding: Finding,
        found: Explanation,
        describer: Describer,
        near: Sequence[int],
        *,
        explains_all: bool = False,
    ) -> None:
        self._found[finding] = lambda: replace(
            describer.cause(found.edits, near, confirmed=found.is_confirmed),
            explains_all=explains_all,
            has_rival=self._has_rival(found.edits),
        )
        if found.is_confirmed:
            self._confirmed.add(finding)

    def _has_rival(self, edits: Edits) -> bool:
        """Whether another line could give another page the same finding."""
        own = set(declarations_of(edits))
        if edits[0] in self._css_edits:
            values = {each.value for each in own}
            return any(x.value in values for x in declarations_of(self._css_edits) if x not in own)
        alike = {(x.text, subject_of(x)) for x in own}
        others = (x for sheet in self._page.sheets for x in sheet.declarations if x not in own)
        return any((each.text, subject_of(each)) in alike for each in others)

    @functools.cached_property
    def _plain_draft(self) -> Draft:
        return Draft({number: each.declarations for number, each in enumerate(self._page.sheets)})

    @property
    def _sides(self) -> tuple[Capture, Capture | None]:
        return self._search.own, self._search.other
