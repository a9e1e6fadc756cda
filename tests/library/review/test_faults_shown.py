"""Faults in the review and the HTML report."""

from bs4 import BeautifulSoup

from rendler.model.views import Browser, BrowserType, View, Viewport
from rendler.report.html.export import write_html
from rendler.store.run import Run
from tests.support.faulty_runs import fault, faulty_run
from tests.support.results import picture
from tests.support.reviewing import reviewing
from tests.support.runs import VIEWS

PHONE = View(viewport=Viewport(390, 844))
COVERED = fault("The <b>menu</b> overlaps the logo.")
HAS_IT = {"faults": (COVERED,)}
SWEPT = (
    fault("It is cut off.", "clipped", (768, 850), picture("red"), severity=0.8),
    fault("It spills.", "overflow", (320, 400), picture("blue")),
    fault("It is covered.", "overlap", (320, 350), picture("blue")),
    fault("A stylesheet fails.", "resource", (320, 1440), box=None, severity=0.2),
)


def lint(tmp_path):
    return faulty_run(tmp_path / "run", [{"faults": SWEPT}], views=VIEWS[:1], lint=True)


def report_of(folder):
    with Run(folder) as run:
        write_html(run, target := folder.parent / "report.html")
    return BeautifulSoup(target.read_text(), "lxml")


def test_a_fault_of_both_browsers_is_one_card_with_one_picture_and_one_entry(tmp_path):
    with reviewing(faulty_run(tmp_path / "run", (HAS_IT, HAS_IT))) as client:
        overview = client.page("/")
        (card,) = overview.select(".group")
        page = client.page(card.select_one(".excerpts")["href"].partition("#")[0])
    assert overview.select_one("#count-broken b").text == "1"
    assert (card.h3.select("span")[-1].text, card.select(".views")) == (COVERED.message, [])
    assert len(card.select("img")) == 1
    assert [COVERED.message in each.text for each in page.select("[data-jump]")] == [True]
    assert len(page.select(".mark[data-mark=fault-0]")) == 2


def test_approving_a_faults_group_covers_it_in_all_views(tmp_path):
    with reviewing(faulty_run(tmp_path / "run", (HAS_IT, HAS_IT), (HAS_IT, {}))) as client:
        assert client.listed(review="failing") == [0, 1]
        client.post("/groups/decision", choice="approve", group=COVERED.group)
        assert client.listed(review="failing") == []
        assert len(client.page("/pages/0").select("[data-jump] .approved")) == 1


def test_a_view_in_no_pair_can_be_filtered_for_and_is_shown(tmp_path):
    pages = ({}, {}, HAS_IT), (HAS_IT, {}, {})
    with reviewing(faulty_run(tmp_path / "run", *pages, views=(*VIEWS, PHONE))) as client:
        assert client.listed(verdict="broken", browser=PHONE.label) == [0]
        assert client.listed(verdict="broken", browser=VIEWS[0].label) == [1]
        phone, desktop = client.page("/pages/0"), client.page("/pages/1")
    assert PHONE.label in phone.select_one(".tabs [aria-current=true]").text
    assert len(phone.select(".mark.fault")) == len(desktop.select(".mark.fault")) == 1
    assert f"Only in {VIEWS[0].label}." in desktop.select_one("[data-jump]").text


def test_lint_opens_at_the_worst_fault_and_links_to_the_pictures_of_the_others(tmp_path):
    with reviewing(lint(tmp_path)) as client:
        page = client.page("/pages/0")
        narrow = client.page(page.select_one("a[data-jump=fault-1]")["href"].partition("#")[0])
        image = client.request("GET", narrow.select_one(".sheet img")["src"]).body
        assert "Checked in chromium, from 320 to 1440 px" in client.page("/").text
        assert not client.page("/pages").select("#sort-layout")
    assert "At 768 px" in page.select_one("figcaption").text
    assert len(page.select("[data-jump]")) == len(SWEPT)
    assert (image, len(narrow.select(".mark.fault"))) == (picture("blue"), 2)


def test_the_report_of_lint_has_each_fault_beside_its_picture(tmp_path):
    viewers = report_of(lint(tmp_path)).select(".viewer")
    counts = [(len(x.select("[data-jump]")), len(x.select(".mark"))) for x in viewers]
    assert counts == [(1, 1), (2, 2), (1, 0)]


def test_the_report_shows_a_fault_of_three_browsers_once(tmp_path):
    views = (*VIEWS, View(Browser("webkit", BrowserType.WEBKIT)))
    report = report_of(faulty_run(tmp_path / "run", [HAS_IT] * 3, views=views))
    assert len(report.select(".viewer")) == 1
