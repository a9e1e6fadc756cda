"""Archives' indexes, which are built once and kept in the run folder."""

import contextlib
import functools
import shutil
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Self

from rendler.archive.files import fingerprint
from rendler.archive.index import Index
from rendler.archive.indexing import build_index
from rendler.model.plan import ArchiveFiles
from rendler.store.run import INDEXES, is_run

# Gives the function that hears of the bytes done and the bytes in all.
Progress = Callable[[Sequence[Path]], AbstractContextManager[Callable[[int, int], None]]]


def index_name(files: Sequence[Path]) -> str:
    return f"{INDEXES}/{fingerprint(files)}.sqlite"


class Indexes:
    """A plan that fails leaves none behind, unless the folder holds a run."""

    def __init__(
        self, out: Path | None, new_folder: Callable[[], Path], progress: Progress
    ) -> None:
        self._out, self._new_folder, self._progress = out, new_folder, progress
        self.was_there = bool(out and out.exists())
        self._open = contextlib.ExitStack()
        self._is_used = False

    @functools.cached_property
    def folder(self) -> Path:
        """The run's."""
        return self._out or self._new_folder()

    def open(self, files: Sequence[Path]) -> tuple[ArchiveFiles, Index]:
        name, self._is_used = index_name(files), True
        if not (path := self.folder / name).is_file():
            path.parent.mkdir(parents=True, exist_ok=True)
            with self._progress(files) as report:
                build_index(files, path, report)
        index = self._open.enter_context(Index(path, files))
        return ArchiveFiles(tuple(map(str, files)), name), index

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        self._open.close()
        if failure and self._is_used and not is_run(self.folder):
            shutil.rmtree(self.folder / INDEXES, ignore_errors=True)
            if not self.was_there:
                with contextlib.suppress(OSError):
                    self.folder.rmdir()
