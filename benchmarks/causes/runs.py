"""Running Rendler on a list of pages, and reading the causes back."""

import json
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

Line = dict[str, Any]


def run(folder: Path, option: str, rows: Iterable[str], browsers: str = "chromium") -> list[Line]:
    """`option` is --urls or --pairs. It replaces an earlier run in the folder."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.parent.mkdir(parents=True, exist_ok=True)
    (listed := folder.with_suffix(".txt")).write_text("".join(f"{each}\n" for each in rows))
    options = [option, str(listed), "--out", str(folder), "--browser", browsers]
    options += ["--ignore-robots", "--allow-login-pages"]
    command = [sys.executable, "-m", "rendler_scheduler", "run", *options]
    subprocess.run(command, check=True, capture_output=True)
    return list(map(json.loads, (folder / "result.jsonl").read_text().splitlines()))


def counted(lines: Iterable[Line]) -> list[Line]:
    """All findings and faults, the worst first."""
    found = (each for line in lines for each in (*line["findings"], *line["faults"]))
    return sorted(found, key=lambda each: -each["severity"])
