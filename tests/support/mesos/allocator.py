"""Offers: who gets which, and how they come back."""

import itertools

from tests.support.mesos.records import Filter, Offer
from tests.support.mesos.resources import total_of

_DEFAULT_REFUSAL = 5.0
_LONGEST_REFUSAL = 365 * 24 * 3600


def _is_allocatable(resources):
    return resources.quantity("cpus") >= 0.01 or resources.quantity("mem") >= 32


class Allocator:
    def __init__(self, master):
        self._master = master
        self._cluster = master.cluster
        self._numbers = itertools.count()
        self.offers = {}

    def tick(self):
        if self._master.alive:
            self._cluster.clock.later(self._cluster.offer_interval, self.tick)
            self.allocate()

    def allocate(self):
        made = {}
        for agent in self._master.agents.values():
            if agent.id not in self._master.disconnected:
                for offer in self._share_out(agent):
                    made.setdefault(offer.framework, []).append(offer)
        for framework, offers in made.items():
            framework.send("OFFERS", {"offers": [_write(offer) for offer in offers]})
            for offer in offers[: self._cluster.offers_to_rescind]:
                self._cluster.offers_to_rescind -= 1
                self.take_back(offer, rescind=True)

    def _share_out(self, agent):
        master, now = self._master, self._cluster.clock.now()
        offered = total_of(offer for offer in self.offers.values() if offer.agent is agent)
        free = agent.resources - master.used_on(agent) - offered
        listening = [framework for framework in master.frameworks.values() if framework.connected]
        for framework in sorted(listening, key=self._dominant_share):
            framework.filters = [refusal for refusal in framework.filters if refusal.until > now]
            for role in framework.roles:
                resources = free.open_to(role)
                # A filter holds only while nothing is free beyond what was refused.
                refused = any(
                    refusal.agent is agent and refusal.role == role
                    for refusal in framework.filters
                    if resources in refusal.resources
                )
                if role not in framework.suppressed and _is_allocatable(resources) and not refused:
                    offer_id = f"{master.id}-O{next(self._numbers)}"
                    offer = Offer(offer_id, framework, agent, role, resources, made=now)
                    self.offers[offer_id] = offer
                    self._cluster.offers.append(offer)
                    free -= resources
                    yield offer

    def _dominant_share(self, framework):
        held = total_of(framework.holders() + self.held_by(framework))
        everything = total_of(self._master.agents.values())
        return max(
            held.quantity(name) / (everything.quantity(name) or 1) for name in ("cpus", "mem")
        )

    def held_by(self, framework):
        return [offer for offer in self.offers.values() if offer.framework is framework]

    def take_back(self, offer, *, rescind=False):
        del self.offers[offer.id]
        offer.answered = self._cluster.clock.now()
        if rescind:
            offer.framework.send("RESCIND", {"offer_id": {"value": offer.id}})

    def refuse(self, offer, resources, filters):
        """What an ACCEPT leaves unused is refused just as by a DECLINE."""
        seconds = filters.get("refuse_seconds", _DEFAULT_REFUSAL)
        if seconds and resources:
            seconds = _DEFAULT_REFUSAL if seconds < 0 else min(seconds, _LONGEST_REFUSAL)
            until = self._cluster.clock.now() + max(seconds, self._cluster.offer_interval)
            offer.framework.filters.append(Filter(offer.role, offer.agent, resources, until))


def _write(offer):
    agent, framework = offer.agent, offer.framework
    refined = framework.can("RESERVATION_REFINEMENT")
    address = {"hostname": agent.hostname, "ip": agent.ip, "port": agent.port}
    written = {
        "id": {"value": offer.id},
        "framework_id": {"value": framework.id},
        "agent_id": {"value": agent.id},
        "hostname": agent.hostname,
        "url": {"scheme": "http", "address": address, "path": "/slave(1)"},
        "resources": offer.resources.write(offer.role, refined=refined),
        "attributes": agent.info.get("attributes"),
        "executor_ids": [{"value": name} for host, name in framework.executors if host == agent.id],
        "allocation_info": {"role": offer.role},
    }
    return {name: value for name, value in written.items() if value}  # Empty lists are left out.
