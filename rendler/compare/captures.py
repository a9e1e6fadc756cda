"""From two sides' takes to a comparison. The first takes are judged; later ones show the noise."""

import itertools
import re
from collections.abc import Collection, Sequence

from msgspec.structs import replace

from rendler.common.wording import percent
from rendler.compare.findings.grouping import layout_score
from rendler.compare.findings.messages import worded
from rendler.compare.judge import Judge, Judgement, Read
from rendler.compare.panes import add_pane_findings
from rendler.compare.rules.brief_text import brief_text_findings
from rendler.compare.rules.replay import with_replay_faults
from rendler.compare.rules.resources import with_failed_files, with_failures
from rendler.compare.rules.scrolled_text import scrolled_text_findings
from rendler.compare.suppressions import Suppression
from rendler.compare.text_score import text_score
from rendler.model.approvals import digest
from rendler.model.captures import Capture
from rendler.model.faults import is_of_the_page
from rendler.model.findings import Comparison, Finding, FindingKind, Scores, Verdict
from rendler.model.plan import MAX_TAKES
from rendler.model.reasons import Explanation, Why
from rendler.model.states import State
from rendler.vdom.reader import text_of

IGNORED = Suppression("ignored", "--ignore names its kind, or that of its cause.")
UNLISTED = Suppression("unlisted", "It counts, but the results list only the worst findings.")
UNEXAMINED = Suppression("unexamined", "So much differs that the rest was not examined.")
MOST_FINDINGS = 20  # beside the files that an archive lacks
_MOST_MASKS = 100  # that are shown. All of them apply, and `rendler explain` lists them.


def compare_captures(
    references: Sequence[Capture],
    subjects: Sequence[Capture],
    read: Read,
    ignore: Collection[FindingKind] = (),
    *,
    audits_reference: bool = False,
    state: State | None = None,
) -> tuple[Comparison, int]:
    """Also says how many more takes of each side could show its findings to be noise.

    A reference that an archive has stored may lack its screenshot, its text or its VDOM.
    """
    reference, subject = references[0], subjects[0]
    judge = Judge(references, subjects, read)
    judgement = judge.judge()
    add_pane_findings(judgement, references, subjects, read)
    off_screen = list(brief_text_findings(references, subjects, read))
    if not judge.tolerance.is_exact:  # No pixel shows these, and browsers time slides differently.
        judgement.minor, off_screen = [*off_screen, *judgement.minor], []
    if all(each.kind in ignore for each in judgement.findings) and reference.vdom:
        sides = (references, lambda: judge.outline(0)), (subjects, lambda: judge.outline(1))
        off_screen += scrolled_text_findings(*sides, read)
    judgement.findings += off_screen
    findings = with_failures(judgement.findings, reference, subject)
    for side, capture in [(1, subject), (0, reference)] if audits_reference else [(1, subject)]:
        if any(each.match for each in capture.resources) and capture.text:
            text = read(capture.text).decode()
            findings = with_replay_faults(findings, capture, text, judge.outline(side))
    findings = with_failed_files(_without(ignore, findings))
    if state:
        repeated = [x for x in findings if is_of_the_page(x, state, reference, subject)]
        findings, judgement.minor = (
            [x for x in findings if x not in repeated],
            repeated + judgement.minor,
        )
    findings, unlisted = _listed(findings)
    minor = _without(ignore, judgement.minor)[:MOST_FINDINGS]
    scores = Scores(
        judgement.screenshot,
        text_score(*judge.texts) if judge.texts else None,
        layout_score(findings) if reference.vdom and subject.vdom else None,
    )
    if UNEXAMINED.applies(judgement.is_incomplete, "the page") and findings:
        # A new fault in the rest would change the scores, and so void an approval.
        unlisted.append(digest(percent(scores.screenshot or 0), percent(scores.text or 0)))

    verdict, reason = (
        (Verdict.DIFFER, None)
        if findings
        else _without_findings(reference, subject, judgement, read)
    )
    if verdict is Verdict.MATCH and not (reference.image or judge.texts):
        verdict, reason = Verdict.CLEAN, Why.ALONE()
    comparison = Comparison(
        reference=reference.view,
        subject=subject.view,
        verdict=verdict,
        scores=scores,
        findings=tuple(map(worded, findings)),
        minor=tuple(worded(replace(each, fingerprints=())) for each in minor),
        unlisted=tuple(unlisted),
        masks=tuple(itertools.islice(judgement.masks, _MOST_MASKS)),
        reason=reason.text if reason else None,
        why=reason.why if reason else None,
    )
    wanted = MAX_TAKES if off_screen else judgement.takes_wanted
    return comparison, max(0, wanted - len(subjects)) if findings and judgement.findings else 0


def _without_findings(
    reference: Capture, subject: Capture, judgement: Judgement, read: Read
) -> tuple[Verdict, Explanation | None]:
    if late := next((each for each in (reference, subject) if each.unfinished), None):
        cause = Explanation.of(late.unfinished, late.why_unfinished)
        return Verdict.UNCHECKED, Why.UNFINISHED(cause)
    if judgement.is_noisy or reference.cut or subject.cut:
        return Verdict.UNCHECKED, Why.NOISY() if judgement.is_noisy else Why.CUT_OFF()
    if judgement.is_incomplete:
        return Verdict.UNCHECKED, Why.INCOMPLETE()
    blind = next((each for each in (subject, reference) if each.lacks_backdrop_filters), None)
    if blind and _backdrop_filters(reference, read) != _backdrop_filters(subject, read):
        return Verdict.UNCHECKED, Why.UNDRAWN_FILTER(browser=blind.browser)
    if any(each.acted and each.acted.refused for each in (reference, subject)):
        return Verdict.SKIPPED, Why.NOT_LET_OUT()
    return Verdict.MATCH, None


def _backdrop_filters(capture: Capture, read: Read) -> list[str]:
    dump = text_of(read(capture.vdom)) if capture.vdom else ""
    return sorted(re.findall(r'backdrop-filter: ([^;"]*)', dump))


def _without(ignore: Collection[FindingKind], findings: Sequence[Finding]) -> list[Finding]:
    """If a failed resource is ignored, so are the findings that it has caused."""
    causes = {x.group for x in findings if x.kind is FindingKind.RESOURCE and x.kind in ignore}
    return [
        x
        for x in findings
        if not IGNORED.applies(x.kind in ignore or x.group in causes, x.selector or "", *x.changes)
    ]


def _listed(findings: Sequence[Finding]) -> tuple[list[Finding], list[str]]:
    """The worst ones, and the fingerprints of the rest."""
    listed, unlisted, room = list[Finding](), list[str](), MOST_FINDINGS
    for each in findings:
        room -= 0 if each.missing_url else 1
        if UNLISTED.applies(room < 0 and not each.missing_url, each.selector or "", *each.changes):
            unlisted += each.fingerprints
        else:
            listed.append(each)
    return listed, unlisted
