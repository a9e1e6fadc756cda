"""Faults make a page broken, need approvals, and are in every export."""

import csv
import zipfile
from xml.etree import ElementTree

import pytest
from msgspec.structs import replace

from rendler.model.captures import ScriptError
from rendler.model.findings import FindingKind
from rendler.model.plan import Keep
from rendler.model.views import Side, View, Viewport
from rendler.report.approvals import read_approvals, write_approvals
from rendler.report.check import check_run
from rendler.report.explanation import explain
from rendler.report.exports.csv import write_csv
from rendler.report.exports.junit import write_junit
from rendler.report.exports.scape import write_xml_zip
from rendler.report.graph.dot import to_dot
from rendler.report.jsonl import ascii_json, line_of
from rendler.report.overview import Overview
from rendler.store.review import Choice, Review
from rendler.store.run import Run
from rendler.store.writer import RunWriter
from rendler_scheduler.cli.summary import print_summary
from tests.support.faulty_runs import fault, faulty_run
from tests.support.results import finding, picture
from tests.support.runs import VIEWS

CHROMIUM, FIREFOX = (view.label for view in VIEWS)
PHONE = View(viewport=Viewport(390, 844))
COVERED = fault("The <b>menu</b> overlaps the logo.")
FAINT = fault("The caption is faint.", "color", severity=0.1, selector="p")
NARROW = fault("From 320 to 400 px it is cut off.", "clipped", (320, 400), picture("red"))
RED = finding("The footer is red.", severity=0.3)
HAS_IT = {"faults": (COVERED,)}


@pytest.fixture
def run(tmp_path):
    lesser = {"minor_faults": (FAINT,), "script_errors": (ScriptError("No x", "http://a/b.js", 3),)}
    pages = (lesser, lesser), (HAS_IT, HAS_IT), (HAS_IT, {"findings": (RED,)})
    with Run(faulty_run(tmp_path / "run", *pages)) as made:
        yield made


@pytest.fixture
def lint(tmp_path):
    pages = [{}], [{"faults": (NARROW,)}]
    with Run(faulty_run(tmp_path / "lint", *pages, views=VIEWS[:1], lint=True)) as made:
        yield made


def approve(run, page, only=lambda problem: True):
    with Review(run.folder, writing=True) as review:
        problems = tuple(filter(only, run.summary(page).problems))
        decided, group = [(page, problems)], problems[0].group
        review.decide(Choice.APPROVE, decided, group=group, analysis=1, label="", author="reviewer")


def line(run, page):
    return line_of(run.record(run.page(page)), run.plan)


def test_each_view_has_its_own_verdict_and_a_shared_fault_names_no_view(run):
    sound, broken, differing = run.summaries()
    assert (broken.result.verdict, broken.why) == ("broken", COVERED.message)
    assert [each.difference.view for each in broken.problems] == [CHROMIUM, FIREFOX]
    assert [each.verdict for each in differing.views.values()] == ["broken", "differ"]
    assert (differing.why, sound.result.minor, sound.problems) == (RED.message, 1, ())


def test_a_line_has_faults_with_their_views_and_findings_without_their_fields(run):
    sound, differing = line(run, 0), line(run, 2)
    (found,), image = differing["faults"], differing["captures"][0]["image"]
    assert (found["view"], found["widths"], found["image"]) == (CHROMIUM, (1280, 1280), image)
    assert not {"widths", "worst_width", "image"} & differing["findings"][0].keys()
    assert [(x["view"], x["reference"]) for x in sound["minor"]] == [
        (CHROMIUM, None),
        (FIREFOX, None),
    ]
    assert '"script_errors": [{"message": "No x"' in ascii_json(sound)


def test_a_line_of_lint_names_the_picture_at_the_worst_width(lint):
    (found,) = line(lint, 1)["faults"]
    assert (found["worst_width"], lint.blobs.get(found["image"])) == (320, NARROW.image)


def test_an_ignored_fault_is_nowhere(tmp_path):
    with Run(faulty_run(tmp_path / "run", (HAS_IT, HAS_IT), ignore=(FindingKind.OVERLAP,))) as run:
        assert line(run, 0)["faults"] == line(run, 0)["minor"] == []
        assert check_run(run).failure is None


def test_a_fault_that_the_reference_has_too_is_minor_and_explain_says_why(tmp_path):
    views = View(side=Side.REFERENCE), View()
    with Run(faulty_run(tmp_path / "run", (HAS_IT, HAS_IT), views=views)) as run:
        assert (line(run, 0)["faults"], len(line(run, 0)["minor"])) == ([], 1)
        said = "\n".join(explain(run, run.record(run.page(0)), in_full=False))
    assert "It does not count, since the reference has it too." in said


