"""Staging against production, by each tool in turn, on the same pages and the same Chromium.

    python -m benchmarks.speed install                # the peers and the sites
    python -m benchmarks.speed run [--site NAME] [--pages N] [CONTENDER...]
    python -m benchmarks.speed steps [--site NAME]    # where a capture's CPU goes

Times include start-up and reports. CPU seconds are the whole machine's, so leave it alone.
"""

import argparse
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks.accuracy.sites import SITES, fetch
from benchmarks.manual import memory_of
from benchmarks.speed import contenders, steps
from benchmarks.speed.site import Release
from benchmarks.speed.steps import busy_seconds

_SAMPLE_SECONDS = 2
# Each is printed as the second's time over the first's, if both have run.
_RATIOS = (
    ("rendler", "backstop"),
    ("rendler", "playwright"),
    ("changed-only", "rendler"),
    ("changed-only", "backstop"),
    ("changed-only", "backstop, its last command"),
    ("floor", "rendler"),
    ("floor-two", "rendler-two"),
)


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_bytes: int

    def __add__(self, other: "Cost") -> "Cost":
        peak = max(self.peak_bytes, other.peak_bytes)
        return Cost(self.seconds + other.seconds, self.cpu_seconds + other.cpu_seconds, peak)


def measure(command: list[str], folder: Path) -> Cost:
    began, busy, peak = time.monotonic(), busy_seconds(), 0
    with (
        (folder / "log").open("a") as log,
        psutil.Popen(command, cwd=folder, stdout=log, stderr=log) as child,
    ):
        while True:
            try:
                child.wait(_SAMPLE_SECONDS)
                break
            except psutil.TimeoutExpired:
                peak = max(peak, memory_of(child))
    return Cost(time.monotonic() - began, busy_seconds() - busy, peak)


def run(release: Release, names: list[str]) -> None:
    pages, costs = len(release.paths), {}
    print(f"{pages} pairs, of which {len(release.changed)} differ\n")
    print("| | Pairs a second | Time | CPU | Peak memory | Pairs found to differ |")
    print("|---|---|---|---|---|---|")
    for name in names:
        with tempfile.TemporaryDirectory(prefix="speed") as scratch:
            entry = contenders.ALL[name](release, folder := Path(scratch))
            *first, last = (measure(command, folder) for command in entry.commands)
            costs[name] = sum(first, last)
            if first:  # With a reference from an earlier day, this is all that has to run.
                costs[f"{name}, its last command"] = last
            try:
                found = entry.differing()
            except OSError:
                raise SystemExit(
                    f"{name} failed:\n{(folder / 'log').read_text()[-2000:]}"
                ) from None
        seeded = (
            "" if found is None else f"{len(found)}, {len(found & release.changed)} of them changed"
        )
        for row, cost in costs.items():
            if row.partition(",")[0] == name:
                print(
                    f"| {row} | {pages / cost.seconds:.2f} | {cost.seconds:.1f} s "
                    f"| {cost.cpu_seconds:.0f} s | {cost.peak_bytes / 1e9:.2f} GB | {seeded} |",
                    flush=True,
                )
    print()
    for first, second in _RATIOS:
        if first in costs and second in costs:
            ratio = costs[second].seconds / costs[first].seconds
            print(f"{second} takes {ratio:.2f} times as long as {first}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("step", choices=["install", "run", "steps"])
    parser.add_argument("names", nargs="*", metavar="CONTENDER", help=", ".join(contenders.ALL))
    sites = {each.name: each for each in SITES}
    parser.add_argument("--site", choices=sites, default="python")
    parser.add_argument("--pages", type=int, default=80)
    given = parser.parse_intermixed_args()
    if given.step == "install":
        contenders.install()
        for site in SITES:
            fetch(site)
    elif given.step == "steps":
        steps.print_steps(Release.serve(sites[given.site], given.pages))
    else:
        run(Release.serve(sites[given.site], given.pages), given.names or list(contenders.ALL))
