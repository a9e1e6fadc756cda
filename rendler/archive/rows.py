"""What the index keeps of a record."""

import contextlib
import hashlib
import html
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from enum import IntEnum

from msgspec import Struct

from rendler.archive import bodies, keys
from rendler.archive.blocks import Blocks, take
from rendler.archive.cursor import Address
from rendler.archive.digests import Digest, digest_name, payload_fits
from rendler.archive.limits import MAX_HEAD, Budget
from rendler.archive.messages import Head, bare_head, response_head
from rendler.archive.scanning import Record
from rendler.common.wording import printable
from rendler.model.captures import MAX_TITLE
from rendler.web import urls

HTML_TYPES = ("text/html", "application/xhtml+xml")
SCOOP_SCREENSHOT = "file:///screenshot.png"
JOINED = "joined"  # the type of a row that stands for several ranges
_LAST_TIME = 253402300799  # the end of the year 9999
_TITLE = re.compile(rb"<title(?:\s[^>]{0,200})?>([^<]{0,2000})", re.IGNORECASE)
_CHARSET = re.compile(rb"""charset\s*=\s*["']?([\w-]{1,40})""", re.IGNORECASE)
_HTML_START = re.compile(rb"\s*<(!doctype html|html|head|body)", re.IGNORECASE)
_RANGE = re.compile(r"bytes (\d{1,18})-(\d{1,18})/(\d{1,18})")


class State(IntEnum):
    """Best first. Only the first two can answer a request."""

    WHOLE = 0
    PARTIAL = 1
    ORPHAN = 2  # a revisit without its original
    DAMAGED = 3
    ATTACHMENT = 4  # it is about the page at its URL
    SEGMENT = 5  # it goes on with another record


class Row(Struct, gc=False):
    id: int
    part: int
    member: int
    offset: int
    length: int
    type: str  # response, resource, revisit, continuation or JOINED
    url: str
    time: float
    exact: int = 0
    loose: int = 0
    state: int = State.WHOLE.value
    method: str = "GET"
    status: int = 200
    role: str | None = None  # of an attachment: the TYPE in urn:TYPE:URL, or "scoop"
    media_type: str | None = None
    location: str | None = None  # of a redirect
    title: str | None = None  # not None if this is HTML
    loaded_as: str | None = None  # Browsertrix's WARC-Resource-Type
    digest: str | None = None
    record_id: str | None = None
    concurrent_to: str | None = None
    page_id: str | None = None
    original: int | None = None  # of a revisit
    address: int = 0  # the key of its method, host and path
    sent: str | None = None  # the fields of its request's body, as JSON


def target(record: Record, field: str = "warc-target-uri") -> str:
    # WARC 1.0's grammar puts URIs in angle brackets, and some versions of Wget follow it.
    uri = record.fields.get(field, "")
    return uri[1:-1] if uri.startswith("<") and uri.endswith(">") else uri


def parse_time(text: str) -> float | None:
    """ISO 8601, or the 14 digits of a CDX."""
    if len(text) >= 14 and text.isdecimal():
        text = f"{text[:8]}T{text[8:14]}.{text[14:] or 0}"
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    time = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    return time if 0 <= time <= _LAST_TIME else None


def make_row(number: int, part: int, record: Record, blocks: Blocks, budget: Budget) -> Row | None:
    """None for a record that no request and no page can want."""
    fields, uri = record.fields, target(record)
    time = parse_time(fields.get("warc-date", "")) or 0
    row = Row(number, part, *record.block, record.length, fields["warc-type"], "", time)
    row.digest = digest_name(fields.get("warc-payload-digest", ""))
    row.record_id = fields.get("warc-record-id")
    row.concurrent_to = fields.get("warc-concurrent-to")
    row.page_id = fields.get("warc-page-id")
    if row.type == "continuation":
        row.url, row.state, row.digest = uri, State.SEGMENT.value, None
        return row if record.whole else None
    if row.type == "resource":
        row.media_type = fields.get("content-type")
    if uri.startswith("urn:") or uri == SCOOP_SCREENSHOT:
        role, _, about = uri[4:].partition(":")
        if uri == SCOOP_SCREENSHOT:
            role, about = "scoop", target(record, "warc-refers-to-target-uri")
        row.role, row.url, row.state = role, urls.canonical(about) or "", State.ATTACHMENT.value
        return row if record.whole else None
    if not (url := keys.resource_url(uri)):
        return None
    row.url, row.exact, row.loose = url, keys.exact_key(url), keys.loose_key(url)
    row.address = keys.address_key(url)
    row.loaded_as = fields.get("warc-resource-type")
    if record.whole:
        _describe(row, record, blocks, budget)
    else:
        row.state = State.DAMAGED.value
    return row


