"""--sitemap: the pages that a site lists for search engines (https://www.sitemaps.org/)."""

import contextlib
import re
import zlib
from collections import deque
from collections.abc import Callable

from lxml import etree

from rendler import urls
from rendler.errors import PageError
from rendler.wording import byte_size

MAX_BYTES = 100_000_000  # twice what the protocol allows
MAX_SITEMAPS = 5000
# Gives where the redirects end and the body, up to one byte past a limit. Raises PageError.
Download = Callable[[str, int], tuple[str, bytes]]


def read_sitemaps(origin: str, download: Download) -> tuple[list[str], list[str]]:
    """The pages, and notes on what could not be read."""
    pages: list[str] = []
    notes: list[str] = []
    queue = deque(_first_sitemaps(origin, download))
    seen = set(queue)
    for _ in range(MAX_SITEMAPS):
        if not queue:
            break
        url = queue.popleft()
        try:
            found, sitemaps = _parse(*download(url, MAX_BYTES))
        except PageError as error:
            notes.append(f"The sitemap {url} is left out. {error}")
            continue
        pages += found
        queue += (each for each in sitemaps if each not in seen)
        seen.update(sitemaps)
    if queue:
        notes.append(f"Only the first {MAX_SITEMAPS:,} sitemaps were read.")
    return pages, notes


def _first_sitemaps(origin: str, download: Download) -> tuple[str, ...]:
    """Those that robots.txt names, or else the one at the usual place."""
    rules = ""
    with contextlib.suppress(PageError):
        rules = download(f"{origin}robots.txt", MAX_BYTES)[1].decode("utf-8-sig", "replace")
    named = re.findall(r"(?im)^[ \t]*sitemap[ \t]*:[ \t]*(\S+)", rules)
    return urls.canonical_links(named, origin) or (f"{origin}sitemap.xml",)


def _parse(url: str, data: bytes) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Its pages, and the sitemaps that it is an index of."""
    if data.startswith(b"\x1f\x8b"):
        try:
            data = zlib.decompressobj(wbits=31).decompress(data, MAX_BYTES + 1)
        except zlib.error:
            raise PageError("Its gzip data is damaged.") from None
    if len(data) > MAX_BYTES:
        raise PageError(f"It is larger than {byte_size(MAX_BYTES)}.")
    data = data.removeprefix(b"\xef\xbb\xbf").lstrip()
    if data.startswith(b"http"):
        return urls.canonical_links(data.decode(errors="replace").splitlines()), ()
    try:
        root = etree.fromstring(data, etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise PageError(f"It is not well-formed XML: {error.msg}.") from None
    if etree.QName(root).localname not in ("urlset", "sitemapindex"):
        raise PageError("It is not a sitemap.")

    def locations(path: str) -> tuple[str, ...]:
        return urls.canonical_links((each.text for each in root.iterfind(path) if each.text), url)

    return locations("{*}url/{*}loc"), locations("{*}sitemap/{*}loc")
