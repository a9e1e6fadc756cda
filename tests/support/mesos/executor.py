"""One run of an executor, as its agent sees it: REGISTERING, RUNNING, TERMINATING, TERMINATED."""

import pwd
import secrets
import uuid
from collections import deque

from tests.support.mesos.environment import duration, environment_of
from tests.support.mesos.protobuf import with_defaults


class Executor:
    def __init__(self, agent, info):
        self.agent, self._cluster = agent, agent.cluster
        self.given_info, self.info = info, with_defaults("ExecutorInfo", info)
        self.id, self.framework_id = info["executor_id"]["value"], info["framework_id"]["value"]
        self.container_id = str(uuid.uuid4())
        self.sandbox = self._cluster.folder.joinpath(
            *("slaves", agent.id, "frameworks", self.framework_id),
            *("executors", self.id, "runs", self.container_id),
        )
        self.grace = info.get("shutdown_grace_period", {"nanoseconds": 5e9})["nanoseconds"] / 1e9
        self.token = secrets.token_urlsafe() if self._cluster.executor_tokens else None
        self.state = "REGISTERING"
        self.process = self.pid = self.stream = None
        self.tasks = {}
        self.completed_tasks = deque(maxlen=200)
        self._queued = set()
        self._swallowed = set()
        self._was_sent_a_task = False
        self._fate = "REASON_EXECUTOR_TERMINATED", "Executor terminated"

    @property
    def framework_info(self):
        return self.agent.frameworks[self.framework_id]

    def start(self):
        """Returns why the agent could not even make the sandbox, if so."""
        command = self.info["command"]
        user = command.get("user", self.framework_info["user"])
        try:
            pwd.getpwnam(user)
        except KeyError:
            return (
                f"Failed to create executor directory '{self.sandbox}': "
                f"Failed to chown directory to '{user}': No such user '{user}'"
            )
        self.sandbox.mkdir(parents=True)
        self.process = self._cluster.launcher.start(
            command,
            environment_of(self),
            self.sandbox,
            lambda status: self._cluster.loop.soon(self._exited, status),
        )
        self.pid = self.process and self.process.pid
        self._cluster.clock.later(self._cluster.registration_timeout, self._check_registered)
        return None

    def send(self, kind, content=None):
        if self.stream:
            self.stream.send(kind, content)

    def take(self, task):
        self.tasks[task.id] = task
        self._queued.add(task.id)
        suffixes = self._cluster.suffixes_to_swallow
        if matches := [suffix for suffix in suffixes if task.id.endswith(suffix)]:
            suffixes.remove(matches[0])
            self._swallowed.add(task.id)
        if self.state == "RUNNING":
            self._deliver(task)

    def _deliver(self, task):
        if task.id in self._queued and task.id not in self._swallowed:
            self._queued.remove(task.id)
            self._was_sent_a_task = True
            self.send("LAUNCH", {"task": task.info})

    def subscribed(self, unacknowledged_ids):
        for task in list(self.tasks.values()):
            missed = task.id not in self._queued and task.id not in unacknowledged_ids
            if task.state == "TASK_STAGING" and missed:
                fate = "REASON_AGENT_RESTARTED", "Task launched during agent restart"
                self.agent.report(self.framework_id, task, "TASK_DROPPED", *fate)
        if self._shut_down_if_needless():
            return
        subscribed = {
            "executor_info": self.info,
            "framework_info": with_defaults("FrameworkInfo", self.framework_info),
            "agent_info": self.agent.info,
            "container_id": {"value": self.container_id},
        }
        self.send("SUBSCRIBED", subscribed)
        for task in self.tasks.values():
            self._deliver(task)

    def kill_task(self, task_id, policy):
        if self.state not in ("REGISTERING", "RUNNING"):
            return
        if task_id not in self._queued:
            content = {"task_id": {"value": task_id}}
            self.send("KILL", content | ({"kill_policy": policy} if policy else {}))
            return
        self._queued.remove(task_id)
        self._swallowed.discard(task_id)
        fate = "REASON_TASK_KILLED_DURING_LAUNCH", "Killed before delivery to the executor"
        self.agent.report(self.framework_id, self.tasks[task_id], "TASK_KILLED", *fate)
        if self.state == "RUNNING":
            self._shut_down_if_needless()

    def _shut_down_if_needless(self):
        if needless := not self._was_sent_a_task and not self._queued:
            self.shut_down()
        return needless

    def shut_down(self):
        if self.state in ("REGISTERING", "RUNNING"):
            self.state = "TERMINATING"
            self.send("SHUTDOWN")
            self._cluster.clock.later(self.grace, self.destroy)

    def _check_registered(self):
        if self.state == "REGISTERING":
            limit = duration(self._cluster.registration_timeout)
            message = f"Executor did not register within {limit}"
            self.destroy("REASON_EXECUTOR_REGISTRATION_TIMEOUT", message)

    def destroy(self, *fate):
        if self.agent.alive and self.process and self.state != "TERMINATED":
            self.state = "TERMINATING"
            self._fate = fate or self._fate
            self.process.kill()

    def _exited(self, status):
        self.state = "TERMINATED"
        if not self.agent.alive:
            return
        if self.stream:
            self.stream.end()
        if self.agent.master:  # FAILURE overtakes the updates, which take a longer way.
            self.agent.master.executor_exited(self.agent, self.framework_id, self.id, status)
        for task in list(self.tasks.values()):
            self.agent.report(self.framework_id, task, "TASK_FAILED", *self._fate)
        self.agent.tidy(self)
