"""--format junit: a test case for each page. The report is red when --check would be."""

from collections import Counter
from pathlib import Path
from tempfile import TemporaryFile
from xml.etree.ElementTree import Element, SubElement, tostring

from rendler.common.wording import listed, printable
from rendler.model.blame import minor_of
from rendler.model.causes import message_of
from rendler.model.findings import Verdict
from rendler.report.check import objections
from rendler.report.reviewed import Reviewed, reviewed_pages
from rendler.report.standing import State
from rendler.store.files import replacing
from rendler.store.review import Review
from rendler.store.run import Run
from rendler.web import urls

_COUNTED = {"failure": "failures", "error": "errors", "skipped": "skipped"}


def write_junit(run: Run, target: Path) -> None:
    counts, names = Counter[str](), Counter[str]()
    # The counts come first in the file, and are known last.
    with Review(run.folder) as review, TemporaryFile() as cases:

        def add(case: Element) -> None:
            counts.update(["tests", *(_COUNTED[x.tag] for x in case if x.tag in _COUNTED)])
            cases.write(b"    " + tostring(case, encoding="utf-8") + b"\n")

        for page in reviewed_pages(run, review):
            name = page.summary.name
            names[name] += 1  # CI servers merge cases of one name.
            add(_case(run, page, name + f" ({names[name]})" * (names[name] > 1)))
        if reasons := objections(run, has_failing=bool(counts["failures"] or counts["errors"])):
            add(_run_case(" Also, ".join(reasons)))
        totals = " ".join(f'{name}="{counts[name]}"' for name in ("tests", *_COUNTED.values()))
        cases.seek(0)
        with replacing(target) as draft, draft.open("wb") as file:
            file.write(b'<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="rendler">\n')
            started = printable(run.started)[:19]
            file.write(f'  <testsuite name="rendler" {totals} timestamp="{started}">\n'.encode())
            if signoff := review.signoff:
                properties = Element("properties")
                for name in ("rating", "description", "author"):
                    value = printable(getattr(signoff, name))
                    SubElement(properties, "property", name=f"review.{name}", value=value)
                file.write(b"    " + tostring(properties, encoding="utf-8") + b"\n")
            file.writelines(cases)
            file.write(b"  </testsuite>\n</testsuites>\n")


def _case(run: Run, page: Reviewed, name: str) -> Element:
    summary, standing, verdict = page.summary, page.standing, page.summary.result.verdict
    host = printable(urls.host(summary.url))
    case = Element("testcase", classname=host, name=printable(name), time="0")
    details = [
        ": ".join(filter(None, [listed(each.views), each.difference.what]))
        + f" ({each.element})" * bool(each.element)
        + " [approved]" * (each in standing.approved)
        + (f" {message_of(each.cause)}" if each.cause else "")
        for each in summary.listed
    ]
    said = [page.decision_line] * (standing.state is not State.UNREVIEWED) + page.note_lines
    if standing.fails:
        message = f"{summary.why} {summary.cause}" if verdict.needs_approval else page.decision_line
        tag = "error" if verdict is Verdict.ERROR else "failure"
        kind = verdict if verdict.needs_approval else State.REJECTED
        SubElement(case, tag, message=printable(message), type=kind.value).text = _lines(details)
    elif verdict is Verdict.SKIPPED and standing.state is not State.APPROVED:
        SubElement(case, "skipped", message=printable(summary.why))
    else:
        said += details
    if summary.result.minor:
        minor = minor_of(run.record(run.page(summary.page)), run.plan)
        said += (f"{listed(views)}: {finding.message} [minor]" for finding, views in minor)
    if said:
        SubElement(case, "system-out").text = _lines(said)
    return case


def _run_case(reason: str) -> Element:
    case = Element("testcase", classname="rendler", name="the run as a whole", time="0")
    SubElement(case, "error", message=printable(reason), type="run")
    return case


def _lines(lines: list[str]) -> str:
    return "\n".join(map(printable, lines))
