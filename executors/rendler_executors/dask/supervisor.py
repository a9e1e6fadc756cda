"""Runs in a Dask worker's thread, and supervises one executor's process.

A thread cannot be stopped, so the work is done in a process. The process exits when its input
closes, which happens when the scheduler's stream of tasks ends or the Dask worker dies.
"""

import contextlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from subprocess import PIPE, TimeoutExpired

import msgspec

from rendler.common.errors import RendlerError
from rendler.net.upstream import UpstreamError
from rendler_executors.cluster.endpoint_client import EndpointClient
from rendler_executors.cluster.protocol import EndpointInfo
from rendler_executors.process import STOP_SECONDS, how_it_ended, start_module


def supervise(endpoint: bytes, name: str, send_digest: Callable[[str], None]) -> tuple[str, bool]:
    """Why it ended, and whether that is a breakdown of this machine. Dask shows both."""
    client = EndpointClient(msgspec.json.decode(endpoint, type=EndpointInfo))
    send_digest(client.digest)
    process = start_module("rendler_executors.dask.main", stdin=PIPE, stdout=PIPE)
    tasks, output = process.stdin, process.stdout
    assert tasks
    assert output
    # Written on another thread, since a process that hangs may not read. A broken pipe stays
    # in its future: the output tells of the death.
    with output, ThreadPoolExecutor(1) as writer:
        try:
            if output.readline():
                with contextlib.suppress(RendlerError, UpstreamError):
                    for chunk in client.task_stream(name):
                        if process.poll() is not None:
                            break
                        writer.submit(tasks.write, chunk)
                        writer.submit(tasks.flush)
        finally:
            writer.submit(tasks.close)
            with contextlib.suppress(TimeoutExpired):
                process.wait(STOP_SECONDS)
            process.kill()
            process.wait()
        breakdown = output.read().decode(errors="replace") or client.last_error
    return breakdown or f"The executor {how_it_ended(process.returncode)}.", bool(breakdown)
