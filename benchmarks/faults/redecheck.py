"""The collisions and protrusions on 26 real pages, as Walsh, Kapfhammer and McMinn labelled them.

See "Automated Layout Failure Detection for Responsive Web Pages without an Explicit Oracle", ISSTA
2017. The labels name no elements. So a failure counts as found if its page has a fault of its sort
at about its widths. One fault stands for several failures only if they have no width in common.
"""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.accuracy.tables import share, table
from benchmarks.faults.linting import lint
from benchmarks.sites import serve
from rendler.model.findings import Finding, FindingKind

HALVES = ("tuning", "held-out")
_OF_LAYOUT = (FindingKind.OVERFLOW, FindingKind.CLIPPED, FindingKind.OVERLAP)
_RULES = {
    "Element Collision": ("overlaps", "covered"),
    "Element Protrusion": ("spills-out", "cut-off"),
    "Viewport Protrusion": ("scrolls-sideways", "cut-off"),
}
_ROW = re.compile(
    r"^\| (\w+ (?:Collision|Protrusion))\| (\S+) \| \[(\d+)\]\S* \| (\d+)px-(\d+)px \| TP", re.M
)


class Failure(NamedTuple):
    number: int
    type: str
    page: str
    widths: range


def failures_in(labels: str) -> list[Failure]:
    """Several reports may be about one failure."""
    found: dict[int, Failure] = {}
    for type_, page, number, first, last in _ROW.findall(labels):
        widths = range(int(first), int(last) + 1)
        if known := found.get(int(number)):
            widths = range(
                min(widths.start, known.widths.start), max(widths.stop, known.widths.stop)
            )
        found[int(number)] = Failure(int(number), type_, page.lower(), widths)
    return list(found.values())


def score(pages: Path, labels: Path, halves: Sequence[str]) -> None:
    failures = failures_in(labels.read_text(encoding="utf-8"))
    folders = sorted((x.parent for x in pages.glob("*/index.html")), key=lambda x: x.name.lower())
    middle, rows = len(folders) // 2, []
    for half in halves:
        own = folders[:middle] if half == HALVES[0] else folders[middle:]
        found, others = list[bool](), 0
        for folder, faults in zip(own, lint(list(map(serve, own)), half), strict=True):
            of_layout = [each for each in faults if each.kind in _OF_LAYOUT]
            labelled = [each for each in failures if each.page == folder.name.lower()]
            paired = _paired(labelled, of_layout)
            for each in labelled:
                seen = paired[each].message if each in paired else "MISSED"
                print(f"{each.number} {folder.name}, {each.widths[0]} to {each.widths[-1]}: {seen}")
            for fault in (each for each in of_layout if each not in paired.values()):
                print(f"Not labelled on {folder.name}: {fault.message}")
            found += (each in paired for each in labelled)
            others += len(of_layout) - len(set(paired.values()))
        rows.append([half, str(len(found)), share(found), str(others)])
    print(table(["Pages", "Failures", "Found", "Other faults of layout"], rows))


def _paired(failures: Sequence[Failure], faults: Sequence[Finding]) -> dict[Failure, Finding]:
    """The most alike first. Half of the shorter range must lie in the other."""
    pairs = []
    for failure in failures:
        for fault in (each for each in faults if each.rule in _RULES[failure.type]):
            assert fault.widths
            own, other = set(failure.widths), set(range(fault.widths[0], fault.widths[1] + 1))
            if 2 * len(own & other) >= min(len(own), len(other)):
                pairs.append((len(own & other) / len(own | other), failure, fault))
    paired: dict[Failure, Finding] = {}
    for _, failure, fault in sorted(pairs, key=lambda each: -each[0]):
        taken = {width for each in paired if paired[each] == fault for width in each.widths}
        if failure not in paired and taken.isdisjoint(failure.widths):
            paired[failure] = fault
    return paired
