"""--format xml-zip: SCAPE's browser-shots results, a file for each comparison, as C3PO reads them.

C3PO takes a confronter's children by position, and ignores the elements that it does not know.
A view that is checked by itself is its own confronter.
"""

import itertools
import zipfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from msgspec.structs import replace

from rendler.common.wording import printable
from rendler.model.blame import reported, reported_faults, reported_outcomes
from rendler.model.causes import message_of
from rendler.model.faults import Faults
from rendler.model.findings import Comparison, Finding, Verdict
from rendler.model.pages import PageRecord
from rendler.model.plan import Plan
from rendler.model.views import View
from rendler.report.reviewed import Reviewed, reviewed_pages
from rendler.report.sources import can_pass
from rendler.store.files import replacing
from rendler.store.review import Review, Signoff
from rendler.store.run import Run

_DECLARATION = b'<?xml version="1.0" encoding="UTF-8"?>\n'
_LEAST = 0.01  # 0 itself means undecided


def write_xml_zip(run: Run, target: Path) -> None:
    numbers = itertools.count(1)
    has_settings = len({view.setting for view in run.plan.views}) > 1
    all_names = {view.label: _name(view, has_settings) for view in run.plan.views}
    with (
        Review(run.folder) as review,
        replacing(target) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        signoff = review.signoff
        for page in reviewed_pages(run, review):
            record = run.record(run.page(page.summary.page))
            found = reported(record)
            for comparison, faults in _comparisons(record, run.plan):
                own = [each.finding for each in found if each.comparison is comparison]
                shown = replace(comparison, findings=tuple(own))
                names = [all_names[comparison.reference], all_names[comparison.subject]]
                root = _result(page, shown, faults, _score(comparison, faults), names, signoff)
                content = _DECLARATION + tostring(root, encoding="utf-8") + b"\n"
                archive.writestr(f"result-{next(numbers)}.xml", content)


def _comparisons(record: PageRecord, plan: Plan) -> Iterator[tuple[Comparison, Faults]]:
    """Each with the faults of its views."""

    def faults_in(*views: str) -> Faults:
        return Faults(*([x for x in some if x.view in views] for some in faults))

    faults, pairs = reported_faults(record, plan), [(a.label, b.label) for a, b in plan.pairs()]
    made = [x for x in dict.fromkeys([*pairs, *record.comparisons]) if x in record.comparisons]
    yield from ((record.comparisons[pair], faults_in(*pair)) for pair in made)
    for view, end in reported_outcomes(record, plan).items():
        own = faults_in(view)
        if not any(view in pair for pair in made) and (can_pass(plan) or any(own)):
            verdict = Verdict.BROKEN if own.counted else end.verdict
            yield Comparison(reference=view, subject=view, verdict=verdict, reason=end.reason), own


def _name(view: View, has_settings: bool) -> str:
    """It becomes the name of a property in C3PO."""
    return view.browser.label + f"-{view.setting.replace(' ', '-')}" * has_settings


def _score(comparison: Comparison, faults: Faults) -> float:
    if comparison.verdict is Verdict.DIFFER or faults.counted:
        found = (*comparison.findings, *(each.finding for each in faults.counted))
        return -max([_LEAST, *(each.severity for each in found)])
    if comparison.verdict.is_sound:
        pixels = comparison.scores.screenshot
        return 1 if pixels is None else max(_LEAST, pixels)
    return 0


def _result(
    page: Reviewed,
    comparison: Comparison,
    faults: Faults,
    score: float,
    names: list[str],
    signoff: Signoff | None,
) -> Element:
    root = Element("comparisonResult", baseurl=printable(page.summary.url))
    _add(root, "browser_desc", names[0])
    _add(root, "browser_id", "not used")
    confronter = SubElement(root, "confronter")
    _add(confronter, "browser_desc", names[1])
    _add(confronter, "browser_id", "not used")
    _add(confronter, "score", f"{score:.4f}")
    views = {"reference": comparison.reference, "subject": comparison.subject}
    state = page.summary.state_name or None
    _add(root, "verdict", comparison.verdict, **views, reason=comparison.reason, state=state)
    for tag, findings in (("finding", comparison.findings), ("minor", comparison.minor)):
        for each in findings:
            _add_finding(root, tag, each)
    for tag, some in (("fault", faults.counted), ("minor", faults.minor)):
        for each, view, _ in some:
            where = {"view": view, "widths": " ".join(map(str, each.widths or ()))}
            _add_finding(root, tag, each, **where)
    rating = signoff.rating if signoff else None
    review = _add(root, "review", "", state=page.standing.state, rating=rating)
    for note in page.notes:
        _add(review, "note", note.text, author=note.author, time=note.time)
    indent(root)
    return root


def _add_finding(parent: Element, tag: str, finding: Finding, **more: str) -> None:
    cause = message_of(finding.cause) if finding.cause else None
    _add(
        parent,
        tag,
        finding.message,
        kind=finding.kind,
        selector=finding.selector,
        cause=cause,
        **more,
    )


def _add(parent: Element, tag: str, text: str, **attributes: str | None) -> Element:
    given = {name: printable(value) for name, value in attributes.items() if value}
    child = SubElement(parent, tag, given)
    child.text = printable(text)
    return child
