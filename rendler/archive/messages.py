"""The head of an archived HTTP message, however badly it was written (RFC 9112)."""

import re
from dataclasses import dataclass

from rendler.archive.limits import MAX_HEAD
from rendler.net.upstream import Headers

_STATUS_LINE = re.compile(rb"\s{0,8}HTTP/[\d.]+ +(\d{1,3})", re.IGNORECASE)
_HEAD_END = re.compile(rb"\n\r?\n")
_TOKEN = re.compile(r"[-!#$%&'*+.^_`|~0-9a-zA-Z]+")
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")
_FOLD = re.compile(r"\r?\n[ \t]+")


@dataclass(slots=True)
class Head:
    status: int
    text: str  # in latin-1, from the first line on
    size: int  # where the payload begins

    def get(self, name: str) -> str:
        """The first value of a field, by its name in lower case."""
        start = self.text.lower().find(f"\n{name}:")
        if start < 0:
            return ""
        return self.text[start + len(name) + 2 :].partition("\n")[0].strip(" \t\r")

    @property
    def media_type(self) -> str:
        return self.get("content-type").partition(";")[0].strip().lower()

    @property
    def headers(self) -> Headers:
        lines = (line.partition(":") for line in _FOLD.sub(" ", self.text).split("\n")[1:])
        return clean([(name, value) for name, colon, value in lines if colon])


def clean(headers: Headers) -> Headers:
    """Only what can be sent. Values hold one character for each byte."""
    return [
        (name.strip(), _CONTROL.sub(" ", value).strip(" \t"))
        for name, value in headers
        if _TOKEN.fullmatch(name.strip())
    ]


def response_head(block: bytes) -> Head | None:
    """None if the block is all payload, as in HTTP/0.9."""
    start, head = 0, None
    while line := _STATUS_LINE.match(block, start):
        end = _HEAD_END.search(block, line.end(), MAX_HEAD)
        size = end.end() if end else min(len(block), MAX_HEAD)
        head = Head(int(line[1]), block[start:size].lstrip().decode("latin-1"), size)
        if head.status >= 200 or size <= start:  # interim responses come before the real one
            break
        start = size
    return head


def request_head(block: bytes) -> Head:
    end = _HEAD_END.search(block, 0, MAX_HEAD)
    size = end.end() if end else len(block)
    return Head(0, block[:size].decode("latin-1"), size)


def bare_head(media_type: str) -> Head:
    """For a payload that was stored without one."""
    known = media_type and not media_type.startswith("application/http")
    field = f"\nContent-Type: {media_type}".encode().decode("latin-1") if known else ""
    return Head(200, f"HTTP/1.1 200 OK{field}\n", 0)
