"""--format xml-zip: SCAPE's browser-shots results, a file for each comparison, as C3PO reads them.

C3PO takes a confronter's children by position, and ignores the elements that it does not know.
"""

import itertools
import zipfile
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from msgspec.structs import replace

from rendler.common.wording import printable
from rendler.model.blame import reported
from rendler.model.findings import Comparison, Verdict
from rendler.model.views import View
from rendler.report.reviewed import Reviewed, reviewed_pages
from rendler.store.files import replacing
from rendler.store.review import Review, Signoff
from rendler.store.run import Run

_DECLARATION = b'<?xml version="1.0" encoding="UTF-8"?>\n'
_LEAST = 0.01  # 0 itself means undecided


def write_xml_zip(run: Run, target: Path) -> None:
    numbers = itertools.count(1)
    has_sizes = len({view.viewport for view in run.plan.views}) > 1
    all_names = {view.label: _name(view, has_sizes) for view in run.plan.views}
    pairs = [(a.label, b.label) for a, b in run.plan.pairs()]
    with (
        Review(run.folder) as review,
        replacing(target) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        signoff = review.signoff
        for page in reviewed_pages(run, review):
            record = run.record(run.page(page.summary.page))
            found = reported(record)
            for pair in dict.fromkeys([*pairs, *record.comparisons]):
                if comparison := record.comparisons.get(pair):
                    own = [each.finding for each in found if each.comparison is comparison]
                    shown = replace(comparison, findings=tuple(own))
                    names = [all_names[label] for label in pair]
                    root = _result(page, shown, _score(comparison), names, signoff)
                    content = _DECLARATION + tostring(root, encoding="utf-8") + b"\n"
                    archive.writestr(f"result-{next(numbers)}.xml", content)


def _name(view: View, has_sizes: bool) -> str:
    """It becomes the name of a property in C3PO."""
    return view.browser.label + f"-{view.viewport}" * has_sizes


def _score(comparison: Comparison) -> float:
    if comparison.verdict is Verdict.DIFFER:
        return -max([_LEAST, *(each.severity for each in comparison.findings)])
    if comparison.verdict.is_sound:
        pixels = comparison.scores.screenshot
        return 1 if pixels is None else max(_LEAST, pixels)
    return 0


def _result(
    page: Reviewed, comparison: Comparison, score: float, names: list[str], signoff: Signoff | None
) -> Element:
    root = Element("comparisonResult", baseurl=printable(page.summary.url))
    _add(root, "browser_desc", names[0])
    _add(root, "browser_id", "not used")
    confronter = SubElement(root, "confronter")
    _add(confronter, "browser_desc", names[1])
    _add(confronter, "browser_id", "not used")
    _add(confronter, "score", f"{score:.4f}")
    views = {"reference": comparison.reference, "subject": comparison.subject}
    _add(root, "verdict", comparison.verdict, **views, reason=comparison.reason)
    for tag, findings in (("finding", comparison.findings), ("minor", comparison.minor)):
        for each in findings:
            _add(root, tag, each.message, kind=each.kind, selector=each.selector)
    rating = signoff.rating if signoff else None
    review = _add(root, "review", "", state=page.standing.state, rating=rating)
    for note in page.notes:
        _add(review, "note", note.text, author=note.author, time=note.time)
    indent(root)
    return root


def _add(parent: Element, tag: str, text: str, **attributes: str | None) -> Element:
    given = {name: printable(value) for name, value in attributes.items() if value}
    child = SubElement(parent, tag, given)
    child.text = printable(text)
    return child
