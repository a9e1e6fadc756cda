import csv
import json
import zipfile
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup

from rendler.common.errors import InputError
from rendler.model.captures import Resource
from rendler.model.findings import Comparison, Scores, Verdict
from rendler.model.views import Browser, BrowserType, View
from rendler.report.exports.csv import write_csv
from rendler.report.exports.json import write_json
from rendler.report.exports.junit import write_junit
from rendler.report.exports.scape import write_xml_zip
from rendler.report.html.export import write_html
from rendler.store.review import Choice, Rating, Review
from rendler.store.run import Run
from tests.support.results import SITE, Result, add_result, begin_run, finding, picture, run_of
from tests.support.runs import VIEWS

ODD = '=1+1;@SUM(A1) <b>&"é\x01\n'


@pytest.fixture
def run(tmp_path):
    folder = run_of(
        tmp_path / "run",
        Result("", pictures=(picture("green"),) * 2, scores=Scores(0, 1, 1)),
        Result("a?b=1&c=2", (finding(ODD, severity=0), finding("Two.")), title=ODD),
        Result("approved", (finding("Red.", severity=0),), pictures=(picture(), picture("red"))),
        Result("rejected", title=" -2"),
        Result("gone", error="The server answered 404 Not Found."),
        Result("file.pdf", skipped="It is a download, not a page."),
        views=(*VIEWS, View(Browser("beta", BrowserType.FIREFOX))),
    )
    with Run(folder) as run:
        with Review(folder, writing=True) as review:
            for page, choice in ((2, Choice.APPROVE), (3, Choice.REJECT)):
                decided = [(page, run.summary(page).problems)]
                review.decide(choice, decided, analysis=1, label="", author="+reviewer")
            review.add_note(3, "Bo", ODD)
            review.sign_off(Rating.FAIR, "So so.", "reviewer")
        yield run


def test_the_json_export_has_the_pages_with_their_review(run, tmp_path):
    write_json(run, tmp_path / "out")
    whole = json.loads((tmp_path / "out").read_text())
    assert (whole["review"]["rating"], whole["verdicts"]["differ"]) == ("Fair", 2)
    reviews = [each["review"] for each in whole["pages"]]
    assert [each["fails_check"] for each in reviews] == [False, True, False, True, True, False]
    assert (reviews[3]["state"], reviews[3]["notes"][0]["text"]) == ("rejected", ODD)
    assert whole["pages"][1]["comparisons"][1]["findings"][0]["message"] == ODD


def test_csv_has_no_formula_with_either_separator(run, tmp_path):
    write_csv(run, path := tmp_path / "out")
    assert path.read_bytes().startswith(b"\xef\xbb\xbfurl,")
    lines = path.read_text("utf-8-sig").splitlines()
    for separator in ",;":
        cells = [cell for row in csv.reader(lines, delimiter=separator) for cell in row]
        assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))]
    rows = list(csv.DictReader(lines))
    assert [each["review"] for each in rows[1:4]] == ["unreviewed", "approved", "rejected"]
    assert (rows[0]["screenshot"], rows[4]["screenshot"]) == ("0.0", "")
    assert rows[1]["title"] == "'=1+1;'@SUM(A1) <b>&\"é"


def test_junit_fails_once_for_each_page_that_fails_the_check(run, tmp_path):
    write_junit(run, tmp_path / "out")
    suite = ElementTree.parse(tmp_path / "out").find("testsuite")
    assert [suite.get(x) for x in ("tests", "failures", "errors", "skipped")] == list("6211")
    assert [[x.tag for x in case] for case in suite.iter("testcase")] == [
        [],
        ["failure"],
        ["system-out"],
        ["failure", "system-out"],
        ["error"],
        ["skipped"],
    ]
    assert "Two." in suite.find("testcase/failure").text


def test_junit_of_an_unfinished_run_is_not_green(tmp_path):
    with begin_run(tmp_path / "run", [Result("")]) as run:
        write_junit(run, tmp_path / "out")
    assert "not finished" in ElementTree.parse(tmp_path / "out").find(".//error").get("message")


