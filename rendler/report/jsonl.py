"""result.jsonl: a line per finished page. docs/results.md describes it."""

import codecs
import json
from pathlib import Path

import msgspec
from msgspec.structs import asdict

from rendler.model.blame import Place, Reported, reported, reported_faults, restatements
from rendler.model.captures import Capture
from rendler.model.causes import Cause, message_of
from rendler.model.faults import Fault
from rendler.model.findings import Comparison, Finding
from rendler.model.pages import PageRecord
from rendler.model.plan import Plan
from rendler.model.views import Side
from rendler.report.resources import resource_table
from rendler.store.files import replacing
from rendler.store.run import Run

_Json = dict[str, object]
_AS_ESCAPES = "rendler.json"
_INTERNAL = ("fingerprints", "blamed", "restates", "widths", "worst_width", "image", "path")
_INTERNAL_OF_CAUSE = ("what", "place", "remarks", "is_edit", "group", "explains_all", "has_rival")


def write_jsonl(run: Run, target: Path) -> None:
    with replacing(target) as draft, draft.open("w", encoding="ascii") as file:
        for record in run.finished():
            file.write(ascii_json(line_of(record, run.plan)) + "\n")


def ascii_json(value: object) -> str:
    """All in ASCII, so that no reader takes a page's U+2028 for the end of a line."""
    text = msgspec.json.format(msgspec.json.encode(value), indent=0).decode()
    return text.encode("ascii", _AS_ESCAPES).decode()


def _escape(error: UnicodeError) -> tuple[str, int]:
    """msgspec, which is several times as fast as the json module, writes only UTF-8."""
    assert isinstance(error, UnicodeEncodeError)
    return json.dumps(error.object[error.start : error.end])[1:-1], error.end


codecs.register_error(_AS_ESCAPES, _escape)


def line_of(record: PageRecord, plan: Plan) -> _Json:
    assert record.outcome
    page, crawl = record.page, record.crawls[Side.SUBJECT]
    captures = (record.captures.get(view.label) for view in plan.views)
    comparisons = (record.comparisons.get((a.label, b.label)) for a, b in plan.pairs())
    restated, faults = restatements(record), reported_faults(record, plan)
    return {
        "url": page.url,
        "state": page.state_name or None,
        **({"element": page.state.element} if page.state and page.state.element else {}),
        "reference_url": page.reference_url,
        "redirect": crawl.redirect,
        "title": record.title(plan.views),
        "depth": page.depth,
        **({"timestamp": page.timestamp} if page.timestamp else {}),
        **({"unlinked": plan.is_unlinked(page)} if plan.extra_urls else {}),
        "status": crawl.status,
        "verdict": record.outcome.verdict,
        "reason": record.outcome.reason,
        "links": record.links(plan.subject_views),
        "captures": [_capture(each, record) for each in captures if each],
        "faults": [_fault(each, record) for each in faults.counted],
        "findings": [
            _placed(each.finding, each.comparison) | {"blamed": each.views}
            for each in reported(record)
        ],
        "minor": [
            *(_placed(finding, comparison) for comparison, finding in record.minor()),
            *(_fault(each, record) | {"reference": None} for each in faults.minor),
        ],
        "comparisons": [_comparison(each, restated) for each in comparisons if each],
        **({"resources": _table(record, plan)} if plan.archives else {}),
    }


def _comparison(comparison: Comparison, restated: dict[Place, Reported]) -> _Json:
    def blamed(index: int) -> tuple[str, ...]:
        other = restated.get((comparison.subject, index))
        return other.views if other else (comparison.subject,)

    return asdict(comparison) | {
        "findings": [
            _finding(x) | {"blamed": blamed(n)} for n, x in enumerate(comparison.findings)
        ],
        "minor": list(map(_finding, comparison.minor)),
        "unlisted": bool(comparison.unlisted),
    }


def _placed(finding: Finding, comparison: Comparison) -> _Json:
    """With the views that its two boxes are in."""
    return _finding(finding) | {"view": comparison.subject, "reference": comparison.reference}


def _fault(fault: Fault, record: PageRecord) -> _Json:
    finding = fault.finding
    return _finding(finding) | {
        "view": fault.view,
        "widths": finding.widths,
        "worst_width": finding.worst_width,
        "image": finding.image or record.captures[fault.view].image,
    }


def _finding(finding: Finding) -> _Json:
    fields = {name: value for name, value in asdict(finding).items() if name not in _INTERNAL}
    return fields | {"group": finding.problem, "cause": finding.cause and _cause(finding.cause)}


def _cause(cause: Cause) -> _Json:
    fields = {name: x for name, x in asdict(cause).items() if name not in _INTERNAL_OF_CAUSE}
    support = cause.support and asdict(cause.support) | {"since": dict(cause.support.since)}
    also = list(map(_cause, cause.also))
    return fields | {"support": support, "also": also, "message": message_of(cause)}


def _table(record: PageRecord, plan: Plan) -> _Json:
    return {
        column: {
            kind: {"good": [x.url for x in tally.good], "bad": [x.url for x in tally.bad]}
            for kind, tally in types.items()
        }
        for column, types in resource_table(record, plan).items()
    }


def _capture(capture: Capture, record: PageRecord) -> _Json:
    resources = msgspec.to_builtins(capture.resources)
    for each in resources:
        each.setdefault("error", None)
    return {
        "view": capture.view,
        "redirect": capture.redirect,
        "browser": capture.browser or None,
        "image": capture.image,
        "thumbnail": capture.thumbnail,
        "text": capture.text,
        "vdom": capture.vdom,
        "panes": capture.panes_image,
        "retakes": [each.image for each in record.retakes.get(capture.view, ()) if each.image],
        "cut": capture.cut,
        "reused": capture.reused,
        **({"not_reused": capture.not_reused} if capture.not_reused else {}),
        **({"viewport": str(capture.viewport)} if capture.viewport else {}),
        "masks": capture.masks,
        "resources": resources,
        "script_errors": capture.script_errors,
        "error": capture.error,
    }
