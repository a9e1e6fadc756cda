"""An agent: it hands tasks to executors, and tells the master what became of them."""

import base64
import uuid

from tests.support.mesos.executor import Executor
from tests.support.mesos.protobuf import with_defaults
from tests.support.mesos.records import Task, make_status
from tests.support.mesos.resources import Resources
from tests.support.mesos.updates import Updates


def _attribute(name, value):
    if isinstance(value, str):
        return {"name": name, "type": "TEXT", "text": {"value": value}}
    return {"name": name, "type": "SCALAR", "scalar": {"value": float(value)}}


class Agent:
    def __init__(self, cluster, agent_id, server, resources, hostname, ip, attributes, environment):
        self.cluster = cluster
        self.id, self.hostname, self.ip, self.port = agent_id, hostname, ip, server.port
        self.address = f"127.0.0.1:{self.port}"
        self.pid = f"slave(1)@{ip}:{self.port}"
        self.server = server
        self.attributes, self.environment = attributes, environment
        ports = Resources({("ports", "*"): frozenset(range(31000, 32001))})
        self.resources = ports + resources  # The order in which offers list them.
        self.info = {
            "hostname": hostname,
            "port": self.port,
            "resources": (resources + ports).write(),
            "id": {"value": agent_id},
        }
        if attributes:
            self.info["attributes"] = [_attribute(*pair) for pair in attributes.items()]
        self.alive = True
        self.master = None
        self.frameworks = {}
        self.removed_frameworks = set()
        self.running = {}  # by (framework id, executor id)
        self.started = []
        self.launched = []
        self.updates = Updates(self)

    def executors(self):
        """Those whose process lives, even after the agent's own death."""
        return [each for each in self.started.copy() if each.process and each.process.alive]

    def kill(self, removed_after=75.0):
        """The master gives the agent up after five missed pings, of 15 seconds each by default."""
        self.cluster.loop.run(self._die, removed_after)

    def exceed_memory(self, executor):
        limit = Resources.read(executor.info["resources"]).quantity("mem")
        message = f"Memory limit exceeded: Requested: {limit:g}MB Maximum Used: {limit:g}MB"
        self.cluster.loop.run(executor.destroy, "REASON_CONTAINER_LIMITATION_MEMORY", message)

    def _die(self, removed_after):
        if not self.alive:
            return
        master, self.master, self.alive = self.master, None, False
        self.server.close()
        for executor in self.started:
            if executor.process:
                executor.process.supervised = False
        if master:
            master.lose(self)
        self.cluster.clock.later(removed_after, lambda: self.cluster.master.mark_unreachable(self))

    def executor_of(self, framework_id, task_id):
        for executor in self.running.values():
            if executor.framework_id == framework_id and task_id in executor.tasks:
                return executor
        return None

    def run_task(self, framework_info, info, wants_new_executor):
        framework_id, task = framework_info["id"]["value"], Task(with_defaults("TaskInfo", info))
        self.frameworks[framework_id] = framework_info
        self.launched.append(task.info)
        executor = self.running.get((framework_id, task.executor_id))
        failure = None
        if not executor:
            executor = Executor(self, info["executor"])
            if not (failure := executor.start()):
                self.running[framework_id, executor.id] = executor
                self.started.append(executor)
        elif wants_new_executor:  # The old one stays until its last update is acknowledged.
            failure = "Master wants to launch executor, but one already exists"
        elif executor.state == "TERMINATING":
            failure = "Executor terminating"
        if not failure:
            executor.take(task)
            return
        self.report(framework_id, task, "TASK_DROPPED", "REASON_EXECUTOR_TERMINATED", failure)
        if wants_new_executor:
            self.master.executor_exited(self, framework_id, executor.id, -1)

    def kill_task(self, framework_id, task_id, policy):
        if executor := self.executor_of(framework_id, task_id):
            executor.kill_task(task_id, policy)

    def report(self, framework_id, task, state, reason, message):
        ids = {"agent_id": self.id, "executor_id": task.executor_id}
        info = self.frameworks[framework_id]
        status = make_status(info, task.id, state, "SOURCE_AGENT", reason, message, **ids)
        status["uuid"] = base64.b64encode(uuid.uuid4().bytes).decode()
        self.status_update(framework_id, status)

    def status_update(self, framework_id, status):
        if framework_id in self.removed_frameworks:
            return
        task_id = status["task_id"]["value"]
        if executor := self.executor_of(framework_id, task_id):
            task = executor.tasks[task_id]
            if task.ended:
                return
            task.state = status["state"]
        self.updates.add(framework_id, status)

    def forget_task(self, framework_id, task_id):
        if executor := self.executor_of(framework_id, task_id):
            executor.completed_tasks.append(executor.tasks.pop(task_id))
            self.tidy(executor)

    def tidy(self, executor):
        awaited = executor.tasks and executor.framework_id not in self.removed_frameworks
        if executor.state == "TERMINATED" and not awaited:
            self.running.pop((executor.framework_id, executor.id), None)

    def update_framework(self, info):
        if info["id"]["value"] in self.frameworks:
            self.frameworks[info["id"]["value"]] = info
            self.updates.resume()

    def shut_down_framework(self, framework_id):
        self.removed_frameworks.add(framework_id)
        self.updates.drop(framework_id)
        for executor in list(self.running.values()):
            if executor.framework_id == framework_id:
                executor.shut_down()
                self.tidy(executor)
