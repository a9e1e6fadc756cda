"""Where the members of a ZIP file lie (PKWARE's APPNOTE, 4.3). A name is only ever a label."""

import io
import struct
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass

from rendler.archive.limits import ITEM_COST, MAX_ZIP_DIRECTORY, Budget
from rendler.archive.sources import Source, find

ZIP_MAGIC = b"PK\x03\x04"
_DESCRIPTOR_MAGIC = b"PK\x07\x08"
_LOCAL_HEADER = struct.Struct("<4s2xHH8xIIHH")
_ENCRYPTED, _HAS_DESCRIPTOR = 0x1, 0x8
_ZIP64 = 0xFFFFFFFF
_UNKNOWN_SIZE = 1 << 62


@dataclass(frozen=True)
class Member:
    name: str
    offset: int  # of its data
    size: int  # as it lies in the ZIP
    full_size: int
    method: int | None  # None if it is encrypted


def listed_members(source: Source, size: int) -> list[Member] | None:
    """By the directory at the file's end. None if that is lost or damaged."""
    try:
        with zipfile.ZipFile(_Seekable(source, size)) as archive:
            entries = sorted(archive.infolist(), key=lambda entry: entry.header_offset)
    except (zipfile.BadZipFile, NotImplementedError, ValueError, struct.error):
        return None
    # The last directory in a cut-off multi-WACZ is that of a WACZ inside it.
    if entries and entries[0].header_offset and source.read(0, 4) == ZIP_MAGIC:
        return None
    return [_listed(source, entry) for entry in entries]


def _listed(source: Source, entry: zipfile.ZipInfo) -> Member:
    local = _local(source, entry.header_offset)
    # Where the local header is damaged, this guess is near enough for a scan to find the records.
    guess = entry.header_offset + _LOCAL_HEADER.size + len(entry.filename)
    method = None if entry.flag_bits & _ENCRYPTED else entry.compress_type
    offset = local.offset if local else guess
    return Member(entry.filename, offset, entry.compress_size, entry.file_size, method)


def walked_members(source: Source, budget: Budget) -> Iterator[Member]:
    """By the header in front of each member."""
    position = 0
    while (start := find(source, ZIP_MAGIC, position)) is not None:
        budget.spend(ITEM_COST)
        if (member := _local(source, start)) is None:
            return
        if member.size == _UNKNOWN_SIZE:
            member = _measured(source, member)
        yield member
        position = member.offset + member.size


def _local(source: Source, offset: int) -> Member | None:
    header = source.read(offset, _LOCAL_HEADER.size)
    if len(header) < _LOCAL_HEADER.size or not header.startswith(ZIP_MAGIC):
        return None
    _, flags, method, size, full_size, name_size, extra_size = _LOCAL_HEADER.unpack(header)
    offset += len(header)
    name = source.read(offset, name_size).decode(errors="replace")
    if _ZIP64 in (size, full_size):
        full_size, size = _zip64_sizes(source.read(offset + name_size, extra_size))
    if flags & _HAS_DESCRIPTOR:
        full_size = size = _UNKNOWN_SIZE
    method = None if flags & _ENCRYPTED else method
    return Member(name, offset + name_size + extra_size, size, full_size, method)


def _zip64_sizes(extra: bytes) -> tuple[int, int]:
    start = extra.find(b"\x01\x00\x10\x00")  # the field's tag and length (4.5.3)
    if start < 0 or len(extra) < start + 20:
        return _UNKNOWN_SIZE, _UNKNOWN_SIZE
    full_size, size = struct.unpack_from("<QQ", extra, start + 4)
    return min(full_size, _UNKNOWN_SIZE), min(size, _UNKNOWN_SIZE)


def _measured(source: Source, member: Member) -> Member:
    """A streamed member ends at the descriptor that states its distance from the start (4.3.9)."""
    position = member.offset
    while (end := find(source, _DESCRIPTOR_MAGIC, position)) is not None:
        size = end - member.offset
        if source.read(end + 8, 4) == struct.pack("<I", size & _ZIP64):
            full_size = size if member.method == zipfile.ZIP_STORED else _UNKNOWN_SIZE
            return Member(member.name, member.offset, size, full_size, member.method)
        position = end + 1
    return member


class _Seekable(io.BytesIO):
    """What `zipfile` needs of a file."""

    def __init__(self, source: Source, size: int) -> None:
        self._source, self._size, self._position = source, size, 0

    def seek(self, offset: int, whence: int = io.SEEK_SET, /) -> int:
        self._position = max(0, offset + (0, self._position, self._size)[whence])
        return self._position

    def tell(self) -> int:
        return self._position

    def read(self, size: int | None = -1, /) -> bytes:
        size = self._size - self._position if size is None or size < 0 else size
        if size > MAX_ZIP_DIRECTORY:
            raise zipfile.BadZipFile
        data = self._source.read(self._position, size)
        self._position += len(data)
        return data
