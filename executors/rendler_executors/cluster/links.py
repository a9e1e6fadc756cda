"""Checking the links in an executor's result, of which a large cluster sends many thousands."""

import re
from collections.abc import Iterable

from rendler.web import urls

# Most links are plainly canonical, and parsing them all again would be the scheduler's main work.
_PLAIN_HOST = re.compile(r"https?://(?![^/]*xn--)([a-z0-9-]{1,63}\.){1,3}[a-z]{1,30}/")
_PLAIN_REST = re.compile(r"(?!\.|.*/\.)[\w./~-]*(\?[\w.=&~-]+)?", re.ASCII)


def checked_links(links: Iterable[str], page: str) -> tuple[str, ...]:
    """The same as `urls.canonical_links`, for a page's canonical URL."""
    origin = urls.origin(page)

    def check(link: str) -> str | None:
        if link.startswith(origin):
            start = len(origin)
        else:
            start = host.end() if (host := _PLAIN_HOST.match(link)) else 0
        is_plain = start and len(link) <= urls.MAX_LENGTH and _PLAIN_REST.fullmatch(link, start)
        return link if is_plain else urls.canonical(link, page)

    return tuple(dict.fromkeys(filter(None, map(check, links))))
