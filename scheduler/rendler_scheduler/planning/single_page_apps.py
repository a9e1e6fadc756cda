"""Telling when a run of a folder lacks --spa."""

from collections.abc import Iterable
from pathlib import Path
from urllib.parse import urlsplit

from rendler.common.errors import InputError
from rendler.common.saved_text import read_text
from rendler.model.plan import Plan
from rendler.net.static_host import names_a_page
from rendler.web import urls

_MOST_TEXT = 200  # characters, as of a menu and "Loading…"


def unrouted_app(plan: Plan, absent: Iterable[str]) -> str | None:
    """The folder of an app that may have routes for these URLs, which have answered 404."""
    if plan.spa or not plan.folders:
        return None
    hosts = {urls.host(url) for url in absent if _is_like_a_route(urlsplit(url).path)}
    folders = (folder for host, folder in plan.folders.items() if host in hosts)
    return next((each for each in folders if _is_filled_by_scripts(Path(each, "index.html"))), None)


def _is_like_a_route(path: str) -> bool:
    return names_a_page(path) and not path.endswith((".html", ".htm"))


def _is_filled_by_scripts(page: Path) -> bool:
    from bs4 import BeautifulSoup

    try:
        soup = BeautifulSoup(read_text(page), "lxml")
    except InputError:
        return False
    has_scripts = soup.find("script") is not None
    for each in soup.find_all(["head", "noscript", "nav", "header", "footer"]):
        each.extract()
    return has_scripts and len(soup.get_text(strip=True)) <= _MOST_TEXT
