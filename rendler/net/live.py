"""The live web as an upstream. https is tunnelled, never opened."""

import http.client
import socket
from collections.abc import Generator
from urllib.parse import urlsplit

from rendler.net.upstream import Request, Response, UpstreamError

# The page's own time limit is kept by whoever uses the proxy. This only frees stranded threads.
_SILENCE_SECONDS = 3600
_CHUNK = 1 << 16


class LiveWeb:
    def respond(self, request: Request) -> Response:
        """On a connection of its own: a reused one can fail through no fault of the server."""
        url = urlsplit(request.url)
        with self.connect(url.hostname or "", url.port or 80) as server:
            sender = http.client.HTTPConnection(url.netloc)
            sender.sock = server
            try:
                target = request.url[len(f"{url.scheme}://{url.netloc}") :]
                sender.putrequest(request.method, target, skip_host=True, skip_accept_encoding=True)
                for name, value in [*request.headers, ("Connection", "close")]:
                    sender.putheader(name, value)
                sender.endheaders(request.body)
                answer = sender.getresponse()  # It keeps the socket open until it is closed.
            except (OSError, http.client.HTTPException) as error:
                raise UpstreamError(_explain(error)) from error
        return Response(answer.status, answer.getheaders(), _stream(answer))

    def connect(self, host: str, port: int) -> socket.socket:
        # RFC 6761, 6.3: browsers take these names for loopback; not every resolver does.
        name = "localhost" if host.endswith(".localhost") else host.strip("[]")
        try:
            server = socket.create_connection((name, port), _SILENCE_SECONDS)
        except (OSError, UnicodeError) as error:
            raise UpstreamError(_explain(error)) from error
        server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return server


def _stream(answer: http.client.HTTPResponse) -> Generator[bytes, None, None]:
    with answer:
        try:
            while chunk := answer.read1(_CHUNK):
                yield chunk
        except (OSError, http.client.HTTPException) as error:
            raise UpstreamError("the connection broke off") from error


def _explain(error: Exception) -> str:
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
