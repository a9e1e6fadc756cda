import pytest

from tests.support.mesos import Cluster
from tests.support.mesos.peer import ManualClock


@pytest.fixture
def cluster(tmp_path):
    with Cluster(tmp_path, clock=ManualClock()) as cluster:
        yield cluster


@pytest.fixture
def agent(cluster):
    return cluster.add_agent()
