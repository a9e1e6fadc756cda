"""What the crawler reads from a page's HTML."""

import itertools
import re
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, replace
from urllib.parse import quote

from bs4 import BeautifulSoup, Tag, UnicodeDammit, UnusualUsageWarning
from bs4.filter import SoupStrainer

from rendler.common import limits
from rendler.common.wording import shorten
from rendler.model.captures import MAX_TITLE
from rendler.model.reasons import Explanation, Why
from rendler.web import urls
from rendler.web.account_links import LOG_OUT, is_command_to_harm, is_label_of_login

# With scripts on, what stands in these is no part of the document.
_INERT = ["noscript", "template"]
_WANTED = SoupStrainer(["a", "area", "base", "input", "meta", "title", *_INERT])
_METHODS = {"data-method", "data-turbo-method"}
_REFRESH = re.compile(r"""\s*(\d*)[\d.]*\s*[;,\s]\s*(?:url\s*=\s*)?['"]?([^'"]+)""", re.IGNORECASE)
_NON_ASCII = re.compile(r"[^\x00-\x7f]+")
_TAG = re.compile(rb"<[a-zA-Z]")
_HREF = re.compile(rb"""(?i)<a\s[^<>]*?href\s*=\s*["']?([^"'#\s<>]*)""")
_REFRESH_SECONDS = 2  # A page that stays longer is meant to be seen.

warnings.filterwarnings("ignore", category=UnusualUsageWarning)


@dataclass(frozen=True)
class Markup:
    title: str
    links: tuple[str, ...]
    refresh: str | None  # where a <meta> sends the browser at once
    login_links: tuple[str, ...] = ()  # by their text, as are the next
    destructive: tuple[str, ...] = ()
    has_login_form: bool = False


def excess(html: bytes) -> Explanation | None:
    """Why it is too much for one page. Counting takes a moment, and parsing minutes."""
    if html.count(b"<") <= min(limits.MAX_LINKS, limits.MAX_ELEMENTS):
        return None
    if next(itertools.islice(_TAG.finditer(html), limits.MAX_ELEMENTS, None), None):
        return Why.TOO_MANY(limit=limits.MAX_ELEMENTS, things="elements")
    if len(set(_HREF.findall(html))) > limits.MAX_LINKS:
        return Why.TOO_MANY(limit=limits.MAX_LINKS, things="links")
    return None


def read_markup(html: bytes, charset: str | None, url: str, *, logged_in: bool = False) -> Markup:
    """`url` is where the page was found, after redirects."""
    text = UnicodeDammit(html, [charset] if charset else [], is_html=True)
    soup = BeautifulSoup(text.unicode_markup or "", "lxml", parse_only=_WANTED)
    for inert in soup.find_all(_INERT):
        inert.extract()
    if base := soup.find("base", href=True):
        url = urls.canonical(str(base["href"]), url) or url
    hrefs = (str(link["href"]) for link in soup.find_all(["a", "area"], href=True))
    encoding = text.original_encoding or "utf-8"
    links = urls.page_links((_with_query_in(encoding, href) for href in hrefs), url)
    title = " ".join(soup.title.get_text().split()) if soup.title else ""
    labels = [(each, _label(each)) for each in soup.find_all("a", href=True)]
    to_login = _targets((each for each, label in labels if is_label_of_login(label)), url)
    markup = Markup(shorten(title, MAX_TITLE), links, _refresh(soup, url), to_login)
    if not logged_in:
        return markup
    # With data-method, a script sends the command, and the address itself only shows the thing.
    harmful = (each for each, label in labels if is_command_to_harm(label))
    destructive = _targets((each for each in harmful if not _METHODS & set(each.attrs)), url)
    passwords = soup.find_all("input", type=re.compile(r"(?i)^password$"))
    offers_logout = re.search(LOG_OUT, text.unicode_markup or "", re.IGNORECASE)
    has_form = len(passwords) == 1 and not offers_logout
    return replace(markup, destructive=destructive, has_login_form=has_form)


def _targets(anchors: Iterable[Tag], url: str) -> tuple[str, ...]:
    hrefs = (str(each["href"]) for each in anchors)
    return urls.canonical_links((href for href in hrefs if not href.startswith("#")), url)


def _label(anchor: Tag) -> str:
    return anchor.get_text(" ").strip() or str(anchor.get("aria-label") or anchor.get("title", ""))


def _with_query_in(encoding: str, href: str) -> str:
    """A query is sent in the page's own encoding: https://url.spec.whatwg.org/#query-state"""
    if href.isascii() or encoding.startswith("utf"):
        return href
    path, mark, query = href.partition("?")
    query = _NON_ASCII.sub(lambda run: quote(run[0].encode(encoding, "xmlcharrefreplace")), query)
    return path + mark + query


def _refresh(soup: BeautifulSoup, url: str) -> str | None:
    meta = soup.find("meta", {"http-equiv": re.compile(r"(?i)^refresh$"), "content": True})
    found = _REFRESH.match(str(meta["content"])) if meta else None
    is_prompt = found and float(found[1] or 0) <= _REFRESH_SECONDS
    return urls.canonical(found[2], url) if found and is_prompt else None
