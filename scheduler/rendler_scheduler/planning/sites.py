"""Seeds as the user names them: a URL, a local folder or an HTML file."""

import contextlib
import functools
import os
import re
import time
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote

from rendler.archive.files import is_archive
from rendler.auth.login import Login
from rendler.common.errors import InputError, PageError, RendlerError
from rendler.model.pages import Found
from rendler.model.plan import ATTEMPTS, MAX_MEGABYTES, CrawlOptions, Plan
from rendler.model.reasons import Explanation, Why
from rendler.net.folders import HOST, Folders, url_of
from rendler.net.redirects import redirects_of
from rendler.net.static_host import locate
from rendler.substitutes import addresses
from rendler.web import urls
from rendler.web.storybook import PREVIEW, is_story
from rendler_executors.crawl import CrawlExecutor
from rendler_executors.messages import CrawlResult, CrawlTask
from rendler_scheduler.core.events import Probe
from rendler_scheduler.planning.sitemaps import read_sitemaps
from rendler_scheduler.planning.storybooks import read_stories

_HTML_SUFFIXES = (".html", ".htm", ".xhtml")
# A name that ends so is taken for a file that is missing, and not for a host.
_FILE_SUFFIXES = (*_HTML_SUFFIXES, ".txt", ".csv", ".tsv", ".xml", ".wacz", ".warc", ".gz")


