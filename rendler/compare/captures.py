"""From two captures to a comparison."""

from collections.abc import Callable

from rendler.compare.resources import resource_findings
from rendler.compare.screenshots import compare_screenshots
from rendler.compare.text import text_findings, text_score
from rendler.images import Picture
from rendler.model import Capture, Comparison, Finding, Scores, Verdict

_WORST_FIRST = ("resource", "width", "text", "appearance", "height")


def compare_captures(
    reference: Capture, subject: Capture, read: Callable[[str], bytes]
) -> Comparison:
    """`read` gives a blob's bytes."""
    assert reference.image
    assert subject.image
    exact = reference.look == subject.look
    screenshot = 1.0
    findings: list[Finding] = []
    if reference.image != subject.image:
        before, after = Picture(read(reference.image)), Picture(read(subject.image))
        masks = reference.masks + subject.masks
        masks += () if exact else reference.widgets + subject.widgets
        screenshot, findings = compare_screenshots(before, after, masks, exact=exact)
    damaged = bool(findings) or (screenshot < 1 and not exact)
    findings += resource_findings(reference, subject, damaged=damaged)
    text = None
    if reference.text and subject.text:
        old, new = read(reference.text).decode(), read(subject.text).decode()
        text = text_score(old, new)
        findings += text_findings(old, new)

    verdict, reason = Verdict.DIFFER if findings else Verdict.MATCH, None
    if not findings and (reference.cut or subject.cut):
        verdict = Verdict.UNCHECKED
        reason = "The page is larger than a picture can be. The part in the picture matches."
    return Comparison(
        reference=reference.view,
        subject=subject.view,
        verdict=verdict,
        scores=Scores(screenshot, text),
        findings=tuple(sorted(findings, key=lambda each: _WORST_FIRST.index(each.kind))),
        reason=reason,
    )
