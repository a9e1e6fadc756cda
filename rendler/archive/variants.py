"""Whether a stored request is a variant of a wanted one at its address: for the same resource.

ReplayWeb.page serves the most similar request that it has there, whatever it is for. So a variant
is what its readers get. Any other would be another article or picture, and counts as missing.
"""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import parse_qsl

from rendler.archive import keys
from rendler.archive.limits import MAX_FIELDS
from rendler.archive.rows import Row, parse_time

Fields = dict[str, list[str]]

_FILE = re.compile(
    r"[^?]*\.(css|m?js|json|woff2?|[ot]tf|eot|png|jpe?g|gif|webp|avif|svg|ico|mp4|webm)(\?.*)?",
    re.I,
)
_CODE = re.compile(r"css|script|font")
_VERSION = re.compile(r"_?(v|ver|vers|version|rev|revision|hash|build|itok)", re.I)
_VERSION_VALUE = re.compile(r"(?=.*[a-f])(?=.*\d)[\da-f]{8,}|v?\d+(\.\d+)+", re.IGNORECASE)
_MODIFIED = re.compile(r"m?time|m|t", re.IGNORECASE)
_MEASURE = re.compile(r"w|h|width|height|q|quality|dpr", re.IGNORECASE)
_FORMAT = re.compile(r"fit|fm|format|auto|resize", re.IGNORECASE)
_ONE_OFF = re.compile(
    r"_|_?ts|timestamp|\w*nonce|_?[cx]srf\w*|(request|trace|correlation)[-_]?id", re.IGNORECASE
)
# A field with such a word in its name chooses what is answered.
_CHOOSING = re.compile(
    r"ids?|key|slug|sku|url|path|name|p|pg|page|offset|skip|start|end|cursor|after|before|since|until"
    r"|from|to|date|day|limit|q|query|search|terms?|filters?|sort|order|type|tags?|cat|category"
    r"|lang|language|locale|action|article|post|item|product|user"
)
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_DAY = 24 * 3600


class Variant(NamedTuple):
    row: Row
    differing: int  # how many fields
    extra: str | None  # a field that only one of the two has, and that may mean something


def body_fields(body: bytes) -> Fields | None:
    """Of a form or of JSON. None for any other body, or a large one."""
    if len(body) > MAX_FIELDS:
        return None
    if body.lstrip().startswith((b"{", b"[")):
        try:
            return _grouped(_leaves("", json.loads(body)))
        except (ValueError, RecursionError):
            return None
    is_form = re.fullmatch(rb"([^\s=&]+=[^\s&]*&?)*+", body)
    return _form_fields(body.decode("latin-1")) if is_form else None


def variant_of(url: str, sent: Fields, row: Row) -> Variant | None:
    """`sent` has the fields of the wanted request's body."""
    if "?" in url and "?" not in row.url and row.method == "GET":
        return None  # ReplayWeb.page does not look there.
    wanted, stored = _fields(url, sent), _fields(row.url, json.loads(row.sent or "{}"))
    differing = [name for name in wanted | stored if wanted.get(name) != stored.get(name)]
    left = [x for x in differing if not _is_idle(x, wanted.get(x, []), stored.get(x, []), row)]
    if not left:
        return Variant(row, len(differing), None)
    (name, *more), shared = left, wanted.keys() & stored.keys()
    is_one_more = not more and name not in shared and shared.difference(differing)
    is_allowed = row.method != "GET" and not _chooses(name)
    return Variant(row, len(differing), name) if is_one_more and is_allowed else None


def best_of(variants: list[Variant]) -> Row | None:
    """Where records that differ in an extra field have other answers, that field chooses."""
    if plain := [each for each in variants if each.extra is None]:
        return min(plain, key=lambda each: each.differing).row
    requests = {(each.row.url, each.row.sent): each.row.digest for each in reversed(variants)}
    return variants[0].row if len(set(requests.values())) == 1 else None


def _is_idle(name: str, wanted: list[str], stored: list[str], row: Row) -> bool:
    """Whether the answer is the same resource, whichever of these values the field has."""
    last = name.removeprefix("?") if name.startswith("?") else name.rpartition(".")[2]
    if _is_time_of(row, wanted, stored) and not _chooses(name):
        return True
    if row.title is not None and row.method == "GET":  # In a page's URL, `v` or `t` may be its id.
        return False
    if _ONE_OFF.fullmatch(last):
        return True
    values = wanted + stored
    return row.method == "GET" and (
        _is_version(last, values, row) or _is_rendition(last, values, row)
    )


def _is_version(name: str, values: list[str], row: Row) -> bool:
    is_file, is_code = _FILE.fullmatch(row.url), _CODE.search(row.media_type or "")
    if is_file and is_code and len(values) > 1 and all(map(_VERSION_VALUE.fullmatch, values)):
        return True
    is_bare = not any(values) and re.fullmatch(r"v?[\da-f.]*\d[\da-f.]*", name)
    is_date = _MODIFIED.fullmatch(name) and all(re.fullmatch(r"\d{8,}", each) for each in values)
    return bool((is_file or is_code) and (_VERSION.fullmatch(name) or is_bare or is_date))


def _is_rendition(name: str, values: list[str], row: Row) -> bool:
    """Of one picture. A `q` that is no number may be what a picture is of."""
    is_measure = _MEASURE.fullmatch(name) and all(re.fullmatch(r"[\d.]+", each) for each in values)
    is_format = _FORMAT.fullmatch(name) and _FILE.fullmatch(row.url)
    return bool((row.media_type or "").startswith("image/") and (is_measure or is_format))


def _is_time_of(row: Row, wanted: list[str], stored: list[str]) -> bool:
    """Whether it says when the request was made."""
    times = list(map(_time, stored + wanted))
    if not (stored and wanted and times[0] and all(times)):
        return False
    return abs(times[0] - row.time) < _DAY


def _time(value: str) -> float | None:
    if re.fullmatch(r"1\d{9}(\d{3}|\d{6}|\.\d+)?", value):
        return float(value[:10])
    return parse_time(value) if re.match(r"\d{4}-\d\d-\d\dT", value) else None


def _chooses(name: str) -> bool:
    return any(_CHOOSING.fullmatch(each.lower()) for each in _WORD.findall(name))


def _fields(url: str, sent: Fields) -> Fields:
    return {f"?{name}": x for name, x in _form_fields(keys.plain_query(url)).items()} | sent


def _form_fields(text: str) -> Fields:
    return _grouped(iter(parse_qsl(text, keep_blank_values=True, encoding="latin-1")))


def _leaves(path: str, value: object) -> Iterator[tuple[str, str]]:
    """A list is one value, since an entry more is another request."""
    if isinstance(value, dict) and value:
        for name, each in value.items():
            yield from _leaves(f"{path}.{name}", each)
    else:
        yield path, value if isinstance(value, str) else json.dumps(value, sort_keys=True)


def _grouped(pairs: Iterator[tuple[str, str]]) -> Fields:
    fields: Fields = {}
    for name, value in pairs:
        fields.setdefault(name, []).append(value)
    return fields
