"""Capturing pages in three browsers with `rendler run`, and judging the stored captures again."""

import itertools
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from rendler import vdom
from rendler.compare.captures import compare_captures
from rendler.model.captures import Capture
from rendler.model.findings import Comparison, Finding, Scores, Verdict
from rendler.model.pages import PageRecord
from rendler.model.takes import equally_complete
from rendler.model.views import View
from rendler.store.run import Run

REFERENCE, *SUBJECTS = BROWSERS = ("chromium", "firefox", "webkit")
FIRST_FINDINGS = 2
_ANY_PAGE = ("--ignore-robots", "--allow-login-pages")


@dataclass(frozen=True)
class Trial:
    """One page in one browser and viewport, against Chromium."""

    page: int  # its place in the run's list
    view: View
    verdict: Verdict
    message: str
    has_minor: bool = False
    named_ids: frozenset[str] = frozenset()  # of the first findings' elements, and their ancestors


def capture(urls: Sequence[str], viewports: Sequence[str], folder: Path) -> None:
    """In place of an earlier run."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.parent.mkdir(parents=True, exist_ok=True)
    (listed := folder.with_suffix(".txt")).write_text("".join(f"{url}\n" for url in urls))
    options = ["--urls", str(listed), "--out", str(folder), "--browser", ",".join(BROWSERS)]
    options += [f"--viewport={each}" for each in viewports]
    command = [sys.executable, "-m", "rendler_scheduler", "run", *_ANY_PAGE, *options]
    subprocess.run(command, check=True, stdout=sys.stderr)


def trials(folder: Path) -> list[Trial]:
    """By today's rules. It needs no browser."""
    with Run(folder) as run, ProcessPoolExecutor() as pool:
        pages = range(run.page_count())
        return list(itertools.chain(*pool.map(_of_page, itertools.repeat(folder), pages)))


def _of_page(folder: Path, page: int) -> list[Trial]:
    with Run(folder) as run:
        record = run.record(run.page(page))
        return [_trial(run, record, *pair) for pair in run.plan.pairs()]


def _trial(run: Run, record: PageRecord, reference: View, subject: View) -> Trial:
    assert record.outcome
    stored = record.comparisons.get((reference.label, subject.label))
    if stored is None or stored.scores == Scores():  # an error, mostly
        outcome = stored or record.outcome
        return Trial(record.page.id, subject, outcome.verdict, outcome.reason or "")
    takes = [equally_complete(record.takes(view)) for view in (reference, subject)]
    comparison, _ = compare_captures(*takes, run.blobs.get)
    first = comparison.findings[:FIRST_FINDINGS]
    ids = frozenset(x for each in takes for x in _named_ids(first, each[0], run))
    verdict, has_minor = comparison.verdict, bool(comparison.minor)
    return Trial(record.page.id, subject, verdict, _message(comparison), has_minor, ids)


def _message(comparison: Comparison) -> str:
    return comparison.findings[0].message if comparison.findings else comparison.reason or ""


def _named_ids(findings: Sequence[Finding], capture: Capture, run: Run) -> Iterator[str]:
    if not (findings and capture.vdom):
        return
    window = vdom.parse(run.blobs.get(capture.vdom))
    for selector in (each.selector for each in findings if each.selector):
        if element := window.select_one(selector.partition(" >>> ")[0]):
            yield from (str(each.get("id")) for each in (element, *element.ancestors()))
