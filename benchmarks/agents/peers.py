"""The other ends of the scheduler's connections. Another process runs them."""

import http.server
import threading
from collections.abc import Sequence
from pathlib import Path

from benchmarks.sites import Server
from rendler.store.blobs import suffix_of
from rendler_executors.cluster.endpoint_client import EndpointClient
from rendler_executors.cluster.protocol import EndpointInfo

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


def connect(endpoint: EndpointInfo, times: int) -> None:
    for _ in range(times):
        EndpointClient(endpoint).check()


def fetch_tasks(endpoint: EndpointInfo, times: int) -> None:
    client = EndpointClient(endpoint)
    for _ in range(times):
        client.task("0")


def hand_in(endpoint: EndpointInfo, results: Sequence[bytes]) -> None:
    client = EndpointClient(endpoint)
    for each in results:
        client.put_result("0", each)


def upload(endpoint: EndpointInfo, paths: Sequence[Path], length: int = -1) -> list[str]:
    """The files, or only their first bytes."""
    client, names = EndpointClient(endpoint), []
    client.check()
    for number, path in enumerate(paths):
        with path.open("rb") as file:
            data = file.read(length) + str(number).encode()
        names.append(client.put(data, suffix_of(path.name)))
    return names


def download(endpoint: EndpointInfo, names: Sequence[str]) -> None:
    client = EndpointClient(endpoint)
    for name in names:
        client.get(name)
