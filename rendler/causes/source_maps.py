"""From a place in a built file to the author's line (ECMA-426, the source map format)."""

import base64
import re
import string
from collections.abc import Callable, Iterator
from urllib.parse import unquote_to_bytes

import msgspec
from msgspec import Struct

from rendler.model.causes import Source
from rendler.web import urls

Fetch = Callable[[str], bytes | None]
_COMMENT = re.compile(r"/[*/][#@]\s*sourceMappingURL=(\S+?)\s*(?:\*/|$)", re.MULTILINE)
_DIGITS = {
    digit: value
    for value, digit in enumerate(
        string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
    )
}
_BUNDLERS_PREFIX = re.compile(r"^(webpack://[^/]*/|file://)?(\.\.?/)*")


class _Map(Struct, rename="camel"):
    sources: list[str | None]
    mappings: str
    source_root: str | None = None


def source_of(text: str, url: str, line: int, column: int, fetch: Fetch) -> Source | None:
    """Only a map in the file itself or on its origin is read. A damaged one leads nowhere."""
    if not (names := _COMMENT.findall(text)):
        return None
    try:
        if names[-1].startswith("data:"):
            kind, _, content = names[-1].partition(",")
            data = (
                base64.b64decode(content) if kind.endswith(";base64") else unquote_to_bytes(content)
            )
        elif (address := urls.canonical(names[-1], url)) and urls.origin(address) == urls.origin(
            url
        ):
            data, url = fetch(address) or b"", address
        else:
            return None
        source_map = msgspec.json.decode(data.removeprefix(b")]}'"), type=_Map)
        if (found := _look_up(source_map.mappings, line - 1, column - 1)) is None:
            return None
        name = source_map.sources[found[0]] or ""
    except (msgspec.DecodeError, ValueError, LookupError):
        return None
    root = (source_map.source_root or "").rstrip("/")
    name = f"{root}/{name}" if root else name
    return Source(_BUNDLERS_PREFIX.sub("", name), urls.canonical(name, url), found[1] + 1)


def _look_up(mappings: str, line: int, column: int) -> tuple[int, int] | None:
    """The source and the line of the last segment that begins at or before the place."""
    source, source_line, found = 0, 0, None
    for number, segments in enumerate(mappings.split(";")[: line + 1]):
        at = 0
        for segment in filter(None, segments.split(",")):
            step, *origin = _numbers(segment)
            if (at := at + step) > column and number == line:
                break
            if origin:
                source, source_line = source + origin[0], source_line + origin[1]
            if number == line:
                found = (source, source_line) if origin else None
    return found


def _numbers(segment: str) -> Iterator[int]:
    """Base64 VLQ: five bits a digit, the lowest first, and the sign in the very first."""
    value = shift = 0
    for digit in map(_DIGITS.__getitem__, segment):
        value, shift = value | (digit & 31) << shift, shift + 5
        if not digit & 32:
            yield -(value >> 1) if value & 1 else value >> 1
            value = shift = 0
