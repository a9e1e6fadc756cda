"""An agent's URLs, and the calls of its executors."""

import base64
import time

from tests.support.mesos import calls, state
from tests.support.mesos.wire import RefusalError


def serve(agent, request):
    path = request.path.removeprefix("/slave(1)")
    if path == "/state":
        request.answer(200, state.of_agent(agent))
        return
    if path != "/api/v1/executor":
        raise RefusalError(404)
    try:
        _call(agent, request)
    except RefusalError as refusal:
        if refusal.status == 400:
            agent.cluster.complaints.append(f"400 from {path}: {refusal.text}")
        raise


def _bearer(agent, request):
    if not agent.cluster.executor_tokens:
        return None
    for executor in agent.started:
        if request.headers.get("authorization") == f"Bearer {executor.token}":
            return executor
    raise RefusalError(401, headers={"WWW-Authenticate": 'Bearer realm="mesos-agent-executor"'})


def _caller(agent, call, bearer):
    framework_id = call["framework_id"]["value"]
    if not (executor := agent.running.get((framework_id, call["executor_id"]["value"]))):
        known = any(key[0] == framework_id for key in agent.running)
        raise RefusalError(400, f"{'Executor' if known else 'Framework'} cannot be found")
    if bearer and bearer is not executor:
        raise RefusalError(403, "The authenticated principal's claims are another executor's")
    if executor.state == "REGISTERING" and call["type"] != "SUBSCRIBE":
        raise RefusalError(403, "Executor is not subscribed")
    return executor


def _call(agent, request):
    bearer = _bearer(agent, request)
    call = calls.executor_call(request)
    match call["type"]:
        case "SUBSCRIBE":
            _subscribe(_caller(agent, call, bearer), request, call["subscribe"])
            return
        case "UPDATE":
            _update(_caller(agent, call, bearer), call["update"]["status"])
        case "MESSAGE":
            _message(_caller(agent, call, bearer), call["message"]["data"])
        case "UNKNOWN":
            raise RefusalError(501)
    request.answer(202)


def _subscribe(executor, request, content):
    stream = request.open_stream()
    if executor.state in ("TERMINATING", "TERMINATED"):
        stream.send("SHUTDOWN")
        stream.end()
        return
    if executor.stream:
        executor.stream.end()
    executor.stream, executor.state = stream, "RUNNING"
    for update in content.get("unacknowledged_updates", []):
        if "uuid" in update["status"]:
            _update(executor, update["status"], acknowledge=False)
    tasks = content.get("unacknowledged_tasks", [])
    executor.subscribed({task["task_id"]["value"] for task in tasks})
    for update in content.get("unacknowledged_updates", []):
        if "uuid" in update["status"]:
            _acknowledge(executor, update["status"])


def _update(executor, status, *, acknowledge=True):
    agent = executor.agent
    status = {"agent_id": {"value": agent.id}, "timestamp": time.time()} | status
    if status["agent_id"]["value"] != agent.id:
        agent.cluster.complaints.append(f"Dropped an update that names another agent: {status}")
        return
    status["container_status"] = {
        "container_id": {"value": executor.container_id},
        "network_infos": [{"ip_addresses": [{"protocol": "IPv4", "ip_address": agent.ip}]}],
        "executor_pid": executor.pid,
    }
    agent.status_update(executor.framework_id, status | {"source": "SOURCE_EXECUTOR"})
    if acknowledge:
        _acknowledge(executor, status)


def _acknowledge(executor, status):
    """The agent does so by itself, long before the scheduler has."""
    if executor.framework_id not in executor.agent.removed_frameworks:
        executor.send("ACKNOWLEDGED", {"task_id": status["task_id"], "uuid": status["uuid"]})


def _message(executor, data):
    agent = executor.agent
    agent.cluster.messages.append(base64.b64decode(data))
    if agent.master:
        agent.master.executor_message(agent, executor, data)
