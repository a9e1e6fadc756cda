"""Serving a Starlette application with uvicorn, at an address that the user has chosen."""

import asyncio
import socket
import threading
from collections.abc import Callable, Mapping
from urllib.parse import quote

import h11
import uvicorn
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from uvicorn.protocols.http.h11_impl import H11Protocol

from rendler.common.errors import InputError, RendlerError
from rendler.web import urls

SILENCE_SECONDS = 120
_ASCII = bytes(range(128))
_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


class PortError(RendlerError):
    pass


class Response(PlainTextResponse):
    def render(self, content: str | bytes) -> bytes:
        """A file's name may hold bytes that are not UTF-8."""
        return content.encode(errors="replace") if isinstance(content, str) else content


class Server:
    """It runs on a daemon thread, so that Ctrl-C waits for no request."""

    def __init__(self, app: ASGIApp, host: str, port: int, token: str | None) -> None:
        # asyncio turns Nagle's algorithm off only for a socket that names its protocol.
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            listener.bind((host, port))
        except OSError as error:
            listener.close()
            raise PortError(
                f"Cannot listen on {host}:{port}: {error.strerror}. Give another --port or --host."
            ) from None
        host, self.port = listener.getsockname()[:2]
        self.url = f"http://[{host}]:{self.port}/" if ":" in host else f"http://{host}:{self.port}/"
        if not (token or urls.is_loopback(self.url)):
            listener.close()
            raise InputError(f"Other machines can reach {host}, so give a --token too.")
        listener.listen()
        config = uvicorn.Config(
            app,
            http=_Protocol,
            ws="none",
            lifespan="off",
            proxy_headers=False,
            log_config=None,
            log_level="error",  # URLs may hold a token, so requests are not logged.
            timeout_keep_alive=SILENCE_SECONDS,
        )
        self._uvicorn = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._uvicorn.run, args=([listener],), daemon=True)

    def serve_forever(self) -> None:
        self._thread.start()
        try:
            self._thread.join()
        finally:
            self.close()

    def close(self) -> None:
        self._uvicorn.should_exit = True


def guarded(
    app: ASGIApp, refusal: Callable[[Request], Response | None], headers: Mapping[str, str]
) -> ASGIApp:
    """`refusal` may answer in the application's place. An answer's own headers override these."""

    async def guarded_app(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in {**_HEADERS, **headers}.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        await (refusal(Request(scope)) or app)(scope, receive, send_with_headers)

    return guarded_app


def names_loopback(host_header: str) -> bool:
    """A web page can reach loopback under a name of its own that it has pointed there."""
    url = urls.canonical(f"http://{host_header}/")
    return bool(url and urls.is_loopback(url) and not set(host_header) & set("@/\\?#"))


class _Protocol(H11Protocol):
    """h11, since httptools puts no limit on the size of a request's headers."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.app_state = {"socket": transport.get_extra_info("socket")}  # as `request.state`
        self._timer = self.loop.call_later(SILENCE_SECONDS, self._close_if_stalled)

    def data_received(self, data: bytes) -> None:
        self._timer.cancel()
        self._timer = self.loop.call_later(SILENCE_SECONDS, self._close_if_stalled)
        # curl sends a query's UTF-8 as it is, which h11 would refuse.
        if self.conn.their_state is h11.IDLE and data.startswith(b"GET "):
            request_line, newline, rest = data.partition(b"\n")
            data = quote(request_line, _ASCII).encode() + newline + rest
        super().data_received(data)

    def _close_if_stalled(self) -> None:
        """uvicorn's own timeout applies only between two requests."""
        if self.conn.their_state in (h11.IDLE, h11.SEND_BODY):
            self.transport.close()
