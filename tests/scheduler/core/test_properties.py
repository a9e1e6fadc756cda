"""What holds under any order of offers, results, duplicates, failures and restarts."""

from collections import Counter, defaultdict

from hypothesis import given, settings
from hypothesis import strategies as st

from rendler.model.pages import Found
from rendler.model.plan import ATTEMPTS, PER_HOST
from rendler.model.views import View, Viewport
from rendler.web import urls
from rendler.web.scope import Mirror
from rendler_executors.messages import CompareTask, Failure, Lost, RenderTask
from tests.support.world import BROWSERS, TWO_SIDES, World, plan_for

HOSTS = ("http://a.test/", "http://b.test/")
OWN = [f"{host}{name}" for host in HOSTS for name in ["", *"12345"]]
MIRROR = Mirror(tuple((host, host.replace("//", "//old.")) for host in HOSTS))
PHONES = tuple(View(view.browser, Viewport(390, 844)) for view in BROWSERS)
links = st.lists(st.sampled_from([*OWN, "http://outside.test/"]), max_size=5)
answers = st.one_of(
    links,
    links,
    st.sampled_from(list(Found)[1:]).map(lambda found: {"found": found, "reason": "no"}),
    st.sampled_from(OWN).map(lambda url: {"redirect": url}),
)
plain_webs = st.fixed_dictionaries(dict.fromkeys(OWN, links))
webs = st.fixed_dictionaries(dict.fromkeys([*OWN, *map(MIRROR.to_reference, OWN)], answers))
ORDERLY = ["offer", "offer", "succeed", "succeed", "duplicate"]
UNRULY = [*ORDERLY, "fail", "fail", "lose", "tick", "hang"]


def stir(world, moves, random, steps=250):
    """Play random moves, then let the run finish."""
    sent = []
    for _ in range(steps):
        move = random.choice(moves)
        task = random.choice(list(world.running.values())) if world.running else None
        if move == "offer":
            world.offer(*(random.randint(0, 2) for _ in range(3)))
            per_host = Counter(
                urls.host(each.url) for each in world.running.values() if hasattr(each, "url")
            )
            assert max(per_host.values(), default=0) <= PER_HOST
        elif move in ("tick", "hang"):
            world.tick(5 if move == "tick" or random.random() < 0.9 else 9999)
        elif move == "restart":
            world.restart()
            sent.clear()
        elif move == "duplicate" and sent:
            old = random.choice(sent)
            assert world.send(random.choice([old, Failure(old.task_id, "late")])) == []
        elif task and move != "duplicate":
            replies = {"fail": Failure(task.task_id, "failed"), "lose": Lost(task.task_id)}
            sent.append(replies.get(move) or world.result_of(task))
            world.send(sent[-1])
    world.finish()


def job_of(task):
    if isinstance(task, CompareTask):
        return "compare", None, task.subject.url
    if isinstance(task, RenderTask):
        return "render", urls.host(task.url), (task.url, task.view.label)
    return "crawl", urls.host(task.url), task.url


@settings(max_examples=250)
@given(
    webs,
    st.dictionaries(st.sampled_from(OWN), links, max_size=3),
    st.sampled_from(
        [(BROWSERS, None), (BROWSERS + PHONES, None), (BROWSERS[:1], None), (TWO_SIDES, MIRROR)]
    ),
    st.sampled_from([None, 5]),
    st.integers(1, 4),
    st.randoms(use_true_random=True),
)
def test_every_page_ends_with_exactly_one_outcome(web, scripted, views, limit, lookahead, random):
    plan = plan_for(*HOSTS, views=views[0], mirror=views[1], max_pages=limit)
    world = World(web, plan, scripted, lookahead)
    stir(world, UNRULY * 4 + ["restart"], random)
    assert [world.recorded["outcome", page] for page in world.records] == [1] * len(world.records)
    assert set(world.recorded.values()) == {1}, "something was recorded twice"
    assert len(world.outcomes()) == len(world.records) <= (limit or 99)
    assert list(world.records) == list(range(len(world.records)))
    assert world.running == {}
    assert world.offer() == []
    for record in world.records.values():
        if record.captures and not limit:
            assert set(record.links(plan.views)) & set(OWN) <= set(world.outcomes())


@settings(max_examples=150)
@given(plain_webs, st.integers(1, 4), st.randoms(use_true_random=True))
def test_first_launches_are_first_come_first_served(web, lookahead, random):
    world = World(web, plan_for(*HOSTS), lookahead=lookahead)
    # When a job joins its queue, going by what is recorded and not by the queues themselves.
    arrivals = defaultdict(list)
    arrivals |= {("crawl", urls.host(seed)): [seed] for seed in HOSTS}
    stir(world, [move for move in UNRULY if move != "lose"], random)
    for key in world.recorded:
        if key[0] == "page":
            arrivals["crawl", urls.host(key[1])].append(key[1])
    captured = Counter()
    for kind, page, *_ in world.recorded:
        captured[page] += kind == "capture"
        if kind == "capture" and captured[page] == 2:
            record = world.records[page]
            if not any(capture.error for capture in record.captures.values()):
                arrivals["compare", None].append(record.page.url)

    attempts = Counter(map(job_of, world.launched))
    firsts = defaultdict(list)
    for queue, host, job in attempts:
        firsts[queue, host].append(job)
    assert max(attempts.values()) <= ATTEMPTS
    for lane, expected in arrivals.items():
        assert firsts[lane] == expected
    for host in map(urls.host, HOSTS):
        # A page whose crawl had to be tried again has lost its place.
        steady = [url for url in arrivals["crawl", host] if attempts["crawl", host, url] == 1]
        renders = [job for job in firsts["render", host] if job[0] in steady]
        assert renders == [(url, view.label) for url in steady for view in BROWSERS]


@settings(max_examples=100)
@given(plain_webs, st.randoms(use_true_random=True))
def test_what_the_limits_cut_off_does_not_depend_on_timing(web, random):
    plan = plan_for(HOSTS[0], max_pages=5, max_depth=2)
    calm, stirred = World(web, plan), World(web, plan)
    calm.finish()
    stir(stirred, [*ORDERLY * 5, "restart"], random)
    assert [each.page for each in stirred.records.values()] == [
        each.page for each in calm.records.values()
    ]
    assert stirred.cuts == calm.cuts
