"""Which executors an agent should have."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from rendler.mesos.resources import Amount
from rendler.model import Look
from rendler_executors.messages import Kind
from rendler_scheduler.core.events import Role, Supply
from rendler_scheduler.engines.mesos import sizes
from rendler_scheduler.engines.mesos.books import Agent, Executor
from rendler_scheduler.engines.mesos.fleet import Fleet


class Layout:
    """A role's first executor goes wherever it fits. Further ones leave room for the others."""

    def __init__(self, fleet: Fleet, roles: Sequence[Role], max_cpus: float | None) -> None:
        self._fleet = fleet
        self.roles = roles
        self._max_millicpus = round(max_cpus * 1000) if max_cpus else math.inf

    def footprint(self, role: Role) -> Amount:
        return self._fleet.size(role) + sizes.ROOM

    def can_afford(self, roles: Iterable[Role]) -> bool:
        return self._total(roles).millicpus <= self._budget()

    def hosts(self, role: Role, agents: Iterable[Agent]) -> list[Agent]:
        """Those of the agents that may start another executor for the role, the best first."""
        live = {each.role for each in self._fleet.executors.values() if each.is_live}
        is_first = role not in live
        unserved = [] if is_first else [each for each in self.roles if each not in live]
        if not self.can_afford([role, *unserved]):
            return []
        fitting = [each for each in agents if self._fits(role, each, is_first=is_first)]

        def rank(agent: Agent) -> tuple[int, ...]:
            roles = _roles_on(agent)
            # Browsers start out side by side, where they are sure to have the same fonts.
            company = -_browsers(roles) if is_first else _browsers(roles)
            return roles[role], company, -agent.spare.millicpus

        return sorted(fitting, key=rank)

    def victims(self, role: Role, agents: Iterable[Agent]) -> list[Executor]:
        """The idle executors to shut down so that a role which has none can start one."""
        need, fleet = self.footprint(role), self._fleet
        for agent in (each for each in agents if not each.objection(role, fleet.now)):
            spare, budget, chosen = agent.spare, self._budget(), []
            # Those that are leaving anyway come first, then the agent's own, large before small.
            for each in sorted(
                (each for each in fleet.executors.values() if not each.tasks),
                key=lambda each: (each.is_live, each.agent is not agent, -each.size.megabytes),
            ):
                is_short_of_cpus = budget < need.millicpus
                if is_short_of_cpus or (each.agent is agent and not spare.covers(need)):
                    chosen.append(each)
                    budget += (each.size + sizes.ROOM).millicpus
                    spare += (each.size + sizes.ROOM) * (each.agent is agent)
            if spare.covers(need) and budget >= need.millicpus:
                return [each for each in chosen if each.is_live]
        return []

    def supply(self) -> Supply:
        """For looks only agents in use count, so that no task waits for one that has gone."""
        fleet, by_browser = self._fleet, dict[str, frozenset[Look]]()
        in_use = {each.agent for each in fleet.executors.values() if each.is_live}
        for role in self.roles:
            if role.browser:
                agents = [*(each.agent for each in fleet.live(role)), *self.hosts(role, in_use)]
                by_browser[role.browser] = frozenset(agent.look(role) for agent in agents)
        usable = (
            agent
            for agent in fleet.agents.values()
            if agent.executors or agent.free.covers(self.footprint(self.roles[-1]))
            if not all(agent.objection(role, fleet.now) for role in self.roles)
        )
        return Supply(by_browser, frozenset(agent.id for agent in usable))

    def _fits(self, role: Role, agent: Agent, *, is_first: bool) -> bool:
        if agent.objection(role, self._fleet.now) or not agent.free.covers(self.footprint(role)):
            return False
        roles = _roles_on(agent)
        browsers = _browsers(roles)
        if role.kind is not Kind.RENDER:
            if is_first or roles[role] < _helpers_for(browsers):
                return agent.spare.covers(self.footprint(role))
            # A crawl that has failed elsewhere needs one here, but must not crowd a browser out.
            is_lone_crawler = role.kind is Kind.CRAWL and not roles[role]
            return is_lone_crawler and agent.spare.covers(self._total([role, Role(Kind.RENDER)]))
        owed: list[Role] = []
        if browsers and not is_first:
            for other in self.roles:
                if other.kind is not Kind.RENDER:
                    owed += [other] * (_helpers_for(browsers + 1) - roles[other])
                elif roles[role] > roles[other] and not agent.objection(other, self._fleet.now):
                    owed.append(other)
        return agent.spare.covers(self._total([role, *owed]))

    def _total(self, roles: Iterable[Role]) -> Amount:
        return sum(map(self.footprint, roles), Amount())

    def _budget(self) -> float:
        """The millicpus that --max-cpus leaves."""
        held = sum((each.size + sizes.ROOM).millicpus for each in self._fleet.executors.values())
        return self._max_millicpus - held


def _roles_on(agent: Agent) -> Counter[Role]:
    return Counter(each.role for each in agent.executors if each.is_live)


def _browsers(roles: Counter[Role]) -> int:
    return sum(number for role, number in roles.items() if role.kind is Kind.RENDER)


def _helpers_for(browsers: int) -> int:
    return math.ceil(browsers / sizes.BROWSERS_PER_HELPER)
