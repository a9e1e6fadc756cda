"""The Mesos engine's time against the local engine's, on the same pages and the same machine.

    python -m benchmarks.mesos [--master HOST:PORT] [options of rendler run]

The cluster is the tests' stand-in with one agent of 2 CPUs and 4 GB, unless one is named. The
pages are the 200 smallest of the Python manual: short tasks are the hard case for Mesos.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.sites import MANUAL, serve_manual
from rendler.store.run import Run
from tests.support.mesos import Cluster

PAGES = 200


def timed_run(out: Path, *options: str) -> float:
    began = time.monotonic()
    command = [sys.executable, "-m", "rendler_scheduler", "run", "--out", str(out), *options]
    subprocess.run(command, check=True, capture_output=True)
    seconds = time.monotonic() - began
    with Run(out) as run:
        verdicts = ", ".join(f"{number} {verdict}" for verdict, number in run.verdicts().items())
    print(f"{out.name:<6} {seconds:6.1f} s   {verdicts}", flush=True)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--master")
    arguments, options = parser.parse_known_args()
    base = serve_manual()
    pages = sorted(MANUAL.rglob("*.html"), key=lambda path: path.stat().st_size)[:PAGES]
    with tempfile.TemporaryDirectory() as name, Cluster(Path(name, "agents")) as cluster:
        cluster.add_agent(cpus=2, mem=4096)
        listed = Path(name, "urls.txt")
        listed.write_text("".join(f"{base}{page.relative_to(MANUAL)}\n" for page in pages))
        options += ["--urls", str(listed)]
        local = timed_run(Path(name, "local"), *options, "--workers", "2")
        master = arguments.master or cluster.address
        mesos = timed_run(Path(name, "mesos"), *options, "--master", master)
    print(f"ratio  {mesos / local:6.2f}")


if __name__ == "__main__":
    main()
