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

    def emit(self, event: str, **params: object) -> None:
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
            response = requests.request(
                verb,
                self._base + path,
                json=params if verb == "POST" else None,
                timeout=(_CONNECT_SECONDS, _SILENCE_SECONDS),
                proxies={"no_proxy": urls.hostname(self._base)},
            )
        except requests.RequestException:
            self._inbox.put(ConnectionError("it does not answer"))
        else:
            self._inbox.put(_message(id, response))


def _message(number: int, response: requests.Response) -> Json | OSError:
    try:
        value = response.json()["value"]
        error = None if response.ok else str(value["error"])
    except (ValueError, LookupError, TypeError):
        return ConnectionError(f"it answers {response.status_code}, and not as WebDriver")
    if not error:
        return {"id": number, "result": {"value": value}}
    reason = str(value.get("message", "")).partition("\n")[0] or error
    is_dead = error in _DEAD or "crashed" in reason
    return ConnectionError(reason) if is_dead else {"id": number, "error": {"message": reason}}
