"""Where a run's tasks go: this machine or a cluster. Bad cluster options are refused here."""

import getpass
import importlib.util
import re
from collections.abc import Callable

from msgspec.structs import replace

from rendler.common.errors import InputError, RendlerError
from rendler.model.cluster import DASK, Cluster, Containerizer
from rendler.store.writer import RunWriter
from rendler_scheduler.engines.engine import Engine
from rendler_scheduler.engines.local import LocalEngine, default_workers


class ThisMachine:
    description = ""
    blobs: str | None = None

    def __init__(self, workers: int | None) -> None:
        self._workers = workers

    def engine(self, run: RunWriter, warn: Callable[[str], None]) -> Engine:
        _leave_mesos(run, warn)
        run.handover.cluster = None
        usual = default_workers(has_one_browser=len({x.browser for x in run.plan.views}) == 1)
        return LocalEngine(run.folder, run.plan, self._workers or usual)


class MesosCluster:
    def __init__(self, cluster: Cluster) -> None:
        from rendler.mesos.access import Access

        # Docker looks a name up in the image, which need not know this machine's user.
        in_docker = cluster.executor_image and cluster.containerizer is Containerizer.DOCKER
        user = cluster.user or ("" if in_docker else getpass.getuser())
        self._cluster = replace(cluster, user=user)
        self.blobs = cluster.blobs
        self._access = Access.to(cluster)
        self.description = f", on Mesos at {self._access.masters} " + (
            f"as {user}" if user else "in Docker"
        )

    def engine(self, run: RunWriter, warn: Callable[[str], None]) -> Engine:
        from rendler_scheduler.engines.cluster.addresses import loopback_origin
        from rendler_scheduler.engines.mesos.engine import MesosEngine
        from rendler_scheduler.engines.mesos.framework import Framework

        cluster = self._cluster
        is_named_by_file = cluster.master.startswith("file://")
        without_password = replace(cluster, master=str(self._access.masters))
        run.handover.cluster = cluster if is_named_by_file else without_password
        if cluster.user == "root":
            warn("As root, Chromium runs without its sandbox. Name another --user.")
        elif not cluster.user and getpass.getuser() == "root":
            warn("If the image's user is root, Chromium runs without its sandbox. Name a --user.")
        framework = Framework(run, cluster, self._access, warn)
        return MesosEngine(framework, run.plan, cluster, loopback_origin(run.plan, run.pages()))


class DaskCluster:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster, self._address = cluster, cluster.master.removeprefix(DASK).removesuffix("/")
        found = re.fullmatch(r"(\[[0-9a-fA-F:]+\]|[\w.-]+):(\d{1,5})", self._address, re.ASCII)
        if not found or not 0 < int(found[2]) < 1 << 16:
            raise InputError("--master takes a Dask scheduler as dask://HOST:PORT.")
        if not importlib.util.find_spec("distributed"):
            raise RendlerError("Dask is not installed. To get it: pip install 'rendler[dask]'")
        self.blobs = cluster.blobs
        self.description = f", on Dask at {self._address}"

    def engine(self, run: RunWriter, warn: Callable[[str], None]) -> Engine:
        from rendler_scheduler.engines.dask.engine import DaskEngine

        _leave_mesos(run, warn)
        run.handover.cluster = self._cluster
        return DaskEngine(run, self._cluster, self._address)


Place = ThisMachine | MesosCluster | DaskCluster


def choose_place(cluster: Cluster | None, workers: int | None) -> Place:
    if cluster is None:
        return ThisMachine(workers)
    return DaskCluster(cluster) if cluster.master.startswith(DASK) else MesosCluster(cluster)


def _leave_mesos(run: RunWriter, warn: Callable[[str], None]) -> None:
    if framework := run.handover.framework:
        warn(f"Mesos keeps the framework {framework} until its --failover-timeout has passed.")
        run.handover.framework = None
