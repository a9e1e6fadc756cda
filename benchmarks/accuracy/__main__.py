"""How often Rendler's verdicts are right, on real pages with seeded faults and noise.

    python -m benchmarks.accuracy prepare
    python -m benchmarks.accuracy run [--sites tuning|held-out]
    python -m benchmarks.accuracy score [--sites tuning|held-out]

`prepare` needs apt-get and npm, and fills ~/.cache/rendler-accuracy. `run` keeps its captures
there, and `score` judges them again without a browser. The first two start their browsers in a
network namespace that has only loopback, with `unshare` and `ip`.
"""

import argparse
import itertools
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.accuracy import trials
from benchmarks.accuracy.cases import Mode, cache_folder, load_cases
from benchmarks.accuracy.prepare import prepare, seed
from benchmarks.accuracy.server import CaseServer
from benchmarks.accuracy.tables import tables
from benchmarks.sites import isolated

_SITES = ("tuning", "held-out")
Runs = list[tuple[str, Mode]]


def capture(runs: Runs) -> None:
    with CaseServer() as server:
        for sites, mode in runs:
            if not (cases := load_cases(sites)):
                sys.exit(
                    "There are no cases. Make them with: python -m benchmarks.accuracy prepare"
                )
            trials.capture(cases, mode, server, _folder(sites, mode))


def score(runs: Runs) -> None:
    jobs = [
        (_folder(sites, mode), mode, *numbered)
        for sites, mode in runs
        for numbered in enumerate(trials.captured_cases(_folder(sites, mode)))
    ]
    if not jobs:
        sys.exit("There are no captures. Make them with: python -m benchmarks.accuracy run")
    with ProcessPoolExecutor() as pool:
        outcomes = list(itertools.chain(*pool.map(trials.score, *zip(*jobs, strict=True))))
    print("\n\n".join(tables(outcomes)))
    for each in (x for x in outcomes if x.verdict != x.captured_verdict):
        page = f"{each.case.id}, {each.mode}, {'broken' if each.is_broken else 'sound'}"
        print(f"{page}: {each.verdict}, and was {each.captured_verdict}", file=sys.stderr)


def _folder(sites: str, mode: Mode) -> Path:
    return cache_folder() / "runs" / sites / mode


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("command", choices=["prepare", "seed", "run", "score"])
    parser.add_argument("--sites", choices=_SITES, help="only these")
    parser.add_argument("--mode", type=Mode, choices=list(Mode), help="only this one")
    parser.add_argument("--isolated", action="store_true", help="there is only loopback already")
    options = parser.parse_args()
    sites, modes = (
        [options.sites] if options.sites else _SITES,
        [options.mode] if options.mode else Mode,
    )
    runs = list(itertools.product(sites, modes))

    if options.command == "prepare":
        prepare()
    elif options.command == "score":
        score(runs)
    elif not options.isolated:
        os.execvp("unshare", isolated("benchmarks.accuracy", *sys.argv[1:]))
    elif options.command == "seed":
        seed()
    else:
        capture(runs)
        score(runs)


if __name__ == "__main__":
    main()
