"""WARC 1.1 records, each as a gzip member of its own."""

import hashlib
import uuid
from datetime import UTC, datetime
from urllib.parse import quote

from zlib_ng import zlib_ng

from rendler.archive.messages import clean
from rendler.common.wording import http_status, printable
from rendler.net.upstream import Headers, header_value
from rendler.web.urls import host, path

REVISIT_PROFILE = "http://netpreserve.org/warc/1.1/revisit/identical-payload-digest"


def new_record_id() -> str:
    return f"<urn:uuid:{uuid.uuid4()}>"


def warc_date(time: float) -> str:
    return f"{datetime.fromtimestamp(time, UTC):%Y-%m-%dT%H:%M:%S.%fZ}"


def sha256(data: bytes) -> str:
    return f"sha256:{hashlib.sha256(data).hexdigest()}"


def warc_record(kind: str, fields: dict[str, str], block: bytes) -> bytes:
    fields = {"WARC-Type": kind, **fields, "WARC-Block-Digest": sha256(block)}
    lines = "".join(f"{name}: {printable(value)}\r\n" for name, value in fields.items())
    header = f"WARC/1.1\r\n{lines}Content-Length: {len(block)}\r\n\r\n".encode()
    packer = zlib_ng.compressobj(wbits=31)
    return b"".join([*map(packer.compress, (header, block, b"\r\n\r\n")), packer.flush()])


def request_head(method: str, url: str, headers: Headers, body: bytes) -> bytes:
    if not header_value(headers, "host"):
        headers = [("Host", host(url)), *headers]
    line = f"{method} {quote(path(url), safe=bytes(range(33, 127)))} HTTP/1.1"
    return _head(line, headers, len(body) if body or method in ("POST", "PUT") else None)


def response_head(status: int, headers: Headers, body: bytes) -> bytes:
    # The space after the code is required even without a phrase (RFC 9112, 4).
    return _head(f"HTTP/1.1 {http_status(status):<4}", headers, len(body))


def _head(line: str, headers: Headers, length: int | None) -> bytes:
    """The body is stored without its chunks, so its framing is stated anew."""
    framing = ("transfer-encoding", "content-length")
    kept = [each for each in clean(headers) if each[0].lower() not in framing]
    kept += [] if length is None else [("Content-Length", str(length))]
    lines = [line, *(f"{name}: {value}" for name, value in kept), "", ""]
    return b"\r\n".join(map(_encoded, lines))


def _encoded(line: str) -> bytes:
    try:
        return line.encode("latin-1")
    except UnicodeEncodeError:
        return line.encode(errors="replace")
