"""Minor findings are shown everywhere, and count nowhere."""

import csv
import json
import sqlite3
import zipfile
from contextlib import closing
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup
from msgspec.structs import replace

from rendler.model.findings import Scores
from rendler.model.plan import Keep
from rendler.report.approvals import read_approvals, write_approvals
from rendler.report.check import check_run
from rendler.report.explanation import explain
from rendler.report.exports.csv import write_csv
from rendler.report.exports.json import write_json
from rendler.report.exports.junit import write_junit
from rendler.report.exports.scape import write_xml_zip
from rendler.report.html.export import write_html
from rendler.report.jsonl import line_of
from rendler.report.overview import Overview
from rendler.store.review import Choice, Review
from rendler.store.run import Run
from rendler_scheduler.cli.summary import print_summary
from tests.support.results import Result, finding, picture, run_of
from tests.support.reviewing import reviewing

DRIFT = replace(finding("The <b>menu</b> is 4 px wider.", "resized", severity=0.9), fingerprints=())
RED = finding("The footer is red.", severity=0.3)


@pytest.fixture
def run(tmp_path):
    drifting = Result("drift", minor=(DRIFT,), scores=Scores())
    results = Result(""), drifting, Result("both", (RED,), minor=(DRIFT, DRIFT))
    with Run(run_of(tmp_path / "run", *results)) as made:
        yield made


def test_a_line_and_a_comparison_have_them_apart_from_the_findings(run, tmp_path):
    write_json(run, tmp_path / "out")
    plain, drift, both = json.loads((tmp_path / "out").read_text())["pages"]
    assert plain["minor"] == plain["comparisons"][0]["minor"] == []
    (minor,) = drift["comparisons"][0]["minor"]
    assert (drift["verdict"], minor["message"]) == ("match", DRIFT.message)
    assert "fingerprints" not in minor
    assert drift["minor"] == [
        minor | {"view": "firefox 1280x800", "reference": "chromium 1280x800"}
    ]
    assert [x["message"] for x in both["comparisons"][0]["findings"]] == [RED.message]


def test_csv_junit_and_xml_have_them_and_do_not_fail_on_them(run, tmp_path):
    write_csv(run, path := tmp_path / "out")
    row = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))[1]
    assert (row["findings"], row["minor"]) == ("", f"firefox 1280x800: {DRIFT.message}")
    write_junit(run, path)
    _, drift, both = ElementTree.parse(path).iter("testcase")
    assert [(x.tag, x.text) for x in drift] == [("system-out", f"{row['minor']} [minor]")]
    assert DRIFT.message not in both.findtext("failure")
    write_xml_zip(run, path)
    with zipfile.ZipFile(path) as archive:
        root = ElementTree.fromstring(archive.read("result-2.xml"))
    assert (root.findtext("minor"), root.find("finding")) == (DRIFT.message, None)
    assert float(root.findtext("confronter/score")) > 0


def test_they_need_no_approval_and_void_none(tmp_path):
    with Run(run_of(tmp_path / "before", Result(""), Result("a", (RED,)))) as before:
        with Review(before.folder, writing=True) as review:
            decided = [(1, before.summary(1).problems)]
            review.decide(Choice.APPROVE, decided, analysis=1, label="", author="reviewer")
        write_approvals(before, file := tmp_path / "approvals.toml")
    results = Result("", minor=(DRIFT,)), Result("a", (RED,), minor=(DRIFT,))
    with Run(run_of(tmp_path / "after", *results)) as after:
        assert check_run(after).failure == "1 page is broken."
        assert check_run(after, read_approvals(file)).failure is None


def test_the_summary_has_one_line_for_them(run, capsys):
    print_summary(run, Overview(run), None)
    printed = capsys.readouterr().out
    assert "1 problem on 1 page" in printed
    assert "Minor findings on 2 pages do not count." in printed
    assert "menu" not in printed


def test_explain_lists_them_apart(run):
    lines = list(explain(run, run.record(run.page(1)), in_full=False))
    assert lines[lines.index("Minor, so not counted") + 2].strip() == DRIFT.message
    assert "Fired" not in lines


def test_the_report_folds_them_away_and_pictures_only_so_many(tmp_path):
    shades = [picture((number, 0, 0)) for number in range(21)]
    results = (Result(str(n), minor=(DRIFT,), pictures=(x, x)) for n, x in enumerate(shades))
    with Run(run_of(tmp_path / "run", *results)) as run:
        write_html(run, tmp_path / "report")
    page = BeautifulSoup((tmp_path / "report/index.html").read_text(), "lxml")
    sections = [page.select_one(link["href"]) for link in page.select("td a.faint")]
    assert [len(each.select(".mark.minor")) for each in sections] == [2] * 20 + [0]
    assert all(DRIFT.message in each.text for each in sections)
    assert not page.select("#minor[open], .group")


def test_the_review_finds_their_pages_and_sets_them_apart(run):
    with reviewing(run.folder) as client:
        assert client.page("/").select_one("#minor")["href"] == "/pages?verdict=minor"
        assert len(client.page("/").select(".group")) == 1
        assert client.listed(verdict="minor") == [2, 1]
        assert client.listed(review="failing") == [2]
        drift, both = client.page("/pages/1"), client.page("/pages/2")
    assert DRIFT.message in drift.select_one("details.minor[open] [data-jump=minor-0]").text
    assert len(drift.select(".mark[data-mark=minor-0]")) == 2
    assert len(both.select("details.minor:not([open]) [data-jump]")) == 2


def test_their_sentences_outlast_the_pictures_under_keep_problems(tmp_path):
    folder = run_of(tmp_path / "run", Result("", minor=(DRIFT,)), keep=Keep.PROBLEMS)
    with reviewing(folder) as client:
        page = client.page("/pages/0").text
    assert DRIFT.message in page
    assert "Only a thumbnail was kept" in page


def test_a_folder_from_before_them_has_none(tmp_path):
    folder = run_of(tmp_path / "run", Result("", (RED,)))
    with closing(sqlite3.connect(folder / "run.sqlite")) as db, db:
        db.execute("UPDATE comparisons SET comparison = json_remove(comparison, '$.minor')")
        db.execute("UPDATE summaries SET summary = json_remove(summary, '$[6][3]')")
    with Run(folder) as run:
        assert line_of(run.record(run.page(0)), run.plan)["minor"] == []
        assert run.summary(0).result.minor == 0
