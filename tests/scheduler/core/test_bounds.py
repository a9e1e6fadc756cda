"""What stays bounded, however many pages and hosts there are."""

import pytest

from rendler.model.pages import Page, PageRecord
from rendler.web.scope import Mirror
from rendler_executors.messages import RenderTask
from rendler_scheduler.core.crawler import HOSTS_AHEAD, RenderingCrawler
from rendler_scheduler.core.events import ReadStored, Tick
from rendler_scheduler.core.hosts import Hosts
from tests.support.world import TWO_SIDES, World, plan_for

AHEAD = 2


def seeds(hosts, pages):
    return [f"http://{number % hosts}.test/{number}" for number in range(pages)]


@pytest.mark.parametrize(("hosts", "most_pages"), [(1, AHEAD), (300, AHEAD * HOSTS_AHEAD)])
@pytest.mark.parametrize(
    "stalled", [{"compare": 0}, {"browsers": {"chromium": 1}}], ids=["comparing", "a browser"]
)
def test_captures_do_not_pile_up_behind_a_step_that_stalls(hosts, most_pages, stalled):
    web = dict.fromkeys(seeds(hosts, 300), ())
    world = World(web, plan_for(*web), lookahead=AHEAD)
    while tasks := world.offer(1, 1, **stalled):
        world.succeed(*tasks)
    waiting = {task.url for task in world.launched if isinstance(task, RenderTask)}
    assert most_pages <= len(waiting) <= most_pages + 2
    assert [each.verdict for each in world.finish().values()] == ["match"] * 300


def test_hosts_that_must_wait_leave_room_for_one_that_need_not():
    slow, quick = seeds(HOSTS_AHEAD + 5, 200), [f"http://quick.test/{x}" for x in range(50)]
    web = {url: {"delay": 60} for url in slow} | dict.fromkeys(quick, ())
    world = World(web, plan_for(*web), lookahead=AHEAD)
    while tasks := world.offer():
        world.succeed(*tasks)
    assert [url for url, outcome in world.outcomes().items() if outcome] == quick


def test_an_earlier_run_is_read_only_a_bounded_way_ahead():
    pages = [Page(number, url, 0, url) for number, url in enumerate(seeds(1, 300))]
    plan = plan_for(pages[0].url, views=TWO_SIDES, mirror=Mirror(), earlier_run="earlier")
    core = RenderingCrawler(plan, lookahead=AHEAD)
    core.restore(pages, map(PageRecord, pages), 0)
    instructions = [each for now in range(5) for each in core.handle(Tick(now))]
    assert [type(each) for each in instructions] == [ReadStored] * AHEAD


def test_an_offer_does_not_ask_again_about_hosts_that_are_still_busy(monkeypatch):
    web = dict.fromkeys(seeds(100, 500), ())
    world = World(web, plan_for(*web))
    assert len(world.offer(crawl=500)) == 100
    asked, obstacle = [], Hosts.obstacle
    monkeypatch.setattr(Hosts, "obstacle", lambda *given: asked.append(1) or obstacle(*given))
    assert world.offer() == []
    assert len(asked) == 1
    assert world.core.dispatcher.held_up_by == "0.test (its first answer)"
