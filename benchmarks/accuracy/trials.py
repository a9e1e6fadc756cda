"""Capturing the cases with `rendler run`, and judging the stored captures again."""

import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from benchmarks.accuracy.cases import Case, Mode
from benchmarks.accuracy.server import CaseServer
from benchmarks.accuracy.truth import names_right_element
from rendler import vdom
from rendler.compare.captures import compare_captures
from rendler.model.findings import Scores
from rendler.model.takes import equally_complete
from rendler.store.run import Run

_CASES = "cases.json"


@dataclass(frozen=True)
class Outcome:
    case: Case
    mode: Mode
    is_broken: bool
    verdict: str
    names_right_element: bool
    mismatched: float | None  # the share of pixels, unmasked; None without both screenshots
    captured_verdict: str  # by the rules of the run, which asked for as many takes as they needed

    @property
    def is_flagged(self) -> bool:
        """A wall is on both sides, so only `error` can tell of it."""
        return self.verdict == ("error" if self.is_broken and self.case.wall else "differ")


def capture(cases: Sequence[Case], mode: Mode, server: CaseServer, folder: Path) -> None:
    """One run over each case's sound page and then its broken one, in place of an earlier run."""
    pairs = [pair for case in cases for pair in server.urls(case, mode)]
    shutil.rmtree(folder, ignore_errors=True)
    folder.parent.mkdir(parents=True, exist_ok=True)
    listed = folder.with_suffix(".txt")
    if mode == Mode.TWO_SOURCES:
        listed.write_text("".join(f"{pair.reference} {pair.subject}\n" for pair in pairs))
        options = ["--pairs", str(listed), "--browser", "chromium"]
    else:
        listed.write_text("".join(f"{pair.subject}\n" for pair in pairs))
        options = ["--urls", str(listed), "--browser", "chromium,firefox"]
    command = [sys.executable, "-m", "rendler_scheduler", "run", "--out", str(folder), *options]
    subprocess.run([*command, "--ignore-robots"], check=True, stdout=sys.stderr)
    (folder / _CASES).write_bytes(msgspec.json.encode(cases))


def captured_cases(folder: Path) -> list[Case]:
    path = folder / _CASES
    return msgspec.json.decode(path.read_bytes(), type=list[Case]) if path.exists() else []


def score(folder: Path, mode: Mode, number: int, case: Case) -> list[Outcome]:
    """Of the folder's case with this number, by today's rules. It needs no browser."""
    with Run(folder) as run:
        return [_outcome(run, mode, 2 * number + each, case, bool(each)) for each in (0, 1)]


def _outcome(run: Run, mode: Mode, page: int, case: Case, is_broken: bool) -> Outcome:
    record = run.record(run.page(page))
    assert record.outcome
    # A fault that both sides have is not what is measured here.
    captured = next(iter(record.comparisons.values()), record.outcome).verdict
    if all(each.scores == Scores() for each in record.comparisons.values()):  # an error, mostly
        return Outcome(case, mode, is_broken, captured, False, None, captured)
    takes = [equally_complete(record.takes(view)) for view in run.plan.pairs()[0]]
    comparison, _ = compare_captures(*takes, run.blobs.get)
    is_right = False
    if is_broken and comparison.findings:
        dumps = (vdom.parse(run.blobs.get(each[0].vdom)) for each in takes)
        is_right = names_right_element(case, mode, comparison.findings, *dumps)
    mismatched = 1 - (comparison.scores.screenshot or 0)
    return Outcome(case, mode, is_broken, comparison.verdict, is_right, mismatched, captured)