def test_xml_zip_as_c3po_reads_it(run, tmp_path):
    write_xml_zip(run, tmp_path / "out")
    with zipfile.ZipFile(tmp_path / "out") as archive:
        assert archive.namelist() == [f"result-{n}.xml" for n in range(1, 9)]
        roots = [ElementTree.fromstring(archive.read(name)) for name in archive.namelist()]
    for root in roots:
        name, number, score = root.find("confronter")
        assert (root.tag, root.findtext("browser_desc")) == ("comparisonResult", "chromium")
        assert name.text in ("firefox", "beta")
        assert (number.tag, number.text, score.tag) == ("browser_id", "not used", "score")
        assert float(score.text) != 0
        assert (float(score.text) < 0) == (root.findtext("verdict") == "differ")
    assert roots[3].get("baseurl") == "http://site.test/a?b=1&c=2"
    assert (roots[5].findtext("verdict"), roots[5].find("review").get("state")) == (
        "differ",
        "approved",
    )


def test_html_has_full_screenshots_for_problems_only_and_replaces_only_itself(run, tmp_path):
    for _ in range(2):
        write_html(run, tmp_path / "report")
    kept = {each.read_bytes() for each in (tmp_path / "report/pictures").iterdir()}
    assert picture("red") in kept
    assert picture("green") not in kept
    page = BeautifulSoup((tmp_path / "report/index.html").read_text(), "lxml")
    assert not page.select("form, link")
    assert all(words in page.text for words in ("So so.", "Approved by +reviewer", "/file.pdf"))
    with pytest.raises(InputError, match="holds something else"):
        write_html(run, run.folder)


def report_of(folder):
    with Run(folder) as run:
        write_html(run, folder.parent / "report.html")
    return BeautifulSoup((folder.parent / "report.html").read_text(), "lxml")


def test_html_has_a_target_for_every_link(run):
    page = report_of(run.folder)
    ids = [each["id"] for each in page.select("[id]")]
    assert len(ids) == len(set(ids))
    assert {each["href"][1:] for each in page.select("a[href^='#']")} <= set(ids)


def test_html_leads_from_each_problem_to_its_own_view_and_finding(tmp_path):
    result = Result("", (finding("Worst.", severity=0.9), finding("Least.", severity=0.1)))
    views = (*VIEWS, View(Browser("beta", BrowserType.FIREFOX)))
    with begin_run(tmp_path / "run", [result], views=views) as run:
        own = {"verdict": Verdict.DIFFER, "findings": (finding("Other.", selector="nav"),)}
        other = Comparison(reference=views[0].label, subject=views[1].label, **own)
        add = run.add_comparison
        run.add_comparison = lambda page, x: add(page, other if x.subject == other.subject else x)
        with run.transaction():
            add_result(run, 0, result)
    page, reached = report_of(tmp_path / "run"), []
    for link in page.select(".group a"):
        target = page.find(id=link["href"][1:])
        entry = target.parent.select_one(f"[data-jump={target['data-finding']}] .message")
        reached.append(entry.text)
    assert reached == ["Worst."] * 2 + ["Other."] * 2 + ["Least."] * 2


def test_html_names_the_pages_that_hold_a_dead_link_or_a_failed_resource(tmp_path):
    dead, logo = (f"{SITE}gone",), Resource(f"{SITE}logo.png", "image", 404)
    page = report_of(
        run_of(
            tmp_path / "run",
            Result("", resources=(logo,)),
            Result("a", links=dead, resources=(logo,)),
            Result("b", links=dead),
            Result("gone", error="The server answered 404 Not Found."),
        )
    )

    def words(css):
        return " ".join(page.select_one(css).text.split())

    assert words(".group .named") == "/gone linked from /a and 1 more"
    assert words("#page-3 .named") == "linked from /a /b"
    assert words("#failed-files li") == f"2 pages {SITE}logo.png 404 Not Found / /a"
