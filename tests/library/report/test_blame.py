"""The odd one out in every report, and approvals of its problems."""

import csv
import json
import zipfile
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup
from msgspec.structs import replace

from rendler.model.approvals import Approval, Approvals
from rendler.model.blame import view_names
from rendler.model.findings import FindingKind
from rendler.model.plan import Plan
from rendler.model.views import Viewport
from rendler.report.approvals import read_approvals, write_approvals
from rendler.report.check import check_run
from rendler.report.explanation import explain
from rendler.report.exports.csv import write_csv
from rendler.report.exports.json import write_json
from rendler.report.exports.junit import write_junit
from rendler.report.exports.scape import write_xml_zip
from rendler.report.graph.dot import to_dot
from rendler.report.html.export import write_html
from rendler.report.overview import Overview
from rendler.store.run import Run
from rendler_scheduler.cli.summary import print_summary
from tests.support.ballots import THREE, judged, run_with, views_of
from tests.support.reviewing import reviewing

C, F, W = (view.label for view in THREE)
NO_LOGO = {C: {"logo": None}}
MISSING = f"{C}: The logo is missing."
SIX = views_of("chromium", "firefox", "webkit", sizes=(Viewport(), Viewport(390, 844)))


@pytest.fixture
def run(tmp_path):
    with Run(run_with(tmp_path / "run", NO_LOGO, NO_LOGO | {W: {"menu": "red"}}, {})) as made:
        yield made


@pytest.mark.parametrize(
    ("numbers", "names", "brief"),
    [
        ([4], "firefox 390x844", None),
        ([4, 5], "firefox and webkit, at 390x844", None),
        ([0, 3], "chromium, at 1280x800 and 390x844", "chromium"),
        (
            [1, 3, 4],
            "chromium, at 390x844; firefox, at 1280x800 and 390x844",
            "chromium, at 390x844; firefox",
        ),
    ],
)
def test_views_are_named_by_browser_and_size(numbers, names, brief):
    labels, plan = {SIX[number].label for number in numbers}, Plan(views=SIX)
    assert view_names(labels, plan) == names
    assert view_names(labels, plan, briefly=True) == (brief or names)


def test_a_problem_names_the_views_of_all_its_pages(tmp_path, capsys):
    pages = ({view: {"logo": None}} for view in ("webkit 390x844", "firefox 390x844"))
    sentence = "firefox and webkit, at 390x844: The logo is missing."
    with Run(run_with(tmp_path / "run", *pages, views=SIX)) as run, reviewing(run.folder) as client:
        print_summary(run, Overview(run), None)
        assert sentence in capsys.readouterr().out
        assert sentence in to_dot(Overview(run), [])[0]
        assert sentence in client.page("/").select_one(".group h3").text


def test_the_summary_the_graph_and_the_check_blame_it_once(run, capsys):
    print_summary(run, overview := Overview(run), None)
    printed, (dot, _) = capsys.readouterr().out, to_dot(overview, [])
    assert "2 problems on 2 pages" in printed
    assert printed.count(MISSING) == 1
    assert f"Problem 1, on 2 pages. {MISSING}" in dot
    assert "is new" not in printed + dot
    assert overview.entries[0].why == run.summary(0).why == MISSING
    assert check_run(run).failure == "2 pages are broken."
    lines = list(explain(run, run.record(run.page(0)), in_full=False))
    assert f"The odd one out is {C}, against {F}" in lines


def test_a_line_keeps_its_comparisons_and_says_who_is_blamed(run, tmp_path):
    write_json(run, tmp_path / "out")
    _, line, sound = json.loads((tmp_path / "out").read_text())["pages"]
    assert [(x["message"], x["blamed"], x["view"], x["reference"]) for x in line["findings"]] == [
        ("The logo is missing.", [C], C, F),
        ("The menu is red, not blue.", [W], W, C),
    ]
    assert [
        (x["subject"], x["verdict"], [(y["kind"], y["blamed"]) for y in x["findings"]])
        for x in line["comparisons"]
    ] == [(F, "differ", [("added", [C])]), (W, "differ", [("added", [C]), ("color", [W])])]
    assert sound["findings"] == []


def test_the_exports_blame_it_once(run, tmp_path):
    write_csv(run, path := tmp_path / "out")
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    assert (rows[0]["findings"], [x["blamed"] for x in rows]) == (MISSING, [C, f"{C} | {W}", ""])
    write_junit(run, path)
    failure = ElementTree.parse(path).find(".//failure")
    assert (failure.get("message"), failure.text) == (MISSING, f"{MISSING} (logo)")
    write_xml_zip(run, path)
    with zipfile.ZipFile(path) as archive:
        roots = [ElementTree.fromstring(archive.read(f"result-{n}.xml")) for n in (1, 2, 3)]
    assert [(x.findtext("confronter/browser_desc"), x.findtext("finding")) for x in roots] == [
        ("firefox", None),
        ("webkit", None),
        ("chromium", "The logo is missing."),
    ]
    write_html(run, report := tmp_path / "report.html")
    page = BeautifulSoup(report.read_text(), "lxml")
    assert MISSING in page.select_one(".group h3").text
    assert [len(page.select(f"#page-{number} .viewer")) for number in (0, 1)] == [1, 2]
    assert "is new" not in page.select_one("#page-0").text


