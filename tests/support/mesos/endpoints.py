"""The master's URLs, and who may use them."""

import base64
from dataclasses import dataclass
from urllib.parse import parse_qs

from tests.support.mesos import calls, state
from tests.support.mesos.scheduler_api import CALLS
from tests.support.mesos.subscription import subscribe
from tests.support.mesos.wire import RefusalError


@dataclass
class Call:
    time: float
    body: dict
    status: int


def lead(master, request):
    route = _ROUTES.get(request.path.removeprefix("/master"))
    if not route:
        raise RefusalError(404)
    try:
        route(master, request)
    except RefusalError as refusal:
        if refusal.status == 400:
            master.cluster.complaints.append(f"400 from {request.path}: {refusal.text}")
        raise


def follow(cluster, request):
    _principal(cluster, request)
    path = request.path.removeprefix("/master")
    # libprocess has put its process's name before the path by the time the master sees it.
    path = "" if path == "/redirect" else f"/master{path}"
    request.answer(307, headers={"Location": f"//{cluster.address}{path}"})


def _principal(cluster, request):
    if cluster.credentials is None:
        return None
    for principal, secret in cluster.credentials.items():
        token = base64.b64encode(f"{principal}:{secret}".encode()).decode()
        if request.headers.get("authorization") == f"Basic {token}":
            return principal
    raise RefusalError(401, headers={"WWW-Authenticate": 'Basic realm="mesos"'})


def _scheduler(master, request):
    record = Call(master.cluster.clock.now(), {}, 202)
    try:
        try:
            record.body = calls.read_json(request)
        finally:  # A 401 goes before any other refusal, but its call is still recorded.
            master.cluster.calls.append(record)
            principal = _principal(master.cluster, request)
        call = calls.scheduler_call(request, record.body, principal)
        if call["type"] == "SUBSCRIBE":
            record.status = 200
            subscribe(master, request, call["subscribe"], principal)
            return
        framework = _caller(master, request, call, principal)
        if call["type"] not in CALLS:
            raise RefusalError(501)
        CALLS[call["type"]](master, framework, call.get(call["type"].lower(), {}))
        request.answer(202)
    except RefusalError as refusal:
        record.status = refusal.status
        raise


def _caller(master, request, call, principal):
    if not (framework := master.frameworks.get(call["framework_id"]["value"])):
        raise RefusalError(400, "Framework cannot be found")
    if error := calls.principal_error(principal, framework.info):
        raise RefusalError(400, error)
    if not framework.connected:
        raise RefusalError(403, "Framework is not subscribed")
    if (stream_id := request.headers.get("mesos-stream-id")) is None:
        raise RefusalError(
            400, "All non-subscribe calls should include the 'Mesos-Stream-Id' header"
        )
    if stream_id != framework.stream_id:
        raise RefusalError(
            400,
            f"The stream ID '{stream_id}' included in this request didn't match the stream ID "
            f"currently associated with framework ID {framework.id}",
        )
    return framework


def _state(master, request):
    _principal(master.cluster, request)
    request.answer(200, state.of_master(master))


def _teardown(master, request):
    _principal(master.cluster, request)
    request.require("POST")
    if not (ids := parse_qs(request.body.decode(errors="replace")).get("frameworkId")):
        raise RefusalError(400, "Missing 'frameworkId' query parameter in the request body")
    if ids[-1] not in master.frameworks:
        raise RefusalError(400, "No framework found with specified ID")
    master.remove(master.frameworks[ids[-1]])
    request.answer(200)


def _operator(master, request):
    _principal(master.cluster, request)
    if not master.cluster.operator_api:
        raise RefusalError(403)
    call = calls.read_json(request)
    if "type" not in call:
        raise RefusalError(400, "Failed to validate master::Call: Expecting 'type' to be present")
    if call["type"] != "GET_AGENTS":
        raise RefusalError(501)
    request.answer(200, {"type": "GET_AGENTS", "get_agents": state.agents(master)})


_ROUTES = {
    "/api/v1/scheduler": _scheduler,
    "/api/v1": _operator,
    "/state": _state,
    "/teardown": _teardown,
}
