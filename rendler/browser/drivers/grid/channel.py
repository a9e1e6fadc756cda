"""A Grid's messages: the answers of the process in `client.py`, and the events of our proxy."""

import contextlib
import queue
import subprocess
import sys
import threading

import msgspec

_QUIT_SECONDS = 10


class GridChannel:
    def __init__(self, base: str) -> None:
        self._inbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._client = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.client", base],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # With SE_DEBUG, Selenium would log a login's cookies.
            start_new_session=True,  # It must outlive Ctrl-C, to end its session.
        )
        assert self._client.stdin
        self._commands = self._client.stdin
        threading.Thread(target=self._read_answers, daemon=True).start()

    def send(self, message: bytes) -> None:
        try:
            self._commands.write(message + b"\n")
            self._commands.flush()
        except ValueError as error:  # Another thread has closed it.
            raise ConnectionError from error

    def emit(self, event: str, **params: object) -> None:
        """From any thread."""
        self._inbox.put(msgspec.json.encode({"method": event, "params": params}))

    def receive(self, timeout: float) -> bytes:
        try:
            return self._inbox.get(timeout=timeout)
        except queue.Empty:
            raise TimeoutError from None

    def close(self) -> None:
        with contextlib.suppress(BrokenPipeError):
            self._commands.close()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._client.wait(_QUIT_SECONDS)

    def _read_answers(self) -> None:
        assert self._client.stdout
        with self._client.stdout as answers:
            for line in answers:
                self._inbox.put(line)
        self.emit("lost", reason=f"Selenium's client has ended with status {self._client.wait()}.")