def test_the_review_opens_on_the_odd_one_and_lists_pages_by_who_is_blamed(run):
    with reviewing(run.folder) as client:
        blamed = [client.listed(browser=view, verdict="differ") for view in (C, F, W)]
        first, webkit = client.page("/pages/1"), client.page("/pages/1?view=webkit+1280x800")
    assert blamed == [[0, 1], [], [1]]
    assert f"Odd one out {C}" in first.select("figcaption")[1].text
    tabs = first.select("[aria-label=Browsers] .chip")
    assert [each.text for each in tabs] == ["differ", "not to blame", "differ"]
    assert [x.text for x in webkit.select("[data-mark=finding-1]")] == ["1", "1"]
    assert "The logo is new." in webkit.select_one("details.restated:not([open])").text


def test_a_worse_fault_of_the_majority_is_given_beside_the_blame(tmp_path):
    faults, cut = {C: {"menu": "red"}}, {"kind": FindingKind.CLIPPED, "message": "It is cut off."}
    firsts = (judged(C, view, faults) for view in (F, W))
    given = [replace(x, findings=(replace(*x.findings, severity=0.8, **cut),)) for x in firsts]
    with reviewing(run_with(tmp_path / "run", faults, given=given)) as client:
        assert "But in firefox and webkit: It is cut off." in client.page("/pages/0").text


def approvals_of(folder, group):
    with reviewing(folder) as client:
        client.post("/groups/decision", group=group, choice="approve")
    with Run(folder) as run:
        write_approvals(run, folder / "approvals.toml")
    return read_approvals(folder / "approvals.toml")


def check_of(folder, approvals=None):
    with Run(folder) as run:
        return check_run(run, approvals)


def test_one_decision_covers_it_and_no_other_browsers_bug(run, tmp_path):
    approvals = approvals_of(run.folder, "missing-logo")
    assert check_of(run.folder).details == [
        f"http://site.test/1 has what is not approved: {W}: The menu is red, not blue."
        " (group color-menu)"
    ]
    assert check_of(run_with(tmp_path / "again", NO_LOGO), approvals).failure is None
    assert check_of(run_with(tmp_path / "two", NO_LOGO, views=THREE[:2]), approvals).failure is None
    assert check_of(run_with(tmp_path / "other", {W: {"logo": None}}), approvals).failure


def test_approvals_from_before_the_blame_cover_it_if_they_name_all_that_it_restates(tmp_path):
    unblamed = run_with(tmp_path / "old", NO_LOGO, given=[judged(x, C, {}) for x in (F, W)])
    approvals, folder = approvals_of(unblamed, "added-logo"), run_with(tmp_path / "new", NO_LOGO)
    assert [each.view for each in approvals.approved] == [F, W]
    assert check_of(folder, approvals).failure is None
    (detail,) = check_of(folder, replace(approvals, approved=approvals.approved[:1])).details
    assert detail.endswith(f"{MISSING} (group missing-logo)")


@pytest.mark.parametrize("pair", [(F, C), (C, W)])
def test_a_further_change_on_either_side_is_not_approved(tmp_path, pair):
    approvals = approvals_of(run_with(tmp_path / "old", NO_LOGO), "missing-logo")
    same = judged(*pair, NO_LOGO)
    grown = replace(same, findings=(replace(*same.findings, fingerprints=("0",)),))
    assert check_of(run_with(tmp_path / "new", NO_LOGO, given=[grown]), approvals).failure


def test_a_new_fault_that_shows_only_from_its_side_is_not_approved(tmp_path):
    approvals = approvals_of(run_with(tmp_path / "old", NO_LOGO), "missing-logo")
    more = [judged(view, C, {C: {"logo": None, "menu": "red"}}) for view in (F, W)]
    (detail,) = check_of(run_with(tmp_path / "new", NO_LOGO, given=more), approvals).details
    assert detail.endswith(f"{C}: The menu is red, not blue. (group color-menu)")


def test_one_table_written_by_hand_covers_it(tmp_path):
    table = Approval("missing", rule="missing", view=C, element="logo", pages=("/0",))
    folder = run_with(tmp_path / "run", NO_LOGO)
    assert check_of(folder, Approvals(2, "http://site.test/", (table,))).failure is None


def test_a_rejection_withdraws_all_its_tables(tmp_path):
    folder = run_with(tmp_path / "run", NO_LOGO)
    assert len(approvals_of(folder, "missing-logo").approved) == 3
    with reviewing(folder) as client, Run(folder) as run:
        client.post("/groups/decision", group="missing-logo", choice="reject")
        write_approvals(run, folder / "approvals.toml")
    assert read_approvals(folder / "approvals.toml").approved == ()
