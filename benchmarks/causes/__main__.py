"""How often Rendler names the line behind a finding, and what that costs.

    python -m benchmarks.causes edits [--batch N]... [--per-site N]
    python -m benchmarks.causes bugs [--batch N]...
    python -m benchmarks.causes time
    python -m benchmarks.causes upgrades

`edits` and `time` need `python -m benchmarks.browsers build`, and `upgrades` builds its own sites
with npm and pip. Browsers run in a network namespace that has only loopback.
"""

import argparse
import os
import sys

from benchmarks.browsers.sites import SITES
from benchmarks.causes import bugs, cost, edits, upgrades
from benchmarks.sites import isolated


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("command", choices=["edits", "bugs", "time", "upgrades"])
    parser.add_argument("--batch", type=int, action="append", help="only these")
    parser.add_argument("--site", action="append", help="only these")
    parser.add_argument("--per-site", type=int, default=3, help="edits")
    parser.add_argument("--isolated", action="store_true", help="there is only loopback already")
    options = parser.parse_args()
    batches = options.batch or sorted({each.batch for each in SITES})
    sites = [x for x in SITES if x.batch in batches and x.name in (options.site or [x.name])]
    if not options.isolated:
        if options.command == "upgrades":
            upgrades.build_sites()
        os.execvp("unshare", isolated("benchmarks.causes", *sys.argv[1:]))
    elif options.command == "edits":
        edits.measure(sites, options.per_site)
    elif options.command == "bugs":
        bugs.measure(batches)
    elif options.command == "time":
        cost.measure()
    else:
        upgrades.measure()


if __name__ == "__main__":
    main()
