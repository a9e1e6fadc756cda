"""A bare client and a clock for the stand-in's own tests. Neither acts unless it is told to."""

import http.client
import json
import select
import socket
from dataclasses import dataclass


def post(address, path, call, headers=None):
    connection = http.client.HTTPConnection(address, timeout=30)
    try:
        headers = {"Content-Type": "application/json"} | (headers or {})
        connection.request(
            "POST", path, call if isinstance(call, str) else json.dumps(call), headers
        )
        answer = connection.getresponse()
        return answer.status, answer.read().decode()
    finally:
        connection.close()


class Subscription:
    """Reads the socket itself, so that it can tell "nothing has come" without waiting."""

    def __init__(self, address, path, call, headers=None):
        host, port = address.split(":")
        self._socket = socket.create_connection((host, int(port)), timeout=30)
        body = json.dumps(call)
        headers = {"Content-Type": "application/json", "Content-Length": len(body)} | (
            headers or {}
        )
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        self._socket.sendall(
            f"POST {path} HTTP/1.1\r\nHost: {address}\r\n{lines}\r\n{body}".encode()
        )
        self._chunks = b""
        while b"\r\n\r\n" not in self._chunks:
            data = self._socket.recv(65536)
            assert data, "The connection closed without an answer"
            self._chunks += data
        head, self._chunks = self._chunks.split(b"\r\n\r\n", 1)
        first, *fields = head.decode().split("\r\n")
        self.status = int(first.split()[1])
        self.headers = dict(field.split(": ", 1) for field in fields)
        self.open = True

    def take(self, wait=0):
        """The events that have come, and last "ended" or "broken" if the stream is over."""
        events = self._whole_events()
        while self.open and select.select([self._socket], [], [], 0 if events else wait)[0]:
            try:
                data = self._socket.recv(65536)
            except ConnectionResetError:
                data = b""
            self._chunks += data
            events += self._whole_events() if data else [self.close("broken")]
        return events

    def _whole_events(self):
        events = []
        while self.open and b"\r\n" in self._chunks:
            line, rest = self._chunks.split(b"\r\n", 1)
            size = int(line, 16)
            if len(rest) < size + 2:
                break
            self._chunks = rest[size + 2 :]
            if not size:
                return [*events, self.close("ended")]
            length, record = rest[:size].split(b"\n", 1)
            assert int(length) == len(record)
            events.append(json.loads(record))
        return events

    def close(self, how="broken"):
        self.open = False
        self._socket.close()
        return {"type": how}


@dataclass(eq=False)
class _Timer:
    due: float
    action: object

    def cancel(self):
        self.action = lambda: None


class ManualClock:
    """Lets a test pass Mesos's real timeouts at once, however busy the machine is."""

    def __init__(self):
        self._now = 0.0
        self._timers = []

    def now(self):
        return self._now

    def later(self, seconds, function, *arguments):
        self._timers.append(_Timer(self._now + seconds, lambda: function(*arguments)))
        return self._timers[-1]

    def advance(self, seconds):
        """To be run on the cluster's loop."""
        end = self._now + seconds
        while due := [timer for timer in self._timers if timer.due <= end]:
            timer = min(due, key=lambda timer: timer.due)
            self._timers.remove(timer)
            self._now = max(self._now, timer.due)
            timer.action()
        self._now = end
