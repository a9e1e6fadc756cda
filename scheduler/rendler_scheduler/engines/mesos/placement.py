"""One round of offers: the core's tasks are dealt out, one at a time, to the shortest queues."""

from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from rendler.mesos import messages
from rendler.mesos.resources import Amount, Pool
from rendler_executors.messages import Kind, Task
from rendler_scheduler.core.events import Offer, Role
from rendler_scheduler.engines.engine import Work
from rendler_scheduler.engines.mesos import sizes
from rendler_scheduler.engines.mesos.books import Agent, Executor
from rendler_scheduler.engines.mesos.fleet import Fleet
from rendler_scheduler.engines.mesos.launches import Launches
from rendler_scheduler.engines.mesos.layout import Layout

_Place = Executor | Agent  # an agent stands for a new executor on it


@dataclass
class Deal:
    """All that one agent offers in a round, and what is launched on it."""

    offers: Sequence[messages.Offer]
    tasks: list[messages.TaskInfo] = field(default_factory=list)

    def __post_init__(self) -> None:
        resources = [each for offer in self.offers for each in offer.resources]
        self.amount, self.pool = Amount.of(resources), Pool(resources)
        self.executor_ids = {each.value for each in self.offers[-1].executor_ids}


class Round:
    def __init__(
        self, deals: dict[Agent, Deal], fleet: Fleet, layout: Layout, launches: Launches
    ) -> None:
        self._deals, self._fleet, self._layout, self._launches = deals, fleet, layout, launches
        self._refused: set[tuple[Role, Agent]] = set()
        self._wanted: set[Role] = set()
        self._ready: dict[Role, list[Executor]] = defaultdict(list)
        for agent, deal in deals.items():
            agent.free = deal.amount
            # One that the offer does not list would have to be paid for again.
            for executor in agent.executors:
                is_listed = executor.id in deal.executor_ids
                if executor.is_live and is_listed and fleet.now >= agent.silent_until:
                    self._ready[executor.role].append(executor)

    def play(self, work: Work) -> None:
        """Idle executors are served first, then new ones are started, then queues are filled."""
        self._wanted = work.wanted()
        for length in range(sizes.LONGEST_QUEUE):
            for kind in Kind:
                self._deal_out(work, kind, self._queues_up_to(length))
                if length == 0:
                    self._deal_out(work, kind, self._best_host)

    def _deal_out(self, work: Work, kind: Kind, choose: Callable[[Role], _Place | None]) -> None:
        roles = [role for role in self._layout.roles if role.kind is kind]
        while places := {r: place for r in roles if r in self._wanted and (place := choose(r))}:
            agents = {role: _agent(place) for role, place in places.items()}
            looks = {r.browser: agent.look(r) for r, agent in agents.items() if r.browser}
            names = {role.browser: agent.id for role, agent in agents.items()}
            offer = Offer("mesos", {kind: 1}, dict.fromkeys(looks, 1), looks, names, queued=True)
            if tasks := work.take(offer):
                self._launch(tasks[0], places[Role.of(tasks[0])])
            else:
                self._refused.update(agents.items())
                self._wanted = work.wanted()

    def _queues_up_to(self, length: int) -> Callable[[Role], Executor | None]:
        lines: dict[Role, deque[Executor]] = {}

        def choose(role: Role) -> Executor | None:
            line = lines[role] = lines[role] if role in lines else deque(self._ready[role])
            while line and not self._takes_more(line[0], length):
                line.popleft()
            return line[0] if line else None

        return choose

    def _takes_more(self, executor: Executor, length: int) -> bool:
        agent, role = executor.agent, executor.role
        return (
            len(executor.tasks) <= length
            and (role, agent) not in self._refused
            and agent.free.covers(sizes.TASK)
            and len(executor.tasks) < executor.queue_limit(self._fleet.now)
        )

    def _best_host(self, role: Role) -> Agent | None:
        untried = (each for each in self._deals if (role, each) not in self._refused)
        return next(iter(self._layout.hosts(role, untried)), None)

    def _launch(self, task: Task, place: _Place) -> None:
        agent = _agent(place)
        deal, role = self._deals[agent], Role.of(task)
        if isinstance(place, Agent):
            size = self._fleet.size(role)
            info = self._launches.executor(task, deal.pool.take(size))
            place = Executor(info.executor_id.value, agent, role, size, info, self._fleet.now)
            agent.free -= size
            self._fleet.enlist(place)
            self._ready[role].append(place)
        agent.free -= sizes.TASK
        self._fleet.assign(task, place)
        deal.tasks.append(
            self._launches.task(task, agent.id, place.info, deal.pool.take(sizes.TASK))
        )


def _agent(place: _Place) -> Agent:
    return place if isinstance(place, Agent) else place.agent
