"""How much of what is hidden --explore finds, how steady it is, and what a state costs.

    python -m benchmarks.states seeds FOLDER...     faults in content that a control discloses
    python -m benchmarks.states repeats FOLDER...   runs of each site against itself
    python -m benchmarks.states time FOLDER...      a state against its page

A folder is a static site, of which the first page is used, or a built Storybook. Browsers run in a
network namespace that has only loopback.
"""

import argparse
import os
import sys
from pathlib import Path

from benchmarks.sites import isolated
from benchmarks.states import cost, repeats, seeds


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("command", choices=["seeds", "repeats", "time"])
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--runs", type=int, default=10, help="for repeats")
    parser.add_argument("--isolated", action="store_true", help="there is only loopback already")
    options = parser.parse_args()
    if not options.isolated:
        os.execvp("unshare", isolated("benchmarks.states", *sys.argv[1:]))
    elif options.command == "seeds":
        seeds.measure(options.folders)
    elif options.command == "repeats":
        repeats.measure(options.folders, options.runs)
    else:
        cost.measure(options.folders)


if __name__ == "__main__":
    main()
