"""Where runs go unless --out says otherwise: $RENDLER_RUNS, or else rendler-runs/."""

import itertools
import os
from datetime import datetime
from pathlib import Path

from rendler.common.errors import InputError
from rendler.store.run import DATABASE


def _runs() -> Path:
    return Path(os.environ.get("RENDLER_RUNS") or "rendler-runs").expanduser()


def new_run_folder() -> Path:
    runs = _runs()
    try:
        runs.mkdir(parents=True, exist_ok=True)
    except (FileExistsError, NotADirectoryError, PermissionError) as error:
        raise InputError(
            f"The folder {runs} cannot be made: {error.strerror}. Set RENDLER_RUNS, or give --out."
        ) from None
    name = f"{datetime.now():%Y-%m-%d-%H%M%S}"
    for number in itertools.count(1):
        folder = runs / (f"{name}-{number}" if number > 1 else name)
        try:
            folder.mkdir()
        except FileExistsError:
            continue
        return folder
    raise AssertionError


def newest_run() -> Path:
    runs = _runs()
    if databases := list(runs.glob(f"*/{DATABASE}")):
        return max(databases, key=lambda path: path.stat().st_mtime_ns).parent
    where = f"{runs}/" if runs.is_absolute() else f"{runs}/ here"
    raise InputError(f"There is no run under {where}. Name a run's folder.")
