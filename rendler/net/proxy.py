"""The HTTP proxy through which the crawler and the browsers reach everything, loopback too."""

import contextlib
import selectors
import socket
import threading
from collections.abc import Callable, Iterable
from urllib.parse import urlsplit

import h11

from rendler.model.plan import Route
from rendler.model.reasons import Explanation
from rendler.net import tls
from rendler.net.upstream import Headers, Request, Upstream, UpstreamError

_CHUNK = 1 << 16
_TLS_HANDSHAKE = b"\x16"
_MAX_HEAD_BYTES = 1 << 21
# RFC 9110, 7.6.1: these describe one connection and are not forwarded.
_HOP_BY_HOP = frozenset(
    {"connection", "keep-alive", "proxy-connection", "te", "transfer-encoding", "upgrade"}
)


class Proxy:
    """Listens on a free port. It serves one page at a time: see `reset`."""

    def __init__(
        self,
        upstream: Upstream,
        *,
        opens_https: bool = False,
        address: str = "127.0.0.1",
        admits: Callable[[str, Request], bool] = lambda *_: True,
    ) -> None:
        """With `opens_https`, the proxy decrypts tunnels, and passes their requests upstream.

        `admits` is asked about each request, with the address that it comes from.
        """
        self.upstream, self.opens_https, self._admits = upstream, opens_https, admits
        self.insecure, self.authorities = False, ""  # for WebSockets, whose TLS no upstream sees to
        self._listener = socket.create_server((address, 0), backlog=128)
        self._clients: set[socket.socket] = set()
        self._muted: set[socket.socket] = set()
        self._failures: dict[str, Explanation] = {}
        self.port: int = self._listener.getsockname()[1]
        self.url = f"http://{address}:{self.port}"
        threading.Thread(target=self._accept, daemon=True).start()

    def use(self, upstream: Upstream, route: Route, *, opens_https: bool = False) -> None:
        """From now on. It also opens https where the upstream's `route` needs that."""
        self.upstream, self.opens_https = upstream, opens_https or route.opens_https
        self.insecure, self.authorities = route.insecure, route.authorities

    def failure(self, url: str) -> Explanation | None:
        """Why the upstream gave no response for this URL. Clients see only a bare 502."""
        address = urlsplit(url)
        tunnel = f"{address.hostname}:{address.port or 443}"
        is_tunnelled = address.scheme == "https" and not self.opens_https
        return self._failures.get(tunnel if is_tunnelled else url.partition("#")[0])

    def reset(self) -> None:
        """Cut all connections and forget the failures, so that nothing of a page is left."""
        for client in list(self._clients):
            with contextlib.suppress(OSError):
                socket.socket.shutdown(client, socket.SHUT_RDWR)  # beneath any TLS that is in use
        self._failures = {}

    def mute_tunnels(self) -> None:
        """Drop what clients send through those that are open now, such as WebSockets."""
        self._muted = set(self._clients)

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        self.reset()

    def _accept(self) -> None:
        with contextlib.suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                self._clients.add(client)
                threading.Thread(target=self._serve, args=(client,), daemon=True).start()

    def _serve(self, client: socket.socket) -> None:
        peer = _Peer(client)
        with contextlib.suppress(OSError, ValueError, h11.ProtocolError):
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            source = client.getpeername()[0]
            while (request := peer.receive()) and self._admits(source, request):
                if request.method == "CONNECT" and self.opens_https and not peer.origin:
                    peer = self._open(peer, request.url)
                elif request.method == "CONNECT" or peer.upgrade:
                    self._tunnel(peer, request)
                    break
                else:
                    self._forward(peer, request)
                    peer.http.start_next_cycle()
        peer.socket.close()
        self._clients.difference_update([client, peer.socket])

    def _open(self, peer: "_Peer", authority: str) -> "_Peer":
        peer.send(h11.Response(status_code=200, headers=[]))
        if peer.socket.recv(1, socket.MSG_PEEK) != _TLS_HANDSHAKE:  # as with ws://
            return _Peer(peer.socket, f"http://{authority.removesuffix(':80')}")
        secure = tls.as_server().wrap_socket(peer.socket, server_side=True)
        self._clients.add(secure)
        return _Peer(secure, f"https://{authority.removesuffix(':443')}")

    def _forward(self, peer: "_Peer", request: Request) -> None:
        failures = self._failures
        try:
            response = self.upstream.respond(request)
            with contextlib.closing(response.body) as body:
                peer.respond(response.status, response.headers, body, request.method)
        except UpstreamError as error:
            failures[request.url] = Explanation.of_error(error)
            # Where the response has begun, h11 refuses a second one and the connection closes.
            peer.respond(502, [("Content-Length", "0")], [], request.method)

    def _tunnel(self, peer: "_Peer", request: Request) -> None:
        """For CONNECT, or for a WebSocket."""
        failures, url = (
            self._failures,
            urlsplit(request.url if peer.upgrade else f"//{request.url}"),
        )
        host, is_secure = url.hostname or "", url.scheme == "https"
        port = url.port or (443 if is_secure else 80)
        try:
            server = self.upstream.connect(f"[{host}]" if ":" in host else host, port)
        except UpstreamError as error:
            failures[f"{host}:{port}"] = Explanation.of_error(error)
            peer.respond(502, [("Content-Length", "0")], [], request.method)
            return
        if is_secure:
            context = tls.as_client(self.authorities, insecure=self.insecure)
            server = context.wrap_socket(server, server_hostname=host)
        with server:
            if not peer.upgrade:
                peer.send(h11.Response(status_code=200, headers=[]))
            server.sendall(peer.upgrade + peer.http.trailing_data[0])
            _splice(server, peer.socket, lambda source: source in self._muted)


