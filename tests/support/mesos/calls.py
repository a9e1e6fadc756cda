"""What earns a call its 400 before the master or the agent acts on it."""

import base64
import json

from tests.support.mesos import protobuf
from tests.support.mesos.wire import RefusalError

_WITH_CONTENT = {"SUBSCRIBE", "ACCEPT", "DECLINE", "KILL", "SHUTDOWN", "ACKNOWLEDGE", "RECONCILE"}
_WITH_CONTENT |= {"MESSAGE", "REQUEST", "UPDATE"}


def _not_json(word):
    raise ValueError(f"syntax error near: {word}")


def read_json(request):
    request.require("POST")
    if "content-type" not in request.headers:
        raise RefusalError(400, "Expecting 'Content-Type' to be present")
    if request.headers["content-type"] != "application/json":  # Even a charset is too much.
        raise RefusalError(
            415, "Expecting 'Content-Type' of application/json or application/x-protobuf"
        )
    try:
        content = json.loads(request.body, parse_constant=_not_json)
    except ValueError as error:
        raise RefusalError(400, f"Failed to parse body into JSON: {error}") from error
    if not isinstance(content, dict):
        raise RefusalError(
            400, "Failed to convert JSON into Call protobuf: Expecting a JSON object"
        )
    return content


def scheduler_call(request, content, principal):
    call = _parse("SchedulerCall", content)
    if error := _shape_error(call) or _scheduler_error(call, principal):
        raise RefusalError(400, f"Failed to validate scheduler::Call: {error}")
    _check_accept(request, call)
    return call


def executor_call(request):
    call = _parse("ExecutorCall", read_json(request))
    if error := _shape_error(call) or _executor_error(call):
        raise RefusalError(400, f"Failed to validate Executor::Call: {error}")
    _check_accept(request, call)
    return call


def principal_error(principal, info):
    if principal is not None and info.get("principal", principal) != principal:
        return (
            f"Authenticated principal '{principal}' does not match principal "
            f"'{info['principal']}' set in `FrameworkInfo`"
        )
    return None


def _parse(kind, content):
    try:
        return protobuf.parse(kind, content)
    except ValueError as error:
        raise RefusalError(400, f"Failed to convert JSON into Call protobuf: {error}") from error


def _check_accept(request, call):
    accept = request.headers.get("accept", "*/*")
    welcome = ("application/json", "application/*", "*/*")
    if call["type"] == "SUBSCRIBE" and not any(kind in accept for kind in welcome):
        raise RefusalError(
            406, "Expecting 'Accept' to allow 'application/x-protobuf' or 'application/json'"
        )


def _shape_error(call):
    if "type" not in call:
        return "Expecting 'type' to be present"
    if call["type"] != "SUBSCRIBE" and "framework_id" not in call:
        return "Expecting 'framework_id' to be present"
    if call["type"] in _WITH_CONTENT and call["type"].lower() not in call:
        return f"Expecting '{call['type'].lower()}' to be present"
    return None


def _uuid_error(text):
    raw = base64.b64decode(text)
    # Mesos wants one of the five versions of RFC 4122, so 16 random bytes mostly fail.
    return None if len(raw) == 16 and 1 <= raw[6] >> 4 <= 5 else "Not a valid UUID"


def _scheduler_error(call, principal):
    if call["type"] == "SUBSCRIBE":
        info, unset = call["subscribe"]["framework_info"], {"value": ""}
        if info.get("id", unset) != call.get("framework_id", unset):
            return "'framework_id' differs from 'subscribe.framework_info.id'"
        return principal_error(principal, info)
    if call["type"] == "ACKNOWLEDGE":
        return _uuid_error(call["acknowledge"]["uuid"])
    return None


def _executor_error(call):
    if call["type"] != "UPDATE":
        return None
    status, executor_id = call["update"]["status"], call["executor_id"]["value"]
    sender = f"executor {executor_id} of framework {call['framework_id']['value']}"
    if "uuid" not in status:
        return "Expecting 'uuid' to be present"
    if error := _uuid_error(status["uuid"]):
        return error
    if (named := status.get("executor_id", call["executor_id"])["value"]) != executor_id:
        return f"ExecutorID in Call: {executor_id} does not match ExecutorID in TaskStatus: {named}"
    if status.get("source") != "SOURCE_EXECUTOR":
        return f"Received Call from {sender} with invalid source, expecting 'SOURCE_EXECUTOR'"
    if status["state"] == "TASK_STAGING":
        return f"Received TASK_STAGING from {sender} which is not allowed"
    return None
