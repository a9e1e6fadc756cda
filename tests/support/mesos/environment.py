"""The bare environment in which an agent starts an executor."""

import itertools

_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
_UNITS = {"ns": 1, "us": 10**3, "ms": 10**6, "secs": 10**9, "mins": 60 * 10**9}
_UNITS |= {"hrs": 3600 * 10**9, "days": 86400 * 10**9, "weeks": 7 * 86400 * 10**9}


def duration(seconds):
    """The largest unit that fits, or the one below it if only that gives a whole number."""
    nanoseconds, unit = round(seconds * 1e9), "ns"
    for smaller, larger in itertools.pairwise(_UNITS):
        if nanoseconds >= _UNITS[larger]:
            neater = nanoseconds % _UNITS[larger] and not nanoseconds % _UNITS[smaller]
            unit = smaller if neater else larger
    return f"{nanoseconds / _UNITS[unit]:.15g}{unit}"


def environment_of(executor):
    agent, checkpoint = executor.agent, executor.framework_info.get("checkpoint", False)
    environment = {
        "PATH": _PATH,
        "LIBPROCESS_IP": "127.0.0.1",
        **agent.environment,
        "LIBPROCESS_PORT": "0",
        "MESOS_AGENT_ENDPOINT": agent.address,
        "MESOS_CHECKPOINT": str(int(checkpoint)),
        "MESOS_DIRECTORY": str(executor.sandbox),
        "MESOS_EXECUTOR_ID": executor.id,
        "MESOS_EXECUTOR_SHUTDOWN_GRACE_PERIOD": duration(executor.grace),
        "MESOS_FRAMEWORK_ID": executor.framework_id,
        "MESOS_HTTP_COMMAND_EXECUTOR": "0",
        "MESOS_SANDBOX": str(executor.sandbox),
        "MESOS_SLAVE_ID": agent.id,
        "MESOS_SLAVE_PID": f"slave(1)@{agent.address}",
    }
    if checkpoint:
        environment["MESOS_RECOVERY_TIMEOUT"] = "15mins"
        environment["MESOS_SUBSCRIPTION_BACKOFF_MAX"] = "2secs"
    if executor.token:
        environment["MESOS_EXECUTOR_AUTHENTICATION_TOKEN"] = executor.token
    variables = executor.info["command"].get("environment", {}).get("variables", [])
    return environment | {variable["name"]: variable["value"] for variable in variables}
