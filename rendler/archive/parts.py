"""The parts of a file that matter: WARC and ARC data, pages files and data packages."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import PurePath
from typing import NamedTuple

from rendler.archive.inflating import GZIP_MAGIC, Inflated, Inflater
from rendler.archive.limits import ITEM_COST, MAX_ZIP_DEPTH, MB, Budget
from rendler.archive.sources import Slice, Source, pieces
from rendler.archive.zips import ZIP_MAGIC, Member, listed_members, walked_members
from rendler.common.wording import printable, shorten

PAGES_FILES = ("pages.jsonl", "extraPages.jsonl")
PACKAGE_DIGEST = "datapackage-digest.json"
_ARCHIVE_NAME = re.compile(r"\.(w?arc)(\.gz)?(\.open)?$", re.IGNORECASE)
_ARC_LINE = rb"[a-z][a-z0-9+.-]{1,15}:[^\r\n]{1,8000} \S+ \d{14} [^\r\n]{0,500} \d{1,15}\r?\n"
WARC_START = re.compile(rb"WARC/[01]\.\d\d?\r?\n")
ARC_START = re.compile(rb"(?m)^" + _ARC_LINE)


class Kind(Enum):
    WARC = auto()
    ARC = auto()
    PAGES = auto()
    PACKAGE = auto()
    OTHER = auto()  # a ZIP file, or a member that holds no records
    PROBLEM = auto()


class Layer(NamedTuple):
    """One step into a ZIP file."""

    offset: int
    size: int
    deflated: bool

    def of(self, source: Source, budget: Budget | None = None) -> Source:
        data = Slice(source, self.offset, self.size)
        return Inflated(Inflater(data, 0, budget, gzip=False)) if self.deflated else data


@dataclass(frozen=True)
class Part:
    kind: Kind
    name: str
    source: Source
    size: int  # as stated, which for a cut-off ZIP member is too much
    layers: tuple[Layer, ...] = ()
    gzipped: bool = False
    problem: str = ""  # the rest of a sentence that begins with the name


def is_named_as_archive(name: str) -> bool:
    """macOS keeps a file's attributes under its name with `._` in front."""
    has_suffix = _ARCHIVE_NAME.search(name) or _is_wacz(name)
    return bool(has_suffix) and not PurePath(name).name.startswith("._")


def _is_wacz(name: str) -> bool:
    return name.lower().endswith(".wacz")


def find_parts(
    source: Source, size: int, name: str, budget: Budget, layers: tuple[Layer, ...] = ()
) -> Iterator[Part]:
    start = source.read(0, 4096)
    if found := _sniff(source, start) or _sniff_damaged(source, name):
        yield Part(found[0], name, source, size, layers, gzipped=found[1])
    elif start.startswith(ZIP_MAGIC) or (is_named_as_archive(name) and _is_wacz(name)):
        yield Part(Kind.OTHER, name, source, size, layers)
        yield from _zip_parts(source, size, name, budget, layers)
    elif PurePath(name).name in PAGES_FILES:
        yield Part(Kind.PAGES, name, source, size, layers)
    elif PurePath(name).name in ("datapackage.json", PACKAGE_DIGEST):
        yield Part(Kind.PACKAGE, name, source, size, layers)
    elif is_named_as_archive(name):
        yield Part(Kind.PROBLEM, name, source, size, layers, problem="holds no readable record")
    else:
        yield Part(Kind.OTHER, name, source, size, layers)


def _zip_parts(
    source: Source, size: int, name: str, budget: Budget, layers: tuple[Layer, ...]
) -> Iterator[Part]:
    def problem(name: str, text: str) -> Part:
        return Part(Kind.PROBLEM, name, source, size, problem=text)

    if len(layers) >= MAX_ZIP_DEPTH:
        yield problem(name, f"lies inside {MAX_ZIP_DEPTH} ZIP files, and was skipped")
        return
    listed = listed_members(source, size)
    if listed is None:
        yield problem(name, "is cut off, or its ZIP directory is damaged. The rest was read")
    for member in walked_members(source, budget) if listed is None else listed:
        budget.spend(ITEM_COST)
        label = f"{name}/{_label(member)}"
        if member.method in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            layer = Layer(member.offset, member.size, member.method == zipfile.ZIP_DEFLATED)
            inner = layer.of(source, budget)
            yield from find_parts(inner, member.full_size, label, budget, (*layers, layer))
        else:
            how = "is encrypted, or packed with another method than deflate, and was skipped"
            yield problem(label, how)


def _label(member: Member) -> str:
    name = printable(member.name)
    return name if len(name) <= 200 else shorten(name, 100) + name[-100:]


def _sniff(source: Source, start: bytes) -> tuple[Kind, bool] | None:
    gzipped = start.startswith(GZIP_MAGIC)
    start = (_inflated_start(source, 0) if gzipped else start).lstrip(b"\r\n")
    if WARC_START.match(start):
        return Kind.WARC, gzipped
    return (Kind.ARC, gzipped) if start.startswith(b"filedesc:") else None


def _sniff_damaged(source: Source, name: str) -> tuple[Kind, bool] | None:
    """Any text may quote a record, so only a file that is named as an archive is searched."""
    if not (suffix := _ARCHIVE_NAME.search(name)):
        return None
    kind, mark = (Kind.ARC, ARC_START) if suffix[1].lower() == "arc" else (Kind.WARC, WARC_START)
    data = b"".join(pieces(source, 0, 4 * MB))
    if data.startswith(ZIP_MAGIC):
        return None
    for _, member in zip(range(100), re.finditer(GZIP_MAGIC, data), strict=False):
        if mark.match(_inflated_start(source, member.start())):
            return kind, True
    return (kind, False) if mark.search(data) else None


def _inflated_start(source: Source, offset: int) -> bytes:
    return Inflater(Slice(source, offset, 64 * 1024), 0).read_intact(1024)
