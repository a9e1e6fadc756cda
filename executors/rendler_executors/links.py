"""The title and links in a page's HTML."""

import warnings

from bs4 import BeautifulSoup, UnusualUsageWarning
from bs4.filter import SoupStrainer

from rendler import urls
from rendler.model import MAX_TITLE
from rendler.wording import shorten

_WANTED = SoupStrainer(["a", "area", "base", "title"])

warnings.filterwarnings("ignore", category=UnusualUsageWarning)


def title_and_links(html: bytes, charset: str | None, url: str) -> tuple[str, tuple[str, ...]]:
    """`url` is where the page was found, after redirects."""
    soup = BeautifulSoup(html, "lxml", parse_only=_WANTED, from_encoding=charset)
    if base := soup.find("base", href=True):
        url = urls.canonical(str(base["href"]), url) or url
    hrefs = (str(link["href"]) for link in soup.find_all(["a", "area"], href=True))
    title = " ".join(soup.title.get_text().split()) if soup.title else ""
    return shorten(title, MAX_TITLE), urls.canonical_links(hrefs, url)
