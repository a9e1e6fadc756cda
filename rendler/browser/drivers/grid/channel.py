"""WebDriver's HTTP requests (https://w3c.github.io/webdriver/) as the messages of a connection."""

import queue
import threading

import msgspec
import requests

from rendler.browser.drivers.connection import Json
from rendler.web import urls

_CONNECT_SECONDS, _SILENCE_SECONDS = 10, 3600
_DEAD = ("invalid session id", "no such window")


class HttpChannel:
    """A command's method is its verb and path, as in `POST /session`."""

    def __init__(self, base: str) -> None:
        self._base = base
        self._inbox: queue.SimpleQueue[Json | OSError] = queue.SimpleQueue()

    def send(self, message: bytes) -> None:
        command = msgspec.json.decode(message)
        threading.Thread(target=self._ask, kwargs=command, daemon=True).start()

    def tell(self, event: str, **params: object) -> None:
        """From any thread."""
        self._inbox.put({"method": event, "params": params})

    def receive(self, timeout: float) -> bytes:
        try:
            message = self._inbox.get(timeout=timeout)
        except queue.Empty:
            raise TimeoutError from None
        if isinstance(message, OSError):
            raise message
        return msgspec.json.encode(message)

    def close(self) -> None:
        pass

    def _ask(self, id: int, method: str, params: Json) -> None:
        verb, path = method.split()
        try:
            answer = requests.request(
                verb,
                self._base + path,
                json=params if verb == "POST" else None,
                timeout=(_CONNECT_SECONDS, _SILENCE_SECONDS),
                proxies={"no_proxy": urls.hostname(self._base)},
            )
        except requests.RequestException:
            self._inbox.put(ConnectionError("it does not answer"))
            return
        try:
            value = answer.json()["value"]
            error = None if answer.ok else str(value["error"])
        except (ValueError, LookupError, TypeError):
            self._inbox.put(
                ConnectionError(f"it answers {answer.status_code}, and not as WebDriver")
            )
            return
        reason = error and (str(value.get("message", "")).partition("\n")[0] or error)
        if reason and (error in _DEAD or "crashed" in reason):
            self._inbox.put(ConnectionError(reason))
        elif reason:
            self._inbox.put({"id": id, "error": {"message": reason}})
        else:
            self._inbox.put({"id": id, "result": {"value": value}})
