"""An X server of this process's own, which GTK needs."""

import ctypes
import os
import secrets
import signal
import struct
import subprocess
import sys
from pathlib import Path

_PR_SET_PDEATHSIG = 1


def start_screen() -> None:
    # One entry for any display: its family, then address, number, method and key.
    fields = (b"", b"", b"MIT-MAGIC-COOKIE-1", secrets.token_bytes(16))
    authority = Path("Xauthority").absolute()
    authority.write_bytes(b"\xff\xff" + b"".join(struct.pack(">H", len(x)) + x for x in fields))
    # In a network namespace, Xvfb would pick the desktop's number and replace its socket.
    display = f":{1000 + secrets.randbelow(1_000_000)}"
    flags = ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1920x1080x24", "-dpi", "96"]
    server = subprocess.Popen(
        ["Xvfb", display, *flags, "-auth", str(authority)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        # Killed with our process group, it would leave its socket behind.
        process_group=0,
        preexec_fn=lambda: ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM),
    )
    assert server.stdout
    if not server.stdout.readline():
        sys.exit("Xvfb does not start.")
    os.environ.update(DISPLAY=display, XAUTHORITY=str(authority))
