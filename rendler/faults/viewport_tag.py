"""A page that does not tell phones how wide to lay it out."""

import re
from collections.abc import Iterator

from rendler.browser.faults.evidence import Evidence, Proof, Suspicion
from rendler.compare.api import Change, Finding
from rendler.compare.rules import faults as rules
from rendler.model.views import Viewport

_WIDEST_PHONE = 600  # px
_WIDTH_WITHOUT_TAG = 980  # px, in Safari and Chrome
_FITS = re.compile(r"\b(width|initial-scale)\s*=", re.I)
_FIXED_WIDTH = re.compile(r"\bwidth\s*=\s*(\d{1,5})", re.I)


def viewport_tag_faults(evidence: Evidence, viewport: Viewport) -> Iterator[tuple[Finding, bool]]:
    """Each with whether it is minor. It is in a narrow window, which does not shrink the page."""
    first, last = evidence.widths
    is_phone = viewport.device.is_phone if viewport.device else first <= _WIDEST_PHONE
    if is_phone and _lacks_tag(evidence):
        widths = (viewport.width,) * 2 if viewport.device else (first, min(last, _WIDEST_PHONE))
        tag = Change("viewport", None, evidence.head.viewport_tag)
        is_minor = not viewport.device and first == last
        yield rules.SHRUNK.finding(tag, severity=0.7, widths=widths), is_minor


def fits_a_phone(proof: Proof, evidence: Evidence) -> bool:
    """Whether it overflows a narrow window, but not the width that a phone would give this page."""
    is_sideways = proof.suspect.suspicion is Suspicion.SIDEWAYS and not proof.screen
    fits = proof.width + proof.suspect.amount <= _WIDTH_WITHOUT_TAG
    return is_sideways and fits and _lacks_tag(evidence)


def _lacks_tag(evidence: Evidence) -> bool:
    tag = evidence.head.viewport_tag or ""
    fixed = _FIXED_WIDTH.search(tag)
    return int(fixed[1]) > _WIDEST_PHONE if fixed else not _FITS.search(tag)
