"""What a replay's findings are put down to, and when it is blank."""

import pytest
from msgspec.structs import replace

from rendler.compare.captures import compare_captures
from rendler.model.captures import Capture, Match, Resource, ScriptError
from rendler.model.findings import FindingKind, Verdict
from rendler.model.reasons import Why
from tests.support.stored_captures import BLOBS, capture_of

PAGE = "<h1>Prices</h1><p>One apple for a penny</p>"
EMPTIED = "<h1>Prices</h1>"
RECOLOURED = '<h1 style="color: red">Prices</h1><p>One apple for a penny</p>'
BOX = '<div style="width: 100px; height: 100px; background: red"></div>'
RING = "width: 40px; height: 40px; border: 4px solid red; border-radius: 50%"


def replayed(before, after, *lacking, ignore=(), **fields):
    """Each of `lacking` is a path and a type. Without `before`, the crawl stored nothing."""
    subject = capture_of(after)
    resources = [replace(each, match=Match.EXACT) for each in subject.resources]
    resources += [
        Resource(subject.url + path, type_, 404, Why.NOT_ARCHIVED, Match.MISSING)
        for path, type_ in lacking
    ]
    subject = replace(subject, resources=tuple(resources), **fields)
    reference = capture_of(before) if before else Capture(view="crawl", url=subject.url)
    return compare_captures([reference], [subject], BLOBS.__getitem__, ignore)[0]


def rules(comparison):
    return [each.rule for each in comparison.findings]


def test_missing_data_is_named_after_the_content_that_is_gone():
    damage, data = replayed(PAGE, EMPTIED, ("api/prices", "fetch")).findings
    assert (damage.rule, data.rule) == ("missing", "not-archived")
    assert data.severity < damage.severity
    assert damage == replayed(PAGE, EMPTIED).findings[0]


def test_ignoring_missing_data_does_not_hide_the_damage():
    comparison = replayed(PAGE, EMPTIED, ("api/prices", "fetch"), ignore=[FindingKind.RESOURCE])
    assert (comparison.verdict, rules(comparison)) == (Verdict.DIFFER, ["missing"])


@pytest.mark.parametrize(
    "lacking", [("_private/browser/stats", "fetch"), ("v2/telemetry?a=1", "fetch"), ("x", "other")]
)
def test_a_missing_report_explains_nothing(lacking):
    assert rules(replayed(PAGE, EMPTIED, lacking)) == ["missing"]


def test_missing_data_does_not_explain_another_colour():
    assert rules(replayed(PAGE, RECOLOURED, ("api/prices", "fetch"))) == ["text-colour"]


def test_missing_data_is_not_named_for_what_a_missing_script_explains():
    findings = replayed(PAGE, EMPTIED, ("api/prices", "fetch"), ("app.js", "script")).findings
    assert [each.noun for each in findings if each.missing_url] == ["script"]


def test_a_stylesheet_that_does_not_apply_is_blamed_for_nothing():
    subject = capture_of(RECOLOURED)
    url = f"{subject.url}print.css"
    assert rules(replayed(PAGE, RECOLOURED, ("print.css", "stylesheet"), unused=(url,))) == [
        "text-colour"
    ]
    live = replace(subject, resources=(Resource(url, "stylesheet", 404),))
    for unused, first in ((), "failed-resource"), ((url,), "text-colour"):
        sides = [capture_of(PAGE)], [replace(live, unused=unused)]
        assert rules(compare_captures(*sides, BLOBS.__getitem__)[0])[0] == first


def test_a_page_with_only_a_coloured_box_is_not_blank():
    assert replayed(BOX, BOX).verdict is Verdict.MATCH
    assert replayed(None, BOX).verdict is Verdict.CLEAN


@pytest.mark.parametrize(
    "style",
    ["", "height: 90vh; background: navy", "height: 99px; background: #eee", RING],
    ids=["nothing", "backdrop", "skeleton", "spinner"],
)
def test_a_page_with_only_a_placeholder_is_blank(style):
    assert rules(replayed(None, f'<div style="{style}"></div>')) == ["blank"]


def test_a_coloured_box_is_no_content_where_a_script_or_its_data_has_failed():
    assert rules(replayed(None, BOX, script_errors=(ScriptError("TypeError"),))) == ["blank"]
    assert rules(replayed(None, BOX, ("api/prices", "fetch"))) == ["blank", "not-archived"]
