"""What the master refuses after it has answered: frameworks, offers and tasks.

Each function yields errors in the order in which Mesos looks for them. Only the first is used, so
a check may rely on those before it.
"""

import re

from tests.support.mesos.protobuf import as_text, with_defaults
from tests.support.mesos.resources import Resources, resource_error

_RULE = "-" * 60 + "\n"


def _id_errors(text):
    if not text:
        yield "ID must not be empty"
    if len(text.encode()) > 255:
        yield "ID must not be greater than 255 characters"
    if text in (".", ".."):
        yield f"'{text}' is disallowed"
    if re.search(r"[\x00-\x1f\x7f/\\]", text):
        yield f"'{text}' contains invalid characters"


def _is_role(role):
    bad_part = r"|\.|\.\.|\*|-.*|.*[\s\x7f].*"
    return role == "*" or not any(re.fullmatch(bad_part, part, re.S) for part in role.split("/"))


def framework_errors(framework, suppressed):
    info = framework.info
    if framework.can("MULTI_ROLE"):
        if "role" in info:
            yield "'FrameworkInfo.role' must not be set when the framework is MULTI_ROLE capable"
    elif "roles" in info:
        yield "'FrameworkInfo.roles' must not be set when the framework is not MULTI_ROLE capable"
    if len(set(framework.roles)) < len(framework.roles):
        yield "'FrameworkInfo.roles' contains duplicate items"
    for role in framework.roles:
        if not _is_role(role):
            yield f"'FrameworkInfo.roles' contains invalid role: '{role}'"
    yield from _id_errors(framework.id)
    if not abs(timeout := info.get("failover_timeout", 0)) < 2**63 / 1e9:
        yield f"The framework failover_timeout ({timeout:g}) is invalid"
    if strangers := suppressed - set(framework.roles):
        yield f"Suppressed roles {{ {', '.join(strangers)} }} are not contained in the set of roles"


def offer_errors(offer_ids, offers, framework):
    if not offer_ids:
        yield "No offers specified"
    for offer_id in offer_ids:
        if offer_ids.count(offer_id) > 1:
            yield f"Duplicate offer {offer_id} in offer list"
        if offer_id not in offers:
            yield f"Offer {offer_id} is no longer valid"
    first = offers[offer_ids[0]]
    for offer in map(offers.get, offer_ids):
        if offer.framework is not framework:
            yield (
                f"Offer {offer.id} has invalid framework {offer.framework.id} "
                f"while framework {framework.id} is expected"
            )
        if offer.role != first.role:
            yield (
                f"Aggregated offers must be allocated to the same role. Offer {offer.id} uses "
                f"role {offer.role} but another is using role {first.role}"
            )
        if offer.agent is not first.agent:
            yield (
                f"Aggregated offers must belong to one single agent. Offer {offer.id} uses "
                f"agent {offer.agent.id} and agent {first.agent.id}"
            )


def resource_errors(task, role):
    for resource in task.get("resources", []) + task.get("executor", {}).get("resources", []):
        if error := resource_error(resource):
            yield f"Task uses invalid resources: {error}"
        if (named := resource.get("allocation_info", {}).get("role", role)) != role:
            yield f"Task uses resources allocated to '{named}', but the offer is for '{role}'"


def task_errors(task, framework, agent, role, available):
    task_id = task["task_id"]["value"]
    yield from _id_errors(task_id)
    if task_id in framework.tasks:
        yield f"Task has duplicate ID: {task_id}"
    if (named := task["agent_id"]["value"]) != agent.id:
        yield f"Task uses invalid agent {named} while agent {agent.id} is expected"
    if task.get("kill_policy", {}).get("grace_period", {}).get("nanoseconds", 0) < 0:
        yield "Task's 'kill_policy.grace_period' must be non-negative"
    if not (needed := Resources.read(task["resources"])):
        yield "Task uses no resources"
    if ("executor" in task) == ("command" in task):
        yield "Task should have at least one (but not both) of CommandInfo or ExecutorInfo present"
    if "command" in task:
        yield "The stand-in has no command executor"
    executor = task["executor"]
    yield from _executor_errors(executor, framework)
    running = framework.executors.get((agent.id, executor["executor_id"]["value"]))
    if not running:
        needed += Resources.read(executor["resources"])
    elif _essence(running.info) != _essence(executor):
        yield (
            f"ExecutorInfo is not compatible with existing ExecutorInfo with same ExecutorID.\n"
            f"{_RULE}Existing ExecutorInfo:\n{as_text('ExecutorInfo', running.info)}\n"
            f"{_RULE}ExecutorInfo:\n{as_text('ExecutorInfo', executor)}\n{_RULE}"
        )
    if needed not in available:
        yield (
            f"Total resources {needed.describe(role)} required by task and its executor "
            f"is more than available {available.describe(role)}"
        )


def _essence(executor):
    return with_defaults("ExecutorInfo", executor) | {
        "resources": Resources.read(executor["resources"])
    }


def _executor_errors(executor, framework):
    if executor.get("type", "CUSTOM") != "CUSTOM":
        yield "'ExecutorInfo.type' must be 'CUSTOM'"
    if "command" not in executor:
        yield "'ExecutorInfo.command' must be set"
    yield from _id_errors(executor["executor_id"]["value"])
    if (named := executor["framework_id"]["value"]) != framework.id:
        yield (
            f"ExecutorInfo has an invalid FrameworkID (Actual: {named} vs Expected: {framework.id})"
        )
    if executor.get("shutdown_grace_period", {}).get("nanoseconds", 0) < 0:
        yield "ExecutorInfo's 'shutdown_grace_period' must be non-negative"
    for variable in executor["command"].get("environment", {}).get("variables", []):
        if variable.get("type", "VALUE") != "VALUE":
            yield "The stand-in knows only environment variables of type 'VALUE'"
        if "value" not in variable:
            yield (
                f"Executor's `CommandInfo` is invalid: Environment variable '{variable['name']}' "
                "of type 'VALUE' must have a value set"
            )
    if "container" in executor:
        for error in _container_errors(executor["container"]):
            yield f"Executor's `ContainerInfo` is invalid: {error}"


def _container_errors(container):
    for volume in container.get("volumes", []):
        if len(volume.keys() & {"host_path", "image", "source"}) != 1:
            yield (
                "Invalid volume: Only one of them should be set: 'host_path', 'image' and 'source'"
            )
    if container["type"] == "DOCKER":
        if "docker" not in container:
            yield "DockerInfo 'docker' is not set for DOCKER typed ContainerInfo"
        if any(pair["key"] == "name" for pair in container["docker"].get("parameters", [])):
            yield "Parameter in DockerInfo must not be 'name'"
