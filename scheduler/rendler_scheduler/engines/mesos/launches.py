"""Tasks and executors, as Mesos's TaskInfo and ExecutorInfo.

Mesos shows everyone an executor's command and environment, and a task's name. A task's `data` is
not shown, but can be overheard. So it only says where to fetch the task.
"""

import re
import shlex
import sys
from typing import Any

from msgspec.structs import replace

from rendler.mesos.messages import (
    CommandInfo,
    Environment,
    ExecutorInfo,
    Id,
    Resource,
    TaskInfo,
    Variable,
)
from rendler.model.cluster import Cluster, Containerizer
from rendler.model.plan import Plan
from rendler_executors.cluster.protocol import EndpointInfo, pack_task, pack_task_address
from rendler_executors.host import ENVIRONMENT
from rendler_executors.messages import Task
from rendler_scheduler.core.events import Role


def has_plain_tasks(cluster: Cluster, plan: Plan) -> bool:
    """Whether Mesos carries whole tasks, and the endpoint also takes plain HTTP.

    A user's own executor may not be able to fetch tasks. It gets plain ones if there is no login.
    """
    command = (cluster.executor_command or "").strip()
    is_ours = not command or re.fullmatch(r"(exec +)?\S*rendler-executor", command)
    return not (is_ours or plan.login.options)


def plain_url(endpoint: EndpointInfo) -> str:
    return endpoint.url.replace("https:", "http:", 1)


class Launches:
    def __init__(
        self, cluster: Cluster, framework_id: str, endpoint: EndpointInfo, *, is_plain: bool
    ) -> None:
        self._cluster, self._framework_id, self._endpoint = cluster, framework_id, endpoint
        self._is_plain = is_plain

    def executor(self, first: Task, resources: tuple[Resource, ...]) -> ExecutorInfo:
        """It takes its first task's number, so that no id is used twice in a run."""
        role = Role.of(first)
        kind = role.kind.name.lower()
        variables = {**ENVIRONMENT, "RENDLER_EXECUTOR": kind}
        environment = Environment(tuple(Variable(*each) for each in variables.items()))
        return ExecutorInfo(
            type="CUSTOM",
            executor_id=Id(f"{kind}-{first.task_id.partition('-')[0]}"),
            framework_id=Id(self._framework_id),
            name=f"Rendler {role}",
            # A framework that is taken over keeps its first user, whatever it says now.
            command=CommandInfo(self._command(), environment, self._cluster.user or None),
            resources=resources,
            container=self._container(),
        )

    def task(
        self, task: Task, agent_id: str, executor: ExecutorInfo, resources: tuple[Resource, ...]
    ) -> TaskInfo:
        if self._is_plain:
            data = pack_task(task, replace(self._endpoint, url=plain_url(self._endpoint)))
        else:
            data = pack_task_address(task.task_id, self._endpoint)
        return TaskInfo(task.task_id, Id(task.task_id), Id(agent_id), resources, executor, data)

    def _command(self) -> str:
        if self._cluster.executor_command:
            return self._cluster.executor_command
        if self._cluster.executor_image:
            return "exec rendler-executor"
        return f"exec {shlex.quote(sys.executable)} -P -m rendler_executors.mesos"

    def _container(self) -> dict[str, Any] | None:
        if not (image := self._cluster.executor_image):
            return None
        if self._cluster.containerizer is Containerizer.DOCKER:
            docker: dict[str, Any] = {"image": image, "network": "HOST"}
            if user := self._cluster.user:  # Mesos does not pass the command's user on to Docker.
                docker["parameters"] = [{"key": "user", "value": user}]
            return {"type": "DOCKER", "docker": docker}
        return {"type": "MESOS", "mesos": {"image": {"type": "DOCKER", "docker": {"name": image}}}}
