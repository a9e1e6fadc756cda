"""The real scheduler, store and reports, with executors that do no work.

python -m benchmarks.scale growth     time and memory of each phase, at two sizes
python -m benchmarks.scale pace       results a second and waiting captures, by kind of run
python -m benchmarks.scale million    one large crawl with its reports, and its resume
"""

import argparse
import shutil
import tempfile
from pathlib import Path

from benchmarks.scale import phases
from benchmarks.scale.engine import Executors
from benchmarks.scale.phases import Figures, alone
from benchmarks.scale.site import SHARED_FAULT, Site, Stock, stock_up
from rendler_scheduler.cli.export import WRITERS
from tests.support.reviewing import reviewing

_REPORTS = ("result.jsonl", "graph", *WRITERS)
_SLOW = 20  # times as long


def growth(scratch: Path, stock: Stock, options: argparse.Namespace) -> None:
    sites = [Site(pages, options.hosts, options.list) for pages in options.pages]
    folders = [scratch / str(site.pages) for site in sites]
    print(f"{'pages':<22}" + "".join(f"{site.pages:>20,}" for site in sites) + "    time  memory")
    _row("doing nothing", [alone(phases.nothing)] * 2)
    runs = [
        alone(
            phases.run, folder, stock, site, Executors(), folder.with_suffix(".half"), records=True
        )
        for folder, site in zip(folders, sites, strict=True)
    ]
    _row("the run, with reports", runs)
    halves = zip((folder.with_suffix(".half") for folder in folders), sites, strict=True)
    _row("resume", [alone(phases.resume, *each) for each in halves])
    for folder in folders:  # so that the exports have decisions to tell of
        with reviewing(folder) as client:
            client.post(f"/groups/decision?group={SHARED_FAULT}", choice="approve")
    for kind in options.reports:
        _row(kind, [alone(phases.report, folder, kind) for folder in folders])
    print(f"{'results a second':<22}" + "".join(f"{each.per_second:>20,.0f}" for each in runs))
    print(f"{'most captures waiting':<22}" + "".join(f"{each.most_waiting:>20,}" for each in runs))


def _row(name: str, figures: list[Figures]) -> None:
    small, large = figures
    cells = "".join(f"{each.seconds:>9.2f} s{each.peak / 1e6:>6.0f} MB" for each in figures)
    ratios = (large.seconds / small.seconds, large.peak / small.peak) if small.seconds else ()
    print(f"{name:<22}{cells}" + "".join(f"{each:>7.1f}x" for each in ratios), flush=True)


def pace(scratch: Path, stock: Stock, options: argparse.Namespace) -> None:
    one, many = Site(options.pages), Site(options.pages, options.pages // 2, is_listed=True)
    slow_compare, slow_browser = ({role: _SLOW} for role in ("compare", "firefox"))
    cases = {
        "one site": (one, Executors()),
        "one site, a result at a time": (one, Executors(per_turn=1)),
        "one site, slow comparisons": (one, Executors(turns=slow_compare)),
        "one site, a slow browser": (one, Executors(turns=slow_browser)),
        f"{many.hosts:,} hosts, crawled": (Site(many.pages, many.hosts), Executors()),
        f"{many.hosts:,} hosts, slow comparisons": (many, Executors(turns=slow_compare)),
        f"{many.hosts:,} hosts, a slow browser": (many, Executors(turns=slow_browser)),
    }
    print(f"{f'{one.pages:,} pages':<34}results a second   most captures waiting     memory")
    for name, (site, executors) in cases.items():
        each = alone(phases.run, scratch / "run", stock, site, executors)
        shutil.rmtree(scratch / "run")
        figures = f"{each.per_second:>16,.0f}{each.most_waiting:>24,}{each.peak / 1e6:>8.0f} MB"
        print(f"{name:<34}{figures}", flush=True)


def million(scratch: Path, stock: Stock, options: argparse.Namespace) -> None:
    site = Site(options.pages, options.hosts, options.list)
    run = alone(phases.run, scratch / "run", stock, site, Executors(), scratch / "half")
    size = sum(each.stat().st_size for each in (scratch / "run").iterdir())
    print(f"{site.pages:,} pages with their reports: {run.seconds:.0f} s, {run.peak / 1e6:.0f} MB")
    print(f"{run.per_second:,.0f} results a second, at most {run.most_waiting:,} captures waiting")
    print(f"{size / 1e9:.1f} GB of database and reports", flush=True)
    resumed = alone(phases.resume, scratch / "half", site)
    print(f"Resuming half-way: {resumed.seconds:.1f} s, {resumed.peak / 1e6:.0f} MB")


def main() -> None:
    formatter = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=formatter)
    commands = parser.add_subparsers(required=True)
    parsers = {each: commands.add_parser(each.__name__) for each in (growth, pace, million)}
    for command, each in parsers.items():
        each.set_defaults(command=command)
        each.add_argument("--scratch", help="where the runs are made, and then removed")
        if command is not pace:
            each.add_argument("--hosts", type=int, default=1, help="over which the pages spread")
            each.add_argument("--list", action="store_true", help="list them, and follow no links")
    parsers[growth].add_argument("--pages", type=int, nargs=2, default=(10_000, 100_000))
    parsers[growth].add_argument("--reports", nargs="*", choices=_REPORTS, default=_REPORTS)
    parsers[pace].add_argument("--pages", type=int, default=20_000)
    parsers[million].add_argument("--pages", type=int, default=1_000_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=options.scratch) as scratch:
        options.command(Path(scratch), stock_up(Path(scratch, "stock")), options)


if __name__ == "__main__":
    main()
