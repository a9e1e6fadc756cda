"""An executor's process, as its parent sees it. The process ends when its input does."""

import os
import signal
import subprocess
import sys

from rendler_executors.host import ENVIRONMENT

STOP_SECONDS = 3


def start_module(*arguments: str, stdin: int, stdout: int) -> subprocess.Popen[bytes]:
    """The first argument is the module's name."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", *arguments],
        stdin=stdin,
        stdout=stdout,
        env={**os.environ, **ENVIRONMENT},
        start_new_session=True,  # so that Ctrl-C reaches only the parent
    )


def how_it_ended(returncode: int) -> str:
    """As a phrase. A negative code is a signal, as in `subprocess`."""
    if returncode < 0:
        return f"died ({signal.strsignal(-returncode)})"
    return f"exited with status {returncode}"
