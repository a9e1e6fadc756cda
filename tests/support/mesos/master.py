"""One life of the master: its frameworks and agents come and go, and messages pass between them."""

import copy
import itertools
import uuid

from tests.support.mesos.allocator import Allocator
from tests.support.mesos.records import Framework, KnownExecutor, make_status
from tests.support.mesos.resources import total_of


class Master:
    def __init__(self, cluster, expected=()):
        self.cluster = cluster
        self.id = str(uuid.uuid4())
        self.alive = True
        self.frameworks = {}
        self.completed = {}
        self.framework_numbers = itertools.count()
        self.agents = {}
        self.expected = set(expected)  # Agents of an earlier master that have yet to come back.
        self.disconnected = set()
        self.unreachable = set()
        self.allocator = Allocator(self)
        cluster.clock.later(cluster.offer_interval, self.allocator.tick)

    def die(self):
        self.alive = False
        for offer in list(self.allocator.offers.values()):
            self.allocator.take_back(offer)
        for framework in self.frameworks.values():
            framework.stream = None
        for agent in self.agents.values():
            agent.master = None

    def reachable(self, agent_id):
        return None if agent_id in self.disconnected else self.agents.get(agent_id)

    def used_on(self, agent):
        holders = (holder for each in self.frameworks.values() for holder in each.holders())
        return total_of(holder for holder in holders if holder.agent_id == agent.id)

    def forward(self, framework, status):
        if framework.connected:
            self.cluster.updates.append(status)
            framework.send("UPDATE", {"status": status})

    def report(self, framework, task_id, state, reason, message, extra=None, **ids):
        """The master's own updates have no uuid, and are sent only once."""
        status = make_status(
            framework.info, task_id, state, "SOURCE_MASTER", reason, message, **ids
        )
        if state == "TASK_ERROR":
            self.cluster.complaints.append(f"TASK_ERROR for {task_id}: {message}")
        self.forward(framework, status | (extra or {}))

    def disconnect(self, framework):
        framework.stream = None
        framework.filters.clear()
        self.take_offers_from(framework)
        timeout = framework.info.get("failover_timeout", 0)
        self.cluster.clock.later(timeout, self._give_up_on, framework, framework.stream_id)

    def _give_up_on(self, framework, stream_id):
        if self.alive and framework.stream_id == stream_id and framework.id in self.frameworks:
            self.remove(framework)

    def take_offers_from(self, framework):
        for offer in self.allocator.held_by(framework):
            self.allocator.take_back(offer)

    def remove(self, framework):
        self.take_offers_from(framework)
        for task in list(framework.tasks.values()):
            if not task.ended:
                task.state = "TASK_KILLED"
            framework.complete(task)
        framework.executors.clear()
        if framework.stream:
            framework.stream.end()
            framework.stream = None
        self.completed[framework.id] = self.frameworks.pop(framework.id)
        for agent in filter(None, map(self.reachable, self.agents)):
            agent.shut_down_framework(framework.id)

    def register(self, agent):
        """Frameworks that a returning agent runs are known again, and wait without a timeout."""
        self.expected.discard(agent.id)
        self.agents[agent.id] = agent
        agent.master = self
        for executor in list(agent.running.values()):
            if executor.framework_id in self.completed:
                agent.shut_down_framework(executor.framework_id)
            elif executor.framework_id not in agent.removed_frameworks:
                recovered = Framework(agent.frameworks[executor.framework_id])
                framework = self.frameworks.setdefault(recovered.id, recovered)
                framework.tasks |= {task.id: copy.copy(task) for task in executor.tasks.values()}
                if executor.state != "TERMINATED":
                    known = KnownExecutor(executor.given_info, agent.id)
                    framework.executors[agent.id, executor.id] = known
        agent.updates.resume()
        self.allocator.allocate()

    def lose(self, agent):
        """A checkpointing framework hears nothing yet: the agent might come back."""
        self.disconnected.add(agent.id)
        for offer in list(self.allocator.offers.values()):
            if offer.agent is agent:
                self.allocator.take_back(offer, rescind=True)
        message = f"Agent {agent.hostname} disconnected"
        for framework in self.frameworks.values():
            if not framework.info.get("checkpoint"):
                self._write_off(framework, agent, "TASK_LOST", "REASON_AGENT_DISCONNECTED", message)

    def mark_unreachable(self, agent):
        self.agents.pop(agent.id, None)
        self.expected.discard(agent.id)
        self.unreachable.add(agent.id)
        message = f"Agent {agent.hostname} is unreachable: health check timed out"
        for framework in self.frameworks.values():
            self._write_off(framework, agent, "TASK_UNREACHABLE", "REASON_AGENT_REMOVED", message)
            framework.send("FAILURE", {"agent_id": {"value": agent.id}})

    def _write_off(self, framework, agent, state, reason, message):
        for task in [task for task in framework.tasks.values() if task.agent_id == agent.id]:
            if not task.ended:
                task.state = state
            framework.complete(task)
            ids = {"agent_id": agent.id, "executor_id": task.executor_id}
            self.report(framework, task.id, state, reason, message, **ids)
        for key in [key for key in framework.executors if key[0] == agent.id]:
            del framework.executors[key]

    def status_update(self, framework_id, status, latest_state):
        """The latest state frees a task's resources while its last update still waits in line."""
        if framework := self.frameworks.get(framework_id):
            self.forward(framework, status)
            task = framework.tasks.get(status["task_id"]["value"])
            if task and task.agent_id == status["agent_id"]["value"]:
                if framework.connected:
                    task.forwarded = status
                if not task.ended:
                    task.state = latest_state

    def executor_message(self, agent, executor, data):
        if framework := self.frameworks.get(executor.framework_id):
            ids = {"agent_id": {"value": agent.id}, "executor_id": {"value": executor.id}}
            framework.send("MESSAGE", ids | {"data": data})

    def executor_exited(self, agent, framework_id, executor_id, status):
        framework = self.frameworks.get(framework_id)
        if framework and framework.executors.pop((agent.id, executor_id), None):
            ids = {"agent_id": {"value": agent.id}, "executor_id": {"value": executor_id}}
            framework.send("FAILURE", ids | {"status": status})
