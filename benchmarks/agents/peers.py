"""The other ends of the scheduler's connections. Another process runs them."""

import http.server
import threading
from collections.abc import Sequence
from pathlib import Path

from benchmarks.sites import Server
from rendler.store.blobs import suffix_of
from rendler_executors.cluster.data import Home
from rendler_executors.cluster.remote import Remote

HEARTBEATS = 5000


class _Master(http.server.BaseHTTPRequestHandler):
    """It takes any call, and answers a subscription with many heartbeats."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        call = self.rfile.read(int(self.headers["Content-Length"]))
        if b"SUBSCRIBE" in call:
            self.send_response(200)
            self.send_header("Transfer-Encoding", "chunked")
            self.end_headers()
            record = b'20\n{"type":"HEARTBEAT"}'
            self.wfile.write(b"%x\r\n%b\r\n" % (len(record), record) * HEARTBEATS + b"0\r\n\r\n")
        else:
            self.send_response(202)
            self.send_header("Content-Length", "0")
            self.end_headers()

    def log_message(self, *_: object) -> None:
        pass


def start_master() -> str:
    server = Server(("127.0.0.1", 0), _Master)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/"


def connect(home: Home, times: int) -> None:
    for _ in range(times):
        Remote(home).check()


def fetch_tasks(home: Home, times: int) -> None:
    remote = Remote(home)
    for _ in range(times):
        remote.task("0")


def hand_in(home: Home, results: Sequence[bytes]) -> None:
    remote = Remote(home)
    for each in results:
        remote.put_result("0", each)


def upload(home: Home, paths: Sequence[Path], length: int = -1) -> list[str]:
    """The files, or only their first bytes."""
    remote, names = Remote(home), []
    remote.check()
    for number, path in enumerate(paths):
        with path.open("rb") as file:
            data = file.read(length) + str(number).encode()
        names.append(remote.put(data, suffix_of(path.name)))
    return names


def download(home: Home, names: Sequence[str]) -> None:
    remote = Remote(home)
    for name in names:
        remote.get(name)
