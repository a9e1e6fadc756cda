"""The three engines, as one suite of tests needs to see them."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass

import psutil

from tests.support.clusters import CHROMIUM

LAUNCHER = "rendler_executors.launcher"


@dataclass
class Place:
    master: str
    executors: Callable[[], list[psutil.Process]]
    leftovers: Callable[[], list]  # whatever a run still holds there
    all_that_is_shown: Callable[[], str] = str
    options: tuple = CHROMIUM

    @classmethod
    def local(cls, rendler):
        def executors():
            found = []
            for process in rendler.processes():
                with contextlib.suppress(psutil.Error):
                    is_worker = process.cmdline() == process.parent().cmdline()
                    found += [process] * (is_worker and LAUNCHER in process.cmdline())
            return found

        def leftovers():
            return [*rendler.processes(), *rendler.scratch.iterdir()]

        return cls("local", executors, leftovers, options=("--workers", 2))

    @classmethod
    def mesos(cls, mesos):
        return cls(
            mesos.address,
            lambda: list(mesos.executors().values()),
            lambda: [*mesos.frameworks(), *mesos.executors()],
            mesos.all_that_is_shown,
            (*CHROMIUM, "--failover-timeout", 1),
        )

    @classmethod
    def dask(cls, dask):
        return cls(dask.address, dask.executors, dask.leftovers, dask.all_that_is_shown)
