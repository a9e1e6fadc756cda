"""A master and its agents. They cost nothing, and the network has no delay and no limit."""

import itertools
import math
from collections import Counter, deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import msgspec

from benchmarks.agents.clock import Clock
from benchmarks.agents.costs import Costs
from benchmarks.agents.pictures import Pictures
from benchmarks.agents.sample import CPUS, MEGABYTES
from benchmarks.agents.site import Site
from rendler.mesos import events, messages
from rendler.mesos.messages import Id
from rendler.mesos.resources import Amount
from rendler_executors.cluster.protocol import Receipt
from rendler_executors.messages import Result, Task
from rendler_scheduler.core.events import Role
from rendler_scheduler.engines.cluster.endpoint import Delivery
from tests.support.simulation import resources

OFFER_SECONDS = 1


@dataclass(eq=False)
class _Agent:
    id: Id
    free: Amount = field(default_factory=lambda: Amount(CPUS * 1000, MEGABYTES))
    executors: dict[Id, "_Executor"] = field(default_factory=dict)
    is_on_offer: bool = False
    refused: tuple[Amount, float] = (Amount(), -math.inf)  # how much, and until when


@dataclass(eq=False)
class _Executor:
    agent: _Agent
    info: messages.ExecutorInfo
    tasks: deque[messages.TaskInfo] = field(default_factory=deque)
    is_warm: bool = False


class SimulatedCluster:
    """As Mesos does, it offers once a second and after a revive, and heeds what was declined."""

    fetch_task: Callable[[str], Task]  # from the scheduler's endpoint

    def __init__(
        self,
        agents: int,
        clock: Clock,
        site: Site,
        pictures: Pictures,
        costs: Costs,
        start_seconds: Mapping[Role, float],
    ) -> None:
        self._clock, self._site, self._pictures, self._costs = clock, site, pictures, costs
        self._start_seconds = start_seconds
        self._agents = {each: _Agent(each) for each in (Id(f"agent-{n}") for n in range(agents))}
        self._offers: dict[Id, _Agent] = {}
        self._numbers = itertools.count()
        self._is_suppressed = False
        self.inbox: list[bytes | Delivery] = []  # the master's events are in RecordIO
        self._work_periods: list[
            tuple[Role, float, float]
        ] = []  # each task's start, and its seconds
        self._send(events.Envelope(subscribed=events.Subscribed(Id("framework"))))
        clock.at(0, self._tick)

    def worked(self, until: float) -> Counter[Role]:
        """The seconds that executors have spent on tasks, without waiting for the scheduler."""
        totals: Counter[Role] = Counter()
        for role, start, seconds in self._work_periods:
            totals[role] += max(0, min(seconds, until - start))
        return totals

    def on_call(self, now: float, name: str, fields: Mapping[str, Any]) -> None:
        match name:
            case "accept" | "decline":
                for agent in map(self._offers.pop, fields["offer_ids"]):
                    agent.is_on_offer = False
                    agent.refused = agent.free, now + fields["filters"]["refuse_seconds"]
                for operation in fields.get("operations", ()):
                    for task in operation["launch"]["task_infos"]:
                        self._launch(now, task)
            case "suppress":
                self._is_suppressed = True
            case "revive":
                self._is_suppressed = False
                for agent in self._agents.values():
                    agent.refused = Amount(), -math.inf
                self._offer(now)
            case "shutdown":
                agent, executor_id = self._agents[fields["agent_id"]], fields["executor_id"]
                if executor := agent.executors.pop(executor_id, None):
                    assert not executor.tasks, "an executor was shut down at its work"
                    agent.free += Amount.of(executor.info.resources)
                    self._send(events.Envelope(failure=events.Exit(agent.id, executor_id, 0)))

    def _tick(self, now: float) -> None:
        self._clock.at(now + OFFER_SECONDS, self._tick)
        self._offer(now)

    def _offer(self, now: float) -> None:
        offers = []
        for agent in () if self._is_suppressed else self._agents.values():
            refused, until = agent.refused
            if not (agent.is_on_offer or (now < until and refused.covers(agent.free))):
                agent.is_on_offer = True
                self._offers[offer_id := Id(str(next(self._numbers)))] = agent
                details = agent.id.value, None, resources(agent.free), (), tuple(agent.executors)
                offers.append(messages.Offer(offer_id, agent.id, *details))
        if offers:
            self._send(events.Envelope(offers=events.Offers(tuple(offers))))

    def _launch(self, now: float, info: messages.TaskInfo) -> None:
        agent, executor_id = self._agents[info.agent_id], info.executor.executor_id
        if executor_id not in agent.executors:
            agent.executors[executor_id] = _Executor(agent, info.executor)
            agent.free -= Amount.of(info.executor.resources)
        agent.free -= Amount.of(info.resources)
        assert agent.free.covers(Amount()), "more was launched than offered"
        (executor := agent.executors[executor_id]).tasks.append(info)
        if len(executor.tasks) == 1:
            self._begin(now, executor)

    def _begin(self, now: float, executor: _Executor) -> None:
        task = self.fetch_task(executor.tasks[0].name)
        role = Role.of(task)
        if not executor.is_warm:
            executor.is_warm = True
            self._clock.charge("tasks", self._costs.handshake)
            self._update(executor, "TASK_STARTING", b"0" * 64)
            self._clock.at(now + self._start_seconds[role], self._begin, executor)
            return
        self._clock.charge("tasks", self._costs.task)
        self._update(executor, "TASK_RUNNING")
        step = self._site.step_for(task)
        start = self._pictures.fetch(now, task)
        self._work_periods.append((role, start, step.seconds))
        self._clock.at(start + step.seconds, self._store, executor, step.result)

    def _store(self, now: float, executor: _Executor, result: Result) -> None:
        self._clock.at(self._pictures.store(now, result), self._finish, executor, result)

    def _finish(self, now: float, executor: _Executor, result: Result) -> None:
        """As Rendler's own executor answers: to the endpoint, and with a receipt."""
        self._clock.charge("results", self._costs.result)
        self.inbox.append(Delivery(msgspec.json.encode(result)))
        self._update(executor, "TASK_FINISHED", msgspec.json.encode(Receipt(result.task_id, "")))
        executor.agent.free += Amount.of(executor.tasks.popleft().resources)
        if executor.tasks:
            self._begin(now, executor)

    def _update(self, executor: _Executor, state: str, data: bytes = b"") -> None:
        ids = {"agent_id": executor.agent.id, "executor_id": executor.info.executor_id}
        status = messages.TaskStatus(
            executor.tasks[0].task_id, state, "SOURCE_EXECUTOR", data=data, uuid=bytes(16), **ids
        )
        self._send(events.Envelope(update=events.Update(status)))

    def _send(self, envelope: events.Envelope) -> None:
        self._clock.charge("master", self._costs.event)
        record = msgspec.json.encode(envelope)
        self.inbox.append(b"%d\n%b" % (len(record), record))
