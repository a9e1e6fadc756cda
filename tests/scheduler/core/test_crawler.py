import pytest

from rendler.model.findings import Outcome, Verdict
from rendler.model.pages import Found
from rendler.model.plan import MAX_TAKES, Limit, Politeness
from rendler.model.reasons import Why
from rendler.web.scope import Mirror
from rendler_executors.messages import CompareTask, Failure, Kind, Lost, RenderTask
from rendler_scheduler.core.events import Decline, Offer
from tests.support.world import TWO_SIDES, World, plan_for

A, B, OLD, LOCAL = "http://a.test/", "http://b.test/", "http://old.test/", "http://127.0.0.1:1/"


def fan(host, pages):
    leaves = [f"{host}{number}" for number in range(pages)]
    return {host: leaves} | dict.fromkeys(leaves, ())


def started(web, *seeds, **options):
    """A world whose seeds have been crawled."""
    world = World(web, plan_for(*seeds, **options))
    world.succeed(*world.offer())
    return world


def against(web):
    return World(web, plan_for(A, views=TWO_SIDES, mirror=Mirror(((A, OLD),))))


def test_tasks_are_numbered_and_an_unusable_offer_is_declined():
    world = World({A: []}, plan_for(A))
    assert world.send(Offer("o", {Kind.RENDER: 5})) == [Decline("o")]
    assert world.verdicts() == {"/": Verdict.MATCH}
    ids = [task.task_id for task in world.launched]
    assert ids == ["00000-crwl", "00001-rndr", "00002-rndr", "00003-cmpr"]


def test_compare_goes_before_render_and_render_before_crawl():
    world = started(fan(LOCAL, 3), LOCAL)
    world.succeed(*world.offer(crawl=1))
    kinds = [task.task_id[-4:] for task in world.offer(1, 1, 1)]
    assert kinds == ["cmpr", "rndr", "crwl"]


def test_an_offer_takes_only_the_browsers_that_it_has():
    (task,) = started({A: []}, A).offer(browsers={"firefox": 2})
    assert task.view.browser.label == "firefox"


def test_the_third_failure_is_an_error_and_the_run_goes_on():
    world = started(fan(A, 1), A)
    for _ in range(5):
        (task,) = world.offer(0, 1, 0, {"firefox": 1})
        world.send(Lost(task.task_id))
    for _ in range(3):
        (task,) = world.offer(0, 1, 0, {"firefox": 1})
        world.send(Failure(task.task_id, "It crashed."))
        world.tick(10)
    assert world.verdicts() == {"/": Verdict.ERROR, "/0": Verdict.MATCH}
    assert world.outcomes()[A].reason == "firefox 1280x800: It crashed."


def test_a_task_that_never_reports_is_killed_and_tried_again():
    world = World({A: []}, plan_for(A))
    silent = world.offer()
    world.tick(9999)
    assert world.killed == silent
    assert world.verdicts() == {"/": Verdict.MATCH}


@pytest.mark.parametrize(
    ("seed", "per_host", "at_once"), [(A, None, 2), (LOCAL, None, 12), (LOCAL, 3, 3)]
)
def test_pages_at_once_per_host(seed, per_host, at_once):
    world = started(fan(seed, 10), seed, politeness=Politeness(per_host))
    assert len(world.offer()) == at_once
    assert (world.core.dispatcher.held_up_by is None) == (at_once == 12)


def test_a_crawl_delay_spaces_one_host_and_holds_up_no_other():
    web = fan(A, 3) | fan(B, 3)
    world = started(web | {A: {"links": tuple(web[A]), "delay": 5}}, A, B)
    assert [task.url for task in world.offer()] == [B, B]
    world.tick(5)
    (task,) = world.offer()
    world.tick(60)
    assert (task.url, world.offer()) == (A, [])
    world.succeed(task)
    world.tick(4.9)
    assert world.offer() == []


def test_retry_after_pauses_the_host():
    world = started(fan(A, 3), A)
    first, second = world.offer()
    world.send(Failure(first.task_id, "busy", 429, retry_after=30))
    world.succeed(second)
    world.tick(29)
    assert world.offer() == []
    world.tick(1)
    assert len(world.offer()) == 2


def test_crawling_runs_only_a_bounded_way_ahead():
    world = World(fan(LOCAL, 500), plan_for(LOCAL), lookahead=10)
    while tasks := world.offer(2, 0, 0):
        world.succeed(*tasks)
    assert 10 <= len(world.launched) <= 12


