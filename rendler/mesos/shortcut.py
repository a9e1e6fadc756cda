"""A bare connection for acknowledgements, of which a large cluster needs thousands a second."""

import contextlib
import http.client
import ssl
from collections.abc import Mapping
from http import HTTPStatus
from urllib.parse import urlsplit

import msgspec

_SECONDS = 10


class Shortcut:
    """It takes less than half of urllib3's time for a call. It is for one thread."""

    def __init__(self, url: str, headers: Mapping[str, str], tls: ssl.SSLContext | None) -> None:
        scheme, host, self._path, *_ = urlsplit(url)
        self._headers = headers
        self._connection = (
            http.client.HTTPSConnection(host, timeout=_SECONDS, context=tls)
            if scheme == "https"
            else http.client.HTTPConnection(host, timeout=_SECONDS)
        )

    def call(self, call: object) -> bool:
        """False if it may not have been taken. `Client.call` can then try again, and tell why."""
        with contextlib.suppress(OSError, http.client.HTTPException):
            self._connection.request("POST", self._path, msgspec.json.encode(call), self._headers)
            with self._connection.getresponse() as answer:
                if answer.status == HTTPStatus.ACCEPTED:
                    answer.read()
                    return True
        self.close()
        return False

    def close(self) -> None:
        self._connection.close()
