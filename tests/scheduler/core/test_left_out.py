"""A page that was asked for, or that the reference has, is never passed over in silence."""

import itertools

import pytest

from rendler.model.findings import FindingKind
from rendler.model.pages import Found
from rendler.model.plan import CrawlOptions
from rendler.web.scope import Mirror
from tests.support.world import TWO_SIDES, World, plan_for

A, OLD = "http://a.test/", "http://old.test/"
FORBIDDEN = {"found": Found.UNKNOWN, "reason": "robots.txt forbids it."}
DOWNLOAD = {"found": Found.OTHER, "reason": "It is a download."}
DEAD = {"found": Found.ABSENT, "reason": "404"}


def against(web, reference_urls=(), **options):
    plan = plan_for(A, views=TWO_SIDES, mirror=Mirror(((A, OLD),)), **options)
    return World(web, plan, reference_urls=reference_urls)


@pytest.mark.parametrize(
    ("reference", "subject", "linked", "listed"),
    [
        ([], FORBIDDEN, "unchecked", "unchecked"),
        (FORBIDDEN, [], "unchecked", "unchecked"),
        (FORBIDDEN, FORBIDDEN, "skipped", "unchecked"),
        (DEAD, FORBIDDEN, "skipped", "unchecked"),
        ([], DOWNLOAD, "differ", "differ"),
        (DOWNLOAD, DOWNLOAD, "skipped", "skipped"),
        (DEAD, DEAD, "skipped", "error"),
        (FORBIDDEN, DEAD, "error", "error"),
    ],
)
def test_a_page_that_only_the_reference_links_to(reference, subject, linked, listed):
    web = {A: [], OLD: [f"{OLD}x"], f"{A}x": subject, f"{OLD}x": reference}
    assert against(web).verdicts()["/x"] == linked
    assert against(web, extra_urls=(f"{A}x",)).verdicts()["/x"] == listed


def test_the_reference_is_followed_through_a_page_that_the_subject_forbids():
    web = {A: [], OLD: [f"{OLD}x"], f"{OLD}x": [f"{OLD}y"], f"{OLD}y": []}
    world = against(web | {f"{A}x": FORBIDDEN, f"{A}y": FORBIDDEN})
    assert world.verdicts() == {"/": "match", "/x": "unchecked", "/y": "unchecked"}


@pytest.mark.parametrize(
    ("path", "answer", "verdict"),
    [
        ("x", FORBIDDEN, "unchecked"),
        ("x", FORBIDDEN | {"redirect": f"{A}closed"}, "unchecked"),
        ("x.html", DOWNLOAD, "unchecked"),
        ("v1.2/x?y=a.pdf", DOWNLOAD, "unchecked"),
        ("x.pdf?v=1", DOWNLOAD, "skipped"),
    ],
)
def test_a_seed_or_a_listed_url_that_gives_no_page(path, answer, verdict):
    web = {A: [f"{A}closed"], f"{A}closed": FORBIDDEN, A + path: answer}
    for plan in (plan_for(A, A + path), plan_for(A, extra_urls=(A + path,))):
        verdicts = World(web, plan).verdicts()
        assert verdicts == {"/": "match", "/closed": "skipped", f"/{path}": verdict}


def test_a_page_of_one_side_that_is_ignored_does_not_fail_the_check():
    web = {A: [f"{A}new"], f"{A}new": [], OLD: [f"{OLD}gone"], f"{OLD}gone": []}
    verdicts = against(web, ignore=(FindingKind.NEW_PAGE,)).verdicts()
    assert verdicts == {"/": "match", "/new": "skipped", "/gone": "differ"}


@pytest.mark.parametrize(
    ("options", "orphan"),
    [({}, "differ"), ({"max_depth": 1}, "differ"), ({"max_depth": 0}, None)],
)
def test_a_stored_page_without_a_link_is_checked_unless_a_limit_cut_the_crawl(options, orphan):
    web = {A: [f"{A}1"], f"{A}1": [], OLD: [], f"{OLD}1": [], f"{OLD}orphan": []}
    stored = [A, f"{A}1", f"{A}orphan", "http://elsewhere.test/x"]
    verdicts = against(web, stored, **options).verdicts()
    assert (verdicts.get("/orphan"), "/x" in verdicts) == (orphan, False)


@pytest.mark.parametrize(
    "form",
    ["{page};jsessionid={id}", "{page}?PHPSESSID={id}", "(S({id}))/{page}", "{page}?sid={id}"],
)
def test_a_new_session_id_in_each_link_makes_no_new_page(form):
    ids = (f"a{number:023}" for number in itertools.count())
    web = {
        host + name: [host + form.format(page=page, id=next(ids)) for page in ("", "x", "y")]
        for host in (A, OLD)
        for name in ("", "x", "y")
    }
    world = against(web)
    assert world.verdicts() == dict.fromkeys(["/", "/x", "/y"], "match")
    assert world.records[0].links(TWO_SIDES) == (A, f"{A}x", f"{A}y")


def test_a_link_that_logs_out_is_known_without_its_session_id():
    links = tuple(f"{A}{name}?sid=0123456789abcdef" for name in ("x", "bye"))
    web = {A: {"links": links, "destructive": links[1:]}, f"{A}x": [], f"{A}bye": []}
    plan = plan_for(A, crawl=CrawlOptions(skips_destructive=True))
    assert World(web, plan).verdicts() == {"/": "match", "/x": "match", "/bye": "skipped"}
