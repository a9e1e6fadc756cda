"""Work that fits on no agent: explains why, and ends the run where waiting will not help."""

from collections.abc import Iterable

from rendler.common.errors import RendlerError
from rendler.common.wording import count, duration
from rendler.mesos.events import AgentList
from rendler.mesos.resources import Amount, usable_by
from rendler.model.cluster import Cluster
from rendler_scheduler.core.events import Role
from rendler_scheduler.engines.engine import Notice
from rendler_scheduler.engines.mesos.executor_mix import ExecutorMix
from rendler_scheduler.engines.mesos.fleet import Fleet
from rendler_scheduler.engines.mesos.state import Agent, unmet_constraint

# Time for a few rounds of offers, and for agents that have just been started to register.
GRACE_SECONDS = 6
_LIST_SECONDS = 3
_MAX_NAMED = 3


class Shortage:
    """An offer shows only what is free now. An agent's total comes from the operator API."""

    def __init__(self, fleet: Fleet, mix: ExecutorMix, cluster: Cluster) -> None:
        self._fleet, self._mix, self._cluster = fleet, mix, cluster
        self._since: dict[Role, float] = {}
        self._warned: set[Role] = set()
        self._totals: dict[str, tuple[Agent, Amount]] | None = None
        self._listed_at = self._busy_at = float("-inf")

    def on_reconnection(self) -> None:
        self._since.clear()

    def on_agent_list(self, listed: AgentList) -> None:
        self._totals = {}
        for each in (each for each in listed.agents if each.active):
            info = each.agent_info
            unmet = unmet_constraint(self._cluster.constraint, info.hostname, info.attributes)
            agent = self._fleet.agents.get(
                info.id.value, Agent(info.id.value, info.hostname, unmet)
            )
            total = Amount.of(usable_by(self._cluster.role, each.total_resources))
            self._totals[agent.id] = agent, total

    def wants_agent_list(self) -> bool:
        now = self._fleet.now
        began = min(self._since.values(), default=now)
        if now - max(began, self._listed_at) < _LIST_SECONDS:
            return False
        self._listed_at = now
        return True

    def check(self, wanted: Iterable[Role]) -> list[Notice]:
        """Raises RendlerError when the run cannot go on."""
        fleet, notices = self._fleet, []
        if fleet.by_task:
            self._busy_at = fleet.now
        for role, since in list(self._since.items()):
            if fleet.answered_at.get(role, since) > since:
                del self._since[role]
                self._warned.discard(role)
        for role in sorted((role for role in wanted if not fleet.live(role)), key=str):
            since = self._since.setdefault(role, fleet.now)
            # If the role has run before, the agent that ran it may come back.
            is_untried = role not in fleet.answered_at
            if is_untried and fleet.now - since > GRACE_SECONDS and self._is_impossible(role):
                advice = " Choose other browsers with --browser." * self._another_browser_works(
                    role
                )
                raise RendlerError(f"No agent can run {self._explain(role)}{advice}")
            stalled = 0 if fleet.by_task else fleet.now - max([since, *fleet.answered_at.values()])
            if stalled > self._cluster.offer_timeout:
                raise RendlerError(
                    f"Gave up after {duration(stalled)} (see --offer-timeout) "
                    f"on an agent for {self._explain(role)}"
                )
            idle = min(stalled, fleet.now - self._busy_at)
            if idle > GRACE_SECONDS + 1 and role not in self._warned:
                self._warned.add(role)
                notices.append(Notice(f"Waiting for an agent for {self._explain(role)}"))
        return notices

    def _agents(self) -> list[tuple[Agent, Amount | None]]:
        if self._totals is None:
            return [(agent, None) for agent in self._fleet.agents.values()]
        offered = self._fleet.agents
        return [(offered.get(key, agent), total) for key, (agent, total) in self._totals.items()]

    def _is_impossible(self, role: Role) -> bool:
        need, agents = self._mix.footprint(role), self._agents()
        return bool(agents) and all(
            agent.why_excluded(role, self._fleet.now) or (total and not total.covers(need))
            for agent, total in agents
        )

    def _another_browser_works(self, role: Role) -> bool:
        return bool(role.browser) and any(each.browser for each in self._fleet.answered_at)

    def _explain(self, role: Role) -> str:
        need = self._mix.footprint(role)
        hosts: dict[str, list[str]] = {}
        for agent, total in self._agents():
            if not (reason := agent.why_excluded(role, self._fleet.now)):
                in_all = f", of {total} in all" if total and total != agent.free else ""
                reason = f"It offers {agent.free}{in_all}."
            hosts.setdefault(reason, []).append(agent.hostname)
        lines = [f"{_some(names)}: {reason}" for reason, names in list(hosts.items())[:_MAX_NAMED]]
        none = f"No agent has made an offer to the role {self._cluster.role}."
        if not self._mix.can_afford([role]):
            lines = ["The executors that have yet to end hold all of --max-cpus."]
        elif lines and any(total == Amount() for _, total in self._agents()):
            lines.append("What is reserved for another --role does not count.")
        return f"the {role} executor, which needs {need}. {' '.join(lines) or none}"


def _some(hostnames: list[str]) -> str:
    others = len(hostnames) - 1
    return hostnames[0] + f" and {count(others, 'other')}" * bool(others)
