"""A digest of each answer that a browser gets, by which a later run knows it again."""

import hashlib
import io
import re
import socket
import threading
from collections.abc import Generator, Iterable
from dataclasses import replace

from rendler import urls
from rendler.model import Answer
from rendler.net.upstream import Request, Response, Upstream

MAX_BYTES = 20_000_000
_MOST_REMEMBERED = 20_000
# Those that a browser or a script acts on. Of the others, many are new each time.
_HEADERS = re.compile(
    r"content-(type|disposition|language|range|security-policy)|location|refresh|link|default-style"
    r"|access-control-.*|cross-origin-.*|x-(frame|content-type)-options|clear-site-data"
    r"|(permissions|feature|referrer|document|integrity)-policy|origin-trial|x-(total|pagination).*"
)


def digest_of(status: int, headers: Iterable[tuple[str, str]], body: bytes, page: str) -> str:
    """`body` is decoded. It is the same if the page's site has moved to another origin."""
    fields: dict[str, list[str]] = {}
    for name, value in headers:
        if _HEADERS.fullmatch(name.lower()):
            fields.setdefault(name.lower(), []).extend(re.split(r"\s*[,\n]\s*", value.strip()))
    head = repr((status, sorted(fields.items()))).replace(urls.origin(page)[:-1], "")
    return hashlib.sha256(head.encode() + body * shows_body(status)).hexdigest()[:20]


def shows_body(status: int) -> bool:
    return status < 300


class Digests:
    """What one browser has been told lately, since it may answer a later page from its cache."""

    def __init__(self) -> None:
        self._answers: dict[str, Answer] = {}  # the longest unused first
        self._lock = threading.Lock()

    def note(self, url: str, answer: Answer) -> None:
        """A URL that has had two answers stays in doubt: a cache may hold either."""
        if (key := urls.canonical(url.partition("#")[0])) is None:
            return
        with self._lock:
            earlier = self._answers.pop(key, answer)
            digests = {earlier.digest, answer.digest} - {Answer.UNSEEN}
            known = earlier if answer.digest == Answer.UNSEEN else answer
            self._answers[key] = known if len(digests) < 2 else Answer(Answer.VARIES)
            if len(self._answers) > _MOST_REMEMBERED:
                del self._answers[next(iter(self._answers))]

    def of(self, url: str) -> Answer:
        with self._lock:
            if (answer := self._answers.pop(key := url.partition("#")[0], None)) is None:
                return Answer(Answer.UNSEEN)
            self._answers[key] = answer
            return answer


class Digesting:
    """An upstream for one page. It does not see into tunnels."""

    def __init__(self, upstream: Upstream, digests: Digests, page: str) -> None:
        self._upstream, self._digests, self._page = upstream, digests, page

    def respond(self, request: Request) -> Response:
        if request.method != "GET":
            self._digests.note(request.url, Answer(Answer.SENT))
            return self._upstream.respond(request)
        response = self._upstream.respond(request)
        if response.status == 304:
            return response
        if not shows_body(response.status):
            self._note(request, response, b"")
            return response
        next(body := self._watched(request, response))
        return replace(response, body=body)

    def connect(self, host: str, port: int) -> socket.socket:
        return self._upstream.connect(host, port)

    def _watched(self, request: Request, response: Response) -> Generator[bytes, None, None]:
        body, is_whole = bytearray(), False
        try:
            yield b""  # From here on, `finally` runs even if no chunk is asked for.
            for chunk in response.body:
                body += chunk[: MAX_BYTES + 1 - len(body)]
                yield chunk
            is_whole = len(body) <= MAX_BYTES
        finally:
            response.body.close()
            self._note(request, response, _decoded(body, response) if is_whole else None)

    def _note(self, request: Request, response: Response, body: bytes | None) -> None:
        if body is None:
            answer = Answer(Answer.UNSEEN)
        else:
            digest = digest_of(response.status, response.headers, body, self._page)
            answer = Answer(digest, any(name.lower() == "origin" for name, _ in request.headers))
        self._digests.note(request.url, answer)


def _decoded(body: bytearray, response: Response) -> bytes | None:
    if not any(name.lower() == "content-encoding" for name, _ in response.headers):
        return bytes(body)
    import urllib3

    headers = urllib3.HTTPHeaderDict(response.headers)
    stream = urllib3.HTTPResponse(io.BytesIO(body), headers, preload_content=False)
    try:
        return None if len(plain := stream.read(MAX_BYTES + 1)) > MAX_BYTES else plain
    except urllib3.exceptions.HTTPError:
        return None