def _splice(a: socket.socket, b: socket.socket, is_muted: Callable[[socket.socket], bool]) -> None:
    with selectors.DefaultSelector() as selector:
        selector.register(a, selectors.EVENT_READ, (a, b))
        selector.register(b, selectors.EVENT_READ, (b, a))
        while True:
            for key, _ in selector.select():
                source, sink = key.data
                if not (data := source.recv(_CHUNK)):
                    return
                if not is_muted(source):
                    sink.sendall(data)


class _Peer:
    """One client connection."""

    def __init__(self, client: socket.socket, origin: str = "") -> None:
        self.socket, self.origin = client, origin  # that of the tunnel which it lies in
        self.upgrade = b""  # the head of a request for a WebSocket
        self.http = h11.Connection(h11.SERVER, max_incomplete_event_size=_MAX_HEAD_BYTES)

    def receive(self) -> Request | None:
        head, body = None, bytearray()
        while True:
            event = self.http.next_event()
            if event is h11.NEED_DATA:
                self.http.receive_data(self.socket.recv(_CHUNK))
            elif isinstance(event, h11.Request):
                head = event
            elif isinstance(event, h11.Data):
                body += event.data
            elif isinstance(event, h11.EndOfMessage) and head:
                raw = head.headers.raw_items()
                headers = [(name.decode(), value.decode("latin-1")) for name, value in raw]
                if any(name == b"transfer-encoding" for name, _ in head.headers):
                    headers.append(("Content-Length", str(len(body))))
                method, url = head.method.decode(), self.origin + head.target.decode()
                if any(name == b"upgrade" for name, _ in head.headers):
                    self.upgrade = _for_the_server(head, url)
                return Request(method, url, _end_to_end(headers), bytes(body))
            else:
                return None

    def respond(self, status: int, headers: Headers, body: Iterable[bytes], method: str) -> None:
        # RFC 9112, 6.3: a transfer coding overrides any stated length.
        if any(name.lower() == "transfer-encoding" for name, _ in headers):
            headers = [header for header in headers if header[0].lower() != "content-length"]
        encoded = [
            (name.encode("latin-1"), b" ".join(value.encode("latin-1").splitlines()).strip())
            for name, value in _end_to_end(headers)
        ]
        self.send(h11.Response(status_code=status, headers=encoded))
        if method != "HEAD" and status not in (204, 304):
            for chunk in body:
                self.send(h11.Data(chunk))
        self.send(h11.EndOfMessage())

    def send(self, event: h11.Event) -> None:
        self.socket.sendall(self.http.send(event) or b"")


def _for_the_server(head: h11.Request, url: str) -> bytes:
    """WebKit asks a proxy for a ws:// URL as for any other, and not through a tunnel."""
    target = urlsplit(url)._replace(scheme="", netloc="").geturl() or "/"
    request = h11.Request(method=head.method, target=target, headers=head.headers.raw_items())
    return h11.Connection(h11.CLIENT).send(request)


def _end_to_end(headers: Headers) -> Headers:
    return [(name, value) for name, value in headers if name.lower() not in _HOP_BY_HOP]
