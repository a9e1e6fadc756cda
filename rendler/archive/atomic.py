"""Files that appear whole or not at all."""

import contextlib
import os
import sqlite3
import tempfile
from collections.abc import Iterator
from pathlib import Path

from rendler.common.errors import DiskFullError, is_disk_full


@contextlib.contextmanager
def writing_atomically(target: Path) -> Iterator[Path]:
    """Give a path in a temporary folder. It replaces the target only if the block succeeds."""
    full = DiskFullError(f"There is no room to write {target}. Free some disk space.")
    try:
        with tempfile.TemporaryDirectory(".part", f".{target.name}.", target.parent) as scratch:
            temporary = Path(scratch, "draft")
            yield temporary
            with temporary.open("rb") as written:
                os.fsync(written.fileno())
            temporary.replace(target)
    except OSError as error:
        if is_disk_full(error):
            raise full from error
        raise
    except sqlite3.OperationalError as error:
        if error.sqlite_errorname.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            raise full from error
        raise
