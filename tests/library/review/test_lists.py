import io
from urllib.parse import parse_qsl, urlencode

import numpy as np
import pytest
from bs4 import BeautifulSoup
from PIL import Image

from rendler.model.findings import Comparison, FindingKind, Outcome, Verdict
from rendler.model.pages import Page
from rendler.model.plan import Keep, RenderOptions
from rendler.model.views import Box, Browser, BrowserType, View
from tests.support.pictures import opened
from tests.support.results import SITE, Result, add_result, begin_run, finding, picture, run_of
from tests.support.reviewing import reviewing
from tests.support.runs import VIEWS


def test_the_overview_has_counts_groups_worst_first_and_reasons(client):
    page = client.page("/")
    counts = {each["id"]: each.b.text for each in page.select(".tiles a")}
    assert [counts[f"count-{x}"] for x in ("differ", "error", "match", "skipped")] == list("3111")
    assert [each.text for each in page.select(".group h3 [dir]")] == [
        "The table is cut off.",
        "The footer is red.",
        "The server answered 404 Not Found.",
        "It is a download, not a page.",
    ]
    crops = [client.request("GET", each["src"]) for each in page.select("#group-table img")]
    assert [opened(each.body).size for each in crops] == [(200, 100)] * 2
    assert "3 pages" in page.select_one("#group-footer .facts").text
    assert client.page("/pages/3/referrers").select_one("a")["href"] == "/pages/0"


def test_sorts_filters_and_search(client):
    client.post("/pages/0/decision", choice="reject")
    client.post("/pages/2/decision", choice="approve")
    for page in (5, 5, 4):
        client.post(f"/pages/{page}/notes", text="Hm")
    expected = [
        ({}, [3, 2, 1, 5, 0, 4]),
        ({"order": "reverse"}, [4, 0, 1, 5, 2, 3]),
        ({"sort": "screenshot"}, [5, 1, 2, 0, 3, 4]),
        ({"sort": "text", "order": "reverse"}, [0, 1, 2, 3, 4, 5]),
        ({"sort": "layout", "verdict": "differ"}, [2, 1, 5]),
        ({"sort": "comments"}, [5, 4, 3, 2, 1, 0]),
        ({"sort": "approval"}, [0, 3, 1, 5, 4, 2]),
        ({"verdict": "problem", "review": "unreviewed"}, [3, 1, 5]),
        ({"review": "approved"}, [2]),
        ({"review": "rejected"}, [0]),
        ({"review": "commented"}, [5, 4]),
        ({"review": "failing"}, [3, 1, 5, 0]),
        ({"group": "footer"}, [2, 1, 5]),
        ({"group": "none"}, []),
        ({"q": "äPFEL red"}, [1]),
        ({"q": "café"}, [5]),
        ({"q": "%"}, [5]),
        ({"q": "clipped"}, [2]),
        ({"q": "error"}, [3]),
        ({"q": "firefox color"}, [2, 1, 5]),
    ]
    assert [(query, client.listed(**query)) for query, _ in expected] == expected
    assert client.request("GET", "/pages?sort=colour").status == 400


def test_neighbours_follow_the_filter_even_once_the_page_has_left_it(client):
    client.post("/pages/1/decision", choice="approve")
    page = client.page("/pages/1?verdict=differ&review=unreviewed&tab=text")
    state = "?verdict=differ&review=unreviewed&tab=text"
    links = [page.select_one(each)["href"] for each in ("#prev", "#next")]
    assert links == [f"/pages/2{state}", f"/pages/5{state}"]


@pytest.mark.parametrize(("sort", "action"), [("approval", "decision"), ("comments", "notes")])
def test_an_order_that_reviewing_changes_is_kept_while_one_goes_through_it(client, sort, action):
    order = client.listed(sort=sort)
    link, visited = client.page(f"/pages?sort={sort}").select_one("[data-open]"), []
    while link.has_attr("href"):
        path, _, state = link["href"].partition("?")
        visited.append(int(path.removeprefix("/pages/")))
        if len(visited) % 2:
            client.post(f"{path}/{action}", choice="approve", text="Hm")
        link = client.page(f"{path}?{state}").select_one("#next")
    assert visited == order
    assert client.listed(**dict(parse_qsl(state))) == order != client.listed(sort=sort)
    assert "as_of" not in client.page(f"/pages?{state}").select_one(f"#sort-{sort}")["href"]


def test_with_a_browser_chosen_a_row_has_that_browsers_reason(tmp_path):
    views = (*VIEWS, View(Browser("beta", BrowserType.FIREFOX)))
    with begin_run(tmp_path / "run", [Result("")], views=views) as run, run.transaction():
        for view, message in zip(views[1:], ("Mild.", "Grave."), strict=True):
            found = (finding(message, severity=len(message) / 10),)
            pair = {"reference": views[0].label, "subject": view.label}
            run.add_comparison(0, Comparison(**pair, verdict=Verdict.DIFFER, findings=found))
        run.add_outcome(0, Outcome(Verdict.DIFFER))
    with reviewing(run.folder) as client:
        rows = [
            client.page(f"/pages?{urlencode({'browser': x.label})}").select_one("#row-0")
            for x in views
        ]
    assert [x.select_one(".entry .small").text.strip() for x in rows] == ["", "Mild.", "Grave."]
    assert rows[1].select_one(".others").text == "also for problems in beta 1280x800"