def test_only_pages_reach_a_browser_and_each_once():
    web = {
        A: [f"{A}{name}" for name in ("old", "older", "file.zip", "dead")],
        f"{A}old": {"redirect": f"{A}new"},
        f"{A}older": {"redirect": f"{A}new"},
        f"{A}new": [],
        f"{A}scripted": [],
        f"{A}file.zip": {"found": Found.OTHER},
    }
    world = World(web, plan_for(A), scripted={f"{A}new": [f"{A}scripted"]})
    assert world.verdicts() == {
        "/": "match", "/old": "skipped", "/older": "skipped", "/file.zip": "skipped",
        "/dead": "error", "/new": "match", "/scripted": "match",
    }  # fmt: skip
    rendered = [task.url for task in world.launched if isinstance(task, RenderTask)]
    assert rendered == [A, A, f"{A}new", f"{A}new", f"{A}scripted", f"{A}scripted"]


@pytest.mark.parametrize(
    ("options", "pages", "cuts"),
    [
        ({"max_pages": 4}, 4, set()),
        ({"max_pages": 3}, 3, {Limit.MAX_PAGES}),
        ({"max_depth": 1}, 4, set()),
        ({"max_depth": 0}, 1, {Limit.DEPTH}),
    ],
)
def test_a_limit_is_reported_only_if_it_cut_something(options, pages, cuts):
    world = World(fan(A, 3), plan_for(A, **options))
    assert (len(world.finish()), world.cuts) == (pages, cuts)


def test_a_list_beside_a_seed_adds_what_the_crawl_missed_and_no_more():
    web = {A: [f"{A}1"], f"{A}1": [f"{A}2"], f"{A}2": [], f"{A}orphan": [f"{A}3"], f"{A}3": []}
    world = World(web, plan_for(A, extra_urls=(f"{A}orphan", f"{A}1")))
    assert list(world.verdicts()) == ["/", "/1", "/2", "/orphan"]


def test_pages_that_one_side_lacks():
    world = against({
        A: [f"{A}new", f"{A}dead"], f"{A}new": [],
        OLD: [f"{OLD}gone", f"{OLD}mended", f"{OLD}dead"], f"{OLD}gone": [],
    })  # fmt: skip
    assert world.verdicts() == {
        "/": "match", "/new": "differ", "/dead": "error", "/gone": "differ", "/mended": "skipped"
    }  # fmt: skip


def test_a_dead_link_counts_if_the_subject_holds_it_deeper_down():
    world = against({A: [f"{A}1"], f"{A}1": [f"{A}dead"], OLD: [f"{OLD}dead"], f"{OLD}1": []})
    assert world.verdicts()["/dead"] is Verdict.ERROR


def test_a_page_that_redirects_to_its_own_reference_is_no_match():
    world = against({A: [f"{A}1"], f"{A}1": {"redirect": f"{OLD}1"}, OLD: [], f"{OLD}1": []})
    assert world.verdicts()["/1"] is Verdict.UNCHECKED


def test_a_page_is_taken_again_until_its_noise_shows_but_not_for_ever():
    takes = {"http://a.test/": 1, "http://a.test/clock": 2, "http://a.test/broken": 99}
    world = World({url: list(takes) for url in takes}, plan_for("http://a.test/"))
    world.takes_needed = takes
    assert world.verdicts() == {"/": "match", "/clock": "match", "/broken": "differ"}
    retakes = [[len(each) for each in record.retakes.values()] for record in world.records.values()]
    assert retakes == [[], [1, 1], [MAX_TAKES - 1] * 2]


@pytest.mark.parametrize(
    ("images", "verdict", "comparisons"),
    [("abababab", "differ", 1), ("abababac", "match", 2), ("abacabab", "match", 4)],
)
def test_a_page_is_compared_again_only_once_a_take_shows_something_new(
    images, verdict, comparisons
):
    world = World({A: []}, plan_for(A))
    world.takes_needed, world.images = {A: 4}, {A: iter(images)}
    assert world.verdicts() == {"/": verdict}
    assert sum(isinstance(each, CompareTask) for each in world.launched) == comparisons
    assert [len(each) for each in world.records[0].retakes.values()] == [3, 3]


@pytest.mark.parametrize("step", ["http://a.test/?month={}", "http://a.test/{}"])
def test_a_site_without_end_is_cut_and_says_so(step):
    chain = ["http://a.test/", *(step.format("a/" * number) for number in range(1, 40))]
    web = {url: chain[number + 1 : number + 2] for number, url in enumerate(chain)}
    world = World(web, plan_for(chain[0], max_pages=20))
    assert (len(world.finish()), world.cuts) == (20, {Limit.MAX_PAGES})


def test_a_dead_link_is_not_skipped_if_rendler_failed_on_its_reference():
    reason, why = Why.INTERNAL_ERROR(detail="KeyError")
    failed = {"found": Found.FAILED, "reason": reason, "why": why}
    world = against({A: [], OLD: [f"{OLD}dead"], f"{OLD}dead": failed})
    assert world.finish()[f"{A}dead"] == Outcome(Verdict.ERROR, reason, why)
