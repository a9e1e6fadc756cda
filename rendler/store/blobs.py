"""Pictures and texts, named by their content: `blobs/3f/3f9a….png`."""

import contextlib
import hashlib
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Protocol

from rendler.common.errors import InputError
from rendler.store.files import replacing

_NAME = re.compile(r"blobs/([0-9a-f]{2})/\1[0-9a-f]{62}(\.[a-z0-9]{1,8}){1,2}")


def name_of(data: bytes, suffix: str) -> str:
    digest = hashlib.sha256(data).hexdigest()
    return f"blobs/{digest[:2]}/{digest}{suffix}"


def suffix_of(name: str) -> str:
    return name[name.index(".") :]


def is_name(text: str) -> bool:
    return _NAME.fullmatch(text) is not None


class Blobs(Protocol):
    """What an executor needs of the store."""

    def put(self, data: bytes, suffix: str) -> str: ...

    def get(self, name: str) -> bytes: ...

    def url(self, name: str) -> str: ...


class BlobFolder:
    def __init__(self, run_folder: Path) -> None:
        self._root = run_folder.resolve()

    def put(self, data: bytes, suffix: str) -> str:
        if not self.path(name := name_of(data, suffix)).exists():
            with self._draft(name) as draft:
                draft.write_bytes(data)
        return name

    def adopt(self, other: "BlobFolder", name: str) -> str:
        """Another run's blob. Where the file system allows it, the two share the file."""
        data, suffix = other.get(name), suffix_of(name)
        if name_of(data, suffix) == name:
            self.path(name).parent.mkdir(parents=True, exist_ok=True)
            with contextlib.suppress(OSError):
                self.path(name).hardlink_to(other.existing(name))
                return name
        return self.put(data, suffix)

    def receive(self, name: str, chunks: Iterable[bytes]) -> None:
        """Store what comes from elsewhere. Raises ValueError if it is not what its name says."""
        digest = hashlib.sha256()
        with self._draft(name) as draft, draft.open("wb") as file:
            for chunk in chunks:
                digest.update(chunk)
                file.write(chunk)
            if digest.hexdigest() != Path(name).name.partition(".")[0]:
                raise ValueError("The content's SHA-256 is not the one in its name.")

    def get(self, name: str) -> bytes:
        return self.existing(name).read_bytes()

    def has(self, name: str) -> bool:
        # The scheduler asks for each blob of each capture, and a Path costs more than the answer.
        path = f"{self._root}/{name}" if is_name(name) else self.path(name)
        return os.access(path, os.F_OK)

    def existing(self, name: str) -> Path:
        """Its path, for reading. No link may lead from there out of the run."""
        if not (path := self.path(name).resolve(strict=True)).is_relative_to(self._root):
            raise InputError(f"The run in {self._root} is damaged: {name} is a link out of it.")
        return path

    def url(self, name: str) -> str:
        return self.path(name).as_uri()

    def path(self, name: str) -> Path:
        # A run folder may come from someone else, and must not name files outside itself.
        if not is_name(name):
            raise InputError(f"The run in {self._root} is damaged: {name!r} is no blob's name.")
        return self._root / name

    def remove_drafts(self) -> None:
        """Remove the temporary files that killed writers left."""
        for draft in (self._root / "blobs").glob(".*.part"):
            draft.unlink(missing_ok=True)

    def _draft(self, name: str) -> contextlib.AbstractContextManager[Path]:
        (path := self.path(name)).parent.mkdir(parents=True, exist_ok=True)
        return replacing(path, self._root / "blobs")