class Sites:
    """Turns names into URLs, and asks where they lead before the run begins."""

    def __init__(
        self, options: CrawlOptions, crawl_delay: float | None = None, *, spa: bool = False
    ) -> None:
        self._crawl_delay, self._spa = crawl_delay, spa
        self._options = options
        self._login: Login | None = None
        self._allows_login_pages = False
        self.folders: dict[str, str] = {}
        self.warnings: tuple[str, ...] = ()
        self.probes: list[Probe] = []
        self._storybooks: set[str] = set()  # the URLs of their folders

    def url_of(self, name: str, host: str = HOST) -> str:
        """A local folder is given the made-up `host`."""
        if urls.has_password(name):
            raise InputError("URLs with a password are not supported. Use --auth.")
        local = unquote(name.removeprefix("file://")) if name.startswith("file://") else name
        if os.path.exists(local):  # noqa: PTH110 - Path.exists raises on a long URL
            return self._mount(Path(local), host)
        names_a_file = "/" not in name and name.lower().endswith(_FILE_SUFFIXES)
        if names_a_file or (url := urls.from_user(name)) is None:
            raise InputError(
                f"“{name}” is neither an http(s) URL nor a file or folder that exists."
            )
        return url

    def reach(self, name: str, url: str) -> str:
        """Where the URL's redirects end. If `name` has no scheme, http is tried after https."""
        try:
            return self._probe(url)
        except RendlerError:
            if "://" in name or not url.startswith("https://"):
                raise
            with contextlib.suppress(RendlerError):
                return self._probe(url.replace("https", "http", 1))
            raise

    def use(self, plan: Plan, login: Login | None) -> None:
        self._options, self._login = plan.crawl, login
        self._allows_login_pages = plan.login.allows_login_pages

    def sitemaps(self, seeds: Sequence[str]) -> tuple[list[str], list[str]]:
        """Their pages, and notes on what could not be read."""
        pages: list[str] = []
        notes: list[str] = []
        with self._crawler() as crawler:
            for origin in dict.fromkeys(map(urls.origin, seeds)):
                download = functools.partial(crawler.download, self._task(origin))
                found, unread = read_sitemaps(origin, download)
                pages += found
                notes += unread
        return pages, notes

    def stories(self, url: str) -> list[str]:
        """If `reach` has found a Storybook at this URL, those of its stories."""
        folder = urls.folder(url)
        if is_story(url) or not (folder in self._storybooks or self._has_built_storybook(folder)):
            return []
        with self._crawler() as crawler:
            return read_stories(folder, functools.partial(crawler.download, self._task(folder)))

    def _has_built_storybook(self, folder: str) -> bool:
        root = self.folders.get(urls.host(folder))
        files = (urls.path(folder) + name for name in (PREVIEW, "index.json"))
        return root is not None and all(locate(Path(root), each) for each in files)

    def _crawler(self) -> "contextlib.closing[CrawlExecutor]":
        return contextlib.closing(CrawlExecutor(Folders.local(self.folders, spa=self._spa)))

    def _task(self, url: str) -> CrawlTask:
        return CrawlTask("probe", url, self._options, login=self._login)

    def _probe(self, url: str) -> str:
        if earlier := [each for each in self.probes if urls.host(each.url) == urls.host(url)]:
            time.sleep(earlier[-1].crawl_delay if self._crawl_delay is None else self._crawl_delay)
        try:
            crawl = self._crawl(url)
        except PageError as error:
            if error.status is None:
                raise RendlerError(f"{error}{_advice(error)}") from None
            self.probes.append(Probe(url, retry_after=error.retry_after))
            return url  # It answers, if badly. The run will try again.
        self.probes.append(Probe(url, crawl.delay))
        end = (crawl.redirect or url) if crawl.found in (Found.PAGE, Found.UNKNOWN) else url
        if (folder := self.folders.get(urls.host(url))) and urls.host(end) != urls.host(url):
            raise InputError(
                f"{folder} sends {urls.path(url)} to {end}, so that site would be checked in its "
                "place. Name another page of the folder, or remove the redirect."
            )
        if crawl.is_storybook:
            self._storybooks.add(urls.folder(end))
        # A login or a "not found" page must not be checked in the place of what the user named.
        is_walled = addresses.leads_to_login(url, end) and not self._allows_login_pages
        if is_walled or addresses.leads_to_not_found(url, end):
            end = url
        return urls.destination(urls.without_session(url), end)

    def _crawl(self, url: str) -> CrawlResult:
        """With the usual attempts at a server that does not answer, within one time limit."""
        task, deadline = self._task(url), time.monotonic() + self._options.timeout
        with self._crawler() as crawler:
            for _ in range(ATTEMPTS - 1):
                try:
                    return crawler.run(task)
                except PageError as error:
                    if error.status or error.retry_after or time.monotonic() >= deadline:
                        raise
            return crawler.run(task)

    def _mount(self, path: Path, host: str) -> str:
        if path.is_file() and not is_html(path):
            fix = (
                "For an archive, use `rendler qa`"
                if is_archive(path)
                else "For a list of URLs, use --urls"
            )
            raise InputError(f"{path} is not an HTML file. {fix}.")
        if path.is_dir() and not any(map(is_html, path.rglob("*"))):
            raise InputError(f"{path} holds no HTML files.")
        path = path.resolve() if path.is_dir() else path.parent.resolve() / path.name
        root = _site_root(path)
        if self._spa and not any(locate(root, f"/{x}") for x in ("index.html", "200.html")):
            raise InputError(f"--spa needs an index.html in {root}. Name the app's own folder.")
        self.warnings = tuple(dict.fromkeys(self.warnings + redirects_of(root).warnings))
        if self.folders.get(host, str(root)) != str(root):
            host = f"{len(self.folders) + 1}.{host}"
        self.folders[host] = str(root)
        inside = "/".join(path.relative_to(root).parts + ("",) * path.is_dir())
        url = urls.canonical(url_of(host, inside))
        assert url
        return url


def _advice(error: PageError) -> str:
    why = Explanation.of_error(error).why
    if why.involves(Why.CERTIFICATE) and re.search(r"issuer|self.signed", why.value("text") or ""):
        return " If a private authority has signed it, name that with --ca FILE."
    if why.involves(Why.PROXY_STATUS) and why.value("status") in ("401", "407"):
        return " Give it the right password, as --proxy USER:PASSWORD@HOST:PORT."
    return ""


def is_html(path: Path) -> bool:
    return path.suffix.lower() in _HTML_SUFFIXES


def _site_root(path: Path) -> Path:
    """The folder to serve: one further up if the page reaches up to it and it has an index."""
    root, page = (path, path / "index.html") if path.is_dir() else (path.parent, path)
    markup = b""
    if page.is_file():
        with page.open("rb") as file:
            markup = file.read(MAX_MEGABYTES * 1_000_000)
    climbs = re.findall(rb"""=["']?((?:\.\./)+)""", markup)
    levels = max(map(len, climbs), default=0) // len("../")
    above = (each for each in reversed(root.parents[:levels]) if (each / "index.html").is_file())
    return next(above, root)
