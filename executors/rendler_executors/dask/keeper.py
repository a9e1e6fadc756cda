"""Runs in a Dask worker's thread, and keeps one executor's process for as long as it is wanted.

A thread cannot be stopped, so the work is done in a process. That ends with its input, which ends
with the scheduler's stream of tasks or with the Dask worker, however either dies.
"""

import contextlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import msgspec

from rendler.common.errors import RendlerError
from rendler.net.upstream import UpstreamError
from rendler_executors.cluster.data import Home
from rendler_executors.cluster.remote import Remote
from rendler_executors.process import STOP_SECONDS, ExecutorProcess, how_it_ended


def keep(home: bytes, name: str, send_digest: Callable[[str], None]) -> tuple[str, bool]:
    """Why it ended, and whether that is a breakdown of this machine. Dask shows both."""
    remote = Remote(msgspec.json.decode(home, type=Home))
    send_digest(remote.digest)
    process = ExecutorProcess("rendler_executors.dask.process")
    # Written on another thread, since a process that hangs may not read.
    with process, ThreadPoolExecutor(1) as writer:
        try:
            if process.output.readline():
                with contextlib.suppress(RendlerError, UpstreamError):
                    for chunk in remote.orders(name):
                        if process.poll() is not None:
                            break
                        writer.submit(process.send, chunk)
        finally:
            writer.submit(process.close_input)
            process.kill_after(STOP_SECONDS)
        breakdown = process.output.read().decode(errors="replace") or remote.trouble
    return breakdown or f"The executor {how_it_ended(process.returncode)}.", bool(breakdown)
