"""The Mesos engine's decisions, over minutes of made-up time."""

import math
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rendler.auth.login import LoginNeeds
from rendler.common.errors import RendlerError
from rendler.mesos import events
from rendler.mesos.messages import Id
from rendler.mesos.resources import Amount
from rendler.model.cluster import Cluster
from rendler.model.findings import Verdict
from rendler.model.plan import Politeness
from rendler.web.scope import Mirror
from rendler_executors.messages import Failure
from rendler_scheduler.engines.mesos.executor_mix import ExecutorMix
from rendler_scheduler.engines.mesos.launches import has_plain_tasks
from tests.support.simulation import SECONDS, Kind, Machine, Simulation
from tests.support.world import BROWSERS, TWO_SIDES, plan_for

NEW, OLD = "http://new.test/", "http://old.test/"


def simulate(machines, pages=40, two_sided=False, per_host=999, **options):
    leaves = [f"{NEW}{number}" for number in range(1, pages)]
    web = {NEW: leaves} | dict.fromkeys(leaves, ())
    web |= {url.replace(NEW, OLD): () for url in web}
    sides = {"views": TWO_SIDES, "mirror": Mirror(((NEW, OLD),))} if two_sided else {}
    plan = plan_for(NEW, politeness=Politeness(per_host), **{"views": BROWSERS, **sides})
    return Simulation(web, plan, machines, **options)


def all_match(simulation):
    outcomes = simulation.finish()
    assert set(simulation.world.recorded.values()) == {1}
    return {each.verdict for each in outcomes.values()} == {Verdict.MATCH}


def failures(simulation):
    return [each for each in simulation.replies if isinstance(each, Failure)]


def unlike_pairs(simulation, two_sided):
    return [
        record.page.url
        for record in simulation.world.records.values()
        if len({each.environment if two_sided else each.fonts for each in record.captures.values()})
        > 1
    ]


@settings(max_examples=60)
@given(
    st.lists(st.tuples(st.floats(0.73, 6), st.integers(1561, 12_000)), min_size=1, max_size=3),
    st.one_of(st.none(), st.floats(0.75, 5)),
    st.booleans(),
    st.sampled_from([1, 2, 999]),
)
def test_any_cluster_that_fits_one_browser_finishes(sizes, max_cpus, two_sided, per_host):
    machines = [Machine(*size) for size in sizes]
    simulation = simulate(machines, 12, two_sided, per_host, max_cpus=max_cpus)
    assert all_match(simulation)
    assert simulation.peak_cpus <= round(max_cpus or math.inf, 3)
    assert (failures(simulation), simulation.notices) == ([], [])


@pytest.mark.parametrize("agents", [1, 4])
def test_browsers_stay_busy_between_offers_on_every_agent(agents):
    machines = [Machine() for _ in range(agents)]
    simulation = simulate(machines, pages=200 * agents)
    assert all_match(simulation)
    assert 200 * SECONDS[Kind.RENDER] / simulation.now > 0.9
    assert min(each.rendered for each in machines) > 360


def test_the_work_of_placing_executors_grows_only_as_the_cluster_does():
    def rankings(agents):
        simulation = simulate([Machine() for _ in range(agents)], pages=10 * agents)
        with mock.patch.object(
            ExecutorMix, "rank", autospec=True, side_effect=ExecutorMix.rank
        ) as rank:
            assert all_match(simulation)
        assert all(each.rendered for each in simulation.machines.values())
        return rank.call_count

    assert rankings(40) < 6 * rankings(10)


def test_a_limit_per_host_does_not_slow_to_the_pace_of_offers():
    simulation = simulate([Machine()], pages=100, per_host=2)
    assert all_match(simulation)
    assert 300 / simulation.now > 2.3  # tasks a second; waiting for each offer would give 2


@settings(max_examples=60)
@given(
    st.lists(st.tuples(st.sampled_from("ab"), st.sampled_from("12")), min_size=2, max_size=4),
    st.booleans(),
    st.sampled_from([2, 999]),
    st.one_of(st.none(), st.integers(2, 12)),
)
def test_each_pair_is_rendered_alike_even_if_its_agent_dies(
    environments, two_sided, per_host, death
):
    machines = [Machine(fonts=fonts, version=version) for fonts, version in environments]
    simulation = simulate(machines, 30, two_sided, per_host)
    if death:
        simulation.run_until(lambda: simulation.now > death or simulation.world.core.is_done)
        simulation.lose("m0")
    assert all_match(simulation)
    assert unlike_pairs(simulation, two_sided) == []
    assert failures(simulation) == []


