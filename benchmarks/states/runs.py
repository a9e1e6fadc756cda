"""Exploring a site's first page, or a Storybook."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from benchmarks.browsers.sites import cache_folder

Line = dict[str, Any]
VIEWPORTS = ((1280, 800), (390, 844))


def is_storybook(folder: Path) -> bool:
    return (folder / "index.json").is_file() and (folder / "iframe.html").is_file()


def explore(name: str, subject: str, reference: str, *options: str) -> list[Line]:
    folder = cache_folder() / "runs" / "states" / name
    shutil.rmtree(folder, ignore_errors=True)
    command = [sys.executable, "-m", "rendler_scheduler", "run", subject, "--against", reference]
    command += ["--explore", "--depth", "0", "--ignore-robots", "--out", str(folder), *options]
    subprocess.run(command, check=True, capture_output=True)
    return list(map(json.loads, (folder / "result.jsonl").read_text().splitlines()))


def viewport_options() -> list[str]:
    return [f"--viewport={width}x{height}" for width, height in VIEWPORTS]
