"""A worker process of the local engine: tasks on standard input, replies on standard output.

Each is one line of JSON, after one with the `Sources`. The worker ends when its input does, so it
dies with the scheduler.
"""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import msgspec

from rendler.archive.replay import Archives
from rendler.net.folders import Folders
from rendler.store.blobs import BlobFolder
from rendler_executors.host import attempt, make_executor
from rendler_executors.messages import Kind, Sources, Task


def main(kind: str, run_folder: str) -> None:
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # A library's print is no reply.
    blobs = BlobFolder(Path(run_folder))
    sources = msgspec.json.decode(sys.stdin.buffer.readline(), type=Sources)
    archives = Archives(Path(run_folder), sources.archives)
    folders = Folders.local(sources.folders, spa=sources.spa)
    executor = make_executor(Kind(kind), blobs, folders, archives.ask)

    def work(task: Task) -> None:
        try:
            replies.write(msgspec.json.encode(attempt(executor, task)) + b"\n")
            replies.flush()
        except (OSError, ValueError):
            os._exit(1)  # The scheduler would wait for this reply, but it does notice a death.

    # Tasks run on another thread, so that the end of the input is seen in the middle of one.
    thread, decoder = ThreadPoolExecutor(1), msgspec.json.Decoder(Task)
    for line in sys.stdin.buffer:
        thread.submit(work, decoder.decode(line))
    try:
        executor.close()
    finally:
        os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
