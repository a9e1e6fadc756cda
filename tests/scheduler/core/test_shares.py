"""Sharing --max-pages among URL patterns, and naming those that it cut."""

import itertools
from collections import Counter
from urllib.parse import parse_qsl, urlencode

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rendler.model.plan import Limit
from rendler.web import urls
from rendler.web.scope import Mirror
from rendler_scheduler.core.patterns import pattern_of
from rendler_scheduler.core.shares import Link, Shares
from tests.scheduler.core.test_properties import ORDERLY, stir
from tests.support.world import TWO_SIDES, World, plan_for

A, OLD = "http://a.test/", "http://old.test/"
WORDS = ["".join(letters) for letters in itertools.product("xyz", repeat=2)]


def calendar(path):
    month = int(path.partition("=")[2] or 500)
    return [f"calendar?month={month + step}" for step in (-12, -1, 1, 12)]


def facets(path):
    chosen = dict(parse_qsl(path.partition("?")[2]))
    return [f"shop?{urlencode(chosen | {key: value})}" for key in WORDS for value in WORDS]


def pager(path):
    page = int(path.removeprefix("blog/").removeprefix("page/") or 1)
    return [f"blog/page/{page + step}" for step in range(1, 10)]


def folders(path):
    return [f"{path}{word}/" for word in WORDS]


TRAPS = {"calendar": calendar, "shop": facets, "blog/": pager, "tags/": folders}
NAMES = {"calendar": "calendar?month={n}", "shop": "shop?*", "blog/": "blog/page/{n}"}
NAMES["tags/"] = "tags/*"


class EndlessWeb(dict):
    """The home page links to the traps, and then to a chain of pages that ends in a dead link."""

    def __init__(self, traps, chain):
        self.traps = traps
        self[A] = [A + each for each in (*traps, chain[0])]
        self |= {A + page: [A + link] for page, link in itertools.pairwise(chain)}

    def get(self, url, default=None):
        path = urls.path(url)[1:]
        if url not in self and (trap := next(filter(path.startswith, self.traps), None)):
            return [A + link for link in TRAPS[trap](path)]
        return super().get(url, default)


@pytest.mark.parametrize("traps", [*([each] for each in TRAPS), list(TRAPS)], ids="+".join)
@pytest.mark.parametrize("folder", ["", "docs/"])
@pytest.mark.parametrize("limit", [40, 200])
def test_endless_patterns_leave_room_for_a_deep_dead_link_and_are_named(traps, folder, limit):
    chain = [folder + name for name in ("about", "team", "history", "founders", "dead")]
    world = World(EndlessWeb(traps, chain), plan_for(A, max_pages=limit))
    verdicts = world.verdicts()
    assert (len(verdicts), verdicts[f"/{chain[-1]}"]) == (limit, "error")
    assert world.cuts == {Limit.MAX_PAGES}
    assert sorted(world.cut_patterns) == sorted(A + NAMES[each] for each in traps)


def test_endless_patterns_share_evenly_what_the_named_pages_leave():
    traps, named = ["calendar", "shop", "blog/"], [f"{A}docs/{a}{b}" for a in WORDS for b in WORDS]
    web = EndlessWeb(traps, ["docs/"])
    web |= {f"{A}docs/": named} | dict.fromkeys(named, ())
    world = World(web, plan_for(A, max_pages=200))
    assert set(named) <= set(world.finish())
    verdicts = world.verdicts()
    shares = Counter(x for x in traps for path in verdicts if path.startswith(f"/{x}")).values()
    assert max(shares) - min(shares) <= 2


def test_an_endless_url_pattern_waits_for_links_that_only_scripts_make():
    chain = [A + name for name in ("app", "one", "two", "dead")]
    scripted = {page: [link] for page, link in itertools.pairwise(chain)}
    web = EndlessWeb(["calendar"], ["app"])
    web |= dict.fromkeys(scripted, ())
    world = World(web, plan_for(A, max_pages=30), scripted)
    while tasks := world.offer(render=0):
        world.succeed(*tasks)
    assert world.verdicts()["/dead"] == "error"


@pytest.mark.parametrize("limit", [100, 101, 1000])
def test_a_site_within_the_limit_is_crawled_whole_however_uneven_it_is(limit):
    web = {f"{A}news/{n}": [f"{A}news/{n + 1}"] for n in range(89)} | {f"{A}news/89": []}
    sections = [f"{A}{word}/page" for word in WORDS]
    web |= {A: [f"{A}news/0", *sections]} | dict.fromkeys(sections, ())
    world = World(web, plan_for(A, max_pages=limit))
    assert (world.finish().keys(), world.cuts) == (web.keys(), set())


@pytest.mark.parametrize(("limit", "expected"), [(60, 51), (40, 40)])
def test_progress_counts_the_links_that_wait_as_far_as_they_will_be_let_in(limit, expected):
    pages = [f"{A}news/{n}" for n in range(50)]
    world = World({A: pages} | dict.fromkeys(pages, ()), plan_for(A, max_pages=limit))
    world.succeed(*world.offer())
    frontier = world.core.frontier
    assert frontier.page_count < frontier.expected_count == expected == len(world.finish())


def test_links_that_waited_still_tell_who_holds_a_dead_link():
    dead = [f"dead/{number}" for number in range(8)]
    web = {A: [A + each for each in dead[4:]], OLD: [OLD + each for each in dead]}
    world = World(web, plan_for(A, views=TWO_SIDES, mirror=Mirror(((A, OLD),)), max_pages=9))
    verdicts = world.verdicts()
    assert [verdicts[f"/{each}"] for each in dead] == ["skipped"] * 4 + ["error"] * 4


@settings(max_examples=40)
@given(
    st.sets(st.sampled_from(list(TRAPS)), min_size=1),
    st.integers(2, 70),
    st.randoms(use_true_random=True),
)
def test_the_pages_and_the_cut_do_not_depend_on_timing_or_restarts(traps, limit, random):
    web, plan = EndlessWeb(sorted(traps), ["a", "b", "c"]), plan_for(A, max_pages=limit)
    calm, stirred = World(web, plan), World(web, plan)
    calm.finish()
    stir(stirred, [*ORDERLY * 8, "restart"], random, steps=600)
    assert [x.page for x in stirred.records.values()] == [x.page for x in calm.records.values()]
    assert stirred.cut_patterns == calm.cut_patterns


def test_no_more_links_wait_than_could_ever_be_let_in():
    shares = Shares(16)
    for number in range(5000):
        shares.hold(Link(1, 0, number, f"{A}?page={number}", False))
    shares.hold(Link(2, 1, 0, f"{A}late", False))
    assert sum(map(len, shares._waiting.values())) < 1100
    assert shares.waiting_patterns() == [f"{A}*", f"{A}?page={{n}}"]


@pytest.mark.parametrize(
    ("path", "pattern"),
    [
        ("", "*"),
        ("about/", "*"),
        ("events/2031/05/", "events/{n}/{n}"),
        ("week-12.html", "week-{n}"),
        ("s/fade0123beef/view", "s/{n}/*"),
        ("index.php?view=calendar&day=2031-05-04", "index.php?view=calendar&day={n}"),
        ("#/items/7", "#/items/{n}"),
        ("a/" * 99, "a/" * 11 + "*"),
    ],
)
def test_a_pattern_keeps_folders_and_parameters_and_no_numbers(path, pattern):
    assert pattern_of(A + path)[-1] == A + pattern
