"""Which executors an agent should have."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from rendler.mesos.resources import Amount
from rendler.model.views import RenderEnvironment
from rendler_executors.messages import Kind
from rendler_scheduler.core.events import Role, Supply
from rendler_scheduler.engines.mesos import sizes
from rendler_scheduler.engines.mesos.fleet import Fleet
from rendler_scheduler.engines.mesos.state import Agent, Executor

Rank = tuple[int, int, int]


class ExecutorMix:
    """A role's first executor goes wherever it fits. Further ones leave room for the others."""

    def __init__(self, fleet: Fleet, roles: Sequence[Role], max_cpus: float | None) -> None:
        self._fleet = fleet
        self.roles = roles
        self._max_millicpus = round(max_cpus * 1000) if max_cpus else math.inf

    def footprint(self, role: Role) -> Amount:
        return self._fleet.size(role) + sizes.ROOM

    def can_afford(self, roles: Iterable[Role]) -> bool:
        return self._total(roles).millicpus <= self._budget()

    def may_grow(self, role: Role) -> bool:
        """Whether --max-cpus allows the role another executor."""
        live = self._fleet.live
        unserved = [each for each in self.roles if not live(each)] if live(role) else []
        return self.can_afford([role, *unserved])

    def rank(self, role: Role, agent: Agent) -> Rank | None:
        """The lowest is the best host for another executor. None if the agent is not to have it."""
        is_first = not self._fleet.live(role)
        if not self._fits(role, agent, is_first=is_first):
            return None
        roles = _roles_on(agent)
        # Browsers start out side by side, where they are sure to have the same fonts.
        browser_order = -_browsers(roles) if is_first else _browsers(roles)
        return roles[role], browser_order, -agent.spare.millicpus

    def executors_to_evict(self, role: Role, agents: Iterable[Agent]) -> list[Executor]:
        """The idle executors to shut down so that a role which has none can start one."""
        need, fleet = self.footprint(role), self._fleet
        idle = [each for each in fleet.executors.values() if not each.tasks]
        for agent in (each for each in agents if not each.why_excluded(role, fleet.now)):
            spare, budget, chosen = agent.spare, self._budget(), []
            own = [each for each in agent.executors if not each.tasks]
            # Those that are stopping anyway come first, then the agent's own, large before small.
            for each in sorted(
                idle if budget < need.millicpus else own,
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
        """Only agents in use give their render environments, so no task waits for a lost one."""
        fleet, least = self._fleet, self.footprint(self.roles[-1])
        in_use = {each.agent for role in self.roles for each in fleet.live(role)}
        environments = {
            role.browser: self._environments(role, in_use) for role in self.roles if role.browser
        }
        usable = (
            agent
            for agent in fleet.agents.values()
            if agent.executors or agent.free.covers(least)
            if not all(agent.why_excluded(role, fleet.now) for role in self.roles)
        )
        return Supply(environments, frozenset(agent.id for agent in usable))

    def _environments(self, role: Role, in_use: set[Agent]) -> frozenset[RenderEnvironment]:
        serving = {each.agent for each in self._fleet.live(role)}
        environments = {agent.environment(role) for agent in serving}
        for agent in in_use - serving if self.may_grow(role) else ():
            if agent.environment(role) not in environments and self.rank(role, agent):
                environments.add(agent.environment(role))
        return frozenset(environments)

    def _fits(self, role: Role, agent: Agent, *, is_first: bool) -> bool:
        if agent.why_excluded(role, self._fleet.now) or not agent.free.covers(self.footprint(role)):
            return False
        roles = _roles_on(agent)
        browsers = _browsers(roles)
        if role.kind is not Kind.RENDER:
            if is_first or roles[role] < _helpers_for(browsers):
                return agent.spare.covers(self.footprint(role))
            # A crawl that has failed elsewhere needs one here, but must leave room for a browser.
            is_lone_crawler = role.kind is Kind.CRAWL and not roles[role]
            return is_lone_crawler and agent.spare.covers(self._total([role, Role(Kind.RENDER)]))
        reserved: list[Role] = []
        if browsers and not is_first:
            for other in self.roles:
                if other.kind is not Kind.RENDER:
                    reserved += [other] * (_helpers_for(browsers + 1) - roles[other])
                elif roles[role] > roles[other] and not agent.why_excluded(other, self._fleet.now):
                    reserved.append(other)
        return agent.spare.covers(self._total([role, *reserved]))

    def _total(self, roles: Iterable[Role]) -> Amount:
        return sum(map(self.footprint, roles), Amount())

    def _budget(self) -> float:
        """The millicpus that --max-cpus leaves."""
        return self._max_millicpus - self._fleet.held.millicpus


def _roles_on(agent: Agent) -> Counter[Role]:
    return Counter(each.role for each in agent.executors if each.is_live)


def _browsers(roles: Counter[Role]) -> int:
    return sum(number for role, number in roles.items() if role.kind is Kind.RENDER)


def _helpers_for(browsers: int) -> int:
    """How many compare executors, and how many crawl executors."""
    return math.ceil(browsers / sizes.BROWSERS_PER_HELPER)
