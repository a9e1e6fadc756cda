"""How often Rendler is right across Chromium, Firefox and WebKit.

    python -m benchmarks.browsers build [--batch N]
    python -m benchmarks.browsers run [--only bugs|sites] [--batch N]
    python -m benchmarks.browsers score [--only bugs|sites] [--batch N]

`build` makes the sites in ~/.cache/rendler-browsers. `run` keeps its captures there, and starts its
browsers in a network namespace that has only loopback. `score` judges them again without a browser,
and lists each mistake. A batch is no longer unseen once a rule has been set on its mistakes.
"""

import argparse
import os
import sys
from pathlib import Path

from benchmarks.accuracy.tables import table
from benchmarks.browsers import bug_pages, site_pages, trials
from benchmarks.browsers.sites import SITES, build, cache_folder
from benchmarks.sites import isolated


def run(bug_batches: list[int], site_batches: list[int]) -> None:
    for batch in bug_batches:
        urls = bug_pages.urls(bug_pages.FOLDER / str(batch))
        trials.capture(urls, bug_pages.VIEWPORTS, _folder("bugs", batch))
    for batch in site_batches:
        if not all(each.root.is_dir() for each in site_pages.sites_of(batch)):
            sys.exit("Build the sites first: python -m benchmarks.browsers build")
        trials.capture(site_pages.urls(batch), site_pages.VIEWPORTS, _folder("sites", batch))


def score(bug_batches: list[int], site_batches: list[int]) -> None:
    bug_rows, site_rows, mistakes = [], list[list[str]](), list[str]()
    for batch in bug_batches:
        pages, found = bug_pages.FOLDER / str(batch), _trials("bugs", batch)
        bug_rows.append([str(batch), *bug_pages.row(pages, found)])
        mistakes += bug_pages.mistakes(pages, found)
    for batch in site_batches:
        found = _trials("sites", batch)
        site_rows += ([str(batch), *each] for each in site_pages.rows(batch, found))
        mistakes += site_pages.mistakes(batch, found)
    for head, rows in ((bug_pages.HEAD, bug_rows), (site_pages.HEAD, site_rows)):
        if rows:
            print(table(["Batch", *head], rows), end="\n\n")
    print(*mistakes, sep="\n", file=sys.stderr)


def _trials(kind: str, batch: int) -> list[trials.Trial]:
    if not (folder := _folder(kind, batch)).is_dir():
        sys.exit(
            f"Capture it first: python -m benchmarks.browsers run --only {kind} --batch {batch}"
        )
    return trials.trials(folder)


def _folder(kind: str, batch: int) -> Path:
    return cache_folder() / "runs" / f"{kind}-{batch}"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("command", choices=["build", "run", "score"])
    parser.add_argument("--only", choices=["bugs", "sites"])
    parser.add_argument("--batch", type=int, help="only this one")
    parser.add_argument("--isolated", action="store_true", help="there is only loopback already")
    options = parser.parse_args()
    batches = {
        "bugs": {int(each.name) for each in bug_pages.FOLDER.iterdir() if each.name.isdigit()},
        "sites": {each.batch for each in SITES},
    }
    bugs, sites = (
        [x for x in sorted(known) if options.only in (None, kind) and options.batch in (None, x)]
        for kind, known in batches.items()
    )

    if options.command == "build":
        for site in (each for each in SITES if each.batch in sites):
            build(site)
    elif options.command == "score":
        score(bugs, sites)
    elif not options.isolated:
        os.execvp("unshare", isolated("benchmarks.browsers", *sys.argv[1:]))
    else:
        run(bugs, sites)
        score(bugs, sites)


if __name__ == "__main__":
    main()
