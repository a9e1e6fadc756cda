"""What fails --check, and how an unchecked page is approved."""

import sqlite3
from xml.etree import ElementTree

import pytest

from rendler.model.findings import Outcome, Verdict
from rendler.model.pages import Crawl, Found
from rendler.model.plan import Limit
from rendler.model.reasons import Why
from rendler.model.views import Side
from rendler.report.check import check_run
from rendler.report.exports.junit import write_junit
from rendler.report.html.export import write_html
from rendler.store.review import Choice, Review
from rendler.store.run import Run
from rendler.store.writer import RunWriter
from tests.library.report.test_approvals import OTHER, approved, passes
from tests.support.results import (
    SITE,
    WHITE,
    Result,
    add_result,
    begin_run,
    finding,
    picture,
    run_of,
)
from tests.support.reviewing import reviewing

NOISY = Result("noisy", verdict=Verdict.UNCHECKED, reason="It is mostly noise.")


def check(folder):
    with Run(folder) as run:
        return check_run(run)


def junit_tags(folder):
    with Run(folder) as run:
        write_junit(run, folder / "junit.xml")
    cases = ElementTree.parse(folder / "junit.xml").iter("testcase")
    return [[each.tag for each in case] for case in cases]


def test_an_unchecked_page_fails_until_its_reason_is_approved_in_the_review(tmp_path):
    folder = run_of(tmp_path / "run", Result(""), NOISY)
    result = check(folder)
    assert result.failure == "1 page is unchecked."
    assert result.details == [f"{SITE}noisy was not checked: It is mostly noise."]
    assert junit_tags(folder) == [[], ["failure"]]
    with reviewing(folder) as client:
        assert client.listed(verdict="problem", review="unreviewed") == [1]
        group = client.page("/").select_one("article input[name=group]")["value"]
        client.post("/groups/decision", group=group, choice="approve")
        assert client.page("/").select_one("#check").text == "The check passes"
    assert (check(folder).failure, check(folder).approved) == (None, 1)
    assert junit_tags(folder) == [[], ["system-out"]]


@pytest.mark.parametrize(
    ("now", "is_approved"),
    [
        (NOISY, True),
        (Result("noisy", verdict=Verdict.UNCHECKED, reason="robots.txt forbids it."), False),
        (Result("noisy", (finding("Red."),)), False),
        (Result("other", verdict=Verdict.UNCHECKED, reason=NOISY.reason), False),
    ],
    ids=["the same", "another reason", "a difference", "another page"],
)
def test_an_approvals_file_carries_only_that_page_and_reason(tmp_path, now, is_approved):
    file = approved(tmp_path / "then", NOISY)
    assert passes(tmp_path / "now", file, now, site=OTHER) == is_approved


def test_a_folder_and_a_review_from_before_unchecked_was_a_problem(tmp_path):
    folder = run_of(tmp_path / "run", Result(""), NOISY, NOISY)
    with sqlite3.connect(folder / "run.sqlite") as db:
        without = "json_remove(json_set(summary, '$[8]', json('[]')), '$[11]', '$[10]', '$[9]')"
        db.execute(f"UPDATE summaries SET summary = {without}")
    db.close()
    with Review(folder, writing=True) as review:
        review.decide(Choice.APPROVE, [(1, ())], analysis=1, label="", author="reviewer")
    assert (check(folder).failure, check(folder).approved) == ("1 page is unchecked.", 1)


@pytest.mark.parametrize(
    ("notes", "failure"),
    [
        ((), None),
        (("A sample.",), None),
        (("a.wacz is cut off.",), "part of the input is left out. a.wacz is cut off."),
    ],
)
def test_clean_pages_pass_unless_part_of_the_input_was_not_read(tmp_path, notes, failure):
    clean = Result("", verdict=Verdict.CLEAN)
    folder = run_of(tmp_path / "run", clean, notes=notes, sample_note="A sample.")
    assert check(folder).failure == failure
    assert junit_tags(folder) == [[]] + [["error"]] * bool(failure)
    with reviewing(folder) as client:
        assert client.page("/").select_one("#count-clean b").text == "1"
        assert client.listed(verdict="clean") == [0]


def test_the_pattern_that_the_default_limit_cut_is_named_beside_broken_pages(tmp_path):
    results = Result(""), Result("dead", error="404")
    folder = run_of(tmp_path / "run", *results, max_pages=2, max_pages_is_default=True)
    with RunWriter(folder) as run, run.transaction():
        run.add_cut(Limit.MAX_PAGES, [f"{SITE}calendar?month={{n}}"])
    assert check(folder).failure == (
        "1 page is broken. Also, the crawl was cut at the default of 2 pages, leaving out pages "
        "of /calendar?month={n}. Give --exclude or --max-pages."
    )


def test_a_capture_with_an_error_shows_its_picture(tmp_path):
    wall = picture("red")
    result = Result("", verdict=Verdict.ERROR, reason="It is a login.", pictures=(WHITE, wall))
    folder = run_of(tmp_path / "run", result)
    with reviewing(folder) as client:
        assert len(client.page("/").select(".excerpts img")) == 2
        pane = client.page("/pages/0").select("figure")[-1]
        assert client.request("GET", pane.img["src"]).body == wall
        assert "It is a login." in pane.figcaption.text
    with Run(folder) as run:
        write_html(run, tmp_path / "report")
    assert wall in {each.read_bytes() for each in (tmp_path / "report/pictures").iterdir()}


def test_no_approval_passes_a_page_that_rendler_failed_on(tmp_path):
    with begin_run(folder := tmp_path / "run", [Result(""), Result("a")]) as run:
        add_result(run, 0, Result(""))
        run.add_crawl(1, Side.SUBJECT, Crawl(url=f"{SITE}a", found=Found.FAILED))
        run.add_outcome(1, Outcome(Verdict.ERROR, *Why.INTERNAL_ERROR(detail="KeyError")))
        run.finish()
    with reviewing(folder) as client:
        client.post("/pages/1/decision", choice="approve")
    assert check(folder).failure == "Rendler failed on 1 page, which no approval covers."
