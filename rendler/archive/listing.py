"""What a crawler says about its pages: pages files, pageinfo records and data packages."""

import codecs
import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from rendler.archive.limits import ITEM_COST, MAX_JSON, Budget
from rendler.archive.parts import Part
from rendler.archive.rows import parse_time
from rendler.archive.sources import pieces
from rendler.common.wording import printable
from rendler.model.captures import MAX_TITLE, VISIBLE_TYPES, Resource
from rendler.web import urls

# The DevTools protocol's resource types, where Rendler has another name than "other".
_TYPES = {name: name for name in (*VISIBLE_TYPES, "media", "fetch")} | {
    "xhr": "fetch",
    "eventsource": "fetch",
    "texttrack": "media",
}


class Listed(NamedTuple):
    url: str
    time: float | None
    title: str = ""
    status: int | None = None
    depth: int = 0
    page_id: str | None = None
    text: str | None = None


def json_object(data: bytes) -> dict[str, Any] | None:
    try:
        value = json.loads(data.removeprefix(codecs.BOM_UTF8).decode(errors="replace"))
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def read_pages_file(part: Part, budget: Budget) -> Iterator[Listed | None]:
    """None stands for a line that cannot be read."""
    for line in _lines(part, budget):
        budget.spend(ITEM_COST)
        if not line.strip():
            continue
        entry = json_object(line)
        if entry is None or not (_string(entry, "url") or "format" in entry):
            yield None
        elif page := listed_page(entry):  # Scoop lists its attachments too, as file: URLs
            yield page


def _lines(part: Part, budget: Budget) -> Iterator[bytes]:
    line = bytearray()
    for data in pieces(part.source, 0, part.size):
        budget.spend(len(data))
        *ended, rest = data.split(b"\n")
        for each in ended:
            yield bytes(line + each)
            line.clear()
        line += rest[: MAX_JSON - len(line)]
    yield bytes(line)


def listed_page(entry: dict[str, Any], url: str | None = None) -> Listed | None:
    """From a line of a pages file, or from a pageinfo record."""
    if not (url := url or urls.canonical(_string(entry, "url"))):
        return None
    stamp = entry.get("ts") or entry.get("timestamp")
    if isinstance(stamp, int) and 0 < stamp < 10**13:  # early WACZ files count milliseconds
        time: float | None = stamp / 1000
    else:
        time = parse_time(str(stamp))
    return Listed(
        url,
        time,
        printable(_string(entry, "title"))[:MAX_TITLE],
        _number(entry, "status") or _number(entry, "tsStatus") or None,
        _number(entry, "depth"),
        _string(entry, "id") or _string(entry, "pageid") or None,
        _string(entry, "text") or None,
    )


def required_files(package: dict[str, Any]) -> list[str]:
    relation = package.get("relation")
    required = relation.get("requires") if isinstance(relation, dict) else None
    entries = [each if isinstance(each, dict) else {"name": each} for each in _list(required)]
    return [
        name for each in entries if (name := _string(each, "filename") or _string(each, "name"))
    ]


def stated_files(package: dict[str, Any]) -> Iterator[tuple[str, int | None, str]]:
    """The path, the size and the hash of each file that the package lists, if it is in it."""
    for each in (x for x in _list(package.get("resources")) if isinstance(x, dict)):
        if (path := _string(each, "path")) and "://" not in path:
            size, stated = each.get("bytes"), _string(each, "hash")
            # MD5 needs no name: https://specs.frictionlessdata.io/data-resource/
            algorithm = "md5:" * (len(stated) == 32 and ":" not in stated)
            yield path, size if isinstance(size, int) else None, algorithm + stated


def pageinfo_resources(info: dict[str, Any], page_url: str) -> tuple[Resource, ...] | None:
    listed = info.get("urls")
    if not isinstance(listed, dict):
        return None
    entries = {
        url: entry
        for text, entry in listed.items()
        if isinstance(entry, dict) and (url := urls.canonical(_storable(text)))
    }
    documents = _documents(entries, page_url.partition("#")[0])
    resources = []
    for url, entry in entries.items():
        kind = _TYPES.get(_string(entry, "type").lower(), "other")
        kind = "frame" if kind == "document" and url not in documents else kind
        status = _number(entry, "status") or None
        error = printable(_string(entry, "error"))[:200] or (None if status else "no response")
        resources.append(Resource(url, kind, status, error))
    return tuple(resources)


def _documents(entries: dict[str, dict[str, Any]], page_url: str) -> set[str]:
    """Frames have the type "document" too. The page's own are it and where it redirects."""

    def redirects(url: str) -> bool:
        return _number(entries[url], "status") // 100 == 3

    loaded = [url for url, entry in entries.items() if _string(entry, "type").lower() == "document"]
    own = [url for url in loaded if url.partition("#")[0] == page_url] or loaded[:1]
    if not any(map(redirects, own)):
        return set(own)
    ends = [url for url in loaded if not redirects(url)]
    return {*own, *filter(redirects, loaded), *ends[:1]}


def _list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _string(entry: dict[str, Any], name: str) -> str:
    value = entry.get(name)
    return _storable(value) if isinstance(value, str) else ""


def _storable(text: str) -> str:
    """JSON can hold half a surrogate pair, and UTF-8 cannot."""
    return text.encode(errors="replace").decode()


def _number(entry: dict[str, Any], name: str) -> int:
    value = entry.get(name)
    return value if isinstance(value, int) and 0 <= value < 1 << 31 else 0