def test_an_approval_covers_the_fault_in_a_later_run_and_no_other(run, tmp_path):
    approve(run, 1)
    write_approvals(run, file := tmp_path / "approvals.toml")
    more = {"faults": (COVERED, FAINT)}
    for name, last, failure in (("same", HAS_IT, None), ("more", more, "1 page is broken.")):
        with Run(faulty_run(tmp_path / name, ({}, {}), (HAS_IT, last))) as later:
            assert check_run(later, read_approvals(file)).failure == failure


def test_approving_a_pages_finding_leaves_its_fault_open(run):
    approve(run, 1)
    approve(run, 2, lambda problem: not problem.is_fault)
    (detail,) = check_run(run).details
    assert f"has what is not approved: {CHROMIUM}: {COVERED.message} (group " in detail


def test_approving_the_fault_does_not_pass_a_page_that_is_also_unchecked(tmp_path, capsys):
    with Run(faulty_run(tmp_path / "run", [HAS_IT], views=VIEWS[:1])) as run:
        assert run.summary(0).why == COVERED.message
        approve(run, 0, lambda problem: problem.is_fault)
        assert check_run(run).failure.startswith("1 page is unchecked. Also, nothing was compared")
        print_summary(run, Overview(run), None)
    assert "Not checked" in capsys.readouterr().out


@pytest.mark.parametrize("trouble", [{"is_partly_examined": True}, {"error": "It crashed."}])
def test_approving_a_finding_does_not_pass_a_lone_view_that_was_not_checked(tmp_path, trouble):
    page = {}, {"findings": (RED,)}, trouble
    with Run(faulty_run(tmp_path / "run", page, views=(*VIEWS, PHONE))) as run:
        approve(run, 0, lambda problem: problem.finding is not None)
        assert check_run(run).failure
        assert run.summary(0).views[PHONE.label].verdict.needs_approval


def test_lint_never_says_that_nothing_was_compared(tmp_path):
    pages = [{"is_partly_examined": True}], [{}]
    with Run(faulty_run(tmp_path / "run", *pages, views=VIEWS[:1], lint=True)) as run:
        check = check_run(run)
    assert (check.failure, len(check.details)) == ("1 page is unchecked.", 1)


def test_the_summary_and_the_graph_have_faults_as_problems(run, capsys):
    print_summary(run, overview := Overview(run), None)
    printed = capsys.readouterr().out
    assert "1 differ, 1 broken" in printed
    assert "2 problems on 2 pages" in printed
    assert f"overlap    {COVERED.message}" in printed
    source, _ = to_dot(overview, [])
    assert "Problem 1, on 2 pages. The &lt;b&gt;menu" in source
    assert "class=broken" in source


def test_explain_lists_faults_minor_faults_and_script_errors(run):
    sound, broken = (list(explain(run, run.record(run.page(n)), in_full=False)) for n in (0, 1))
    assert broken[broken.index("Faults") + 2].strip() == COVERED.message
    assert sound[sound.index("Minor faults, so not counted") + 2].strip() == FAINT.message
    assert "  No x  at http://a/b.js:3" in sound


def test_csv_and_junit_have_faults(run, tmp_path):
    write_csv(run, path := tmp_path / "out")
    sound, broken, _ = csv.DictReader(path.read_text("utf-8-sig").splitlines())
    both = f"{CHROMIUM} and {FIREFOX}"
    assert (broken["findings"], broken["faults"]) == ("", f"{both}: {COVERED.message}")
    assert sound["minor"] == f"{both}: {FAINT.message}"
    write_junit(run, path)
    sound, broken, _ = ElementTree.parse(path).iter("testcase")
    assert broken.find("failure").attrib == {"message": COVERED.message, "type": "broken"}
    assert [(x.tag, x.text) for x in sound] == [("system-out", f"{both}: {FAINT.message} [minor]")]


def test_xml_has_faults_with_and_without_a_comparison(run, lint, tmp_path):
    for each, expected, views in ((run, COVERED, 2), (lint, NARROW, 1)):
        write_xml_zip(each, path := tmp_path / "out.zip")
        with zipfile.ZipFile(path) as archive:
            root = ElementTree.fromstring(archive.read("result-2.xml"))
        assert [x.text for x in root.iter("fault")] == [expected.message] * views
        assert float(root.findtext("confronter/score")) == -0.5


@pytest.mark.parametrize("order", [1, -1])
def test_keep_problems_keeps_only_the_pictures_that_a_broken_page_has(tmp_path, order):
    lesser = {"minor_faults": (NARROW, replace(NARROW, image=picture("blue")))}
    pages = [[{"faults": (NARROW,)}], [lesser]][::order]
    folder = faulty_run(tmp_path / "run", *pages, views=VIEWS[:1], lint=True, keep=Keep.PROBLEMS)
    with RunWriter(folder) as run:
        named = set(run.pictures())
        assert NARROW.image in map(run.blobs.get, named)
    assert {str(each.relative_to(folder)) for each in folder.glob("blobs/*/*")} == named
