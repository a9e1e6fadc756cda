"""What --changed-only saves from one release of a site to the next, and whether it is right.

    python -m benchmarks.releases builds FOLDER... [-- OPTIONS OF RUN]
    python -m benchmarks.releases usual
    python -m benchmarks.releases edits [--batch N]... [--per-site N]

`builds` takes folders that hold a site's builds, in the order of their names. `usual` needs
`python -m benchmarks.accuracy prepare`, and `edits` needs `python -m benchmarks.browsers build`.
Browsers run in a network namespace that has only loopback.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from benchmarks.browsers.sites import SITES
from benchmarks.releases import builds, edits, usual
from benchmarks.sites import isolated


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("command", choices=["builds", "usual", "edits"])
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--batch", type=int, action="append", help="only these")
    parser.add_argument("--per-site", type=int, default=3, help="edits")
    parser.add_argument("--isolated", action="store_true", help="there is only loopback already")
    end = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    given, of_run = parser.parse_args(sys.argv[1:end]), sys.argv[end + 1 :]
    if not given.isolated:
        os.execvp("unshare", isolated("benchmarks.releases", *sys.argv[1:]))
    elif given.command == "builds":
        for folder in given.folders:
            builds.measure(sorted(folder.iterdir()), of_run)
    elif given.command == "usual":
        with tempfile.TemporaryDirectory(prefix="releases") as scratch:
            builds.measure(usual.made_in(Path(scratch)), ["--depth", "1", *of_run])
    else:
        sites = [each for each in SITES if each.batch in (given.batch or [each.batch])]
        edits.measure(sites, given.per_site)


if __name__ == "__main__":
    main()
