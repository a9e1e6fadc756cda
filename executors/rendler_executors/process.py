"""An executor's process, as its parent sees it. The process ends when its input does."""

import contextlib
import os
import signal
import subprocess
import sys

from rendler_executors.host import ENVIRONMENT

STOP_SECONDS = 3


class ExecutorProcess(subprocess.Popen[bytes]):
    def __init__(self, module: str) -> None:
        super().__init__(
            [sys.executable, "-P", "-m", module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **ENVIRONMENT},
            start_new_session=True,  # so that Ctrl-C reaches only the parent
        )
        assert self.stdin
        assert self.stdout
        self._input, self.output = self.stdin, self.stdout

    def send(self, data: bytes) -> None:
        with contextlib.suppress(BrokenPipeError):  # Whoever reads the output finds it dead.
            self._input.write(data)
            self._input.flush()

    def close_input(self) -> None:
        with contextlib.suppress(BrokenPipeError):
            self._input.close()

    def kill_after(self, seconds: float) -> None:
        """Unless it ends by itself in that time."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.wait(seconds)
        self.kill()
        self.wait()


def how_it_ended(returncode: int) -> str:
    """As a phrase. A negative code is a signal, as in `subprocess`."""
    if returncode < 0:
        return f"died ({signal.strsignal(-returncode)})"
    return f"exited with status {returncode}"
