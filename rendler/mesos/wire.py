"""What both APIs share: calls are POSTs of JSON, and events come as a stream of RecordIO."""

import contextlib
import ssl
from collections.abc import Iterable, Iterator, Mapping
from typing import TypeVar

import msgspec
import urllib3
from urllib3 import exceptions

from rendler.common.wording import http_status, shorten

_TIMEOUT = urllib3.Timeout(connect=5, read=10)
_SUBSCRIBE_TIMEOUT = urllib3.Timeout(connect=5, read=60)
_CHUNK = 1 << 16
_MAX_DIGITS = 10
_CONNECTIONS = 8  # that are kept open: one for each thread that makes calls
_Event = TypeVar("_Event")


class WireError(Exception):
    """A call or the stream failed. The message says why, as a phrase."""

    def __init__(self, reason: str, *, is_permanent: bool = False) -> None:
        super().__init__(reason)
        self.is_permanent = is_permanent  # it comes from the settings, so a retry will not help


class RejectedError(WireError):
    def __init__(self, response: urllib3.BaseHTTPResponse) -> None:
        self.status = response.status
        self.location = response.headers.get("Location", "")
        is_markup = "html" in response.headers.get("Content-Type", "")
        self.body = "" if is_markup else response.read(_CHUNK).decode(errors="replace").strip()
        detail = f" ({shorten(self.body, 300)})" * bool(self.body)
        super().__init__(f"it answered {http_status(self.status)}{detail}")
        response.close()


def records(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """RecordIO: each record follows its length in digits and a newline. Chunks end anywhere."""
    buffer = bytearray()
    for chunk in chunks:
        buffer += chunk
        while (digits := buffer.find(b"\n", 0, _MAX_DIGITS + 1)) > 0 and buffer[:digits].isdigit():
            if len(buffer) < (end := digits + 1 + int(buffer[:digits])):
                break
            yield bytes(buffer[digits + 1 : end])
            del buffer[:end]
        else:
            if buffer and (len(buffer) > _MAX_DIGITS or not buffer.isdigit()):
                raise WireError("its answer is not a stream of Mesos events", is_permanent=True)


class Stream:
    """The answer to SUBSCRIBE."""

    def __init__(self, response: urllib3.BaseHTTPResponse) -> None:
        self._response = response
        self.id = response.headers.get("Mesos-Stream-Id", "")

    def events(self, kind: type[_Event]) -> Iterator[_Event]:
        with _explained(), contextlib.closing(self._response):
            for record in records(iter(lambda: self._response.read1(_CHUNK), b"")):
                yield msgspec.json.decode(record, type=kind)

    def allow_silence(self, seconds: float | None) -> None:
        """After this long without a byte, `events` raises."""
        if socket := getattr(self._response.connection, "sock", None):
            socket.settimeout(seconds)

    def disconnect(self) -> None:
        """End `events`, from any thread."""
        with contextlib.suppress(OSError, ValueError, RuntimeError):
            self._response.shutdown()


class Client:
    """Any thread may use it."""

    def __init__(self, headers: Mapping[str, str], tls: ssl.SSLContext | None = None) -> None:
        json = {"Content-Type": "application/json", "Accept": "application/json"}
        self._headers = {**json, **headers}
        self._pools = urllib3.PoolManager(maxsize=_CONNECTIONS, retries=False, ssl_context=tls)

    def probe(self, url: str) -> None:
        """Return if there is any answer at all."""
        with _explained():
            self._pools.request("GET", url, timeout=_TIMEOUT, redirect=False)

    def subscribe(self, url: str, call: object) -> Stream:
        with _explained():
            return Stream(self._post(url, call, {}, _SUBSCRIBE_TIMEOUT))

    def call(
        self, url: str, call: object, stream_id: str = "", seconds: float | None = None
    ) -> bytes:
        headers = {"Mesos-Stream-Id": stream_id} if stream_id else {}
        with _explained():
            return self._post(url, call, headers, seconds or _TIMEOUT).read()

    def _post(
        self, url: str, call: object, headers: Mapping[str, str], timeout: urllib3.Timeout | float
    ) -> urllib3.BaseHTTPResponse:
        response = self._pools.request(
            "POST",
            url,
            body=msgspec.json.encode(call),
            headers={**self._headers, **headers},
            timeout=timeout,
            redirect=False,
            preload_content=False,
        )
        if response.status >= 300:
            raise RejectedError(response)
        return response


def explain(error: BaseException) -> str:
    """Why urllib3 got no answer, as a phrase."""
    match error:
        case exceptions.MaxRetryError(reason=Exception() as cause):
            return explain(cause)
        case exceptions.NameResolutionError():
            return "its name is not known"
        case exceptions.NewConnectionError(__cause__=OSError(strerror=str(reason))):
            return reason.lower()
        case exceptions.TimeoutError() | TimeoutError():
            return "it is silent"
        case exceptions.SSLError(args=[ssl.SSLCertVerificationError() as cause]):
            return f"its certificate is not valid: {cause.verify_message.rstrip('.')}"
        case exceptions.SSLError():
            return "it does not speak https"
    return "the connection broke off"


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (exceptions.HTTPError, OSError) as error:
        is_permanent = isinstance(error, exceptions.NameResolutionError) or any(
            isinstance(each, ssl.SSLError) for each in error.args
        )
        raise WireError(explain(error), is_permanent=is_permanent) from None
    except msgspec.DecodeError as error:
        raise WireError(f"it sent what is no Mesos event: {error}", is_permanent=True) from None
