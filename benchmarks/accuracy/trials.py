"""Driving `rendler run` over cases, and reading its outcomes from result.jsonl."""

import json
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.accuracy.cases import Case, Mode
from benchmarks.accuracy.server import CaseServer
from benchmarks.accuracy.truth import names_right_element
from rendler import vdom
from rendler.common.images import Picture
from rendler.compare.pixels.score import count_mismatched


@dataclass(frozen=True)
class Outcome:
    case: Case
    mode: Mode
    is_broken: bool
    verdict: str
    names_right_element: bool
    mismatched: float | None  # the share of pixels, unmasked; None without both pictures

    @property
    def is_flagged(self) -> bool:
        """A wall is on both sides, so only `error` can tell of it."""
        return self.verdict == ("error" if self.is_broken and self.case.wall else "differ")


def run_trials(cases: Sequence[Case], mode: Mode, server: CaseServer, out: Path) -> list[Outcome]:
    """One run, in a folder named after the mode, over each case's sound and broken page."""
    trials = {
        pair: (case, is_broken)
        for case in cases
        for is_broken, pair in zip((False, True), server.urls(case, mode), strict=True)
    }
    out.mkdir(parents=True, exist_ok=True)
    listed, folder = out / f"{mode}.txt", out / mode
    if mode == Mode.TWO_SOURCES:
        listed.write_text("".join(f"{pair.reference} {pair.subject}\n" for pair in trials))
        options = ["--pairs", str(listed), "--browser", "chromium"]
    else:
        listed.write_text("".join(f"{pair.subject}\n" for pair in trials))
        options = ["--urls", str(listed), "--browser", "chromium,firefox"]
    command = [sys.executable, "-m", "rendler_scheduler", "run", "--out", str(folder), *options]
    subprocess.run([*command, "--ignore-robots"], check=True, stdout=sys.stderr)

    with (folder / "result.jsonl").open(encoding="utf-8") as lines:
        pages = {page["url"]: page for page in map(json.loads, lines)}
    return [
        _outcome(case, mode, is_broken, pages[pair.subject], folder)
        for pair, (case, is_broken) in trials.items()
    ]


def _outcome(
    case: Case, mode: Mode, is_broken: bool, page: dict[str, Any], folder: Path
) -> Outcome:
    def stored(key: str) -> list[Path]:
        return [folder / capture[key] for capture in page["captures"] if capture[key]]

    is_right, mismatched = False, None
    if is_broken and page["verdict"] == "differ" and len(dumps := stored("vdom")) == 2:
        findings = page["comparisons"][0]["findings"]
        is_right = names_right_element(case, mode, findings, *map(vdom.load, dumps))
    if len(pictures := stored("image")) == 2:
        count = count_mismatched(*(Picture(path.read_bytes()) for path in pictures))
        mismatched = count.mismatched / count.total
    return Outcome(case, mode, is_broken, page["verdict"], is_right, mismatched)
