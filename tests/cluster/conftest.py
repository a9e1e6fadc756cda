import os

import pytest

from tests.support.clusters import Onlooker
from tests.support.mesos import Cluster


@pytest.fixture
def cluster(tmp_path):
    """The stand-in, with no agent yet. It must have found nothing to reject."""
    with Cluster(tmp_path / "mesos", heartbeat=0.5) as cluster:
        yield cluster
    # A call can be on its way while the framework is removed.
    assert [each for each in cluster.complaints if "cannot be found" not in each] == []


@pytest.fixture
def mesos(request):
    """The cluster that RENDLER_TEST_MESOS names, or else the stand-in with two agents."""
    if address := os.environ.get("RENDLER_TEST_MESOS"):
        return Onlooker(address)
    cluster = request.getfixturevalue("cluster")
    cluster.add_agent()
    cluster.add_agent()
    return Onlooker(cluster.address)
