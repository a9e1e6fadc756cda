"""Each build against the one before it, in a full run and with --changed-only."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.accuracy.tables import table

_HEAD = [
    "Build",
    "Pages",
    "Reused",
    "Full run",
    "Changed only",
    "Gain",
    "Other verdicts",
    "Why not",
]


class Result(NamedTuple):
    seconds: float
    verdicts: dict[str, str]
    not_reused: list[str | None]  # for each page that has a capture


def measure(builds: Sequence[Path], options: Sequence[str]) -> None:
    """As in CI, both runs are against the last one with --changed-only, so errors would add up."""
    rows, gains = [], []
    with tempfile.TemporaryDirectory(prefix="releases") as scratch:
        earlier = Path(scratch, "first")
        _run(builds[0], earlier, "--browser", "chromium", *options)
        for build in builds[1:]:
            against = "--against", str(earlier), *options
            full = _run(build, Path(scratch, f"{build.name}-full"), *against)
            quick = _run(build, earlier := Path(scratch, build.name), *against, "--changed-only")
            gains.append(full.seconds / quick.seconds)
            unlike = {url for url, _ in full.verdicts.items() ^ quick.verdicts.items()}
            reasons = Counter(filter(None, quick.not_reused)).most_common(1)
            rows.append(
                [
                    *(build.name, str(len(quick.not_reused)), str(quick.not_reused.count(None))),
                    *(f"{full.seconds:.1f} s", f"{quick.seconds:.1f} s", f"{gains[-1]:.1f}x"),
                    ", ".join(sorted(unlike)) or "0",
                    "".join(f"{pages}: {why}" for why, pages in reasons),
                ]
            )
    print(table(_HEAD, rows))
    print(f"The median gain is {statistics.median(gains):.1f}x.\n", flush=True)


def _run(build: Path, out: Path, *options: str) -> Result:
    command = [sys.executable, "-m", "rendler_scheduler", "run", str(build), "--out", str(out)]
    began = time.monotonic()
    subprocess.run([*command, "--allow-login-pages", *options], check=True, capture_output=True)
    seconds = time.monotonic() - began
    lines = [json.loads(each) for each in (out / "result.jsonl").read_text().splitlines()]
    subjects = (line["captures"][-1] for line in lines if line["captures"])
    return Result(
        seconds,
        {line["url"]: line["verdict"] for line in lines},
        [None if x["reused"] else x.get("not_reused", "it is new") for x in subjects if x["image"]],
    )
