"""The tags, classes, ids and attributes that a page has had, as a cache key holds them.

Names are written as in selectors: `nav`, `.menu`, `#top` and `[open`. They are kept as short
hashes, in lower case. Two that share one can only make a page render in vain.
"""

import re
import zlib
from collections.abc import Iterable

_BYTES = 3
_MOST_NAMES = 20_000
_CLASS = re.compile(r"[^ \t\n\f\r]+")


def hash_of(name: str) -> bytes:
    return zlib.crc32(name.lower().encode()).to_bytes(4)[:_BYTES]


def packed(noted: Iterable[str]) -> bytes:
    """From what preload/markup.js gives, where one name stands for a whole `class` attribute."""
    names: set[str] = set()
    for each in noted:
        names.update((f".{x}" for x in _CLASS.findall(each, 1)) if each[0] == "." else [each])
    if len(names) > _MOST_NAMES:
        return b""
    return b"".join(sorted({hash_of(each) for each in names if each.isascii()}))


def unpacked(markup: bytes) -> frozenset[bytes]:
    return frozenset(markup[at : at + _BYTES] for at in range(0, len(markup), _BYTES))
