"""A small real run on one agent: how long each task takes, what it answers and what it stores."""

import contextlib
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from benchmarks.sites import MANUAL, serve_manual
from rendler.model.cluster import Cluster
from rendler.model.pages import Page
from rendler.model.plan import Plan
from rendler.store.writer import RunWriter
from rendler_executors.messages import CompareTask, Kind, RenderResult, Result, Task
from rendler_scheduler.core.events import Offer, Role
from rendler_scheduler.driver.loop import Driver
from rendler_scheduler.driver.observer import Observer
from rendler_scheduler.engines.engine import Engine, EngineEvent, Work
from rendler_scheduler.runner.places import MesosCluster
from tests.support import mesos
from tests.support.world import plan_for

CPUS, MEGABYTES = 2, 4096  # of each agent, real or simulated


@dataclass(frozen=True)
class Step:
    seconds: float
    result: Result


Script = dict[Role, list[Step]]  # a page's tasks; a role has several if it is taken again


@dataclass(frozen=True)
class Sample:
    plan: Plan
    scripts: list[Script]
    start_seconds: dict[Role, float]
    blobs: dict[str, Path]
    pages_a_second: float

    def results(self) -> list[Result]:
        return [x.result for each in self.scripts for steps in each.values() for x in steps]


class _Stopwatch:
    """Stands between the driver and the engine. The agent has one executor for each role."""

    def __init__(self, engine: Engine) -> None:
        self._engine, self.kill, self.close = engine, engine.kill, engine.close
        self._given: dict[str, tuple[Task, float]] = {}
        self._free_at: dict[Role, float] = defaultdict(float)
        self.scripts: dict[str, Script] = defaultdict(lambda: defaultdict(list))
        self.rendered_at: dict[Role, list[float]] = defaultdict(list)

    def poll(self, timeout: float) -> list[EngineEvent]:
        pending, now = self._engine.poll(timeout), time.monotonic()
        for result in (each for each in pending if isinstance(each, Result)):
            task, given_at = self._given[result.task_id]
            role = Role.of(task)
            step = Step(now - max(given_at, self._free_at[role]), result)
            self.scripts[url_of(task)][role].append(step)
            self._free_at[role] = now
            self.rendered_at[role] += [now] * (role.kind is Kind.RENDER)
        return pending

    def dispatch(self, work: Work) -> None:
        self._work, self.wanted, self.status = work, work.wanted, work.status
        self._engine.dispatch(self)

    def take(self, offer: Offer) -> tuple[Task, ...]:
        tasks = self._work.take(offer)
        self._given |= {task.task_id: (task, time.monotonic()) for task in tasks}
        return tasks


def url_of(task: Task) -> str:
    return task.subject.url if isinstance(task, CompareTask) else task.url


def measure_sample(folder: Path, pages: int) -> Sample:
    """The pages are spread evenly over the manual's, by size. One more warms the executors up."""
    base = serve_manual()
    by_size = sorted(MANUAL.rglob("*.html"), key=lambda path: (path.stat().st_size, path))
    chosen = [by_size[len(by_size) * (2 * n + 1) // (2 * pages)] for n in range(pages)]
    urls = [f"{base}{path.relative_to(MANUAL)}" for path in [by_size[0], *sorted(chosen)]]
    plan = plan_for(base, max_depth=0)
    with (
        mesos.Cluster(folder / "agent") as master,
        RunWriter.create(folder / "sample", plan, [Page(*x) for x in enumerate(urls)]) as run,
    ):
        master.add_agent(CPUS, MEGABYTES)
        engine = MesosCluster(Cluster(master=master.address)).engine(run, Observer().warn)
        with contextlib.closing(_Stopwatch(engine)) as watch:
            Driver(run, watch, Observer()).drive((), lambda: False)
    first, *scripts = (dict(watch.scripts[url]) for url in urls)
    results = (step.result for each in scripts for steps in each.values() for step in steps)
    names = (name for each in results if isinstance(each, RenderResult) for name in each.blobs)
    return Sample(
        replace(plan, max_depth=None),
        scripts,
        {role: steps[0].seconds for role, steps in first.items()},
        {name: run.blobs.path(name) for name in names},
        pages / max(times[-1] - times[0] for times in watch.rendered_at.values() if times),
    )
