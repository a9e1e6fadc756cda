"""Bytes that can be read at any offset, from any thread. They stack: a slice of a file, say."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

from rendler.archive.limits import Budget
from rendler.common.errors import InputError

PIECE = 256 * 1024


class Source(Protocol):
    def read(self, offset: int, size: int) -> bytes:
        """Fewer bytes than asked for mean that no more can be read."""


class FileBytes:
    """The file is opened for each read, since a crawl can have more files than may be open."""

    def __init__(self, path: Path, budget: Budget | None = None) -> None:
        self._path, self._budget = path, budget
        self.size = self.furthest = 0
        try:
            self.size = path.stat().st_size
        except OSError as error:
            raise self._unreadable(error) from error

    def read(self, offset: int, size: int) -> bytes:
        if not 0 <= offset < self.size:
            return b""
        try:
            with self._path.open("rb", buffering=0) as file:
                data = os.pread(file.fileno(), min(size, self.size - offset), offset)
        except OSError as error:
            raise self._unreadable(error) from error
        if self._budget:  # the members of a ZIP file can overlap, and be read without end
            self._budget.spend(len(data))
        self.furthest = max(self.furthest, offset + len(data))
        return data

    def _unreadable(self, error: OSError) -> InputError:
        return InputError(
            f"Cannot read {self._path}: {error.strerror}. Check its path and permissions."
        )


class Slice:
    def __init__(self, source: Source, start: int, size: int) -> None:
        self._source, self._start, self._size = source, start, size

    def read(self, offset: int, size: int) -> bytes:
        if not 0 <= offset < self._size:
            return b""
        return self._source.read(self._start + offset, min(size, self._size - offset))


def pieces(source: Source, start: int, size: int) -> Iterator[bytes]:
    end = start + size
    while start < end and (data := source.read(start, min(PIECE, end - start))):
        start += len(data)
        yield data


def find(source: Source, mark: bytes, start: int) -> int | None:
    """Reads grow, so that many finds close together cost no more than one far away."""
    size = 512
    while len(data := source.read(start, size)) >= len(mark):
        if (found := data.find(mark)) >= 0:
            return start + found
        start += len(data) - len(mark) + 1
        size = min(size * 4, PIECE)
    return None
