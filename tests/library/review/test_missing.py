"""The summary, the review, the HTML export and `missing-urls` have one list of missing URLs."""

import json
import sqlite3

import pytest
from bs4 import BeautifulSoup
from msgspec.structs import replace

from rendler.model.captures import Capture, Match, Resource
from rendler.model.findings import Outcome, Verdict
from rendler.model.pages import Crawl, Found
from rendler.model.plan import ArchiveFiles
from rendler.model.reasons import Why
from rendler.model.views import Side
from rendler.report.html.export import write_html
from rendler.report.missing import write_missing_urls
from rendler.report.overview import Overview
from rendler.store.run import Run
from rendler_scheduler.cli.summary import print_summary
from tests.support.command import wait_until
from tests.support.results import SITE, Result, add_result, begin_run, finding, run_of
from tests.support.reviewing import reviewing
from tests.support.runs import VIEWS

QA = {"archives": {Side.SUBJECT: ArchiveFiles(("/site.wacz",), "index")}}
NASTY = "z</script><img/id=x/src=x>&amp;.css"
RANKED = [SITE + x for x in ("all.js", "absent", "gap", NASTY, "a.png", "data.json", "film.mp4")]


def lacks(path, severity=0.5):
    return replace(finding(f"{path} is lacking.", severity=severity), missing_url=SITE + path)


def asked(url, type_, **more):
    return Resource(url, type_, 404, "it is not in the archive", Match.MISSING, **more)


@pytest.fixture
def folder(tmp_path):
    harmless = (
        asked(f"{SITE}data.json", "fetch"),
        asked(f"{SITE}all.js", "fetch"),
        asked(f"{SITE}refused.json", "fetch", failed_in_crawl=True),
        asked("https://www.google-analytics.com/collect", "fetch"),
    )
    results = [
        *(Result(f"p{number}", (lacks("all.js"),), resources=harmless) for number in range(4)),
        Result("two", (lacks("a.png"), lacks(NASTY, 0.9))),
        Result("sound", resources=(asked(f"{SITE}film.mp4", "media"), *harmless)),
    ]
    with begin_run(tmp_path / "run", [*results, Result("absent"), Result("leads")], **QA) as run:
        with run.transaction():
            for number, result in reversed(list(enumerate(results))):
                add_result(run, number, result)
            run.add_crawl(6, Side.SUBJECT, Crawl(url=f"{SITE}absent", found=Found.ABSENT))
            run.add_outcome(6, Outcome(Verdict.ERROR, "It is not in the archive."))
            gap = Why.LEADS_TO_GAP(Why.NOT_ARCHIVED(), url=f"{SITE}gap")
            run.add_crawl(7, Side.SUBJECT, Crawl(url=f"{SITE}leads"))
            run.add_capture(7, Capture(view=VIEWS[0].label, url=f"{SITE}leads").failed_with(gap))
            run.add_outcome(7, Outcome(Verdict.ERROR, *gap))
        run.finish()
    return tmp_path / "run"


def urls_in(page):
    return [each.text for each in page.select("#missing-urls code")]


def test_all_outputs_have_the_same_urls_in_the_same_order(folder, client, tmp_path, capsys):
    with Run(folder) as run:
        write_missing_urls(run, seeds := tmp_path / "seeds.txt")
        write_html(run, tmp_path / "report.html")
        print_summary(run, Overview(run), None)
    assert seeds.read_text().splitlines() == RANKED
    printed = capsys.readouterr().out.partition("Missing from the archive")[2].splitlines()
    assert [line.split()[-1] for line in printed[1:6]] == RANKED[:5]
    assert "7 URLs to crawl again" in printed[6]

    download = client.request("GET", client.page("/").select_one("[download]")["href"])
    assert (download.body, download.headers.get_filename()) == (seeds.read_bytes(), "seeds.txt")
    report = BeautifulSoup((tmp_path / "report.html").read_text(), "lxml")
    assert json.loads(report.select_one("#patch-list").text) == seeds.read_text()
    for page, length in ((client.page("/"), 5), (client.page("/missing"), 7), (report, 7)):
        assert page.select_one("#missing-urls header").text.split()[:2] == ["7", "URLs"]
        assert (urls_in(page), page.select("#x")) == (RANKED[:length], [])


def test_a_missing_url_leads_to_the_pages_that_it_damages(client):
    first, *_, last = client.page("/missing").select("#missing-urls li")
    assert (first.b.text, last.span.text) == ("4 pages", "No damage seen")
    *named, every = first.select("a")
    assert [each.text for each in named] == ["/p0", "/p1", "/p2"]
    assert "1 of 4" in client.page(named[0]["href"]).select_one(".pager").text
    listing = client.page(every["href"])
    assert listing.select_one(".filters [name=missing]")["value"] == RANKED[0]
    assert client.listed(missing=RANKED[0]) == [0, 1, 2, 3]
    assert client.listed(missing=f"{SITE}film.mp4") == [5]
    assert client.listed(missing="unknown") == []


def test_a_run_whose_summaries_have_no_missing_urls_gets_them_from_its_records(folder):
    with sqlite3.connect(folder / "run.sqlite") as database:
        database.execute("UPDATE summaries SET summary = json_remove(summary, '$[12]')")
    database.close()
    with reviewing(folder) as client:
        assert urls_in(client.page("/missing")) == RANKED


def test_a_long_list_is_paged_and_the_reports_download_is_whole(tmp_path):
    result = Result("", resources=tuple(asked(f"{SITE}{x:03}.mp4", "media") for x in range(205)))
    with reviewing(folder := run_of(tmp_path / "long", result, **QA)) as client:
        assert urls_in(client.page("/missing?start=999")) == [
            f"{SITE}{number}.mp4" for number in range(200, 205)
        ]
    with Run(folder) as run:
        write_html(run, tmp_path / "report.html")
    report = BeautifulSoup((tmp_path / "report.html").read_text(), "lxml")
    assert "The patch list has 5 more." in report.select_one("#missing-urls").text
    assert len(json.loads(report.select_one("#patch-list").text).split()) == 205


def test_a_run_that_checks_no_archive_has_no_patch_list(tmp_path):
    with reviewing(run_of(tmp_path / "live", Result("", (lacks("a.png"),)))) as client:
        assert not client.page("/").select("#missing-urls")
        assert [client.request("GET", x).status for x in ("/missing", "/missing.txt")] == [404] * 2


def test_the_report_downloads_the_patch_list_from_disk(folder, tab, tmp_path):
    with Run(folder) as run:
        write_html(run, tmp_path / "report.html")
    saving = {"behavior": "allow", "downloadPath": str(tmp_path), **tab.session.tab.context}
    tab.session.connection.call("Browser.setDownloadBehavior", saving)
    tab.open((tmp_path / "report.html").as_uri())
    tab.click("#missing-urls [download]")
    saved = tmp_path / "seeds.txt"
    assert wait_until(lambda: saved.exists() and saved.read_text()).splitlines() == RANKED
