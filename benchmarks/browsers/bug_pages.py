"""Pages with a bug that people have reported, and their mended twins."""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.accuracy.tables import share
from benchmarks.browsers.trials import REFERENCE, Trial
from benchmarks.sites import serve
from rendler.model.findings import Verdict

FOLDER = Path(__file__).parent / "bugs"
VIEWPORTS = ("desktop",)
HEAD = ("Bugs found", "The right element among the first two findings", "False alarms on twins")


@dataclass(frozen=True)
class Bug:
    name: str
    browsers: tuple[str, ...]  # in which it is broken
    element: str  # its id

    def shows_in(self, trial: Trial) -> bool:
        return (REFERENCE in self.browsers) != (trial.view.browser.label in self.browsers)


def bugs_of(folder: Path) -> list[Bug]:
    with (folder / "expected.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    return [Bug(x["page"], tuple(x["broken in"].split(",")), x["element id"]) for x in rows]


def urls(folder: Path) -> list[str]:
    """Each bug's page, and then its twin. They are served until the process ends."""
    base = serve(folder)
    return [f"{base}{x.name}{end}" for x in bugs_of(folder) for end in (".html", ".fixed.html")]


def row(folder: Path, trials: Sequence[Trial]) -> list[str]:
    """A bug counts if it is found, or named, in every pair of browsers that has it."""
    found, named, alarms = list[bool](), list[bool](), list[bool]()
    for number, bug in enumerate(bugs_of(folder)):
        if showing := [x for x in trials if x.page == 2 * number and bug.shows_in(x)]:
            found.append(all(each.verdict is Verdict.DIFFER for each in showing))
            named.append(all(bug.element in each.named_ids for each in showing))
        alarms.append(
            any(x.verdict is not Verdict.MATCH for x in trials if x.page == 2 * number + 1)
        )
    return [share(each) for each in (found, named, alarms)]


def mistakes(folder: Path, trials: Sequence[Trial]) -> Iterator[str]:
    bugs = bugs_of(folder)
    for trial in trials:
        bug, is_twin = bugs[trial.page // 2], trial.page % 2
        is_broken = bug.shows_in(trial) and not is_twin
        if bug.element not in trial.named_ids if is_broken else trial.verdict is not Verdict.MATCH:
            page = f"{bug.name}{'.fixed' if is_twin else ''}, {trial.view.label}"
            wanted = f"#{bug.element}" if is_broken else Verdict.MATCH
            yield f"{page}: wanted {wanted}, got {trial.verdict}. {trial.message}"
