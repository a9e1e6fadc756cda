"""The live web as an upstream."""

import http.client
import socket
import ssl
from collections.abc import Callable, Generator
from urllib.parse import urlsplit

from rendler.auth.login import Login
from rendler.model.plan import Route
from rendler.model.reasons import Explanation, Why
from rendler.net import guard, tls
from rendler.net.upstream import Headers, Request, Response, UpstreamError

# The page's own time limit is kept by whoever uses the proxy. This only frees stranded threads.
_SILENCE_SECONDS = 3600
_CHUNK = 1 << 16
Resolver = Callable[[str], list[str]]


def resolve_name(name: str) -> list[str]:
    return [str(each[4][0]) for each in socket.getaddrinfo(name, None, type=socket.SOCK_STREAM)]


def is_private(host: str) -> bool:
    """Whether it is known here, and has no public address."""
    try:
        return not any(map(guard.is_public, resolve_name(_dns_name(host))))
    except (OSError, UnicodeError):
        return False


def _dns_name(host: str) -> str:
    # RFC 6761, 6.3: browsers take these names for loopback; not every resolver does.
    return "localhost" if host.endswith(".localhost") else host.strip("[]")


class LiveWeb:
    def __init__(
        self,
        route: Route | None = None,
        resolve: Resolver | None = None,
        login: Login | None = None,
    ) -> None:
        """Of the `login` it uses only the proxy's password."""
        self._route, self._resolve = route or Route(), resolve or resolve_name
        authorization = login and login.proxy_authorization
        self._for_proxy = [("Proxy-Authorization", authorization)] if authorization else []

    def respond(self, request: Request) -> Response:
        """On a connection of its own: a reused one can fail through no fault of the server."""
        url, target = urlsplit(request.url), request.url
        host, is_secure = url.hostname or "", url.scheme == "https"
        is_for_proxy = bool(self._route.proxy) and not is_secure  # Otherwise the site reads it.
        if not is_for_proxy:
            target = target[len(f"{url.scheme}://{url.netloc}") :]
        headers = [*request.headers, *(self._for_proxy if is_for_proxy else [])]
        dial = self._secure if is_secure else self._open
        with dial(host, url.port or (443 if is_secure else 80)) as server:
            sender = http.client.HTTPConnection(url.netloc)
            sender.sock = server
            try:
                sender.putrequest(request.method, target, skip_host=True, skip_accept_encoding=True)
                for name, value in [*headers, ("Connection", "close")]:
                    sender.putheader(name, value)
                sender.endheaders(request.body)
                response = sender.getresponse()  # It keeps the socket open until it is closed.
            except (OSError, http.client.HTTPException) as error:
                raise UpstreamError(_explain(error)) from error
        if is_for_proxy and response.status == http.client.PROXY_AUTHENTICATION_REQUIRED:
            response.close()
            raise UpstreamError(Why.PROXY_STATUS(status=response.status))
        return Response(response.status, response.getheaders(), _stream(response))

    def connect(self, host: str, port: int) -> socket.socket:
        server = self._open(host, port)
        if self._route.proxy:
            _ask_for_tunnel(server, f"{host}:{port}", self._for_proxy)
        return server

    def _secure(self, host: str, port: int) -> socket.socket:
        server = self.connect(f"[{host}]" if ":" in host else host, port)
        context = tls.as_client(self._route.authorities, insecure=self._route.insecure)
        try:
            return context.wrap_socket(server, server_hostname=host)
        except ssl.SSLCertVerificationError as error:
            raise UpstreamError(Why.CERTIFICATE(text=error.verify_message.rstrip("."))) from error
        except ssl.SSLError as error:
            raise UpstreamError(Why.NOT_TLS()) from error
        except OSError as error:
            raise UpstreamError(_explain(error)) from error

    def _open(self, host: str, port: int) -> socket.socket:
        """A connection to the host, or to the proxy that leads to it."""
        name = f"[{host.strip('[]')}]" if ":" in host else host
        is_allowed = not {name, f"{name}:{port}"}.isdisjoint(self._route.allowed_hosts)
        public_only = self._route.public_only and not is_allowed
        if not self._route.proxy:
            return _dial(self._addresses(host, public_only), port)
        if public_only:
            try:
                self._addresses(host, True)
            except UpstreamError as error:
                if error.args[0] == Why.PRIVATE_ADDRESS() or not self._route.proxy_resolves:
                    raise
        proxy = urlsplit(f"//{self._route.proxy}")
        try:
            return _dial(self._addresses(proxy.hostname or "", False), proxy.port or 80)
        except UpstreamError as error:
            cause = Explanation.of_error(error)
            raise UpstreamError(Why.PROXY_FAILED(cause, detail=self._route.proxy)) from error

    def _addresses(self, host: str, public_only: bool) -> list[str]:
        """They are checked and then dialled as they are, so that a name cannot change between."""
        try:
            addresses = self._resolve(_dns_name(host))
        except (OSError, UnicodeError) as error:
            raise UpstreamError(_explain(error)) from error
        if public_only and not all(map(guard.is_public, addresses)):
            raise UpstreamError(Why.PRIVATE_ADDRESS())
        return addresses


def _dial(addresses: list[str], port: int) -> socket.socket:
    failure = OSError()
    for address in addresses:
        try:
            server = socket.create_connection((address, port), _SILENCE_SECONDS)
        except OSError as error:
            failure = error
        else:
            server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return server
    raise UpstreamError(_explain(failure)) from failure


def _ask_for_tunnel(proxy: socket.socket, authority: str, headers: Headers) -> None:
    fields = "".join(f"{name}: {value}\r\n" for name, value in [("Host", authority), *headers])
    try:
        proxy.sendall(f"CONNECT {authority} HTTP/1.1\r\n{fields}\r\n".encode())
        with http.client.HTTPResponse(proxy, method="CONNECT") as response:
            response.begin()
    except (OSError, http.client.HTTPException) as error:
        proxy.close()
        raise UpstreamError(Why.PROXY_TUNNEL(_explain(error))) from error
    if response.status != http.client.OK:
        proxy.close()
        raise UpstreamError(Why.PROXY_STATUS(status=response.status))


def _stream(response: http.client.HTTPResponse) -> Generator[bytes, None, None]:
    with response:
        try:
            while chunk := response.read1(_CHUNK):
                yield chunk
        except (OSError, http.client.HTTPException) as error:
            raise UpstreamError(Why.CONNECTION_BROKEN()) from error


def _explain(error: Exception) -> Explanation:
    match error:
        case socket.gaierror() | UnicodeError():
            return Why.UNKNOWN_HOST()
        case ConnectionRefusedError():
            return Why.CONNECTION_REFUSED()
        case ConnectionError():
            return Why.CONNECTION_CLOSED()
        case OSError(strerror=str(reason)):
            return Why.OTHER(text=reason.lower())
    return Why.NOT_HTTP()
