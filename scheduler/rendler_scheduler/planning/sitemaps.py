"""--sitemap: the pages that a site lists for search engines (https://www.sitemaps.org/)."""

import contextlib
import re
from collections import deque
from collections.abc import Callable

from rendler.common.errors import PageError
from rendler.common.saved_text import decode
from rendler.web import urls
from rendler_scheduler.planning.sitemap_formats import SitemapError, parse_sitemap, unpacked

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
    try:
        text = decode(unpacked(data, MAX_BYTES))
        if re.match(r"(?i)\s*https?://", text):
            return urls.canonical_links(text.splitlines()), ()
        is_index, locations = parse_sitemap(text, url)
    except SitemapError as error:
        raise PageError(f"It {error}.") from None
    links = (urls.canonical(each.text, each.base) for each in locations if each.text)
    found = tuple(dict.fromkeys(filter(None, links)))
    return ((), found) if is_index else (found, ())
