"""A worker process of the local engine: tasks on standard input, replies on standard output.

Each is one line of JSON. The worker ends when its input does, so it dies with the scheduler.
"""

import contextlib
import json
import os
import queue
import signal
import sys
import threading
from pathlib import Path

import msgspec

from rendler.store.blobs import BlobFolder
from rendler_executors.host import attempt, make_executor
from rendler_executors.messages import Kind, Task


def main(kind: str, run_folder: str, folders: str) -> None:
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # A library's print is no reply.
    signal.signal(signal.SIGTERM, _leave)
    lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_read_input, args=(lines,), daemon=True).start()
    executor = make_executor(Kind(kind), BlobFolder(Path(run_folder)), json.loads(folders))
    decoder = msgspec.json.Decoder(Task)
    with contextlib.closing(executor), contextlib.suppress(BrokenPipeError):
        while True:
            reply = attempt(executor, decoder.decode(lines.get()))
            replies.write(msgspec.json.encode(reply) + b"\n")
            replies.flush()


def _read_input(lines: "queue.SimpleQueue[bytes]") -> None:
    with os.fdopen(os.dup(sys.stdin.fileno()), "rb") as tasks:
        for line in tasks:
            lines.put(line)
    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)


def _leave(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    sys.exit()


if __name__ == "__main__":
    main(*sys.argv[1:])