def test_the_overview_names_rejected_pages_and_the_holder_of_a_dead_link(client, tmp_path):
    assert client.page("/").select_one(".holder a")["href"] == "/pages/0"
    later = begin_run(tmp_path / "later", [], rejected=frozenset([f"{SITE}old"]))
    with later, later.transaction():
        later.add_page(Page(0, f"{SITE}new", reference_url=f"{SITE}old"))
        add_result(later, 0, Result("new"))
    with reviewing(later.folder) as review:
        page = review.page("/")
    said = " ".join(page.select_one("#rejected").text.split())
    assert said == "match /new was rejected in the earlier run"
    assert "No problems" not in page.main.text


def test_the_chooser_tells_analyses_apart_and_leads_on_from_a_page_that_one_lacks(folder, client):
    run_of(folder, Result(""), render=RenderOptions(hide=(".ad",)), ignore=(FindingKind.COLOR,))
    page = client.page("/pages/2?analysis=1&verdict=differ&tab=text")
    settings = [each.text.split(" · ")[1] for each in page.select("#analysis option")]
    assert settings == ["--hide .ad, --ignore color", "default settings"]
    kept = {x["name"]: x["value"] for x in page.select("#bar form input")}
    assert kept == {"verdict": "differ", "tab": "text"}
    answer = client.request("GET", "/pages/2?analysis=2&verdict=differ")
    absent = BeautifulSoup(answer.body, "lxml")
    assert (answer.status, absent.h1.text, len(absent.select("#analysis"))) == (404, "/b", 1)
    links = [each["href"] for each in absent.main.select("a")]
    assert links == ["/pages/2?analysis=1&verdict=differ", "/pages?verdict=differ"]


def test_a_browser_has_its_own_verdicts_and_a_long_list_is_paged(tmp_path):
    views = (*VIEWS, View(Browser("beta", BrowserType.FIREFOX)))
    results = [Result(str(n), (finding("Off."),) * (n == 70)) for n in range(120)]
    with reviewing(run_of(tmp_path / "run", *results, views=views)) as client:
        assert client.listed(verdict="differ", browser="beta 1280x800") == [70]
        assert client.listed(verdict="differ", browser="firefox 1280x800") == []
        assert client.listed(sort="discovery", start=100) == list(range(100, 120))
        assert "Off." in client.page("/pages/70").select_one("#findings").text
        assert "Off." not in client.page("/pages/70?view=firefox+1280x800").select_one("aside").text


def test_the_review_follows_a_run_that_grows_stops_retries_and_gets_another_analysis(tmp_path):
    results, folder = [Result("", error="No answer."), Result("a"), Result("b")], tmp_path / "run"
    run = begin_run(folder, results)
    with reviewing(folder) as client:
        with run:
            assert client.listed() == []
            assert "not finished" in client.page("/pages/0").main.text
            with run.transaction():
                add_result(run, 0, results[0])
                add_result(run, 1, results[1])
            assert client.page("/").select_one("#progress").text == "Running: 2 of 3 pages"
            client.post("/pages/1/decision", choice="reject")
            run.forget_errors()
            with run.transaction():
                add_result(run, 2, results[2])
            assert client.listed() == [1, 2]
        assert client.page("/").select_one("#progress").text == "Stopped: 2 of 3 pages"
        run_of(folder, *results)
        options = client.page("/").select("#analysis option")
        assert [(x["value"], x.text.split()[-1], x.has_attr("selected")) for x in options] == [
            ("2", "finished", True),
            ("1", "stopped", False),
        ]
        assert (client.listed(), client.listed(analysis=1)) == ([0, 1, 2], [1, 2])
        assert client.listed(review="rejected") == [1]
        assert client.request("GET", "/?analysis=3").status == 404


def test_a_tall_picture_comes_in_tiles_and_its_difference_is_drawn(tmp_path):
    box = Box(10, 20_000, 60, 30)
    pictures = picture(size=(200, 20_100)), picture("red", box, (200, 21_000))
    result = Result("", (finding("Red.", box=box),), pictures=pictures)
    with reviewing(run_of(tmp_path / "run", result)) as client:
        sheet = client.page("/pages/0").select(".sheet")[1]
        bodies = [client.request("GET", each["src"]).body for each in sheet.select("img")]
    tiles, marks = bodies[:11], bodies[11:]
    whole = np.concatenate([opened(each) for each in tiles])
    assert np.array_equal(whole, opened(pictures[1]))
    alpha = np.concatenate([np.array(Image.open(io.BytesIO(each)))[..., 3] for each in marks])
    assert (alpha == 255).sum() == (alpha[20_000:20_030, 10:70] == 255).sum() == 60 * 30
    assert alpha[20_100:].all()


@pytest.mark.parametrize("tab", ["screenshots", "text", "resources", "vdom"])
def test_every_tab_says_what_a_capture_lacks(tmp_path, tab):
    results = Result(""), Result("a", error="Dead."), Result("b", (finding("Off."),))
    folder = run_of(tmp_path / "run", *results, keep=Keep.PROBLEMS)
    words = {"screenshots": "thumbnail", "text": "No text", "resources": "a.css", "vdom": "No VDOM"}
    with reviewing(folder) as client:
        assert words[tab] in client.page(f"/pages/0?tab={tab}").select_one(".content").text
        assert "Dead." in client.page(f"/pages/1?tab={tab}").select_one(".content").text
        for blob in folder.glob("blobs/*/*"):
            blob.unlink()
        assert "Off." in client.page(f"/pages/2?tab={tab}").aside.text
