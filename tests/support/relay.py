"""A TCP relay on loopback that records what passes, as someone who listens to a network would."""

import base64
import contextlib
import re
import socket
import socketserver
import threading


class _Handler(socketserver.BaseRequestHandler):
    def handle(self):
        with contextlib.suppress(OSError), socket.create_connection(self.server.target) as onward:
            self.server.connections += 1
            back = threading.Thread(target=self._copy, args=(onward, self.request), daemon=True)
            back.start()
            self._copy(self.request, onward)
            back.join()

    def _copy(self, source, sink):
        self.server.streams.append(stream := bytearray())
        with contextlib.suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while chunk := source.recv(1 << 16):
                stream += chunk
                sink.sendall(chunk)
        with contextlib.suppress(OSError):
            sink.shutdown(socket.SHUT_WR)


class Relay(socketserver.ThreadingTCPServer):
    daemon_threads, request_queue_size = True, 128

    def __init__(self, target, at=("127.0.0.1", 0)):
        super().__init__(at, _Handler)
        host, port = target.split(":")
        self.target, self.streams, self.connections = (host, int(port)), [], 0
        self.address = "{}:{}".format(*self.server_address)
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def heard(self):
        """The bytes, and what they hold in base64, as Mesos's JSON has its data."""
        recorded = b"\n".join(self.streams)
        encoded = re.findall(rb'"data": ?"([A-Za-z0-9+/=]+)"', recorded)
        return b"\n".join([recorded, *map(base64.b64decode, encoded)])
