"""Time and memory of `rendler run` on the Python manual (Debian's python3.11-doc).

    python -m benchmarks.manual OUT [options of rendler run]

The manual names outside hosts, so run it where there is only loopback: see docs/performance.md.
"""

import contextlib
import subprocess
import sys
import time
from pathlib import Path

import psutil

from benchmarks.sites import serve_manual
from rendler.store.run import Run


def memory_of(process: psutil.Process) -> int:
    """The proportional set size of the whole tree, so that shared pages count once."""
    total = 0
    for member in [process, *process.children(recursive=True)]:
        with contextlib.suppress(psutil.Error, OSError):
            total += member.memory_full_info().pss
    return total


def main(out: str, *options: str) -> None:
    url = serve_manual()

    began, cpu_before, peak = time.monotonic(), psutil.cpu_times(), 0
    command = [sys.executable, "-m", "rendler_scheduler", "run", url, "--out", out, *options]
    with subprocess.Popen(command) as child:
        tree = psutil.Process(child.pid)
        while child.poll() is None:
            peak = max(peak, memory_of(tree))
            time.sleep(1)
    seconds = time.monotonic() - began
    idle = (psutil.cpu_times().idle - cpu_before.idle) / psutil.cpu_count()

    with Run(Path(out)) as run:
        pages = sum(1 for record in run.finished() if record.captures)
    disk = sum(path.stat().st_size for path in Path(out).rglob("*"))
    print(f"\n{pages} pages rendered in {seconds:.0f} s: {pages / seconds:.2f} a second")
    print(f"cores busy {1 - idle / seconds:.0%} of the time")
    print(f"peak memory {peak / 1e9:.2f} GB, run folder {disk / 1e9:.2f} GB")


if __name__ == "__main__":
    main(*sys.argv[1:])
