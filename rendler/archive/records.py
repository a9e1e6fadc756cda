"""The blocks of an index's records, read from the files in which they lie."""

import functools
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from rendler.archive.blocks import Blocks
from rendler.archive.cursor import Address
from rendler.archive.parts import Layer
from rendler.archive.rows import Row
from rendler.archive.sources import FileBytes, Source

_OPEN_PARTS = 8  # one that is a long deflate stream holds up to 15 MB


class Records:
    def __init__(
        self, query: Callable[[str, tuple[int]], Iterable[Any]], files: Sequence[Path]
    ) -> None:
        self._query, self._files = query, files
        self._blocks = functools.lru_cache(_OPEN_PARTS)(self._open_part)
        self._source = functools.lru_cache(_OPEN_PARTS)(self._open_source)

    def block(self, row: Row) -> Iterator[bytes]:
        return self._blocks(row.part).read(Address(row.member, row.offset), row.length)

    def close(self) -> None:
        self._blocks.cache_clear()
        self._source.cache_clear()

    def _open_part(self, number: int) -> Blocks:
        query = "SELECT file, layers, gzipped FROM parts WHERE id = ?"
        ((file, layers, gzipped),) = self._query(query, (number,))
        return Blocks(self._source(file, *(Layer(*each) for each in json.loads(layers))), gzipped)

    def _open_source(self, file: int, *layers: Layer) -> Source:
        if not layers:
            return FileBytes(self._files[file])
        return layers[-1].of(self._source(file, *layers[:-1]))
