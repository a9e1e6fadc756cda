"""CrawlExecutor: a URL in, its links out."""

import contextlib
import re
import time
from email.message import Message

import requests
from msgspec.structs import replace

from rendler.auth.login import Login
from rendler.auth.redaction import Redactor
from rendler.common.errors import PageError
from rendler.common.wording import byte_size, count, http_status
from rendler.model.pages import PAGE_TYPES, Crawl, Found, Hop
from rendler.model.reasons import Explanation, Why
from rendler.net.authorizing import Authorizing
from rendler.net.blocking import is_blocked
from rendler.net.folders import Folders
from rendler.net.proxy import Proxy
from rendler.substitutes import addresses
from rendler.web import urls
from rendler.web.account_links import looks_destructive, looks_like_login
from rendler_executors.fetcher import Fetcher, is_busy, read, redirect_target, retry_after
from rendler_executors.links import excess, read_markup
from rendler_executors.messages import CrawlResult, CrawlTask, recast
from rendler_executors.redacting import redacted
from rendler_executors.robots import Robots

_SNIFFED_BYTES = 512
_HOP_HEADERS, _HOP_BYTES = ("Date", "Location", "Content-Type"), 64 * 1024
_STORYBOOK = re.compile(
    rb"""["'/]sb-manager/|window\[['"]CONFIG_TYPE['"]\]|<title>Storybook</title>"""
)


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
            hops: list[Hop] = []
            crawl = self._follow(task, fetcher, redactor, hops)
        if task.options.keeps_hops:
            crawl = replace(crawl, hops=tuple(hops))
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
                        raise PageError(Why.HTTP_STATUS(status=response.status_code))
                    else:
                        return url, read(response, limit)
        raise PageError(Why.REDIRECT_LOOP(limit=count(task.options.max_redirects, "redirect")))

    def _fetcher(self, task: CrawlTask) -> "contextlib.closing[Fetcher]":
        route, login = task.options.route.for_page(task.url), task.login or Login()
        web = Authorizing(self._folders.via(route, login), login)
        self._proxy.use(web, route, opens_https=bool(login.headers))
        return contextlib.closing(Fetcher(self._proxy, task.options, login))

    def close(self) -> None:
        self._proxy.close()

    def _follow(
        self, task: CrawlTask, fetcher: Fetcher, redactor: Redactor, hops: list[Hop]
    ) -> Crawl:
        """What lies at the end of the redirects, under that address. They are added to `hops`."""
        crawl = Crawl(url=task.url)
        for _ in range(task.options.max_redirects + 1):
            url = crawl.url
            if refusal := self._refusal(url, task, fetcher):
                return crawl.without_page(Found.UNKNOWN, refusal)
            with fetcher.get(url) as response:
                if not (target := redirect_target(response, url)):
                    crawl = _examine(response, url, task)
                    if (target := crawl.redirect) is None:
                        return crawl
            hops += crawl.hops or [_hop(response, url)]
            crawl = Crawl(url=target, status=response.status_code)
            if task.scope and target != task.url and not task.scope.contains(redactor.hide(target)):
                return crawl.without_page(Found.OTHER, Why.OUT_OF_SCOPE(url=target))
        loop = Why.REDIRECT_LOOP(limit=count(task.options.max_redirects, "redirect"))
        return Crawl(url=task.url, status=crawl.status).without_page(Found.FAILED, loop)

    def _refusal(self, url: str, task: CrawlTask, fetcher: Fetcher) -> Explanation | None:
        if urls.was_too_long(url):
            return Why.LONG_URL(limit=urls.MAX_LENGTH)
        if task.options.skips_destructive and looks_destructive(url):
            return Why.DESTRUCTIVE()
        if is_blocked(url, task.options.route.for_page(task.url)):
            return Why.BLOCKED()
        return None if self._robots.consult(url, fetcher)[0] else Why.ROBOTS()


def _hop(response: requests.Response, url: str, body: bytes = b"") -> Hop:
    kept = tuple((x, response.headers[x]) for x in _HOP_HEADERS if x in response.headers)
    return Hop(time.time(), url, response.status_code, kept, body[:_HOP_BYTES].decode("latin-1"))


def _check_logged_in(crawl: Crawl, url: str, login: Login) -> None:
    if crawl.status == 401 and login.is_for(url):
        raise PageError(Why.LOGIN_LOST(detail=f"it answered {http_status(401)}."))
    is_login_page = crawl.has_login_form or looks_like_login(crawl.url)
    if crawl.url != url and is_login_page and login.should_pass_login_pages(url):
        raise PageError(Why.LOGIN_LOST(detail=f"it redirects to {crawl.url.partition('?')[0]}"))


def _examine(response: requests.Response, url: str, task: CrawlTask) -> Crawl:
    """A page that only sends the browser on comes back with that as its `redirect`."""
    status, max_bytes = response.status_code, task.options.max_bytes
    no_page = Crawl(url=url, status=status).without_page
    if is_busy(response):
        raise PageError(
            Why.HTTP_STATUS(status=status), status=status, retry_after=retry_after(response)
        )
    if status >= 400:
        return no_page(Found.of_error(status), Why.HTTP_STATUS(status=status))
    if status in (204, 205) or status >= 300:
        return no_page(Found.OTHER, Why.NO_CONTENT(status=status))

    headers = Message()
    for name in ("Content-Type", "Content-Disposition"):
        headers[name] = response.headers.get(name, "")
    if headers.get_content_disposition() == "attachment":
        return no_page(Found.OTHER, Why.DOWNLOAD())
    body = b""
    if not headers["Content-Type"]:
        # Browsers then go by the first bytes: https://mimesniff.spec.whatwg.org/
        body = next(response.iter_content(_SNIFFED_BYTES), b"")
        if not body.lstrip().lower().startswith((b"<!doctype html", b"<html", b"<head", b"<body")):
            return no_page(Found.OTHER, Why.NO_MEDIA_TYPE())
    elif (media_type := headers.get_content_type()) not in PAGE_TYPES:
        return no_page(Found.OTHER, Why.MEDIA_TYPE(type=media_type))

    body += read(response, max_bytes)
    if len(body) > max_bytes:
        return no_page(Found.FAILED, Why.LARGE_HTML(limit=byte_size(max_bytes)))
    if too_much := excess(body):
        return no_page(Found.FAILED, too_much)
    logged_in = bool(task.login and task.login.is_for_a_site)
    markup = read_markup(body, headers.get_content_charset(), url, logged_in=logged_in)
    moves_on = markup.refresh if markup.refresh != url else None
    return Crawl(
        url=url,
        status=status,
        title=markup.title,
        links=markup.links,
        redirect=moves_on,
        hops=(_hop(response, url, body),) if moves_on else (),
        destructive=markup.destructive,
        login_links=markup.login_links,
        has_login_form=markup.has_login_form,
        is_storybook=_STORYBOOK.search(body) is not None,
    )
