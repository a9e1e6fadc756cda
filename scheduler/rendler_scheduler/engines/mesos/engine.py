"""The Mesos engine: the master's offers, turned into queues on executors."""

import math
import time
from collections import defaultdict
from collections.abc import Callable

from rendler.mesos import events, messages
from rendler.model.cluster import Cluster
from rendler.model.plan import Plan
from rendler_executors.messages import RenderResult
from rendler_scheduler.core.events import Supply
from rendler_scheduler.engines.cluster.addresses import check_reach
from rendler_scheduler.engines.cluster.endpoint import Delivery
from rendler_scheduler.engines.cluster.machines import roles_of
from rendler_scheduler.engines.engine import EngineEvent, Work
from rendler_scheduler.engines.mesos.executor_mix import ExecutorMix
from rendler_scheduler.engines.mesos.fleet import AcceptToken, Fleet, ShutDown, Steps
from rendler_scheduler.engines.mesos.framework import Framework, Incoming
from rendler_scheduler.engines.mesos.launches import Launches, has_plain_tasks
from rendler_scheduler.engines.mesos.placement import AgentOffers, Round
from rendler_scheduler.engines.mesos.progress_page import Snapshot
from rendler_scheduler.engines.mesos.reconciliation import Reconciliation
from rendler_scheduler.engines.mesos.shortage import Shortage
from rendler_scheduler.engines.mesos.state import Agent, unmet_constraint

# A check looks at every agent, so a large cluster is checked less often.
_CHECK_SECONDS, _CHECK_SECONDS_PER_AGENT = 0.25, 0.002
_REVIVE_SECONDS = 0.1  # between two revives, since each makes the master allocate at once
# A declined offer is kept from us this long, so that other frameworks get their turn.
_REFUSE_IN_USE, _REFUSE_UNUSED = 1, 5
_MIN_SILENCE, _IMAGE_PULL_SECONDS = 30, 600


