"""How well Rendler finds a page's own faults, and what that costs.

    python -m benchmarks.faults redecheck PAGES LABELS [--half tuning|held-out]
    python -m benchmarks.faults sites --batch N...
    python -m benchmarks.faults time --batch N...

PAGES is a copy of github.com/redecheck/example-webpages, and LABELS is results-archive.md of
github.com/redecheck/redecheck.github.io. The sites are those of `benchmarks.browsers build`.
Browsers start in a network namespace that has only loopback. Runs are kept for `rendler review`.
"""

import argparse
import os
import sys
from pathlib import Path

from benchmarks.browsers import site_pages
from benchmarks.faults import cost, redecheck
from benchmarks.faults.linting import lint
from benchmarks.sites import isolated


def list_faults(batches: list[int]) -> None:
    """Whether each is real is for whoever looks at the pictures."""
    for batch in batches:
        found = lint(site_pages.urls(batch), f"sites-{batch}")
        for page, faults in zip(site_pages.names(batch), found, strict=True):
            for each in faults:
                print(page, each.rule, each.message, sep="\t")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--isolated", action="store_true", help="there is only loopback already")
    commands = parser.add_subparsers(dest="command", required=True)
    labelled = commands.add_parser("redecheck")
    labelled.add_argument("pages", type=Path)
    labelled.add_argument("labels", type=Path)
    labelled.add_argument("--half", choices=redecheck.HALVES, help="only this one")
    for name in ("sites", "time"):
        commands.add_parser(name).add_argument("--batch", type=int, nargs="+", required=True)
    options = parser.parse_args()

    if not options.isolated:
        os.execvp("unshare", isolated("benchmarks.faults", *sys.argv[1:]))
    elif options.command == "redecheck":
        halves = [options.half] if options.half else redecheck.HALVES
        redecheck.score(options.pages, options.labels, halves)
    elif options.command == "sites":
        list_faults(options.batch)
    else:
        cost.measure([url for batch in options.batch for url in site_pages.urls(batch)])


if __name__ == "__main__":
    main()
