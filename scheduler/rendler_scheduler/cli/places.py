"""Where a run's tasks go: this machine or a cluster. What is wrong with either shows here."""

import getpass
from collections.abc import Callable

from msgspec.structs import replace

from rendler.cluster import Cluster
from rendler.store.writer import RunWriter
from rendler_scheduler.engines.engine import Engine
from rendler_scheduler.engines.local import LocalEngine, default_workers


class ThisMachine:
    description = ""

    def __init__(self, workers: int | None) -> None:
        self._workers = workers

    def engine(self, run: RunWriter, warn: Callable[[str], None]) -> Engine:
        if framework := run.handover.framework:
            warn(f"Mesos keeps the framework {framework} until its --failover-timeout has passed.")
            run.handover.framework = None
        run.handover.cluster = None
        return LocalEngine(run.folder, run.plan, self._workers or default_workers())


class MesosCluster:
    def __init__(self, cluster: Cluster) -> None:
        from rendler.mesos.access import Access

        self._cluster = replace(cluster, user=cluster.user or getpass.getuser())
        self._access = Access.to(cluster)
        self.description = f", on Mesos at {self._access.masters} as {self._cluster.user}"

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
        framework = Framework(run, cluster, self._access, warn)
        return MesosEngine(framework, run.plan, cluster, loopback_origin(run.plan, run.pages()))


Place = ThisMachine | MesosCluster


def choose_place(cluster: Cluster | None, workers: int | None) -> Place:
    return MesosCluster(cluster) if cluster else ThisMachine(workers)
