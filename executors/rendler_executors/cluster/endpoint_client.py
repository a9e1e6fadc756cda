"""The scheduler's endpoint, as an executor uses it: for blobs, folders, archives and results."""

import contextlib
import itertools
import re
import secrets
from collections.abc import Generator, Iterator
from http import HTTPStatus
from urllib.parse import urlencode

import msgspec
import urllib3

from rendler import __version__
from rendler.archive.replay import Query
from rendler.archive.responses import ArchivedResponse
from rendler.common.errors import PageError, RendlerError
from rendler.common.wording import http_status
from rendler.mesos.wire import explain
from rendler.model.captures import Match
from rendler.net import tls
from rendler.net.static_host import REWRITE
from rendler.net.upstream import Response, UpstreamError
from rendler.store.blobs import name_of, suffix_of
from rendler.store.staging import StagingStore, is_staged
from rendler_executors.cluster.protocol import EndpointInfo, ReplayHeader, token_digest

_CHUNK = 1 << 16
# All four tries must fail within the 30 s for which an executor may be silent.
_CONNECT_SECONDS = 6
_TIMEOUT = urllib3.Timeout(connect=_CONNECT_SECONDS, read=60)
# The token's digest may wait for a master that is away. The scheduler ends an executor that hangs.
_TASK_TIMEOUT = urllib3.Timeout(connect=_CONNECT_SECONDS, read=None)
_RETRIES = urllib3.Retry(total=3, redirect=0, backoff_factor=0.5, raise_on_redirect=False)
_FOLDER_HEADERS = ("Content-Type", "Content-Length", "Location", REWRITE)


class EndpointClient:
    """Its methods raise RendlerError where the scheduler cannot be used."""

    def __init__(self, endpoint: EndpointInfo) -> None:
        """Without a token it generates one, which is valid once the scheduler has `digest`."""
        self.endpoint = endpoint
        token = endpoint.token or secrets.token_urlsafe(32)
        self.digest = token_digest(token)
        self._url = (
            re.sub("^http:", "https:", endpoint.url) if endpoint.certificate else endpoint.url
        )
        self._staging: StagingStore | None = None  # from `check` on
        # A browser swallows the errors of what it loads, so the latest is kept here too.
        self.last_error: str | None = None
        self._pools = urllib3.PoolManager(
            maxsize=8,
            headers={"Authorization": f"Bearer {token}"},
            retries=_RETRIES,
            ssl_context=tls.pinned_to(endpoint.certificate) if endpoint.certificate else None,
            assert_hostname=False if endpoint.certificate else None,
        )

    def check(self) -> None:
        if self.endpoint.version not in ("", __version__):
            raise RendlerError(f"It has Rendler {__version__}, not {self.endpoint.version}.")
        self._fetch("GET", "ping")
        if self.endpoint.staging_url:
            self._staging = StagingStore(self.endpoint.staging_url)
            self._staging.check()

    def put(self, data: bytes, suffix: str) -> str:
        if is_staged(name := name_of(data, suffix)) and self._staging:
            self._staging.put(name, data)
        else:
            self._fetch("PUT", name, data)
        return name

    def get(self, name: str) -> bytes:
        # What comes from an earlier run or an archive is with the scheduler only.
        if not self._staging or (data := self._staging.get(name)) is None:
            data = self._fetch("GET", name)
        if name_of(data, suffix_of(name)) != name:
            raise PageError(f"{name} is damaged.")
        return data

    def url(self, name: str) -> str:
        if self._staging and is_staged(name):
            return self._staging.url_of(name)
        return self._at_endpoint(name)

    def put_result(self, task_id: str, data: bytes) -> str:
        self._fetch("PUT", path := f"results/{task_id}", data)
        return self._at_endpoint(path)

    def task(self, task_id: str) -> bytes:
        return self._fetch("GET", f"orders/{task_id}", timeout=_TASK_TIMEOUT)

    def task_stream(self, executor: str) -> Iterator[bytes]:
        """Until the scheduler stops the executor."""
        with self._request("GET", f"orders/{executor}") as answer:
            if answer.status == HTTPStatus.OK:
                yield from self._body(answer)

    def serve(self, url: str, accept: str = "") -> Response:
        """A URL of one of the scheduler's folders."""
        try:
            answer = self._request("GET", f"folders?{urlencode({'url': url, 'accept': accept})}")
        except RendlerError as error:
            raise UpstreamError("the scheduler does not answer") from error
        headers = [(key, answer.headers[key]) for key in _FOLDER_HEADERS if key in answer.headers]
        return Response(answer.status, headers, self._body(answer))

    def ask(self, query: Query) -> ArchivedResponse | str:
        """One of the scheduler's archives. Only what a page asks for crosses the network."""
        answer = self._request("POST", "replay", msgspec.json.encode(query))
        chunks, start = self._body(answer), b""
        while b"\n" not in start and (chunk := next(chunks, b"")):
            start += chunk
        if answer.status != HTTPStatus.OK:
            raise PageError(f"The scheduler refused a query: {start.decode(errors='replace')}")
        line, _, rest = start.partition(b"\n")
        head = msgspec.json.decode(line, type=ReplayHeader)
        body = (each for each in itertools.chain([rest], chunks) if each)
        if head.match is Match.MISSING:
            list(body)  # Read to its end, the connection can be used again.
            return head.reason
        return ArchivedResponse(head.status, head.headers, body, head.match, head.url)

    def _at_endpoint(self, path: str) -> str:
        return f"{self._url}/{path}"

    def _body(self, answer: urllib3.BaseHTTPResponse) -> Generator[bytes, None, None]:
        try:
            with self._translating_errors():
                yield from answer.stream(_CHUNK)
        except RendlerError as error:
            raise UpstreamError("the connection broke off") from error
        finally:
            answer.close()

    def _fetch(
        self, method: str, path: str, body: bytes | None = None, timeout: urllib3.Timeout = _TIMEOUT
    ) -> bytes:
        answer = self._request(method, path, body, timeout)
        with self._translating_errors():
            data = answer.read()
        if answer.status >= HTTPStatus.MULTIPLE_CHOICES:
            raise PageError(f"The scheduler refused {path}: {data.decode(errors='replace')}")
        return data

    def _request(
        self, method: str, path: str, body: bytes | None = None, timeout: urllib3.Timeout = _TIMEOUT
    ) -> urllib3.BaseHTTPResponse:
        url = self._at_endpoint(path)
        with self._translating_errors():
            answer = self._pools.request(
                method, url, body, timeout=timeout, redirect=False, preload_content=False
            )
        # A folder's rule may give these statuses too.
        if REWRITE not in answer.headers and (
            answer.status == HTTPStatus.UNAUTHORIZED
            or answer.status >= HTTPStatus.INTERNAL_SERVER_ERROR
        ):
            answer.close()
            raise self._unusable(f"it answered {http_status(answer.status)}")
        return answer

    @contextlib.contextmanager
    def _translating_errors(self) -> Iterator[None]:
        try:
            yield
        except urllib3.exceptions.HTTPError as error:
            raise self._unusable(explain(error)) from None

    def _unusable(self, reason: str) -> RendlerError:
        self.last_error = f"It cannot use the scheduler at {self._url}: {reason} (see --advertise)."
        return RendlerError(self.last_error)