class MesosEngine:
    def __init__(
        self,
        framework: Framework,
        plan: Plan,
        cluster: Cluster,
        loopback_origin: str | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        """With a `loopback_origin` among the pages, only agents on this machine will do."""
        self._framework, self._cluster, self._clock = framework, cluster, clock
        self._loopback_origin = loopback_origin
        silence = max(_MIN_SILENCE, 2 * plan.render.timeout) + plan.render.delay
        first_silence = silence + _IMAGE_PULL_SECONDS * bool(cluster.executor_image)
        self._is_plain = has_plain_tasks(cluster, plan)
        self._fleet = Fleet(silence, first_silence, has_plain_tasks=self._is_plain)
        framework.find_task = self._fleet.task
        self._mix = ExecutorMix(self._fleet, roles_of(plan), cluster.max_cpus)
        self._shortage = Shortage(self._fleet, self._mix, cluster)
        self._reconciliation = Reconciliation(self._fleet)
        self._offers: dict[messages.Id, messages.Offer] = {}
        self._pending: list[EngineEvent] = []
        self._is_suppressed = False
        self._began = self._clock()
        self._supplied_changes = -1
        self._revived_at = self._checked_at = -math.inf

    def poll(self, timeout: float) -> list[EngineEvent]:
        for event in self._framework.receive(0 if self._pending else timeout):
            self._fleet.now = self._clock()
            self._read(event)
        pending, self._pending = self._pending, []
        # The supply goes first: the core needs it to decide whether to render a result again.
        is_stale = self._supplied_changes != self._fleet.changes
        if is_stale and any(isinstance(each, RenderResult) for each in pending):
            return [self._supply(), *(each for each in pending if not isinstance(each, Supply))]
        return pending

    def dispatch(self, work: Work) -> None:
        now = self._fleet.now = self._clock()
        if not self._framework.is_connected:
            return
        master = self._framework.master
        if self._offers:
            self._answer_offers(work)
        elif self._is_suppressed and now - self._revived_at > _REVIVE_SECONDS and work.wanted():
            master.revive()
            self._is_suppressed, self._revived_at = False, now
        pause = max(_CHECK_SECONDS, _CHECK_SECONDS_PER_AGENT * len(self._fleet.agents))
        if now - self._checked_at > pause:
            self._checked_at = now
            self._carry_out(self._fleet.check())
            self._pending.append(self._supply())
            self._pending += self._shortage.check(work.wanted())
            if self._shortage.wants_agent_list():
                master.list_agents()
            self._pending += self._reconciliation.notices()
            if tasks := self._reconciliation.due():
                master.reconcile(tasks)
            agents = self._fleet.agents.values()
            self._framework.snapshot = Snapshot.of(work.status(), agents, now - self._began)

    def kill(self, task_id: str) -> None:
        """A task cannot be stopped without its executor."""
        if executor := self._fleet.by_task.get(task_id):
            self._carry_out(self._fleet.stop(executor))

    def close(self) -> None:
        self._framework.close()

    def _supply(self) -> Supply:
        self._supplied_changes = self._fleet.changes
        return self._mix.supply()

    def _read(self, event: Incoming) -> None:
        fleet, master = self._fleet, self._framework.master
        match event:
            case events.Subscribed():
                self._offers.clear()
                self._is_suppressed = True  # The last call that got through may have been SUPPRESS.
                fleet.on_reconnection()
                self._shortage.on_reconnection()
                self._reconciliation.begin()
                master.reconcile()  # This shows an earlier scheduler's executors.
            case events.Offers(offers):
                self._offers |= {offer.id: offer for offer in offers}
            case events.Rescind(offer_id):
                self._offers.pop(offer_id, None)
            case events.Update(status):
                self._carry_out(fleet.on_update(status))
                master.acknowledge(status)
            case events.Message(data=data) | Delivery(data):
                self._carry_out(fleet.on_message(data))
            case events.Exit():
                self._carry_out(fleet.on_exit(event))
            case events.AgentList():
                self._shortage.on_agent_list(event)

    def _answer_offers(self, work: Work) -> None:
        framework, by_agent = self._framework, dict[Agent, list[messages.Offer]]()
        for offer in self._offers.values():
            by_agent.setdefault(self._agent_of(offer), []).append(offer)
        self._offers.clear()
        offered_by = {agent: AgentOffers(offers) for agent, offers in by_agent.items()}
        assert framework.id
        launches = Launches(
            self._cluster, framework.id, framework.endpoint_info, is_plain=self._is_plain
        )
        Round(offered_by, self._fleet, self._mix, launches).place_tasks(work)

        declined: dict[float, list[messages.Id]] = defaultdict(list)
        for agent, offered in offered_by.items():
            offer_ids = [offer.id for offer in offered.offers]
            if offered.tasks:
                framework.master.accept(offer_ids, offered.tasks)
            else:
                declined[_REFUSE_IN_USE if agent.executors else _REFUSE_UNUSED] += offer_ids
            for executor_id in offered.executor_ids:
                self._carry_out(self._fleet.on_executor_seen(executor_id, agent.id))
        for seconds, offer_ids in declined.items():
            framework.master.decline(offer_ids, seconds)
        wanted = work.wanted()
        for role in (role for role in wanted if not self._fleet.live(role)):
            for executor in self._mix.executors_to_evict(role, offered_by):
                self._carry_out(self._fleet.stop(executor))
        if not wanted:
            framework.master.suppress()
            self._is_suppressed = True

    def _agent_of(self, offer: messages.Offer) -> Agent:
        if agent := self._fleet.agents.get(offer.agent_id.value):
            return agent
        unmet = unmet_constraint(self._cluster.constraint, offer.hostname, offer.attributes)
        address = (offer.url and offer.url.address.ip) or offer.hostname
        if not unmet:
            check_reach(self._loopback_origin, address, f"agent {offer.hostname}")
        agent = Agent(offer.agent_id.value, offer.hostname, unmet)
        return self._fleet.agents.setdefault(agent.id, agent)

    def _carry_out(self, steps: Steps) -> None:
        for step in steps:
            if isinstance(step, ShutDown):
                self._framework.master.shut_down(step.executor_id, step.agent_id)
            elif isinstance(step, AcceptToken):
                self._framework.admit(step.token_digest)
            else:
                self._pending.append(step)
