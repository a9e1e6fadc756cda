"""A scheduler's SUBSCRIBE: a new framework, a failover, or an ERROR event."""

import uuid

from tests.support.mesos.records import Framework
from tests.support.mesos.validation import framework_errors
from tests.support.mesos.wire import RefusalError


def subscribe(master, request, content, principal):
    if "mesos-stream-id" in request.headers:
        raise RefusalError(400, "Subscribe calls should not include the 'Mesos-Stream-Id' header")
    info = dict(content["framework_info"])
    if principal is not None:
        info.setdefault("principal", principal)
    if not info.get("id", {}).get("value"):
        info["id"] = {"value": f"{master.id}-{next(master.framework_numbers):04}"}
    suppressed = set(content.get("suppressed_roles", []))
    stream_id = str(uuid.uuid4())
    stream = request.open_stream({"Mesos-Stream-Id": stream_id})

    newcomer = Framework(info)
    if error := next(_errors(master, newcomer, suppressed), None):
        stream.send("ERROR", {"message": error})
        stream.end()
        return
    # An id that this master has never seen is believed: an earlier master may have given it.
    framework = master.frameworks.setdefault(newcomer.id, newcomer)
    kept = {"user": framework.info["user"], "checkpoint": framework.info.get("checkpoint", False)}
    framework.info = info | kept
    if framework.stream:
        framework.send("ERROR", {"message": "Framework failed over"})
        framework.stream.end()
    master.take_offers_from(framework)
    revived = framework.suppressed - suppressed
    framework.filters = [refusal for refusal in framework.filters if refusal.role not in revived]
    framework.stream, framework.stream_id, framework.suppressed = stream, stream_id, suppressed
    stream.on_lost = lambda: master.disconnect(framework)

    subscribed = {
        "framework_id": info["id"],
        "heartbeat_interval_seconds": float(master.cluster.heartbeat),
        "master_info": _master_info(master),
    }
    stream.send("SUBSCRIBED", subscribed)
    _beat(master.cluster, stream)
    master.allocator.allocate()
    for agent in filter(None, map(master.reachable, master.agents)):
        agent.update_framework(framework.info)


def _errors(master, newcomer, suppressed):
    yield from framework_errors(newcomer, suppressed)
    if newcomer.id in master.completed:
        yield "Framework has been removed"
    known = master.frameworks.get(newcomer.id, newcomer)
    if known.info.get("principal") != newcomer.info.get("principal"):
        yield "Changing framework's principal is not allowed."


def _beat(cluster, stream):
    if stream.open:
        stream.send("HEARTBEAT")
        cluster.clock.later(cluster.heartbeat, _beat, cluster, stream)


def _master_info(master):
    port = master.cluster.port
    return {
        "id": master.id,
        "ip": int.from_bytes(bytes([127, 0, 0, 1]), "little"),
        "port": port,
        "pid": f"master@127.0.0.1:{port}",
        "hostname": "localhost",
        "version": "1.12.0",
        "address": {"hostname": "localhost", "ip": "127.0.0.1", "port": port},
        "capabilities": [{"type": name} for name in ("AGENT_UPDATE", "AGENT_DRAINING", "QUOTA_V2")],
    }
