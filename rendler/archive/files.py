"""Which files are archives, and whether they are still the same ones."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from rendler.archive.inflating import GZIP_MAGIC
from rendler.archive.limits import BombError, Budget
from rendler.archive.parts import PAGES_FILES, Kind, find_parts, is_named_as_archive
from rendler.archive.sources import FileBytes
from rendler.archive.zips import ZIP_MAGIC
from rendler.common.errors import InputError

_SAMPLES = 16
_SAMPLE_SIZE = 16 * 1024
_FIX = "Give a WARC, ARC or WACZ file, or a folder of them."
_SEEMS = {
    ZIP_MAGIC: "a ZIP file with no readable WARC in it",
    GZIP_MAGIC: "a gzip file with no readable WARC in it",
    b"\x28\xb5\x2f\xfd": "compressed with Zstandard (unpack it first)",
    b"\x5d\x2a\x4d\x18": "compressed with Zstandard (unpack it first)",
    b"BZh": "compressed with bzip2 (unpack it first)",
    b"\xfd7zXZ": "compressed with xz (unpack it first)",
    b"%PDF": "a PDF",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"version https://git-lfs": "a Git LFS pointer (run `git lfs pull`)",
    b"<": "HTML or XML",
    b"{": "JSON",
}


def find_files(paths: Sequence[Path]) -> list[Path]:
    """The archives at these paths, with the pages files of any unpacked WACZ."""
    found: set[Path] = set()
    for path in paths:
        if path.is_dir():
            files = list(_in_folder(path))
            if not any(map(_holds_records, files)):
                raise InputError(f"The folder {path} holds no archive. {_FIX}")
            found.update(file.resolve() for file in files)
        elif _holds_records(path) or _is_pages_file(path):
            found.add(path.resolve())
        elif path.parts[:1] in (("http:",), ("https:",)):
            raise InputError("An archive must be on this machine. Download it, then give its path.")
        else:
            raise InputError(f"{path} is no web archive: {_what_it_is(path)}. {_FIX}")
    return sorted(found)


def is_archive(path: Path) -> bool:
    try:
        return _holds_records(path)
    except InputError:
        return False


def fingerprint(files: Sequence[Path]) -> str:
    """The same for the same files, wherever they lie and in whatever order."""
    return hashlib.sha256("".join(sorted(map(file_fingerprint, files))).encode()).hexdigest()[:16]


def file_fingerprint(path: Path) -> str:
    file = FileBytes(path)
    digest = hashlib.sha256(f"{file.size}\n".encode())
    last = max(0, file.size - _SAMPLE_SIZE)
    for offset in sorted({last * each // (_SAMPLES - 1) for each in range(_SAMPLES)}):
        digest.update(file.read(offset, _SAMPLE_SIZE))
    return digest.hexdigest()


def unpacked_wacz(path: Path) -> Path | None:
    """The folder that this file is a member of, if that is laid out as a WACZ."""
    root = path.parent.parent
    return (
        root if path.parent.name in ("archive", "pages") and (root / "archive").is_dir() else None
    )


def _is_pages_file(path: Path) -> bool:
    return path.name in PAGES_FILES and path.is_file() and bool(unpacked_wacz(path.absolute()))


def _in_folder(folder: Path) -> Iterator[Path]:
    """With the files that are archives by their name only, so that their damage is reported."""
    for path in filter(Path.is_file, folder.rglob("*")):
        if is_named_as_archive(path.name) or _is_pages_file(path) or _holds_records(path):
            yield path


def _holds_records(path: Path) -> bool:
    if not path.is_file():
        return False
    size = FileBytes(path).size
    budget = Budget(size)
    try:
        parts = find_parts(FileBytes(path, budget), size, path.name, budget)
        return any(part.kind in (Kind.WARC, Kind.ARC) for part in parts)
    except BombError:
        return False


def _what_it_is(path: Path) -> str:
    if not path.is_file():
        return "it is not a regular file" if path.exists() else "it does not exist"
    if not (start := FileBytes(path).read(0, 1024)):
        return "it is empty"
    known = (what for magic, what in _SEEMS.items() if start.lstrip().startswith(magic))
    return "it seems to be " + next(known, "some binary format" if b"\0" in start else "text")
