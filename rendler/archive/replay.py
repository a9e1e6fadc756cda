"""An archive as the proxy's upstream. It has no way to the network."""

import contextlib
import html
import re
import socket
import threading
from collections.abc import Callable, Iterable
from email.utils import parsedate_to_datetime
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from rendler.archive.index import Index
from rendler.archive.responses import ArchivedResponse
from rendler.model.captures import Match, Resource, Visit
from rendler.model.plan import ArchiveFiles
from rendler.model.reasons import Why
from rendler.net.upstream import Headers, Request, Response, UpstreamError, header_value
from rendler.web import urls

_MOST_RESOURCES = 20_000
# These would send the browser elsewhere, or outlast the page.
_DROPPED = frozenset(
    {"alt-svc", "clear-site-data", "nel", "public-key-pins", "report-to", "reporting-endpoints"}
    | {"strict-transport-security", "www-authenticate", "proxy-authenticate"}
)
_EXPIRES = re.compile(r";\s*expires=([^;]*)", re.IGNORECASE)
_NOT_FOUND = """<!doctype html><meta charset="utf-8"><title>Archived Page Not Found</title>
<body style="font: 16px sans-serif; margin: 2em"><h1>Archived Page Not Found</h1><p>{}</p>"""


class Query(Struct, frozen=True):
    index: str
    method: str
    url: str
    body: bytes
    at: float
    page_id: str | None
    range: str = ""  # the header


Ask = Callable[[Query], ArchivedResponse | str]  # A string says why there is no response.


class Archives:
    """A run's archives on this machine. Each is opened when it is first asked."""

    def __init__(self, run_folder: Path, archives: Iterable[ArchiveFiles]) -> None:
        self._folder = run_folder
        self._paths = {each.index: list(map(Path, each.paths)) for each in archives}
        self._open: dict[str, Index] = {}
        self._lock = threading.Lock()

    def index(self, name: str) -> Index:
        with self._lock:
            if name not in self._open:
                self._open[name] = Index(self._folder / name, self._paths[name])
            return self._open[name]

    def ask(self, query: Query) -> ArchivedResponse | str:
        index = self.index(query.index)
        found = index.lookup(
            query.method,
            query.url,
            query.body,
            at=query.at,
            page_id=query.page_id,
            wanted_range=query.range,
        )
        return found or index.explain_missing(query.url) or Why.NOT_ARCHIVED

    def close(self) -> None:
        for index in self._open.values():
            index.close()


class Replayer:
    """For one load of one page. It records how each request matched the archive."""

    def __init__(self, ask: Ask, visit: Visit) -> None:
        self._ask, self._visit = ask, visit
        self._resources: dict[str, Resource] = {}
        self.trouble: Exception | None = None  # A browser would take it for a missing resource.

    def respond(self, request: Request) -> Response:
        visit, url = self._visit, urls.canonical(request.url) or request.url
        query = Query(
            visit.index,
            request.method,
            request.url,
            request.body,
            visit.time,
            visit.page_id,
            header_value(request.headers, "range"),
        )
        try:
            found = self._ask(query)
        except Exception as error:
            self.trouble = error
            raise UpstreamError("the archive cannot be read") from error
        if isinstance(found, ArchivedResponse):
            location = header_value(found.headers, "location") if found.status // 100 == 3 else ""
            target = urls.canonical(location, url) if location else None
            served = found.url if found.match is Match.LOOSE else None
            self._record(
                Resource(url, "other", found.status, None, found.match, target, served=served)
            )
            return Response(found.status, [*self._replayable(found.headers)], found.body)
        if request.method == "OPTIONS":  # Few crawlers store CORS preflight requests.
            return Response(204, _cors_headers(request), (chunk for chunk in [b""]))
        if url in visit.unanswered:
            self._record(Resource(url, "other", None, "the crawl got no answer", Match.MISSING))
            raise UpstreamError(Why.REQUEST_UNANSWERED())
        self._record(Resource(url, "other", 404, found, Match.MISSING))
        page = _NOT_FOUND.format(html.escape(f"{url}: {found}.")).encode()
        headers = [("Content-Type", "text/html"), ("Content-Length", str(len(page)))]
        return Response(404, headers + _cors_headers(request), (chunk for chunk in [page]))

    def connect(self, host: str, port: int) -> socket.socket:
        raise UpstreamError("an archive holds no connections")

    def annotate(self, seen: Iterable[Resource]) -> tuple[Resource, ...]:
        """What the browser saw, with how it matched the archive; then what only the proxy saw."""
        recorded, resources = dict(self._resources), []
        for each in seen:
            if known := recorded.pop(each.url, None):
                each = replace(known, type=each.type, error=known.error or each.error)
            resources.append(each)
        return (*resources, *(x for x in recorded.values() if urls.path(x.url) != "/favicon.ico"))

    def missing_urls(self) -> list[str]:
        return [url for url, each in list(self._resources.items()) if each.match is Match.MISSING]

    def _record(self, resource: Resource) -> None:
        """Of several requests for one URL, such as POSTs, the worst match counts."""
        known = self._resources.get(resource.url)
        is_room = len(self._resources) < _MOST_RESOURCES and urls.canonical(resource.url)
        if is_room and (not known or known.match is Match.EXACT or resource.match is Match.MISSING):
            self._resources[resource.url] = resource

    def _replayable(self, headers: Headers) -> Iterable[tuple[str, str]]:
        for name, value in headers:
            if name.lower() == "set-cookie":
                value = _EXPIRES.sub(self._without_future_expiry, value)
            if name.lower() not in _DROPPED:
                yield name, value

    def _without_future_expiry(self, expiry: re.Match[str]) -> str:
        """Drop an expiry that was in the future at the crawl. By the real clock it has passed."""
        with contextlib.suppress(ValueError, OverflowError):
            if parsedate_to_datetime(expiry[1].replace("-", " ")).timestamp() > self._visit.time:
                return ""
        return expiry[0]


def _cors_headers(request: Request) -> Headers:
    """So that a page's own script sees the status, and not an error of CORS."""
    asked = {name.lower(): value for name, value in request.headers}
    return [
        ("Access-Control-Allow-Origin", asked.get("origin", "*")),
        ("Access-Control-Allow-Credentials", "true"),
        ("Access-Control-Allow-Methods", asked.get("access-control-request-method", "GET")),
        ("Access-Control-Allow-Headers", asked.get("access-control-request-headers", "*")),
    ]
