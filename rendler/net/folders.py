"""Local folders as an upstream, each under a made-up host."""

import functools
import html
import mimetypes
import os
import socket
from collections.abc import Callable, Collection, Generator, Mapping
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from rendler.model.plan import Route
from rendler.net.live import LiveWeb
from rendler.net.upstream import Headers, Request, Response, Upstream, UpstreamError

# Under .localhost a page is a secure context, as it would be on https.
HOST = "rendler.localhost"
_CHUNK = 1 << 16
_INDEXES = ("index.html", "index.htm")
# Python's own table, not the machine's, so that every machine serves a folder alike.
_TYPES = mimetypes.MimeTypes()
_TYPES.add_type("application/xhtml+xml", ".xhtml")
_TYPES.add_type("image/webp", ".webp")
_TYPES.add_type("font/woff", ".woff")
_TYPES.add_type("font/woff2", ".woff2")


class Folders:
    """Responds for the folders' hosts with `serve`, and passes every other request on."""

    def __init__(
        self, hosts: Collection[str], serve: Callable[[str], Response], web: Upstream | None = None
    ) -> None:
        self.hosts, self._serve, self._elsewhere = hosts, serve, web or LiveWeb()

    @classmethod
    def local(cls, folders: Mapping[str, str], elsewhere: Upstream | None = None) -> "Folders":
        """From made-up hosts to folders on this machine."""
        return cls(folders, functools.partial(serve, folders), elsewhere)

    def via(self, route: Route) -> "Folders":
        return Folders(self.hosts, self._serve, LiveWeb(route))

    def respond(self, request: Request) -> Response:
        if urlsplit(request.url).netloc in self.hosts:
            return self._serve(request.url)
        return self._elsewhere.respond(request)

    def connect(self, host: str, port: int) -> socket.socket:
        if host in self.hosts:
            raise UpstreamError("a folder is served over plain http only")
        return self._elsewhere.connect(host, port)


def serve(folders: Mapping[str, str], address: str) -> Response:
    url = urlsplit(address)
    try:
        target = locate(Path(folders[url.netloc]), url.path) if url.netloc in folders else None
        if target is None:
            return _page(404, "Not found")
        if not target.is_dir():
            return _file(target)
        if not url.path.endswith("/"):
            return _page(301, "", [("Location", url._replace(path=url.path + "/").geturl())])
        return _listing(target)
    except OSError:
        return _page(403, "Not readable")


def url_of(host: str, path: str) -> str:
    """Where a path inside the host's folder is served."""
    return f"http://{host}/" + quote(os.fsencode(path), safe="/!$&'()*+,;=@:")


def locate(root: Path, url_path: str) -> Path | None:
    """The file that a static host would serve, or the folder where it has no index."""
    names = [name for name in unquote(url_path, errors="surrogateescape").split("/") if name]
    # Besides `..`, this keeps .git, .env and .ssh from the page's scripts.
    if any(name.startswith(".") and name != ".well-known" for name in names):
        return None
    target = root.joinpath(*names)
    if url_path.endswith("/"):
        candidates = [target / index for index in _INDEXES]
    else:
        candidates = [target, Path(f"{target}.html")]
    # Path's own tests raise on a name that is too long.
    if file := next(filter(os.path.isfile, candidates), None):
        return file
    return target if os.path.isdir(target) else None  # noqa: PTH112


def _file(path: Path) -> Response:
    media_type, coding = _TYPES.guess_type(path.name)
    headers = [
        ("Content-Type", (not coding and media_type) or "application/octet-stream"),
        ("Content-Length", str(path.stat().st_size)),
    ]
    file = path.open("rb")

    def chunks() -> Generator[bytes, None, None]:
        with file:
            while chunk := file.read(_CHUNK):
                yield chunk

    return Response(200, headers, chunks())


def _listing(folder: Path) -> Response:
    names = sorted(
        entry.name + "/" * entry.is_dir()
        for entry in folder.iterdir()
        if not entry.name.startswith(".") and (entry.is_dir() or "htm" in entry.suffix)
    )
    items = "".join(
        f'<li><a href="{quote(name, errors="surrogateescape")}">{html.escape(name)}</a>'
        for name in names
    )
    return _page(200, f"<!doctype html><title>Index</title><ul>{items}</ul>")


def _page(status: int, markup: str, headers: Headers | None = None) -> Response:
    body = markup.encode(errors="replace")
    usual = [("Content-Type", "text/html; charset=utf-8"), ("Content-Length", str(len(body)))]
    return Response(status, [*usual, *(headers or [])], (chunk for chunk in [body]))
