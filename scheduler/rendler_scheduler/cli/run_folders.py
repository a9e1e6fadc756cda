"""rendler-runs/, where runs go unless --out says otherwise."""

import itertools
from datetime import datetime
from pathlib import Path

from rendler.errors import InputError
from rendler.store.run import DATABASE

RUNS = Path("rendler-runs")


def new_run_folder() -> Path:
    name = f"{datetime.now():%Y-%m-%d-%H%M%S}"
    for number in itertools.count(1):
        folder = RUNS / (f"{name}-{number}" if number > 1 else name)
        try:
            folder.mkdir(parents=True)
        except FileExistsError:
            continue
        return folder
    raise AssertionError


def newest_run() -> Path:
    if databases := list(RUNS.glob(f"*/{DATABASE}")):
        return max(databases, key=lambda path: path.stat().st_mtime_ns).parent
    raise InputError(f"There is no run under {RUNS}/ here. Name a run's folder.")
