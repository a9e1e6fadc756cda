"""Real sites from Debian's packages, served on loopback.

They name outside hosts, so run what uses them where there is only loopback: see
docs/performance.md.
"""

import functools
import http.server
import os
import sys
import threading
from pathlib import Path

MANUAL = Path("/usr/share/doc/python3.11/html")


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


class Server(http.server.ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, *_: object) -> None:
        """Browsers hang up on what they no longer need."""


def isolated(module: str, *arguments: str) -> list[str]:
    """A benchmark's command where there is only loopback. It is told so by --isolated."""
    user = [] if os.geteuid() == 0 else ["--map-root-user"]
    shell = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    program = [sys.executable, "-m", module, "--isolated", *arguments]
    return ["unshare", "--net", *user, *shell, *program]


def serve_manual() -> str:
    """The URL of the Python manual, until the process ends."""
    if not MANUAL.is_dir():
        sys.exit("Install the manual first: apt-get install python3.11-doc")
    return serve(MANUAL)


def serve(folder: Path) -> str:
    server = Server(("127.0.0.1", 0), functools.partial(QuietHandler, directory=folder))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/"
