"""Pages a second with 1 to 500 simulated Mesos agents, and what limits them.

    python -m benchmarks.agents [--agents 1,50] [--cores N] [--pages N]

A real run on the Python manual gives the tasks' times, results and pictures. The scheduler's
sockets and files are timed on loopback. Then the real driver, core, store and engine run under a
simulated clock, which is charged with those costs and with their own CPU time.

The manual names outside hosts, so run it where there is only loopback: see docs/performance.md.
"""

import argparse
import contextlib
import multiprocessing
import statistics
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.agents.costs import Costs, measure_costs
from benchmarks.agents.sample import Sample, measure_sample
from benchmarks.agents.trial import Figures, Setting, run_trial
from rendler.model.plan import Keep
from tests.support.s3 import S3

SAME, OTHER, BUCKET = "a folder on the run's file system", "a folder on another", "S3"
SETTINGS = (
    Setting(None, Keep.ALL),  # With `--keep problems`, all pictures pass the endpoint too.
    Setting(SAME, Keep.ALL),
    Setting(OTHER, Keep.ALL),
    Setting(BUCKET, Keep.ALL),
    Setting(BUCKET, Keep.PROBLEMS),
)
_HEAD = "agents  pages/s  browsers busy  scheduler  spare cores   MB/s  limit"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agents", default="1,2,5,10,20,50,100,200,500")
    parser.add_argument("--cores", type=int, default=2, choices=range(2, 10), help="scheduler's")
    parser.add_argument("--pages", type=int, default=20, help="of the real run")
    arguments = parser.parse_args()
    sizes = [int(each) for each in arguments.agents.split(",")]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        print_sample(sample := measure_sample(folder, arguments.pages))
        with contextlib.ExitStack() as stack:
            storages = {
                SAME: stack.enter_context(tempfile.TemporaryDirectory(dir=folder)),
                OTHER: stack.enter_context(tempfile.TemporaryDirectory(dir="/dev/shm")),
                BUCKET: stack.enter_context(S3(folder / "s3")).url,
            }
            print_costs(costs := measure_costs(sample, folder, storages))
        # Only CPU time is charged, so trials may run side by side.
        with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as pool:
            given = run_trial, sample, costs, folder, arguments.cores
            trials = {x: [pool.submit(*given, x, agents) for agents in sizes] for x in SETTINGS}
            for setting, futures in trials.items():
                blobs = f"--blobs in {setting.storage}" if setting.storage else "no --blobs"
                print(f"\nSimulated: {blobs}, --keep {setting.keep}\n{_HEAD}")
                for agents, future in zip(sizes, futures, strict=True):
                    print(row(agents, future.result()), flush=True)


def print_sample(sample: Sample) -> None:
    pages = len(sample.scripts)
    megabytes = sum(path.stat().st_size for path in sample.blobs.values()) / 1e6 / pages
    print(f"Measured on one agent: {pages} pages, {sample.pages_a_second:.2f} a second, ", end="")
    print(f"{megabytes:.1f} MB each")
    for role in sample.start_seconds:
        times = [step.seconds for each in sample.scripts for step in each[role]]
        print(f"  {role!s:<9} {statistics.fmean(times):5.2f} s a task, at most {max(times):.2f} s")


def print_costs(costs: Costs) -> None:
    print("Measured on loopback: ms of the scheduler's core, and of spare cores")
    single = {
        "a call to the master": costs.call,
        "an event from the master": costs.event,
        "a TLS handshake": costs.handshake,
        "a task at the endpoint": costs.task,
        "a result at the endpoint": costs.result,
    }
    for what, seconds in single.items():
        print(f"  {what:<46} {seconds * 1e3:5.2f}")
    transfers = {"an upload": costs.upload, "a download": costs.download}
    transfers |= {f"a copy from {storage}": cost for storage, cost in costs.copies.items()}
    for what, cost in transfers.items():
        print(
            f"  {what:<46} {cost.python * 1e3:5.2f}  {cost.aside_per_byte * 1e9:.2f} a MB",
            flush=True,
        )


def row(agents: int, figures: Figures) -> str:
    browsers = " ".join(f"{each:4.0%}" for each in figures.browsers)
    return (
        f"{agents:6} {figures.pages:8.1f} {browsers:>14} {sum(figures.spent.values()):10.0%} "
        f"{figures.spent_aside:12.0%} {figures.bytes / 1e6:6.0f}  {figures.limit}"
    )


if __name__ == "__main__":
    main()
