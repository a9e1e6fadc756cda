"""The parent of the local engine's workers. It forks them, so that libraries are imported once.

Its standard input is a socket. A request with a socket in it names the kind of a new worker, and is
answered with its process id. One without names a worker, and is answered with its exit status.
"""

import gc
import importlib
import os
import socket
import sys
import traceback
from pathlib import Path

_MODULES = ("worker", "crawl", "render", "reusing.reuse", "compare")


def main(run_folder: str) -> None:
    requests = socket.socket(fileno=os.dup(sys.stdin.fileno()))
    # On macOS, a forked process cannot use the system libraries that its parent has used.
    if sys.platform != "darwin":
        gc.disable()
        for name in _MODULES:
            importlib.import_module(f"rendler_executors.{name}")
        gc.freeze()  # A collection would make each worker copy these objects.
        gc.enable()
    while True:
        request, descriptors, *_ = socket.recv_fds(requests, 64, 1)
        if not request:
            os._exit(0)
        if not descriptors:
            answer = os.waitstatus_to_exitcode(os.waitpid(int(request), 0)[1])
        elif answer := os.fork():
            os.close(descriptors[0])
        else:
            requests.close()
            _become_worker(request.decode(), Path(run_folder), descriptors[0])
        requests.sendall(b"%d" % answer)


def _become_worker(kind: str, run_folder: Path, descriptor: int) -> None:
    try:
        from rendler_executors import worker

        os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
        worker.serve(kind, run_folder, socket.socket(fileno=descriptor))
    except BaseException:  # noqa: BLE001 - it must not go on as a second launcher
        traceback.print_exc()
    os._exit(1)


if __name__ == "__main__":
    main(*sys.argv[1:])
