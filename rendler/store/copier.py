"""A process that copies blobs from a depot into a run folder, and ends with its input.

S3's client takes milliseconds of Python for each request. On a thread of the scheduler, that would
cost more than serving the pictures itself.
"""

import contextlib
import os
import queue
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import msgspec

from rendler.store.blobs import BlobFolder
from rendler.store.staging import StagingError, StagingStore

_THREADS = 16
_Trouble = tuple[int | None, str] | None  # with an errno, it is the run folder's


class Copier:
    """Each line to the process names blobs. Each line back, in that order, says how it went."""

    def __init__(self, depot: StagingStore, run_folder: Path) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, depot.url, run_folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,  # It has work to do after a Ctrl-C.
        )
        self._copies: deque[Future[None]] = deque()
        self._lock = threading.Lock()
        self._has_ended = False
        threading.Thread(target=self._listen, daemon=True).start()

    @property
    def backlog(self) -> int:
        return len(self._copies)

    def copy(self, names: Sequence[str]) -> Future[None]:
        assert self._process.stdin
        with self._lock:
            if self._has_ended:
                raise _ended()
            self._copies.append(copy := Future[None]())
        with contextlib.suppress(BrokenPipeError):  # The listener tells of that.
            self._process.stdin.write(" ".join(names).encode() + b"\n")
        return copy

    def close(self) -> None:
        assert self._process.stdin
        self._process.stdin.close()
        self._process.wait()

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as lines:
            for line in lines:
                copy = self._copies.popleft()
                match msgspec.json.decode(line):
                    case None:
                        copy.set_result(None)
                    case [None, reason]:
                        copy.set_exception(StagingError(reason))
                    case [number, reason]:
                        copy.set_exception(OSError(number, reason))
        with self._lock:
            self._has_ended = True
        for copy in self._copies:
            copy.set_exception(_ended())


def _ended() -> StagingError:
    return StagingError("The process that copies from --blobs has died.")


def _copy(depot: StagingStore, blobs: BlobFolder, name: str) -> _Trouble:
    try:
        if depot.link(name, blobs.path(name)):
            return None
        if (data := depot.get(name)) is None:
            return None, f"{depot.url_of(name)} is missing."
        blobs.receive(name, [data])
    except ValueError:
        return None, f"{depot.url_of(name)} is damaged."
    except StagingError as error:
        return None, str(error)
    except OSError as error:
        return error.errno, str(error.strerror)
    return None


def _serve(depot: StagingStore, blobs: BlobFolder) -> None:
    batches = queue.SimpleQueue[list[Future[_Trouble]]]()

    def answer() -> None:
        try:
            while True:
                troubles = [each.result() for each in batches.get()]
                trouble = next(filter(None, troubles), None)
                os.write(sys.stdout.fileno(), msgspec.json.encode(trouble) + b"\n")
        finally:
            os._exit(1)

    threading.Thread(target=answer, daemon=True).start()
    pool = ThreadPoolExecutor(_THREADS)
    for line in sys.stdin:
        if line.endswith("\n"):
            batches.put([pool.submit(_copy, depot, blobs, name) for name in line.split()])
    os._exit(0)


if __name__ == "__main__":
    _serve(StagingStore(sys.argv[1]), BlobFolder(Path(sys.argv[2])))
