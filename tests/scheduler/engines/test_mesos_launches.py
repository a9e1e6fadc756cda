import pytest

from rendler.model.cluster import Cluster, Containerizer
from rendler_executors.messages import CrawlTask
from rendler_scheduler.engines.mesos.launches import Launches
from rendler_scheduler.runner.places import choose_place


@pytest.mark.parametrize(
    ("user", "parameters"), [("visitor", [{"key": "user", "value": "visitor"}]), ("", None)]
)
def test_docker_is_told_the_user_only_if_one_is_named(user, parameters):
    asked = Cluster(
        master="127.0.0.1:1", user=user, executor_image="ours", containerizer=Containerizer.DOCKER
    )
    launches = Launches(choose_place(asked, None)._cluster, "framework", None, is_plain=False)
    executor = launches.executor(CrawlTask("00000-crwl", "http://a.test/"), ())
    assert executor.container["docker"].get("parameters") == parameters
