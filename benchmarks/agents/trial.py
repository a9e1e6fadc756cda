"""One simulated run: the real driver, core, store and Mesos engine, on a cluster of some size."""

import contextlib
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import msgspec
from msgspec.structs import replace

from benchmarks.agents.clock import Clock
from benchmarks.agents.cluster import SimulatedCluster
from benchmarks.agents.costs import Costs
from benchmarks.agents.pictures import Pictures
from benchmarks.agents.sample import Sample
from benchmarks.agents.site import Site
from rendler.mesos import events, wire
from rendler.mesos.messages import TaskStatus
from rendler.mesos.scheduler import Master, acknowledgement
from rendler.model.cluster import Cluster
from rendler.model.plan import Keep, Politeness
from rendler.store.writer import RunWriter
from rendler_executors.cluster.protocol import EndpointInfo
from rendler_executors.messages import Kind
from rendler_scheduler.driver.loop import Driver
from rendler_scheduler.driver.observer import Observer
from rendler_scheduler.engines.cluster.endpoint import Delivery
from rendler_scheduler.engines.mesos.engine import MesosEngine
from rendler_scheduler.engines.mesos.framework import Incoming

# Finished pages for each agent: until the queues are full, and then for the figures.
_WARM_UP_PAGES, _WATCHED_PAGES = 5, 10
_LEAST_PAGES = 200  # for each of the two, so that one agent too gets through the sample often
_BUSY = 0.7


@dataclass(frozen=True)
class Setting:
    storage: str | None
    keep: Keep


@dataclass(frozen=True)
class Figures:
    """All are rates, from the time after the warm-up."""

    pages: float
    browsers: list[float]  # how busy each kind is
    spent: dict[str, float]  # shares of the scheduler's own core
    spent_aside: float
    bytes: float

    @property
    def limit(self) -> str:
        """What is busiest."""
        shares = sorted(self.spent.items(), key=lambda each: -each[1])
        details = ", ".join(f"{purpose} {share:.0%}" for purpose, share in shares[:3])
        loads = {
            "agents": max(self.browsers),
            f"scheduler: {details}": sum(self.spent.values()),
            "spare cores: pictures": self.spent_aside,
            "nothing is busy": _BUSY,
        }
        return max(loads, key=loads.__getitem__)


class _Framework(Master):
    """The engine's framework and master. Calls are really encoded, and events really decoded."""

    id, endpoint_info, is_connected = (
        "framework",
        EndpointInfo("https://scheduler.test", "token"),
        True,
    )

    def __init__(self, cluster: SimulatedCluster, clock: Clock, costs: Costs) -> None:
        self._cluster, self._clock, self._costs, self.master = cluster, clock, costs, self

    def receive(self, timeout: float) -> Iterator[Incoming]:
        with self._clock.stopped():
            self._clock.wait(timeout, lambda: self._cluster.inbox)
            received, self._cluster.inbox = self._cluster.inbox, []
        for event in received:
            if isinstance(event, Delivery):
                yield event
                continue
            for record in wire.records([event]):
                envelope = msgspec.json.decode(record, type=events.Envelope)
                yield from filter(None, msgspec.structs.astuple(envelope))

    def acknowledge(self, status: TaskStatus) -> None:
        msgspec.json.encode(acknowledgement(status))
        self._clock.charge("master", self._costs.call)

    def admit(self, token_digest: str) -> None:
        """No executor here asks the endpoint."""

    def list_agents(self) -> None:
        """Only a run that is short of agents needs the answer."""

    def _call(self, name: str, **fields: object) -> None:
        msgspec.json.encode(fields)
        with self._clock.stopped():
            self._clock.charge("master", self._costs.call)
            self._clock.at(self._clock.now, self._cluster.on_call, name, fields)


def run_trial(
    sample: Sample, costs: Costs, folder: Path, cores: int, setting: Setting, agents: int
) -> Figures:
    # The limit for each host is lifted: with it, it would be all that is measured.
    plan = replace(sample.plan, keep=setting.keep, politeness=Politeness(10**9, crawl_delay=0))
    site = Site(sample, known_pages=100 + 20 * agents)
    with contextlib.ExitStack() as stack:
        out = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=folder)))
        run = stack.enter_context(RunWriter.create(out, plan, site.first_pages()))
        clock = Clock(cores - 1)
        pictures = Pictures(clock, costs, setting.storage, site.sizes, run.blobs)
        cluster = SimulatedCluster(agents, clock, site, pictures, costs, sample.start_seconds)
        framework = _Framework(cluster, clock, costs)
        engine = MesosEngine(
            framework, plan, Cluster(master="master.test"), clock=lambda: clock.now
        )
        cluster.fetch_task = framework.find_task
        driver = Driver(run, engine, Observer(), collector=pictures if setting.storage else None)
        readings: list[Counter[object]] = []

        def has_seen_enough() -> bool:
            pages = driver.status().verdicts.total() - pictures.uncollected
            before, each = (
                (readings[0]["pages"], _WATCHED_PAGES) if readings else (0, _WARM_UP_PAGES)
            )
            if pages - before >= max(_LEAST_PAGES, each * agents):
                with clock.stopped():
                    totals = Counter(now=clock.now, pages=pages, aside=clock.spent_aside)
                    totals["bytes"] = pictures.bytes
                    readings.append(totals + clock.spent + cluster.worked(clock.now))
            return len(readings) == 2

        driver.drive((), has_seen_enough)
    change = readings[1] - readings[0]
    rates = Counter({key: value / change["now"] for key, value in change.items()})
    browsers = [rates[role] / agents for role in sample.start_seconds if role.kind is Kind.RENDER]
    spent = {purpose: rates[purpose] for purpose in clock.spent}
    return Figures(rates["pages"], browsers, spent, rates["aside"], rates["bytes"])
