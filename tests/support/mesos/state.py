"""What the state endpoints show: an executor's environment and data, but no task's data."""

from tests.support.mesos.protobuf import with_defaults
from tests.support.mesos.resources import total_of


def of_master(master):
    return {
        "version": "1.12.0",
        "id": master.id,
        "pid": f"master@{master.cluster.address}",
        "leader": f"master@{master.cluster.address}",
        "hostname": "localhost",
        "slaves": [
            _agent(agent)
            | {
                "active": agent.id not in master.disconnected,
                "used_resources": master.used_on(agent).summary(),
            }
            for agent in master.agents.values()
        ],
        "frameworks": [_framework(each) for each in master.frameworks.values()],
        "completed_frameworks": [_framework(each) for each in master.completed.values()],
    }


def of_agent(agent):
    state = _agent(agent) | {"frameworks": [], "completed_frameworks": []}
    for framework_id, info in agent.frameworks.items():
        executors = {"executors": [], "completed_executors": []}
        for executor in agent.started:
            if executor.framework_id == framework_id:
                running = executor in agent.running.values()
                executors["executors" if running else "completed_executors"].append(_run(executor))
        place = "frameworks" if executors["executors"] else "completed_frameworks"
        state[place].append(_framework_info(info) | executors)
    return state


def agents(master):
    """The answer to GET_AGENTS, which like any protobuf leaves an empty list out."""
    present = [
        {
            "agent_info": agent.info,
            "active": agent.id not in master.disconnected,
            "version": "1.12.0",
            "pid": agent.pid,
            "total_resources": [
                old | new
                for old, new in zip(
                    agent.resources.write(refined=False), agent.resources.write(), strict=True
                )
            ],
        }
        for agent in master.agents.values()
    ]
    away = [agent.info for agent in master.cluster.agents if agent.id in master.expected]
    return {name: each for name, each in (("agents", present), ("recovered_agents", away)) if each}


def _agent(agent):
    return {
        "id": agent.id,
        "hostname": agent.hostname,
        "port": agent.port,
        "pid": agent.pid,
        "attributes": agent.attributes,
        "resources": agent.resources.summary(),
    }


def _framework_info(info):
    defaults = {"failover_timeout": 0.0, "checkpoint": False, "webui_url": "", "hostname": ""}
    names = (*defaults, "name", "user", "principal", "role", "roles")
    return {
        **defaults,
        **{name: info[name] for name in names if name in info},
        "id": info["id"]["value"],
        "capabilities": [each.get("type") for each in info.get("capabilities", [])],
    }


def _framework(framework):
    return _framework_info(framework.info) | {
        "active": framework.connected,
        "connected": framework.connected,
        "used_resources": total_of(framework.holders()).summary(),
        "executors": [
            _executor(executor.info)
            | {"slave_id": executor.agent_id, "resources": executor.resources.summary()}
            for executor in framework.executors.values()
        ],
        "tasks": [_task(task) for task in framework.tasks.values()],
        "completed_tasks": [_task(task) for task in framework.completed_tasks],
    }


def _executor(info):
    info = with_defaults("ExecutorInfo", info)
    return {
        "executor_id": info["executor_id"]["value"],
        "framework_id": info["framework_id"]["value"],
        "name": info.get("name", ""),
        **{name: info[name] for name in ("command", "data", "type") if name in info},
        **info.get("labels", {}),
    }


def _run(executor):
    return _executor(executor.info) | {
        "id": executor.id,
        "container": executor.container_id,
        "directory": str(executor.sandbox),
        "tasks": [_task(task) for task in executor.tasks.values()],
        "completed_tasks": [_task(task) for task in executor.completed_tasks],
    }


def _task(task):
    return {
        "id": task.id,
        "name": task.info["name"],
        "framework_id": task.info["executor"]["framework_id"]["value"],
        "executor_id": task.executor_id,
        "slave_id": task.agent_id,
        "state": task.state,
        "resources": task.resources.summary(),
        **task.info.get("labels", {}),
    }
