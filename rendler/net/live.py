"""The live web as an upstream. https is tunnelled, never opened."""

import socket
from collections.abc import Generator

import urllib3
from urllib3.util import SKIP_HEADER

from rendler.net.upstream import Request, Response, UpstreamError

# The page's own time limit is kept by whoever uses the proxy. This only frees stranded threads.
_SILENCE_SECONDS = 600
_CHUNK = 1 << 16
# Servers close idle connections at any moment, so a safe request is sent again once.
_RETRY = urllib3.Retry(
    total=1, connect=False, redirect=False, respect_retry_after_header=False, other=0
)


class LiveWeb:
    def __init__(self) -> None:
        self._pools = urllib3.PoolManager(num_pools=32, maxsize=8, timeout=_SILENCE_SECONDS)

    def respond(self, request: Request) -> Response:
        headers = urllib3.HTTPHeaderDict(request.headers)
        for name in ("Accept-Encoding", "User-Agent"):
            headers.setdefault(name, SKIP_HEADER)
        _, _, authority, path = request.url.split("/", 3)
        try:
            address = urllib3.util.parse_url(f"//{authority}")
            pool = self._pools.connection_from_host(_dialled(address.host or ""), address.port)
            answer = pool.urlopen(
                request.method,
                f"/{path}",
                body=request.body or None,
                headers=headers,
                retries=_RETRY,
                redirect=False,
                preload_content=False,
                decode_content=False,
            )
        except urllib3.exceptions.HTTPError as error:
            raise UpstreamError(_explain(error)) from error
        return Response(answer.status, list(answer.headers.iteritems()), _stream(answer))

    def connect(self, host: str, port: int) -> socket.socket:
        try:
            return socket.create_connection((_dialled(host).strip("[]"), port), _SILENCE_SECONDS)
        except (OSError, UnicodeError) as error:
            raise UpstreamError(_explain(error)) from error


def _dialled(host: str) -> str:
    # RFC 6761, 6.3: browsers take these names for loopback; not every resolver does.
    return "localhost" if host.endswith(".localhost") else host


def _stream(answer: urllib3.BaseHTTPResponse) -> Generator[bytes, None, None]:
    try:
        while chunk := answer.read1(_CHUNK):
            yield chunk
        answer.release_conn()
    except urllib3.exceptions.HTTPError as error:
        raise UpstreamError("the connection broke off") from error
    finally:
        answer.close()


def _explain(error: BaseException) -> str:
    while cause := error.__cause__ or error.__context__:
        error = cause
    match error:
        case socket.gaierror() | UnicodeError():
            return "the host name is not known"
        case ConnectionRefusedError():
            return "the connection was refused"
        case ConnectionError():
            return "the server closed the connection without an answer"
        case OSError(strerror=str(reason)):
            return reason.lower()
    return "the answer is not HTTP"
