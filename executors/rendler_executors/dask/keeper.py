"""Runs in a Dask worker's thread, and keeps one executor's process for as long as it is wanted.

A thread cannot be stopped, so the work is done in a process. That ends with its input, which ends
with the scheduler's stream of tasks or with the Dask worker, however either dies.
"""

import contextlib
import os
import signal
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import msgspec

from rendler.common.errors import RendlerError
from rendler.net.upstream import UpstreamError
from rendler_executors.cluster.data import Home
from rendler_executors.cluster.remote import Remote
from rendler_executors.host import ENVIRONMENT

_STOP_SECONDS = 3


def keep(home: bytes, name: str, send_digest: Callable[[str], None]) -> tuple[str, bool]:
    """Why it ended, and whether that is a breakdown of this machine. Dask shows both."""
    remote = Remote(msgspec.json.decode(home, type=Home))
    send_digest(remote.digest)
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", "rendler_executors.dask.process"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**os.environ, **ENVIRONMENT},
        start_new_session=True,
    )
    assert process.stdin
    assert process.stdout
    tasks = process.stdin

    def send(data: bytes) -> None:
        tasks.write(data)
        tasks.flush()

    # Written on another thread, since a process that hangs may not read.
    with contextlib.suppress(BrokenPipeError), process, ThreadPoolExecutor(1) as writer:
        try:
            if process.stdout.readline():
                with contextlib.suppress(RendlerError, UpstreamError):
                    for chunk in remote.orders(name):
                        if process.poll() is not None:
                            break
                        writer.submit(send, chunk)
        finally:
            writer.submit(tasks.close)
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(_STOP_SECONDS)
            process.kill()
        breakdown = process.stdout.read().decode(errors="replace") or remote.trouble
    if breakdown:
        return breakdown, True
    if (status := process.wait()) < 0:
        return f"The executor died ({signal.strsignal(-status)}).", False
    return f"The executor exited with status {status}.", False
