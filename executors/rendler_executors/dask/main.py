"""An executor's process on a Dask worker: tasks on standard input, answers to the endpoint.

Its output is an empty line when it is ready, and the reason if it breaks down.
"""

import os
import sys
import threading
import traceback
from pathlib import Path
from queue import SimpleQueue

import msgspec

from rendler_executors.cluster.protocol import StreamedTask
from rendler_executors.cluster.task_runner import TaskRunner
from rendler_executors.messages import Breakdown


def main() -> None:
    output = os.fdopen(os.dup(sys.stdout.fileno()), "wb", buffering=0)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # A library's output must not be read as one.
    runner, tasks, ended = TaskRunner(Path.cwd()), SimpleQueue[StreamedTask](), threading.Event()

    def listen() -> None:
        try:
            for line in sys.stdin.buffer:
                if line.strip() and line.endswith(b"\n"):
                    tasks.put(msgspec.json.decode(line, type=StreamedTask))
        finally:
            ended.set()

    def work() -> None:
        try:
            while True:
                task = tasks.get()
                answer = runner.run(task.task_id, task.data, lambda: None).answer
                if isinstance(answer, Breakdown):
                    output.write(answer.reason.encode(errors="replace"))
                    break
        except Exception:  # noqa: BLE001 - a thread that dies alone would leave its task hanging
            traceback.print_exc()
            os._exit(1)
        ended.set()

    output.write(b"\n")
    for job in (listen, work):
        threading.Thread(target=job, daemon=True).start()
    ended.wait()
    try:
        runner.close()
    finally:
        os._exit(0)


if __name__ == "__main__":
    main()
