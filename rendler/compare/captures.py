"""From two sides' takes to a comparison. The first takes are judged; later ones show the noise."""

from collections.abc import Collection, Sequence

from rendler.compare.findings.grouping import layout_score
from rendler.compare.judge import Judge, Read
from rendler.compare.rules.brief_text import brief_text_findings
from rendler.compare.rules.replay import audited
from rendler.compare.rules.resources import with_causes
from rendler.compare.rules.scrolled_text import scrolled_text_findings
from rendler.compare.text_score import text_score
from rendler.model.captures import Capture
from rendler.model.findings import Comparison, Finding, FindingKind, Scores, Verdict
from rendler.model.reasons import Explanation, Why

_MOST_MASKS = 100


def compare_captures(
    references: Sequence[Capture],
    subjects: Sequence[Capture],
    read: Read,
    ignore: Collection[FindingKind] = (),
    *,
    audits_reference: bool = False,
) -> tuple[Comparison, bool]:
    """Also says whether another take of each side could change the verdict.

    A reference that an archive has stored may lack its picture, its text or its VDOM.
    """
    reference, subject = references[0], subjects[0]
    judge = Judge(references, subjects, read)
    judgement = judge.judge()
    unpictured = list(brief_text_findings(references, subjects, read))
    if not _without(ignore, judgement.findings) and reference.vdom:
        sides = (references, lambda: judge.outline(0)), (subjects, lambda: judge.outline(1))
        unpictured += scrolled_text_findings(*sides, read)
    judgement.findings += unpictured
    findings = with_causes(judgement.findings, reference, subject)
    for side, capture in ((1, subject), (0, reference))[: 1 + audits_reference]:
        if any(each.match for each in capture.resources) and capture.text:
            findings = audited(findings, capture, read(capture.text).decode(), judge.outline(side))
    findings = _without(ignore, findings)

    verdict, reason = Verdict.DIFFER if findings else Verdict.MATCH, None
    if not findings and (late := next((x for x in (reference, subject) if x.unfinished), None)):
        cause = Explanation.of(late.unfinished, late.why_unfinished)
        verdict, reason = Verdict.UNCHECKED, Why.UNFINISHED(cause)
    elif not findings and (judgement.is_noisy or reference.cut or subject.cut):
        verdict, reason = Verdict.UNCHECKED, Why.NOISY() if judgement.is_noisy else Why.CUT_OFF()
    elif not findings and not (reference.image or judge.texts):
        verdict, reason = Verdict.CLEAN, Why.ALONE()
    comparison = Comparison(
        reference=reference.view,
        subject=subject.view,
        verdict=verdict,
        scores=Scores(
            judgement.screenshot,
            text_score(*judge.texts) if judge.texts else None,
            layout_score(findings) if reference.vdom and subject.vdom else None,
        ),
        findings=tuple(findings),
        masks=tuple(judgement.masks[:_MOST_MASKS]),
        reason=reason.text if reason else None,
        why=reason.why if reason else None,
    )
    # An advert with few creatives often shows the same one twice.
    could_be_noise = len(subjects) == 1 or judgement.has_swaps or bool(unpictured)
    return comparison, bool(findings and judgement.findings) and could_be_noise


def _without(ignore: Collection[FindingKind], findings: Sequence[Finding]) -> list[Finding]:
    """A resource that is ignored takes its damage with it."""
    causes = {each.group for each in findings if each.kind is FindingKind.RESOURCE in ignore}
    return [each for each in findings if each.kind not in ignore and each.group not in causes]
