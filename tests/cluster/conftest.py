import os

import pytest

from tests.support.clusters import Observer
from tests.support.dask import Dask
from tests.support.mesos import Cluster
from tests.support.places import Place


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
        return Observer(address)
    cluster = request.getfixturevalue("cluster")
    cluster.add_agent()
    cluster.add_agent()
    return Observer(cluster.address)


@pytest.fixture
def empty_dask(tmp_path):
    with Dask(tmp_path / "dask") as dask:
        yield dask


@pytest.fixture(scope="module")  # Even idle, it takes a twentieth of a core.
def dask(tmp_path_factory):
    with Dask(tmp_path_factory.mktemp("shared") / "dask") as dask:
        dask.add_worker()
        dask.wait_for_workers()
        yield dask


@pytest.fixture(params=["local", "mesos", "dask"])
def place(request):
    ground = request.getfixturevalue("rendler" if request.param == "local" else request.param)
    return getattr(Place, request.param)(ground)
