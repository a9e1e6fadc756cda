"""One round of offers: the core's tasks are given, one at a time, to the shortest queues."""

import itertools
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from rendler.mesos import messages
from rendler.mesos.resources import Amount, Pool
from rendler_executors.messages import Kind, Task
from rendler_scheduler.core.events import Role
from rendler_scheduler.engines.cluster.machines import offer_of
from rendler_scheduler.engines.engine import Work
from rendler_scheduler.engines.mesos import sizes
from rendler_scheduler.engines.mesos.executor_mix import ExecutorMix, Rank
from rendler_scheduler.engines.mesos.fleet import Fleet
from rendler_scheduler.engines.mesos.launches import Launches
from rendler_scheduler.engines.mesos.state import Agent, Executor

_Place = Executor | Agent  # an agent stands for a new executor on it


@dataclass
class AgentOffers:
    """All that one agent offers in a round, and what is launched on it."""

    offers: Sequence[messages.Offer]
    tasks: list[messages.TaskInfo] = field(default_factory=list)

    def __post_init__(self) -> None:
        resources = [each for offer in self.offers for each in offer.resources]
        self.amount, self.pool = Amount.of(resources), Pool(resources)
        self.executor_ids = {each.value for each in self.offers[-1].executor_ids}


class Round:
    def __init__(
        self,
        offers: dict[Agent, AgentOffers],
        fleet: Fleet,
        mix: ExecutorMix,
        launches: Launches,
    ) -> None:
        self._offers, self._fleet, self._mix, self._launches = offers, fleet, mix, launches
        self._refused: set[tuple[Role, Agent]] = set()
        self._wanted: set[Role] = set()
        self._ready: dict[Role, dict[Executor, None]] = defaultdict(dict)
        self._hosts: dict[Role, dict[Agent, Rank]] = {}  # where a new executor could start
        for agent, offered in offers.items():
            agent.free = offered.amount
            # To launch on one that the offer does not list would take its resources again.
            for executor in agent.executors:
                is_listed = executor.id in offered.executor_ids
                if executor.is_live and is_listed and fleet.now >= agent.silent_until:
                    self._ready[executor.role][executor] = None

    def place_tasks(self, work: Work) -> None:
        """Idle executors are served first, then new ones are started, then queues are filled."""
        self._wanted = work.wanted()
        for length in range(sizes.LONGEST_QUEUE):
            for kind in Kind:
                self._place(work, kind, self._queues_up_to(length))
                if length == 0:
                    self._place(work, kind, self._best_host)
                    self._hosts.clear()

    def _place(self, work: Work, kind: Kind, choose: Callable[[Role], _Place | None]) -> None:
        roles = [role for role in self._mix.roles if role.kind is kind]
        while places := {r: place for r in roles if r in self._wanted and (place := choose(r))}:
            agents = {role: _agent(place) for role, place in places.items()}
            if tasks := work.take(offer_of(agents, queued=True)):
                self._launch(tasks[0], places[Role.of(tasks[0])])
            else:
                self._refused.update(agents.items())
                self._wanted = work.wanted()
            # Only these agents have changed, so a round need not look at all for each executor.
            for role, agent in itertools.product(self._hosts, set(agents.values())):
                self._rank(role, agent)

    def _queues_up_to(self, length: int) -> Callable[[Role], Executor | None]:
        by_role: dict[Role, deque[Executor]] = {}

        def choose(role: Role) -> Executor | None:
            if role not in by_role:
                by_role[role] = deque(x for x in self._ready[role] if len(x.tasks) <= length)
            candidates = by_role[role]
            while candidates:
                if len(candidates[0].tasks) <= length:
                    if self._takes_more(candidates[0]):
                        return candidates[0]
                    del self._ready[role][candidates[0]]
                candidates.popleft()
            return None

        return choose

    def _takes_more(self, executor: Executor) -> bool:
        """An executor that takes no more will take none for the rest of the round."""
        agent, role = executor.agent, executor.role
        return (
            (role, agent) not in self._refused
            and agent.free.covers(sizes.TASK)
            and len(executor.tasks) < executor.queue_limit(self._fleet.now)
        )

    def _best_host(self, role: Role) -> Agent | None:
        if not self._mix.may_grow(role):
            return None
        if role not in self._hosts:
            self._hosts[role] = {}
            for agent in self._offers:
                self._rank(role, agent)
        return min(hosts := self._hosts[role], key=hosts.__getitem__, default=None)

    def _rank(self, role: Role, agent: Agent) -> None:
        if (role, agent) not in self._refused and (rank := self._mix.rank(role, agent)):
            self._hosts[role][agent] = rank
        else:
            self._hosts[role].pop(agent, None)

    def _launch(self, task: Task, place: _Place) -> None:
        agent = _agent(place)
        offered, role = self._offers[agent], Role.of(task)
        if isinstance(place, Agent):
            size = self._fleet.size(role)
            info = self._launches.executor(task, offered.pool.take(size))
            place = Executor(info.executor_id.value, agent, role, size, info, self._fleet.now)
            agent.free -= size
            if not self._fleet.live(role):
                self._hosts.pop(role)  # The first is placed by other rules than the rest.
            self._fleet.add(place)
            self._ready[role][place] = None
        agent.free -= sizes.TASK
        self._fleet.assign(task, place)
        offered.tasks.append(
            self._launches.task(task, agent.id, place.info, offered.pool.take(sizes.TASK))
        )


def _agent(place: _Place) -> Agent:
    return place if isinstance(place, Agent) else place.agent
