"""Seeds as the user names them: a URL, a local folder or an HTML file."""

import contextlib
import os
import time
from pathlib import Path
from urllib.parse import quote, unquote

from rendler import urls
from rendler.errors import InputError, PageError, RendlerError
from rendler.model import Found
from rendler.net.folders import HOST
from rendler.plan import ATTEMPTS, CrawlOptions
from rendler_executors.crawl import CrawlExecutor
from rendler_executors.messages import CrawlResult, CrawlTask
from rendler_scheduler.core.events import Probe

_FILE_SUFFIXES = (
    ".html",
    ".htm",
    ".xhtml",
    ".txt",
    ".csv",
    ".tsv",
    ".xml",
    ".wacz",
    ".warc",
    ".gz",
)


class Sites:
    """Turns names into URLs, and asks where they lead before the run begins."""

    def __init__(self, options: CrawlOptions, crawl_delay: float | None = None) -> None:
        self._crawl_delay = crawl_delay
        self._options = options
        self.folders: dict[str, str] = {}
        self.probes: list[Probe] = []

    def url_of(self, name: str, host: str = HOST) -> str:
        """A local folder is given the made-up `host`."""
        if urls.has_password(name):
            raise InputError("URLs with a password are not supported.")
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

    def _probe(self, url: str) -> str:
        if earlier := [each for each in self.probes if urls.host(each.url) == urls.host(url)]:
            time.sleep(earlier[-1].crawl_delay if self._crawl_delay is None else self._crawl_delay)
        try:
            crawl = self._crawl(url)
        except PageError as error:
            if error.status is None:
                raise RendlerError(str(error)) from None
            self.probes.append(Probe(url, retry_after=error.retry_after))
            return url  # It answers, if badly. The run will try again.
        self.probes.append(Probe(url, crawl.delay))
        return (crawl.redirect or url) if crawl.found in (Found.PAGE, Found.UNKNOWN) else url

    def _crawl(self, url: str) -> CrawlResult:
        """With the usual attempts at a server that does not answer, within one time limit."""
        task, deadline = (
            CrawlTask("probe", url, self._options),
            time.monotonic() + self._options.timeout,
        )
        with contextlib.closing(CrawlExecutor(self.folders)) as crawler:
            for _ in range(ATTEMPTS - 1):
                try:
                    return crawler.run(task)
                except PageError as error:
                    if error.status or error.retry_after or time.monotonic() >= deadline:
                        raise
            return crawler.run(task)

    def _mount(self, path: Path, host: str) -> str:
        if path.is_file() and path.suffix.lower() not in _FILE_SUFFIXES[:3]:
            raise InputError(f"{path} is not an HTML file. For a list of URLs, use --urls.")
        folder = str((path if path.is_dir() else path.parent).resolve())
        if self.folders.get(host, folder) != folder:
            host = f"{len(self.folders) + 1}.{host}"
        self.folders[host] = folder
        file = "" if path.is_dir() else quote(os.fsencode(path.name), safe="!$&'()*+,;=@")
        url = urls.canonical(f"http://{host}/{file}")
        assert url
        return url
