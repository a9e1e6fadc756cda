"""The stand-in's agent, where it follows Mesos's source and not a trace."""

import psutil
import pytest

from tests.support.mesos import Cluster
from tests.support.mesos.environment import duration
from tests.support.mesos.peer import Subscription, post
from tests.support.mesos.replay import until
from tests.support.mesos.toy import Toy, pass_time

PATH = "/api/v1/executor"


def printed(agent):
    stdout = agent.started[0].sandbox / "stdout"
    until(lambda: stdout.read_text().endswith("\n"))
    return stdout.read_text().split()


def lives(pid):
    try:
        return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def subscription(toy):
    ids = {"framework_id": toy.id, "executor_id": {"value": "e"}}
    return ids | {"type": "SUBSCRIBE", "subscribe": {}}


def test_an_executor_that_does_not_register_is_killed(cluster, agent):
    toy = Toy(cluster)
    toy.launch(toy.offers())
    pass_time(cluster, 60)
    assert toy.fates(wait=True) == [("TASK_FAILED", "REASON_EXECUTOR_REGISTRATION_TIMEOUT")]
    assert toy.heard("FAILURE")[0]["status"] == 9


def test_an_executors_id_is_taken_until_its_last_update_is_acknowledged(cluster, agent):
    toy = Toy(cluster)
    toy.launch(toy.offers())
    agent.exceed_memory(agent.executors()[0])
    assert toy.fates(wait=True) == [("TASK_FAILED", "REASON_CONTAINER_LIMITATION_MEMORY")]
    pass_time(cluster, 1)
    toy.launch(toy.offers(), name="early")
    assert toy.fates() == [("TASK_DROPPED", "REASON_EXECUTOR_TERMINATED")]
    toy.call("ACKNOWLEDGE", **cluster.updates[0])
    pass_time(cluster, 1)
    toy.launch(toy.offers(), name="in-time")
    assert (toy.fates(), len(agent.executors())) == ([], 1)


def test_an_unknown_user_fails_the_launch(cluster, agent):
    toy = Toy(cluster, user="no-such-user")
    toy.launch(toy.offers())
    assert toy.fates() == [("TASK_DROPPED", "REASON_EXECUTOR_TERMINATED")]
    assert "No such user 'no-such-user'" in cluster.updates[0]["message"]


def test_the_whole_tree_is_killed_after_the_grace_period(cluster, agent):
    toy = Toy(cluster)
    toy.launch(toy.offers(), "setsid sleep 600 & echo $$ $!; wait")
    pids = printed(agent)
    toy.call("SHUTDOWN", agent_id={"value": agent.id}, executor_id={"value": "e"})
    pass_time(cluster, 4.9)
    assert all(map(lives, pids))
    pass_time(cluster, 0.2)
    until(lambda: not any(map(lives, pids)))


@pytest.mark.slow
def test_no_process_outlives_the_cluster_though_it_outlives_its_agent(tmp_path):
    with Cluster(tmp_path) as cluster:
        agent, toy = cluster.add_agent(), Toy(cluster)
        toy.launch(toy.offers(), "(setsid sleep 600 & echo $$ $!); exec sleep 600")
        pids = printed(agent)
        agent.kill()
        assert all(map(lives, pids))
    assert not any(map(lives, pids))


def test_a_checkpointing_framework_hears_late_of_a_lost_agent(cluster, agent):
    toy = Toy(cluster, checkpoint=True)
    toy.launch(toy.offers())
    agent.kill()
    assert toy.fates() == []
    pass_time(cluster, 75)
    assert toy.fates() == [("TASK_UNREACHABLE", "REASON_AGENT_REMOVED")]


def test_a_swallowed_task_never_reaches_its_executor(cluster, agent):
    cluster.swallow_next("-a")
    toy = Toy(cluster)
    for name in ("1-a", "2-a"):
        toy.launch(toy.offers(), name=name)
        pass_time(cluster, 1)
    stream = Subscription(agent.address, PATH, subscription(toy))
    pass_time(cluster, 0)
    _, launch = stream.take()
    assert launch["launch"]["task"]["name"] == "2-a"


@pytest.mark.slow
def test_an_executor_must_show_its_token(tmp_path):
    with Cluster(tmp_path, executor_tokens=True) as cluster:
        agent, toy = cluster.add_agent(), Toy(cluster)
        toy.launch(toy.offers(), "echo $MESOS_EXECUTOR_AUTHENTICATION_TOKEN; exec sleep 600")
        assert post(agent.address, PATH, subscription(toy))[0] == 401
        bearer = {"Authorization": f"Bearer {printed(agent)[0]}"}
        assert Subscription(agent.address, PATH, subscription(toy), bearer).status == 200


@pytest.mark.parametrize(
    ("seconds", "text"), [(5, "5secs"), (60, "1mins"), (90, "90secs"), (1.5, "1500ms")]
)
def test_durations(seconds, text):
    assert duration(seconds) == text
