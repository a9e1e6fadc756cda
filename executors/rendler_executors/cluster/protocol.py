"""Tasks and replies as the bytes that cross a cluster. docs/executors.md is the format."""

import hashlib
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from rendler.archive.responses import ArchivedResponse
from rendler.model.captures import Match
from rendler.net.upstream import Headers
from rendler.store import blobs
from rendler.web import urls
from rendler_executors.messages import (
    Breakdown,
    CompareResult,
    CompareTask,
    CrawlResult,
    CrawlTask,
    Failure,
    Kind,
    RenderResult,
    RenderTask,
    Result,
    Task,
)

_TASKS: dict[Kind, type[Task]] = {
    Kind.CRAWL: CrawlTask,
    Kind.RENDER: RenderTask,
    Kind.COMPARE: CompareTask,
}
Answer = Result | Failure | Breakdown


class EndpointInfo(Struct, frozen=True):
    """The scheduler's endpoint, as a task names it."""

    url: str = msgspec.field(name="endpoint")
    token: str = ""  # left out where it could be overheard
    version: str = ""
    folders: tuple[str, ...] = ()  # the hosts under which it serves local folders
    staging_url: str | None = msgspec.field(default=None, name="depot")  # under --blobs
    certificate: str | None = None  # as PEM, and the only one to trust

    def __repr__(self) -> str:
        return f"EndpointInfo({self.url})"


class StreamedTask(Struct, frozen=True, rename="camel"):
    """A line of an executor's stream of tasks, on Dask."""

    task_id: str
    data: bytes


class Receipt(Struct, frozen=True, tag=True, rename="camel"):
    """Stands for an answer that was put on the endpoint, at this URL."""

    task_id: str
    result_url: str


class ReplayHeader(Struct, frozen=True):
    """The first line of the endpoint's answer from an archive. The body follows it."""

    match: Match
    status: int = 404
    headers: Headers = []
    url: str = ""
    reason: str = ""  # why it is missing


class _WithTaskId(Struct, rename="camel"):
    task_id: str


def pack_replay(answer: ArchivedResponse | str) -> Iterator[bytes]:
    if isinstance(answer, str):
        yield msgspec.json.encode(ReplayHeader(Match.MISSING, reason=answer)) + b"\n"
    else:
        head = ReplayHeader(answer.match, answer.status, answer.headers, answer.url)
        yield msgspec.json.encode(head) + b"\n"
        yield from filter(None, answer.body)


def pack_task(task: Task, endpoint: EndpointInfo) -> bytes:
    fields = {**msgspec.structs.asdict(task), **msgspec.to_builtins(endpoint)}
    del fields["task_id"]
    url = task.subject.url if isinstance(task, CompareTask) else fields.pop("url")
    return url.encode() + b"\n" + msgspec.json.encode(fields)


def pack_task_address(task_id: str, endpoint: EndpointInfo) -> bytes:
    """Stands for a task that is to be fetched from the endpoint. Anyone may read it."""
    fields = msgspec.to_builtins(endpoint)
    del fields["token"]
    return f"{endpoint.url}/orders/{task_id}\n".encode() + msgspec.json.encode(fields)


def unpack_task_address(data: bytes) -> EndpointInfo | None:
    """None for any other data."""
    try:
        endpoint = msgspec.json.decode(data.partition(b"\n")[2], type=EndpointInfo)
    except (msgspec.DecodeError, UnicodeError):
        return None
    return None if endpoint.token else endpoint


def token_digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def unpack_task(task_id: str, data: bytes) -> tuple[Task, EndpointInfo | None]:
    """Raises ValueError, with a reason that does not quote the data."""
    first, _, rest = data.partition(b"\n")
    if (url := urls.canonical(first.decode(errors="replace"))) is None:
        raise ValueError("The task's data does not begin with an http(s) URL.")
    if not task_id.endswith(tuple(f"-{kind}" for kind in Kind)):
        raise ValueError("The task's id ends in none of -crwl, -rndr and -cmpr.")
    try:
        fields = msgspec.json.decode(rest.strip() or b"{}", type=dict[str, Any])
        kind = _TASKS[Kind.of(task_id)]
        # The data has the fields' own names, and the struct would drop all but their camel case.
        names = {each.name: each.encode_name for each in msgspec.structs.fields(kind)}
        renamed = {names.get(name, name): value for name, value in fields.items()}
        task = msgspec.convert({**renamed, "taskId": task_id, "url": url}, kind)
        return task, msgspec.convert(fields, EndpointInfo) if "endpoint" in fields else None
    except msgspec.DecodeError as error:
        raise ValueError(f"The task's JSON is not valid: {error}.") from None


def task_id_in(data: bytes) -> str | None:
    try:
        return msgspec.json.decode(data, type=_WithTaskId).task_id
    except (msgspec.DecodeError, UnicodeError):
        return None


def unpack_answer(task: Task, data: bytes) -> Answer | Receipt:
    """Anyone's executor may have written it, so it is checked and completed from the task."""
    try:
        fields = {**msgspec.json.decode(data, type=dict[str, Any]), "taskId": task.task_id}
        if fields.get("type") in ("Failure", "Breakdown", "Receipt"):
            fields.setdefault("why", None)
            other: Answer | Receipt = msgspec.convert(fields, Failure | Breakdown | Receipt)
            return other
        return _result(task, fields)
    except (msgspec.DecodeError, ValueError) as error:
        return Failure(task.task_id, f"The executor's result is not valid: {error}.")


def _result(task: Task, fields: dict[str, Any]) -> Result:
    if isinstance(task, CompareTask):
        views = {"reference": task.reference.view, "subject": task.subject.view}
        return msgspec.convert(fields | views, CompareResult)
    fields["url"] = task.url
    result: CrawlResult | RenderResult
    if isinstance(task, CrawlTask):
        result = msgspec.convert(fields, CrawlResult)
    else:
        result = msgspec.convert(fields | {"view": task.view.label}, RenderResult)
        image = result.image or "/".join((result.image_url or "").split("/")[-3:])
        result = replace(result, image=image or None)
        if not ((image or not task.options.picture) and all(map(blobs.is_name, result.blobs))):
            raise ValueError("imageUrl names no blob on the scheduler's endpoint")
    return replace(
        result,
        links=urls.canonical_links(result.links, task.url),
        redirect=result.redirect and urls.canonical(result.redirect),
    )
