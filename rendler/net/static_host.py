"""What a static host would answer for a folder: its files, its redirects and an app's routes."""

import html
import mimetypes
import os
from collections.abc import Generator, Mapping
from dataclasses import replace
from http import HTTPStatus
from pathlib import Path, PurePosixPath
from urllib.parse import quote, unquote, urlsplit

from rendler.common.errors import InputError
from rendler.net.redirects import Redirect, redirects_of
from rendler.net.upstream import Headers, Response
from rendler.web import urls

# The header of an answer that is not the path's own file. Its value is one of the next two.
REWRITE = "Rendler-Rewrite"
RULE, CATCH_ALL = "rule", "catch-all"
_CHUNK = 1 << 16
_INDEXES = ("index.html", "index.htm")
_HTML = ("text/html", "application/xhtml+xml")
# Python's own table, not the machine's, so that every machine serves a folder alike.
_TYPES = mimetypes.MimeTypes()
_TYPES.add_type("application/xhtml+xml", ".xhtml")
_TYPES.add_type("image/webp", ".webp")
_TYPES.add_type("font/woff", ".woff")
_TYPES.add_type("font/woff2", ".woff2")
# Files of types that the table lacks.
_ASSET_SUFFIXES = (
    *(".ttf", ".otf", ".eot", ".map", ".webm", ".ogg", ".m4a", ".flac", ".md", ".yaml", ".yml"),
    *(".docx", ".xlsx", ".pptx", ".odt", ".ods", ".epub", ".ics", ".rss", ".atom"),
    *(".7z", ".rar", ".dmg", ".pkg", ".msi", ".apk", ".deb", ".rpm", ".iso", ".jar"),
)


def serve(
    folders: Mapping[str, str], address: str, accept: str = "", *, spa: bool = False
) -> Response:
    """`accept` is the request's header. 305 says that the answer is to be fetched at Location."""
    url = urlsplit(address)
    if url.netloc not in folders:
        return _page(404, "Not found")
    root = Path(folders[url.netloc])
    try:
        found = locate(root, url.path)
        has_file = found is not None and not (found.is_dir() and _index_in(found) is None)
        rule = redirects_of(root).match(address)
        if not (rule or has_file):
            rule = _fallback(root, address, spa=spa)
        if rule and (rule.is_forced or not has_file):
            answer = _by_rule(root, address, accept, rule)
            mark = (REWRITE, CATCH_ALL if rule.is_catch_all else RULE)
            return replace(answer, headers=[*answer.headers, mark])
        if found is None:
            return _page(404, "Not found")
        if not found.is_dir():
            return _file(found)
        if not url.path.endswith("/"):
            return _page(301, "", [("Location", url._replace(path=url.path + "/").geturl())])
        return _listing(found)
    except (OSError, InputError):
        return _page(403, "Not readable")


def locate(root: Path, url_path: str) -> Path | None:
    """The file that a static host would serve, or the folder where it has no index."""
    names = [name for name in unquote(url_path, errors="surrogateescape").split("/") if name]
    # Besides `..`, this keeps .git, .env and .ssh from the page's scripts.
    if any(name.startswith(".") and name != ".well-known" for name in names):
        return None
    target = root.joinpath(*names)
    candidates = [target, Path(f"{target}.html")]
    # Path's own tests raise on a name that is too long.
    named = next(filter(os.path.isfile, candidates), None)
    if file := _index_in(target) if url_path.endswith("/") else named:
        return file
    return target if os.path.isdir(target) else None  # noqa: PTH112


def _index_in(folder: Path) -> Path | None:
    return next(filter(os.path.isfile, (folder / name for name in _INDEXES)), None)


def _fallback(root: Path, address: str, *, spa: bool) -> Redirect | None:
    """The page of a single-page app. 200.html is Surge's name for it."""
    names = ("200.html", *(_INDEXES if spa else ()))
    name = next((each for each in names if (root / each).is_file()), None)
    return Redirect(urls.origin(address) + name, 200, is_catch_all=True) if name else None


def _by_rule(root: Path, address: str, accept: str, rule: Redirect) -> Response:
    if rule.status // 100 == 3:
        is_own = urls.host(rule.target) == urls.host(address)
        # A missing image that is sent to the home page must not count as loaded.
        if is_own and _hides_an_asset(_target_file(root, rule), address, accept, rule):
            return _page(404, "Not found")
        return _page(rule.status, "", [("Location", rule.target)])
    if urls.host(rule.target) != urls.host(address):
        status = HTTPStatus.USE_PROXY if rule.status == 200 else rule.status
        return _page(status, "", [("Location", rule.target)])
    file = _target_file(root, rule)
    if file is None or _hides_an_asset(file, address, accept, rule):
        return _page(404 if rule.status == 200 else rule.status, "Not found")
    return replace(_file(file), status=rule.status)


def _target_file(root: Path, rule: Redirect) -> Path | None:
    found = locate(root, urlsplit(rule.target).path)
    return _index_in(found) if found and found.is_dir() else found


def _hides_an_asset(file: Path | None, address: str, accept: str, rule: Redirect) -> bool:
    """Whether a catch-all rule would give a page for a script, an image, data or a download."""
    gives_page = file is None or names_a_page(file.name)
    wants_page = (not accept or _HTML[0] in accept) and names_a_page(urlsplit(address).path)
    return rule.is_catch_all and gives_page and not wants_page


def names_a_page(path: str) -> bool:
    """Unlike /logo.png. A route may have a dot too, as /users/jane.doe has."""
    suffix = PurePosixPath(path).suffix.lower() * (not path.endswith("/"))
    media_type, coding = _TYPES.guess_type(f"file{suffix}")
    return media_type in (None, *_HTML) and not (coding or suffix in _ASSET_SUFFIXES)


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
