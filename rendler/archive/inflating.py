"""Deflate and gzip (RFC 1951, 1952), in bounded pieces and at any offset."""

import contextlib
import copy
import threading
from typing import Any, cast

from zlib_ng import zlib_ng

from rendler.archive.limits import ITEM_COST, MB, Budget
from rendler.archive.sources import PIECE, Source

GZIP_MAGIC = b"\x1f\x8b\x08"
ZlibError = cast(type[Exception], zlib_ng.error)  # its stub declares an instance
_STEP = 32 * 1024  # zlib copies the input that it leaves over, so it is given little at a time
_CAREFUL_STEP = 16
_BLOCK = MB
_CACHED_BLOCKS = 4
_MAX_CHECKPOINTS = 256  # of 40 kB each


class InflateError(Exception):
    def __init__(self, member: int, *, cut_off: bool) -> None:
        self.member = member
        self.cut_off = cut_off


class Inflater:
    """Reads on from one gzip member to the next. A piece never spans two."""

    def __init__(
        self, source: Source, offset: int, budget: Budget | None = None, *, gzip: bool = True
    ) -> None:
        self._source, self._gzip, self._budget = source, gzip, budget
        self._position = offset
        self._window = memoryview(b"")  # the input from `_position` on
        self._window_size = 4096
        self._begin_member()

    def _begin_member(self) -> None:
        self.member = self._position
        self.given = 0  # of this member
        self._step = _STEP
        self._zlib = self._fresh()

    def _fresh(self) -> Any:
        return zlib_ng.decompressobj(31 if self._gzip else -15)

    def read(self, limit: int = PIECE) -> bytes:
        while True:
            if not self._window:
                self._window = memoryview(self._source.read(self._position, self._window_size))
                self._window_size = min(self._window_size * 4, PIECE)
            if self._zlib.eof:
                if not (self._gzip and self._window):
                    return b""
                self._begin_member()
            at_end = not self._window
            data = self._inflate(limit)
            if self._budget:  # steps that give nothing take time too
                self._budget.spend(len(data) + ITEM_COST // 4)
            if data:
                self.given += len(data)
                return data
            if at_end and not self._zlib.eof:
                raise InflateError(self.member, cut_off=True)

    def read_intact(self, size: int) -> bytes:
        """That many bytes, or those before the end or the damage."""
        found = bytearray()
        with contextlib.suppress(InflateError):
            while len(found) < size and (data := self.read(size - len(found))):
                found += data
        return bytes(found)

    def _inflate(self, limit: int) -> bytes:
        given = self._window[: self._step]
        careful = self._step == _CAREFUL_STEP
        before = None if careful or self._position == self.member else self._zlib.copy()
        try:
            data: bytes = self._zlib.decompress(given, limit)
        except ZlibError:
            if careful:
                raise InflateError(self.member, cut_off=False) from None
            # A call that fails gives nothing, so take small steps to get all before the fault.
            self._zlib, self._step = before or self._fresh(), _CAREFUL_STEP
            return self._inflate(limit)
        left = self._zlib.unused_data if self._zlib.eof else self._zlib.unconsumed_tail
        used = len(given) - len(left)
        self._position += used
        self._window = self._window[used:]
        return data

    def copy(self) -> "Inflater":
        twin = copy.copy(self)
        twin._zlib, twin._window = self._zlib.copy(), memoryview(b"")
        return twin


class Inflated:
    """A long stream as a `Source`. It saves checkpoints as it goes, to seek back to."""

    def __init__(self, start: Inflater) -> None:
        self._checkpoints = {0: start}
        self._spacing = 1
        self._blocks: dict[int, bytes] = {}
        self._latest = (0, start)
        self._end: int | None = None  # the first block that holds nothing
        self._lock = threading.Lock()

    def read(self, offset: int, size: int) -> bytes:
        found = []
        with self._lock:
            while size > 0 and offset >= 0:
                number, start = divmod(offset, _BLOCK)
                if not (data := self._block(number)[start : start + size]):
                    break
                found.append(data)
                offset, size = offset + len(data), size - len(data)
        return b"".join(found)

    def _block(self, number: int) -> bytes:
        if self._end is not None and number >= self._end:
            return b""
        block = self._blocks.pop(number, None)
        if block is None:
            block = self._inflate_to(number)
        self._blocks[number] = block
        if len(self._blocks) > _CACHED_BLOCKS:
            del self._blocks[next(iter(self._blocks))]
        return block

    def _inflate_to(self, number: int) -> bytes:
        at = max(each for each in self._checkpoints if each <= number)
        at, start = self._latest if at <= self._latest[0] <= number else (at, self._checkpoints[at])
        inflater = start.copy()
        while True:
            block = inflater.read_intact(_BLOCK)
            at += 1
            if len(block) < _BLOCK:
                self._end = at
                return block if at > number else b""
            self._remember(at, inflater)
            if at > number:
                self._latest = (at, inflater)
                return block

    def _remember(self, number: int, inflater: Inflater) -> None:
        if number % self._spacing == 0 and number not in self._checkpoints:
            self._checkpoints[number] = inflater.copy()
        if len(self._checkpoints) > _MAX_CHECKPOINTS:
            self._spacing *= 2
            kept = (each for each in self._checkpoints if each % self._spacing == 0)
            self._checkpoints = {each: self._checkpoints[each] for each in kept}
