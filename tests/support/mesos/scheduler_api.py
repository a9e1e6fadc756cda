"""The calls of a subscribed scheduler. Each gets its 202, whatever comes of it."""

from tests.support.mesos import validation
from tests.support.mesos.messages import TERMINAL
from tests.support.mesos.records import KnownExecutor, Task
from tests.support.mesos.resources import Resources, total_of


def accept(master, framework, call):
    allocator = master.allocator
    offer_ids = [offer_id["value"] for offer_id in call.get("offer_ids", [])]
    error = next(validation.offer_errors(offer_ids, allocator.offers, framework), None)
    offers = [
        allocator.offers[each] for each in dict.fromkeys(offer_ids) if each in allocator.offers
    ]
    for offer in offers:
        allocator.take_back(offer)
    tasks = list(_tasks_in(master, call))
    if error:
        message = f"Task launched with invalid offers: {error}"
        for task in tasks:
            _turn_down(master, framework, task, "TASK_DROPPED", "REASON_INVALID_OFFERS", message)
        return
    left = total_of(offers)
    for task in tasks:
        left -= _launch(master, framework, offers[0], task, left)
    allocator.refuse(offers[0], left, call.get("filters", {}))
    held = sum(master.used_on(agent).quantity("cpus") for agent in master.agents.values())
    master.cluster.peak_cpus = max(master.cluster.peak_cpus, round(held, 3))


def _tasks_in(master, call):
    for operation in call.get("operations", []):
        if operation.get("type") == "LAUNCH" and "launch" in operation and "id" not in operation:
            yield from operation["launch"].get("task_infos", [])
        else:
            master.cluster.complaints.append(f"Dropped what is not a plain LAUNCH: {operation}")


def _turn_down(master, framework, task, state, reason, message):
    task_id, agent_id = task["task_id"]["value"], task["agent_id"]["value"]
    master.report(framework, task_id, state, reason, message, agent_id=agent_id)


def _allocated(holder, role):
    return holder | {"resources": Resources.read(holder.get("resources", [])).write(role)}


def _launch(master, framework, offer, info, available):
    """Returns what the task uses up."""
    agent, role = offer.agent, offer.role
    if not (error := next(validation.resource_errors(info, role), None)):
        info = _allocated(info, role)
        if "executor" in info:
            owner = {"framework_id": {"value": framework.id}}
            info["executor"] = _allocated(owner | info["executor"], role)
        error = next(validation.task_errors(info, framework, agent, role, available), None)
    if error:
        _turn_down(master, framework, info, "TASK_ERROR", "REASON_TASK_INVALID", error)
        return Resources()
    task = Task(info)
    framework.tasks[task.id] = task
    used = task.resources
    if is_new := (agent.id, task.executor_id) not in framework.executors:
        executor = KnownExecutor(info["executor"], agent.id)
        framework.executors[agent.id, task.executor_id] = executor
        used += executor.resources
    agent.run_task(framework.info, info, is_new)
    return used


def decline(master, _, call):
    for offer_id in call.get("offer_ids", []):
        if offer := master.allocator.offers.get(offer_id["value"]):
            master.allocator.take_back(offer)
            master.allocator.refuse(offer, offer.resources, call.get("filters", {}))


def _roles_in(master, framework, call):
    roles = set(call.get("roles", framework.roles))
    if strangers := roles - set(framework.roles):
        master.cluster.complaints.append(f"Dropped a call for roles not subscribed: {strangers}")
        return set()
    return roles


def suppress(master, framework, call):
    framework.suppressed |= _roles_in(master, framework, call)


def revive(master, framework, call):
    roles = _roles_in(master, framework, call)
    framework.suppressed -= roles
    framework.filters = [refusal for refusal in framework.filters if refusal.role not in roles]
    master.allocator.allocate()


def acknowledge(master, framework, call):
    if not (agent := master.reachable(call["agent_id"]["value"])):
        return
    task_id = call["task_id"]["value"]
    task = framework.tasks.get(task_id)
    if task and task.agent_id == agent.id:
        if not task.forwarded:
            return
        if task.forwarded["state"] in TERMINAL and task.forwarded["uuid"] == call["uuid"]:
            framework.complete(task)
    agent.updates.acknowledge(framework.id, task_id, call["uuid"])


def reconcile(master, framework, call):
    everything = [{"task_id": {"value": task_id}} for task_id in framework.tasks]
    for asked in call.get("tasks", everything):
        task_id, agent_id = asked["task_id"]["value"], asked.get("agent_id", {}).get("value")
        details = {"agent_id": agent_id}
        if task := framework.tasks.get(task_id):
            state, text = task.forwarded.get("state", task.state), "Latest task state"
            extra = {
                k: v for k, v in task.forwarded.items() if k in ("container_status", "healthy")
            }
            details = {"agent_id": task.agent_id, "executor_id": task.executor_id, "extra": extra}
        elif agent_id in master.expected or (agent_id is None and master.expected):
            continue  # The task may be on an agent that has yet to come back.
        elif agent_id in master.agents:
            state, text = "TASK_GONE", "Task is unknown to the agent"
        elif agent_id in master.unreachable:
            state, text = "TASK_UNREACHABLE", "Task is unreachable"
        else:
            state, text = "TASK_UNKNOWN", "Task is unknown"
        message = f"Reconciliation: {text}"
        master.report(framework, task_id, state, "REASON_RECONCILIATION", message, **details)


def kill(master, framework, call):
    if not (task := framework.tasks.get(call["task_id"]["value"])):
        reconcile(master, framework, {"tasks": [call]})
        return
    agent = master.reachable(task.agent_id)
    if agent and call.get("agent_id", {"value": agent.id})["value"] == agent.id:
        agent.kill_task(framework.id, task.id, call.get("kill_policy"))


def shutdown(master, framework, call):
    if executor := _executor_in(master, framework, call):
        executor.shut_down()


def message(master, framework, call):
    executor = _executor_in(master, framework, call)
    if executor and executor.state == "RUNNING":
        executor.send("MESSAGE", {"data": call["data"]})


def _executor_in(master, framework, call):
    agent = master.reachable(call["agent_id"]["value"])
    return agent and agent.running.get((framework.id, call["executor_id"]["value"]))


def teardown(master, framework, _):
    master.remove(framework)


CALLS = {
    function.__name__.upper(): function
    for function in (
        *(accept, decline, suppress, revive),
        *(acknowledge, reconcile, kill, shutdown, message, teardown),
    )
}