def head_of(row: Row, block: bytes) -> Head:
    head = None if row.type == "resource" else response_head(block)
    return head or bare_head(row.media_type or "")


def is_altered(row: Row, record: Record, blocks: Blocks) -> bool:
    """Whether a record no longer fits its digests. Both are taken in one pass."""
    fields, head = record.fields, head_of(row, record.head)
    # A payload's digest is of all of it, also in a record that holds a part or none.
    has_all = row.type in ("response", "resource") and fields["warc-type"] == row.type
    has_all = has_all and not fields.keys() & {"warc-truncated", "warc-segment-number"}
    stated = fields.get("warc-payload-digest", "") if has_all else ""
    block, payload = Digest(fields.get("warc-block-digest", "")), Digest(stated)
    if not (block.is_known or payload.is_known):
        return False
    block.update(record.head[: head.size])
    is_read = len(record.head) + len(record.rest) == record.length
    for data in [record.head[head.size :], record.rest] if is_read else _payload(row, head, blocks):
        block.update(data)
        payload.update(data)
    is_same = payload.fits or payload_fits(stated, head, lambda: _payload(row, head, blocks))
    return not (block.fits and is_same)


def _payload(row: Row, head: Head, blocks: Blocks) -> Iterator[bytes]:
    return blocks.read(Address(row.member, row.offset + head.size), row.length - head.size)


def _describe(row: Row, record: Record, blocks: Blocks, budget: Budget) -> None:
    head = head_of(row, record.head)
    row.status, row.media_type = head.status, row.media_type or head.media_type
    if row.status == 304 or (row.type == "revisit" and not head.size):
        row.type, row.status = "revisit", 304  # it only refers to an earlier response
    elif row.status == 206 and _is_whole_range(head):
        row.status = 200
    elif 300 <= row.status < 400 and (location := head.get("location")):
        row.location = keys.resource_url(_text(location.encode("latin-1")), row.url)
    if row.status < 200 or (row.type == "response" and not record.length):
        row.state = State.DAMAGED.value  # Browsertrix writes status 0 for a request that failed
    elif row.type == "revisit":
        row.state = State.ORPHAN.value
        row.title = "" if head.media_type in HTML_TYPES else None
    else:
        if row.status == 206 or record.fields.keys() & {"warc-truncated", "warc-segment-number"}:
            row.state = State.PARTIAL.value
        if row.status == 200 and record.length > head.size:
            _describe_html(row, record, head, blocks, budget)


def range_of(head: Head) -> tuple[int, int, int] | None:
    """Its first byte, its last, and how many the whole has."""
    found = _RANGE.fullmatch(head.get("content-range"))
    return (int(found[1]), int(found[2]), int(found[3])) if found else None


def _is_whole_range(head: Head) -> bool:
    held = range_of(head)
    return held is not None and held[:2] == (0, held[2] - 1)


def _describe_html(row: Row, record: Record, head: Head, blocks: Blocks, budget: Budget) -> None:
    media_type = head.media_type
    if media_type not in HTML_TYPES and (
        media_type or not _HTML_START.match(record.head, head.size)
    ):
        return
    if head.get("content-disposition").lower().startswith("attachment"):
        return
    body = bodies.decode(iter([record.head[head.size :]]), head, limit=MAX_HEAD)
    start = take(body, MAX_HEAD)[:MAX_HEAD]
    budget.spend(len(start))
    if start.isspace() and record.length == len(record.head):
        return
    row.title = ""
    if title := _TITLE.search(start):
        charset = _CHARSET.search(head.get("content-type").encode() + b" " + start[:2048])
        text = html.unescape(_text(title[1], charset[1].decode() if charset else "cp1252"))
        row.title = printable(" ".join(text.split()))[:MAX_TITLE]
    if row.digest is None:  # pages are told apart by it
        digest = hashlib.sha1(usedforsecurity=False)
        for data in _payload(row, head, blocks):
            digest.update(data)
        row.digest = digest_name(digest.hexdigest())


def _text(data: bytes, charset: str = "cp1252") -> str:
    """Valid UTF-8 is hardly ever anything else, whatever the page declares."""
    for each in ("utf-8", charset):
        with contextlib.suppress(ValueError, LookupError):
            return data.decode(each)
    return data.decode("cp1252", "replace")
