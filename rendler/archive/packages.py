"""Whether a WACZ has what its datapackage.json lists (https://specs.webrecorder.net/wacz/1.1.1/)."""

import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

from rendler.archive import digests, limits
from rendler.archive.limits import Budget
from rendler.archive.listing import json_object, stated_files
from rendler.archive.parts import PACKAGE_DIGEST, Layer, Part
from rendler.archive.sources import Source, pieces
from rendler.common.wording import count, printable, shorten

_NODE_PIECE = 64 * 1024  # as Node.js reads a file


class _Stated(NamedTuple):
    size: int | None
    hash: str
    by: str  # the file that says so
    is_of_js_wacz: bool


class Packages:
    """Those of one file. A WACZ that was packed again has a sound ZIP, whatever it has lost."""

    def __init__(self, file: Source, budget: Budget) -> None:
        self._file, self._budget = file, budget
        self._members: dict[str, tuple[int, tuple[Layer, ...]]] = {}
        self._stated: dict[str, _Stated] = {}

    def add_member(self, part: Part) -> None:
        self._members[part.name] = part.size, part.layers

    def read(self, part: Part) -> dict[str, Any]:
        """A datapackage.json, or the file with its digest."""
        package = json_object(part.source.read(0, limits.MAX_JSON)) or {}
        folder, _, name = part.name.rpartition("/")
        listing = {"resources": [package]} if name == PACKAGE_DIGEST else package
        is_of_js_wacz = "js-wacz" in str(package.get("software"))
        for path, size, stated in stated_files(listing):
            self._stated[f"{folder}/{printable(path)}"] = _Stated(size, stated, name, is_of_js_wacz)
        return package

    def faults(self) -> Iterator[str]:
        for name, stated in self._stated.items():
            if name not in self._members:
                yield f"{shorten(name, 300)} is listed in {stated.by}, but is not there."
                continue
            size, layers = self._members[name]
            if stated.size not in (None, size):
                yield f"{name} has {count(size, 'byte')}, but {stated.by} says {stated.size:,}."
            elif not self._fits(stated, size, layers):
                yield f"{name} does not fit its hash in {stated.by}."

    def _fits(self, stated: _Stated, size: int, layers: tuple[Layer, ...]) -> bool:
        source = self._file
        for layer in layers:
            source = layer.of(source, self._budget)
        if digests.fits(stated.hash, pieces(source, 0, size)):
            return True
        # Scoop's packer, js-wacz, hashes each piece of a WARC twice over.
        twice = (2 * source.read(start, _NODE_PIECE) for start in range(0, size, _NODE_PIECE))
        return stated.is_of_js_wacz and digests.fits(stated.hash, itertools.takewhile(len, twice))
