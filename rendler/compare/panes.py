"""What scrolling panes hold beyond their edges. Their picture is judged like a page's."""

from collections.abc import Sequence

from msgspec.structs import replace

from rendler.compare.judge import Judge, Judgement, Read
from rendler.compare.suppressions import Suppression
from rendler.compare.tolerances import tolerance_for
from rendler.model.captures import Capture, Pane
from rendler.model.findings import Finding, FindingKind
from rendler.model.views import Box

OTHER_PANES = Suppression(
    "other-panes", "Other boxes scroll in each browser, so only their words are compared."
)
WHOLE_PANE = Suppression("whole-pane", "The page's own screenshot shows how large a pane is.")
_MOST_OF = 0.9


def add_pane_findings(
    page: Judgement, references: Sequence[Capture], subjects: Sequence[Capture], read: Read
) -> None:
    firsts = reference, subject = references[0], subjects[0]
    if (
        not (reference.panes_image and subject.panes_image)
        or reference.panes_image == subject.panes_image
    ):
        return
    is_exact = tolerance_for(reference, subject).is_exact
    are_others = [each.name for each in reference.panes] != [each.name for each in subject.panes]
    if OTHER_PANES.applies(are_others and not is_exact, "the page"):
        return
    before, after = (
        [x.of_panes for x in takes if x.panes_image] for takes in (references, subjects)
    )
    panes = Judge(before, after, read).judge()
    is_explained = bool(page.findings) or are_others or not is_exact
    places = {each.group: at for at, each in enumerate(page.findings)}
    for finding in panes.findings:
        is_whole = _is_of_a_whole_pane(finding, reference.panes, subject.panes)
        if WHOLE_PANE.applies(is_whole and is_explained, finding.selector or "", *finding.changes):
            continue
        if (at := places.get(finding.group)) is None:
            page.findings.append(_on_the_page(finding, *firsts))
        else:
            same = page.findings[at]
            fingerprints = tuple(dict.fromkeys(same.fingerprints + finding.fingerprints))
            page.findings[at] = replace(same, fingerprints=fingerprints)
    page.findings.sort(key=lambda each: -each.severity)
    page.takes_wanted = max(page.takes_wanted, panes.takes_wanted)
    page.is_incomplete |= panes.is_incomplete


def _is_of_a_whole_pane(finding: Finding, before: Sequence[Pane], after: Sequence[Pane]) -> bool:
    if finding.kind in (FindingKind.TEXT, FindingKind.COLOR, FindingKind.FONT, FindingKind.IMAGE):
        return False
    sides = [
        (box, panes)
        for box, panes in ((finding.reference_box, before), (finding.subject_box, after))
        if box
    ]
    return not sides or any(
        box.area_in(x.box) > _MOST_OF * x.box.width * x.box.height
        for box, panes in sides
        for x in panes
    )


def _on_the_page(finding: Finding, reference: Capture, subject: Capture) -> Finding:
    def pane_of(box: Box | None, capture: Capture) -> Box | None:
        return box and max(capture.panes, key=lambda each: box.area_in(each.box)).on_page

    return replace(
        finding,
        reference_box=pane_of(finding.reference_box, reference),
        subject_box=pane_of(finding.subject_box, subject),
        pane_boxes=(finding.reference_box, finding.subject_box),
    )
