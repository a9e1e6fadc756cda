"""How often Rendler's verdicts are right, on real pages with seeded faults and noise.

    python -m benchmarks.accuracy prepare
    python -m benchmarks.accuracy run OUT [--sites tuning|held-out|all] [--set first|further]

`prepare` needs apt-get and npm, and fills ~/.cache/rendler-accuracy. Both commands start their
browsers in a network namespace that has only loopback, with `unshare` and `ip`.
"""

import argparse
import os
import sys
from pathlib import Path

from benchmarks.accuracy.cases import SETS, Mode, load_cases
from benchmarks.accuracy.prepare import isolated, prepare, seed
from benchmarks.accuracy.server import CaseServer
from benchmarks.accuracy.tables import tables
from benchmarks.accuracy.trials import run_trials


def run(out: Path, sites: str, sets: list[str], modes: list[Mode], every: int) -> None:
    if not (cases := load_cases(sites, sets)[::every]):
        sys.exit("There are no cases. Make them with: python -m benchmarks.accuracy prepare")
    with CaseServer() as server:
        outcomes = [each for mode in modes for each in run_trials(cases, mode, server, out)]
    report = "\n\n".join(tables(outcomes)) + "\n"
    (out / "accuracy.md").write_text(report)
    print(report, end="")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--isolated", action="store_true", help="there is only loopback already")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("prepare", help="fetch the sites, and seed their cases")
    commands.add_parser("seed", help="the second half of prepare")
    runner = commands.add_parser("run", help="run Rendler on the cases, and print the tables")
    runner.add_argument("out", type=Path)
    runner.add_argument("--sites", choices=["tuning", "held-out", "all"], default="all")
    runner.add_argument("--set", choices=list(SETS), help="only this set of cases")
    runner.add_argument("--mode", type=Mode, choices=list(Mode), help="only this one")
    runner.add_argument("--every", type=int, default=1, metavar="N", help="only every Nth case")
    options = parser.parse_args()

    if options.command == "prepare":
        prepare()
    elif not options.isolated:
        os.execvp("unshare", isolated(*sys.argv[1:]))
    elif options.command == "seed":
        seed()
    else:
        modes = [options.mode] if options.mode else list(Mode)
        sets = [options.set] if options.set else list(SETS)
        run(options.out, options.sites, sets, modes, options.every)


if __name__ == "__main__":
    main()
