"""Watching the disk, so that a full one is foreseen and no page is blamed for it."""

import contextlib
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from pathlib import Path

from rendler.common.errors import DiskFullError, is_disk_full
from rendler.common.wording import byte_size, count
from rendler.model.plan import Keep
from rendler.store.run import Run

# From which the size of a page is estimated. With --blobs, the run waits for each of these.
_FEWEST_PAGES, _MOST_PAGES, _MOST_STAGED_PAGES = 3, 200, 20
_BROWSER_BYTES = 20_000_000


class DiskForecast:
    def __init__(self, run: Run, *, has_staging: bool = False) -> None:
        self._run = run
        self._most_pages = _MOST_STAGED_PAGES if has_staging else _MOST_PAGES
        self._pages = self._bytes = 0
        self._warned = False

    @property
    def is_sampling(self) -> bool:
        return self._pages < self._most_pages

    def sample(self, page_id: int) -> None:
        """Take a finished page's size into account."""
        if self.is_sampling:
            captures = self._run.record(self._run.page(page_id)).captures.values()
            paths = {self._run.blobs.path(name) for each in captures for name in each.blobs}
            self._bytes += sum(path.stat().st_size for path in paths if path.exists())
            self._pages += 1

    def warning(self, pages_left: int) -> str | None:
        """Once, when the pages known so far will not fit."""
        if self._warned or self._pages < _FEWEST_PAGES:
            return None
        needed = self._bytes / self._pages * pages_left
        free = shutil.disk_usage(self._run.folder).free
        if needed <= free:
            return None
        self._warned = True
        smaller = ", or start again with --keep problems" * (self._run.plan.keep is Keep.ALL)
        return (
            f"The run will not fit on the disk: the {count(pages_left, 'page')} still to do need "
            f"about {byte_size(needed)}, and {byte_size(free)} is free. Make room{smaller}."
        )


def check_scratch_space() -> None:
    """Browsers that cannot write their profiles fail in ways that look like a page's fault."""
    if shutil.disk_usage(folder := tempfile.gettempdir()).free < _BROWSER_BYTES:
        raise disk_full(Path(folder))


@contextlib.contextmanager
def naming_a_full_disk(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if is_disk_full(error):
            raise disk_full(folder) from error
        raise
    except sqlite3.OperationalError as error:
        if error.sqlite_errorname in ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE"):
            raise disk_full(folder) from error
        raise


def disk_full(folder: Path) -> DiskFullError:
    return DiskFullError(f"The disk that holds {folder} is full.")
