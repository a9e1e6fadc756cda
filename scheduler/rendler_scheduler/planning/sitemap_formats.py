"""The XML that lists a site's pages: sitemaps, their indexes, RSS and Atom. Any may be gzipped.

https://www.sitemaps.org/protocol.html, https://www.rssboard.org/rss-specification, RFC 4287
"""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from lxml import etree

from rendler.common.wording import byte_size

_XML = re.compile(r"\s*<([?!]|([\w-]+:)?\w+(\s|/?>))")  # and not a URL in angle brackets


class SitemapError(ValueError):
    """Its message follows a subject, as in "It is not well-formed XML"."""


class Location(NamedTuple):
    line: int
    text: str
    base: str | None  # from xml:base, or the sitemap's own URL


class Sitemap(NamedTuple):
    is_index: bool  # Its locations are sitemaps, and not pages.
    locations: list[Location]


def unpacked(data: bytes, limit: int) -> bytes:
    if data.startswith(b"\x1f\x8b") and len(data) <= limit:
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limit + 1)
        except (OSError, EOFError, zlib.error):
            raise SitemapError("is a damaged or cut-off gzip file") from None
    if len(data) > limit:
        raise SitemapError(f"is larger than {byte_size(limit)}")
    return data


def is_xml(text: str) -> bool:
    return _XML.match(text) is not None


def parse_sitemap(text: str, url: str | None = None) -> Sitemap:
    # The text is decoded already, whatever encoding it declares.
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, remove_comments=True)
    try:
        root = etree.fromstring(text.lstrip().encode(), parser, base_url=url)
    except etree.XMLSyntaxError as error:
        raise SitemapError(f"is not well-formed XML: {error.msg}") from None
    kind = root.tag.rpartition("}")[2]
    if kind in ("urlset", "sitemapindex"):
        entry = "url" if kind == "urlset" else "sitemap"
        locations = map(_location, root.iterfind(f"{{*}}{entry}/{{*}}loc"))
        return Sitemap(kind == "sitemapindex", list(locations))
    if kind in ("rss", "RDF"):
        return Sitemap(False, list(_rss_links(root)))
    if kind == "feed":
        return Sitemap(False, list(_atom_links(root)))
    raise SitemapError("is neither a sitemap nor an RSS or Atom feed")


def _location(element: etree._Element) -> Location:
    # An entity stays as it is written, so that its URL is not silently cut there.
    return Location(element.sourceline, "".join(element.itertext()).strip(), element.base)


def _rss_links(root: etree._Element) -> Iterator[Location]:
    for item in root.iter("{*}item"):
        namespace = item.tag.removesuffix("item")  # An item may hold Atom's links too.
        link, guid = item.find(f"{namespace}link"), item.find(f"{namespace}guid")
        if link is not None and (location := _location(link)).text:
            yield location
        elif guid is not None and guid.get("isPermaLink", "true").lower() == "true":
            location = _location(guid)
            if location.text.startswith(("http://", "https://")):
                yield location


def _atom_links(root: etree._Element) -> Iterator[Location]:
    for link in root.iterfind("{*}entry/{*}link[@href]"):
        is_page = "html" in (link.get("type") or "html").lower()
        if is_page and link.get("rel", "alternate").rpartition("/")[2] == "alternate":
            yield Location(link.sourceline, link.get("href").strip(), link.base)