def test_agents_that_are_alike_render_nothing_twice():
    machines = [Machine(), Machine()]
    assert all_match(simulate(machines, two_sided=True))
    assert sum(each.rendered for each in machines) == 80


def test_browsers_that_share_no_agent_are_still_compared_and_the_user_is_told():
    simulation = simulate(
        [Machine(fonts="a", lacks="firefox"), Machine(fonts="b", lacks="chromium")]
    )
    assert all_match(simulation)
    assert any("differ in fonts" in notice for notice in simulation.notices)


def test_only_the_running_task_uses_an_attempt_when_its_executor_dies():
    simulation = simulate([Machine()])
    simulation.run_until(lambda: any(len(p.tasks) > 2 for *_, p in simulation.running("render")))
    name, executor_id, process = max(simulation.running("render"), key=lambda e: len(e[2].tasks))
    simulation.end(name, executor_id)
    assert all_match(simulation)
    assert failures(simulation) == [Failure(process.tasks[0].name, "The executor died (Killed).")]


def test_an_executor_that_hangs_is_replaced():
    simulation = simulate([Machine()])
    simulation.run_until(lambda: simulation.running("render"))
    simulation.running("render")[0][2].busy_until = math.inf
    assert all_match(simulation)
    assert [each.reason for each in failures(simulation)] == ["The executor stopped answering."]
    assert 60 < simulation.now < 100


def test_no_page_is_blamed_for_an_agent_that_does_not_find_the_new_master():
    simulation = simulate([Machine()])
    simulation.run_until(lambda: simulation.running("render"))
    simulation.running("render")[0][2].busy_until = math.inf
    simulation._inbox.append(events.Subscribed(Id(simulation.id)))
    assert all_match(simulation)
    assert failures(simulation) == []
    assert simulation.notices == ["Waiting for 1 agent to find the master."]


def test_a_browser_that_runs_out_of_memory_gets_more_until_there_is_none():
    simulation, sizes = simulate([Machine()], pages=1), []
    while not simulation.world.core.is_done:
        simulation.step()
        for name, executor_id, process in simulation.running("render"):
            if process.info.name.endswith("firefox"):
                sizes.append(Amount.of(process.info.resources).megabytes)
                simulation.end(name, executor_id, "REASON_CONTAINER_LIMITATION_MEMORY")
    assert sizes[:3] == [1536, 2304, 3456]
    assert len(sizes) == 6
    assert "needed more than" in simulation.world.outcomes()[NEW].reason


def test_idle_executors_are_shut_down():
    machine = Machine()
    simulation = simulate([machine], pages=200)
    assert all_match(simulation)
    end = simulation.now
    simulation.run_until(lambda: not machine.processes)
    assert simulation.now - end < 11


def test_a_full_cluster_is_waited_for_and_then_given_up():
    machine = Machine(taken=Amount(1500, 3000))
    simulation = simulate([machine], offer_timeout=100)
    simulation.run_until(lambda: simulation.now > 50)
    assert "of 2 CPUs and 4,096 MB in all" in simulation.notices[-1]
    machine.taken = Amount()
    assert all_match(simulation)

    with pytest.raises(RendlerError, match=r"Gave up after .*--offer-timeout.* No agent has made"):
        simulate([], offer_timeout=100).finish()


@pytest.mark.parametrize("per_host", [2, 999])
@pytest.mark.parametrize("routes", [(False, True), (True, False), (False, False, True)])
def test_no_page_is_blamed_for_an_agent_that_cannot_reach_the_site(routes, per_host):
    simulation = simulate([Machine(has_route=each) for each in routes], per_host=per_host)
    assert all_match(simulation)


@pytest.mark.parametrize(
    ("command", "may_be_the_users_own"),
    [
        (None, False),
        ("/opt/rendler/bin/rendler-executor", False),
        ("exec rendler-executor", False),
        ("exec my-crawler", True),
        ('[ "$RENDLER_EXECUTOR" = crawl ] && exec my-crawler || exec rendler-executor', True),
    ],
)
def test_only_a_users_own_executor_gets_plain_tasks_and_never_with_a_login(
    command, may_be_the_users_own
):
    cluster = Cluster(master="master.test", executor_command=command)
    assert has_plain_tasks(cluster, plan_for(NEW)) is may_be_the_users_own
    assert not has_plain_tasks(cluster, plan_for(NEW, login=LoginNeeds(("--auth",))))


def test_a_frozen_agent_gets_no_more_work():
    simulation = simulate([Machine(is_frozen=True), Machine()])
    assert all_match(simulation)
    assert simulation.now < 100
    assert simulation.notices == ["m0 is left out for a while: it has fallen silent."]
