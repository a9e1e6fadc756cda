"""`rendler run` on many small pages, some of them hard, while browsers and workers are killed.

    python -m benchmarks.soak OUT [--pages N] [options of rendler run, such as --browser]

It exits with 1 if a check fails.
"""

import argparse
import contextlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import psutil

from benchmarks.manual import memory_of
from benchmarks.soak.pages import Site
from benchmarks.soak.processes import Tree
from rendler.common.wording import count

_SAMPLE_SECONDS = 3
_MOST_GROWTH = 1.2
Check = tuple[bool, str]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("out", type=Path)
    parser.add_argument("--pages", type=int, default=5000)
    parser.add_argument("--hard-every", type=int, default=20, metavar="PAGES")
    parser.add_argument("--kill-every", type=float, default=20, metavar="SECONDS")
    parser.add_argument("--timeout", default="10", metavar="SECONDS")
    own, options = parser.parse_known_args()
    site = Site(own.pages, own.hard_every)
    url = site.serve()
    command = [sys.executable, "-m", "rendler_scheduler", "run", f"{url}0", "--out", str(own.out)]
    command += ["--max-pages", str(2 * own.pages), "--timeout", own.timeout, *options]

    began = time.monotonic()
    with tempfile.TemporaryDirectory(prefix="soak") as scratch:
        with subprocess.Popen(command, env={**os.environ, "TMPDIR": scratch}) as run:
            tree = Tree(run.pid)
            memory = _harass(run, tree, own.kill_every)
        seconds = time.monotonic() - began
        processes, folders = tree.left(), list(Path(scratch).iterdir())

    kills = " and ".join(count(tree.kills[name], name) for name in ("browser", "worker"))
    print(f"\n{own.pages:,} pages in {seconds:.0f} s, {kills} killed")
    checks = [
        (run.returncode == 0, f"exit status {run.returncode}"),
        *_check_outcomes(site, url, own.out / "result.jsonl"),
        _check_memory(memory),
        (not tree.orphans, f"{tree.orphans} processes outlived a killed worker"),
        (not processes, f"{len(processes)} processes left {processes or ''}"),
        (not folders, f"{len(folders)} temporary files or folders left {folders or ''}"),
    ]
    for is_met, words in checks:
        print(f"{'ok' if is_met else 'FAILED':7}{words}")
    return int(not all(is_met for is_met, _ in checks))


def _harass(run: "subprocess.Popen[bytes]", tree: Tree, kill_every: float) -> list[int]:
    """Gives the memory of the run's processes, sampled until it ends."""
    memory, kill_at = [], time.monotonic() + kill_every
    while run.poll() is None:
        tree.note()
        with contextlib.suppress(psutil.NoSuchProcess):
            memory.append(memory_of(tree.root))
        if time.monotonic() >= kill_at:
            kill_at += kill_every
            tree.kill_one()
        with contextlib.suppress(subprocess.TimeoutExpired):
            run.wait(min(_SAMPLE_SECONDS, max(0.1, kill_at - time.monotonic())))
    return memory


def _check_outcomes(site: Site, url: str, results: Path) -> Iterator[Check]:
    lines = list(map(json.loads, results.read_bytes().splitlines())) if results.exists() else []
    kinds = {f"{url}{number}": site.kind_of(number) for number in range(site.pages)}
    outcomes = Counter(line["url"] for line in lines if line["verdict"])
    once = sum(outcomes[page] == 1 for page in kinds)
    verdicts = Counter(line["verdict"] for line in lines).most_common()
    tally = ", ".join(f"{times:,} {verdict}" for verdict, times in verdicts)
    yield once == site.pages == len(lines), f"{once:,} pages have exactly one outcome: {tally}"
    for group in ("sound", "hard"):
        pages = {
            page for page, kind in kinds.items() if (kind.name == "sound") == (group == "sound")
        }
        wrong = [
            f"\n  {line['url']} ({kinds[line['url']].name}): {line['verdict']}, {line['reason']}"
            for line in lines
            if line["url"] in pages and line["verdict"] not in kinds[line["url"]].verdicts
        ]
        words = f"{len(wrong)} of {len(pages):,} {group} pages have a wrong verdict"
        yield not wrong, words + "".join(wrong[:20])


def _check_memory(samples: list[int]) -> Check:
    """Medians, since a page that eats memory is no leak. The start and the reports are left out."""
    tenth = len(samples) // 10
    if not tenth:
        return False, "the run was too short to say whether memory stays level"
    early, late = (statistics.median(samples[at * tenth : (at + 3) * tenth]) for at in (1, 6))
    figures = f"{early / 1e9:.2f} GB early, {late / 1e9:.2f} GB late"
    return late <= early * _MOST_GROWTH, f"memory {figures}, {max(samples) / 1e9:.2f} GB at most"


if __name__ == "__main__":
    sys.exit(main())
