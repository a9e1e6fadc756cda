"""Pictures and texts, named by their content: `blobs/3f/3f9a….png`."""

import hashlib
import re
from pathlib import Path
from typing import Protocol

from rendler.errors import InputError
from rendler.store.files import replacing

_NAME = re.compile(r"blobs/[0-9a-f]{2}/[0-9a-f]{64}\.\w+")


class Blobs(Protocol):
    """What an executor needs of the store."""

    def put(self, data: bytes, suffix: str) -> str: ...

    def get(self, name: str) -> bytes: ...

    def url(self, name: str) -> str: ...


class BlobFolder:
    def __init__(self, run_folder: Path) -> None:
        self._root = run_folder.resolve()

    def put(self, data: bytes, suffix: str) -> str:
        digest = hashlib.sha256(data).hexdigest()
        name = f"blobs/{digest[:2]}/{digest}{suffix}"
        if not (path := self.path(name)).exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path, self._root / "blobs") as draft:
                draft.write_bytes(data)
        return name

    def get(self, name: str) -> bytes:
        return self.path(name).read_bytes()

    def url(self, name: str) -> str:
        return self.path(name).as_uri()

    def path(self, name: str) -> Path:
        # A run folder may come from someone else, and must not name files outside itself.
        if not _NAME.fullmatch(name):
            raise InputError(f"The run in {self._root} is damaged: {name!r} is no blob's name.")
        return self._root / name

    def remove_drafts(self) -> None:
        """Remove what killed writers left."""
        for draft in (self._root / "blobs").glob(".*.part"):
            draft.unlink(missing_ok=True)
