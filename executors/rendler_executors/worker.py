"""A worker process of the local engine: tasks and replies on a socket.

Each is one line of JSON, after one with the `Sources`. The worker ends when its input does, so it
dies with the scheduler.
"""

import contextlib
import os
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import msgspec

from rendler.archive.replay import Archives
from rendler.net.folders import Folders
from rendler.store.blobs import BlobFolder
from rendler_executors.host import attempt, make_executor
from rendler_executors.messages import Kind, Sources, Task


def serve(kind: str, run_folder: Path, channel: socket.socket) -> None:
    lines = channel.makefile("rb")
    sources = msgspec.json.decode(lines.readline(), type=Sources)
    archives = Archives(run_folder, sources.archives)
    folders = Folders.local(sources.folders, spa=sources.spa)
    executor = make_executor(Kind(kind), BlobFolder(run_folder), folders, archives.ask)

    def work(task: Task) -> None:
        try:
            channel.sendall(msgspec.json.encode(attempt(executor, task)) + b"\n")
        except (OSError, ValueError):
            os._exit(1)  # The scheduler would wait for this reply, but it does notice a death.

    # Tasks run on another thread, so that the end of the input is seen in the middle of one.
    thread, decoder = ThreadPoolExecutor(1), msgspec.json.Decoder(Task)
    with contextlib.suppress(ConnectionError):
        for line in lines:
            thread.submit(work, decoder.decode(line))
    try:
        executor.close()
    finally:
        os._exit(0)
