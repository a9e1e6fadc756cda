"""--urls and --pairs: a file of URLs, which is a sitemap or has a row for each page."""

import hashlib
import re
from pathlib import Path

from rendler.common.errors import InputError
from rendler.common.limits import MAX_LIST_BYTES
from rendler.common.saved_text import decode, read_bytes
from rendler.web import urls
from rendler_scheduler.planning.list_rows import RowError, parse_url, read_rows
from rendler_scheduler.planning.sitemap_formats import SitemapError, is_xml, parse_sitemap, unpacked

_JSON = re.compile(r"""\s*(\{|\[\s*["'\[\]{])""")


class ListFile:
    """It is read once, since it may be a pipe."""

    def __init__(self, path: Path) -> None:
        self._path = path
        data = read_bytes(path, MAX_LIST_BYTES)
        self.digest = hashlib.sha256(data).hexdigest()
        if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise InputError(f"{path} is a workbook or a ZIP file. Save the list as CSV or text.")
        try:
            self._text = decode(unpacked(data, MAX_LIST_BYTES))
        except SitemapError as error:
            raise InputError(f"{path} {error}.") from None
        self.is_sitemap = is_xml(self._text)

    def urls(self) -> list[str]:
        """Each URL once, in the file's order."""
        return [url for (url,) in self._entries(1)]

    def pairs(self) -> list[tuple[str, str]]:
        """Each (reference, subject) once, in the file's order."""
        if self.is_sitemap:
            raise InputError(f"{self._path} is XML. For a sitemap, use --urls and --against.")
        return [(reference, subject) for reference, subject in self._entries(2)]

    def _entries(self, wanted: int) -> list[tuple[str, ...]]:
        if _JSON.match(self._text):
            raise InputError(
                f"{self._path} is JSON, which is not read. Save it as text, with "
                f"{'a URL' if wanted == 1 else 'two URLs'} on each line."
            )
        try:
            entries = self._sitemap() if self.is_sitemap else list(read_rows(self._text, wanted))
        except RowError as error:
            raise InputError(f"{self._path}, {error}") from None
        except SitemapError as error:
            raise InputError(f"{self._path} {error}.") from None
        if not entries:
            raise InputError(f"{self._path} holds no {'URLs' if wanted == 1 else 'pairs of URLs'}.")
        return list(dict.fromkeys(entries))

    def _sitemap(self) -> list[tuple[str, ...]]:
        is_index, locations = parse_sitemap(self._text)
        if is_index:
            raise SitemapError("is an index of sitemaps. Give one of those that it lists")
        return [
            (parse_url(line, (base and urls.canonical(text, base)) or text),)
            for line, text, base in locations
        ]
