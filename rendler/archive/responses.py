"""From an archive's records to the response that a browser is sent."""

import itertools
import re
from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace

from rendler.archive import bodies, keys
from rendler.archive.blocks import take
from rendler.archive.limits import MAX_HEAD
from rendler.archive.messages import Head
from rendler.archive.rows import Row, head_of
from rendler.model.captures import Match
from rendler.net.upstream import Headers

# These describe the bytes and the connection of the crawl (RFC 9110, 7.6.1).
_STALE = frozenset(
    {"transfer-encoding", "content-encoding", "content-length", "trailer"}
    | {"connection", "keep-alive", "proxy-connection", "upgrade"}
)
_CALLBACK_REACH = 1024  # a JSONP body names its function at the start

Message = tuple[Head, Iterator[bytes]]


@dataclass(frozen=True)
class ArchivedResponse:
    status: int
    headers: Headers
    body: Generator[bytes, None, None]  # without chunks or content coding
    match: Match
    url: str  # the record's


def split(row: Row, block: Iterator[bytes]) -> Message:
    start = take(block, MAX_HEAD)
    head = head_of(row, start)
    return head, itertools.chain([start[head.size :]], block)


def make_response(
    row: Row, own: Head, original: Message, url: str, match: Match
) -> ArchivedResponse:
    """`own` is the head of the record that matched. `original` is the one with the payload."""
    head, payload = original
    body = bodies.decode(payload, head, row.url)
    shown = head if own.status == 304 or (row.type == "revisit" and not own.size) else own
    stale = _STALE if row.status == 206 else _STALE | {"content-range"}
    headers = [(name, value) for name, value in shown.headers if name.lower() not in stale]
    if not shown.get("content-type"):
        headers += [each for each in head.headers if each[0].lower() == "content-type"]
    if row.status in (204, 205):
        body = iter(())
    elif match is Match.LOOSE:
        body = _renamed(body, keys.callbacks(row.url), keys.callbacks(url))
    return ArchivedResponse(row.status, headers, (data for data in body if data), match, row.url)


def redirect_to(url: str) -> ArchivedResponse:
    return ArchivedResponse(302, [("Location", url)], (x for x in [b""] if x), Match.LOOSE, url)


def asked_range(header: str, total: int) -> tuple[int, int] | None:
    """The first byte and the last. A server may pass over any other Range (RFC 9110, 14.2)."""
    found = re.fullmatch(r"bytes=(\d{0,18})-(\d{0,18})", header.strip())
    if not (found and (found[1] or found[2])):
        return None
    first = int(found[1]) if found[1] else max(total - int(found[2]), 0)
    last = min(int(found[2]), total - 1) if found[1] and found[2] else total - 1
    return (first, last) if first <= last else None


def part_of(whole: ArchivedResponse, header: str, total: int) -> ArchivedResponse:
    """A page that was given ranges in the crawl expects them again."""
    if not (asked := asked_range(header, total)):
        return whole
    first, last = asked
    headers = [*whole.headers, ("Content-Range", f"bytes {first}-{last}/{total}")]
    return replace(whole, status=206, headers=headers, body=sliced(whole.body, first, last + 1))


def sliced(stream: Iterator[bytes], start: int, end: int | None) -> Generator[bytes, None, None]:
    position = 0
    for data in stream:
        if wanted := data[max(start - position, 0) : None if end is None else end - position]:
            yield wanted
        position += len(data)
        if end is not None and position >= end:
            return


def _renamed(body: Iterator[bytes], old: dict[str, str], new: dict[str, str]) -> Iterator[bytes]:
    start = take(body, _CALLBACK_REACH)
    for parameter in old.keys() & new.keys():
        name = rb"(?<![\w$])" + re.escape(old[parameter].encode())
        # It can be named before the call too: `typeof f === "function" && f(...)`.
        if call := re.search(name + rb"\s*\(", start[:_CALLBACK_REACH]):
            renamed = re.sub(name + rb"(?![\w$])", new[parameter].encode(), start[: call.end()])
            start = renamed + start[call.end() :]
    yield start
    yield from body
