"""CrawlExecutor: a URL in, its links out."""

import contextlib
import functools
from email.message import Message

import requests

from rendler.auth.login import LOST, Login
from rendler.auth.redaction import Redactor
from rendler.common.errors import PageError
from rendler.common.wording import byte_size, count, http_status
from rendler.model.pages import Crawl, Found
from rendler.net.authorizing import Authorizing
from rendler.net.blocking import is_blocked
from rendler.net.folders import Folders
from rendler.net.proxy import Proxy
from rendler.substitutes import addresses
from rendler.web import urls
from rendler.web.account_links import DESTRUCTIVE, looks_destructive, looks_like_login
from rendler_executors.fetcher import Fetcher, raise_if_busy, read, redirect_target
from rendler_executors.links import excess, read_markup
from rendler_executors.messages import CrawlResult, CrawlTask, recast
from rendler_executors.redacting import redacted
from rendler_executors.robots import Robots

_PAGE_TYPES = ("text/html", "application/xhtml+xml")
_SNIFFED_BYTES = 512


class CrawlExecutor:
    def __init__(self, folders: Folders) -> None:
        self._folders = folders
        self._proxy = Proxy(folders)
        # A folder's robots.txt speaks for the server that it will be put on.
        self._robots = Robots(exempt_hosts=folders.hosts)

    def run(self, task: CrawlTask) -> CrawlResult:
        """Raises PageError where another attempt may do better."""
        return redacted(task, self._run)

    def _run(self, task: CrawlTask, redactor: Redactor) -> CrawlResult:
        with self._fetcher(task) as fetcher:
            _, delay = self._robots.consult(task.url, fetcher)
            crawl = self._follow(task, fetcher, redactor)
        if task.login and not addresses.is_login(task.url):
            _check_logged_in(crawl, task.url, task.login)
        redirect = crawl.url if crawl.url != task.url else None
        return recast(
            crawl, CrawlResult, task_id=task.task_id, url=task.url, redirect=redirect, delay=delay
        )

    def download(self, task: CrawlTask, url: str, limit: int) -> tuple[str, bytes]:
        """A file that the task's site names: where its redirects end, and its body."""
        with self._fetcher(task) as fetcher:
            for _ in range(task.options.max_redirects + 1):
                with fetcher.get(url) as response:
                    if target := redirect_target(response, url):
                        url = target
                    elif response.status_code >= 300:
                        raise PageError(f"The server answered {http_status(response.status_code)}.")
                    else:
                        return url, read(response, limit)
        raise PageError("It leads through too many redirects (see --max-redirects).")

    def _fetcher(self, task: CrawlTask) -> "contextlib.closing[Fetcher]":
        route, login = task.options.route.for_page(task.url), task.login or Login()
        self._proxy.upstream = Authorizing(self._folders.via(route), login)
        self._proxy.opens_https = route.insecure or bool(login.headers)
        return contextlib.closing(Fetcher(self._proxy, task.options, login))

    def close(self) -> None:
        self._proxy.close()

    def _follow(self, task: CrawlTask, fetcher: Fetcher, redactor: Redactor) -> Crawl:
        """What lies at the end of the redirects, under that address."""
        url, status = task.url, None
        for _ in range(task.options.max_redirects + 1):
            if urls.was_too_long(url):
                reason = f"Its URL is longer than {urls.MAX_LENGTH:,} characters."
                return Crawl(url=url, found=Found.UNKNOWN, status=status, reason=reason)
            if task.options.skips_destructive and looks_destructive(url):
                return Crawl(url=url, found=Found.UNKNOWN, status=status, reason=DESTRUCTIVE)
            if is_blocked(url, task.options.route.for_page(task.url)):
                reason = "It is blocked (see --block)."
                return Crawl(url=url, found=Found.UNKNOWN, status=status, reason=reason)
            if not self._robots.consult(url, fetcher)[0]:
                reason = "robots.txt forbids it (see --ignore-robots)."
                return Crawl(url=url, found=Found.UNKNOWN, status=status, reason=reason)
            with fetcher.get(url) as response:
                if not (target := redirect_target(response, url)):
                    crawl = _examine(response, url, task)
                    if (target := crawl.redirect) is None:
                        return crawl
            url, status = target, response.status_code
            if task.scope and url != task.url and not task.scope.contains(redactor.hide(url)):
                reason = f"It redirects to {url}, which is out of scope."
                return Crawl(url=url, found=Found.OTHER, status=status, reason=reason)
        limit = count(task.options.max_redirects, "redirect")
        reason = f"It leads through more than {limit}, perhaps in a loop (see --max-redirects)."
        return Crawl(url=task.url, found=Found.FAILED, status=status, reason=reason)


def _check_logged_in(crawl: Crawl, url: str, login: Login) -> None:
    if crawl.status == 401 and login.is_for(url):
        raise PageError(f"{LOST}: it answered {http_status(401)}.")
    is_login_page = crawl.has_login_form or looks_like_login(crawl.url)
    if crawl.url != url and is_login_page and login.should_pass_login_pages(url):
        raise PageError(f"{LOST}: it redirects to {crawl.url.partition('?')[0]}")


def _examine(response: requests.Response, url: str, task: CrawlTask) -> Crawl:
    """A page that only sends the browser on comes back with that as its `redirect`."""
    status, max_bytes = response.status_code, task.options.max_bytes
    crawl = functools.partial(Crawl, url=url, status=status)
    raise_if_busy(response, "The server")
    answered = f"The server answered {http_status(status)}."
    if status >= 400:
        return crawl(found=Found.ABSENT if status in (404, 410) else Found.FAILED, reason=answered)
    if status in (204, 205) or status >= 300:
        return crawl(found=Found.OTHER, reason=f"It is not a page. {answered}")

    headers = Message()
    for name in ("Content-Type", "Content-Disposition"):
        headers[name] = response.headers.get(name, "")
    if headers.get_content_disposition() == "attachment":
        return crawl(found=Found.OTHER, reason="It is a download, not a page.")
    body = b""
    if not headers["Content-Type"]:
        # Browsers then go by the first bytes: https://mimesniff.spec.whatwg.org/
        body = next(response.iter_content(_SNIFFED_BYTES), b"")
        if not body.lstrip().lower().startswith((b"<!doctype html", b"<html", b"<head", b"<body")):
            return crawl(found=Found.OTHER, reason="It is not a page: it has no type.")
    elif (media_type := headers.get_content_type()) not in _PAGE_TYPES:
        return crawl(found=Found.OTHER, reason=f"It is not a page: its type is {media_type}.")

    body += read(response, max_bytes)
    if len(body) > max_bytes:
        reason = f"Its HTML is larger than {byte_size(max_bytes)} (see --max-size)."
        return crawl(found=Found.FAILED, reason=reason)
    if too_much := excess(body):
        return crawl(found=Found.FAILED, reason=too_much)
    markup = read_markup(body, headers.get_content_charset(), url, logged_in=bool(task.login))
    moves_on = markup.refresh if markup.refresh != url else None
    return crawl(
        title=markup.title,
        links=markup.links,
        redirect=moves_on,
        destructive=markup.destructive,
        login_links=markup.login_links,
        has_login_form=markup.has_login_form,
    )
