"""robots.txt (RFC 9309), read once per origin."""

import re
from collections import OrderedDict
from collections.abc import Container

from protego import Protego

from rendler.common.errors import PageError
from rendler.model.reasons import Why
from rendler.web import urls
from rendler_executors.fetcher import Fetcher, is_busy, read, redirect_target, retry_after

_MAX_BYTES = 512 * 1024  # 2.5: at least 500 KiB is parsed
_MAX_REDIRECTS = 5  # 2.3.1.2
_MAX_ORIGINS = 1000
_OWN = "own"
_AGENT_LINE = re.compile(r"^\s*user[- ]?agent\b\s*:?(.*)", re.IGNORECASE)  # as Protego reads it
_BROWSER_WORD = re.compile(
    r"mozilla|applewebkit|gecko|trident|(headless)?chrom(e|ium)|crios|safari|firefox|fxios|msie"
    r"|edg\w*|opr|version|mobile|build|linux|ubuntu|windows.*|x86_64|x64|[\d._]+"
)


class Robots:
    def __init__(self, exempt_hosts: Container[str]) -> None:
        self._exempt_hosts = exempt_hosts
        self._rules: OrderedDict[str, Protego] = OrderedDict()

    def consult(self, url: str, fetcher: Fetcher) -> tuple[bool, float]:
        """Whether the URL may be fetched, and the host's Crawl-delay."""
        if not fetcher.options.obey_robots or urls.host(url) in self._exempt_hosts:
            return True, 0
        origin = urls.origin(url)
        if origin not in self._rules:
            text = _fetch(f"{origin}robots.txt", fetcher)
            self._rules[origin] = _parse(text, fetcher.options.user_agent)
            if len(self._rules) > _MAX_ORIGINS:
                self._rules.popitem(last=False)
        rules = self._rules[origin]
        return rules.can_fetch(url, _OWN), rules.crawl_delay(_OWN) or 0


def _parse(text: str, user_agent: str) -> Protego:
    """2.2.1: the groups of the crawler's product token are combined, and no other applies.

    Protego takes any group whose name begins the token, such as `Example` for `ExampleBot`.
    So the groups are named anew before it reads them.
    """
    name = _crawler_name(user_agent)
    tokens = {name, *name.split()[:1]}

    def rename(line: re.Match[str]) -> str:
        group = _without_version(line[1])
        if line[1].split()[:1] == ["*"]:
            return "User-agent: *"
        return f"User-agent: {_OWN if group and group in tokens else 'other'}"

    return Protego.parse("\n".join(_AGENT_LINE.sub(rename, each) for each in text.splitlines()))


def _crawler_name(user_agent: str) -> str:
    """The first name in a User-Agent header or, if it begins as a browser's does, the crawler's."""
    first = _without_version(user_agent)
    if first != "mozilla":
        return first
    header = re.sub(r"\S*(://|@|www\.)[^\s;)]*", "", user_agent)  # a contact's address
    names = [
        *re.findall(r"(?i)compatible[;,]([^;()]+)", header),
        *re.findall(r"([\w.-]+)/\w", header),
        *re.findall(r"(?i)[\w.-]*(?:bot|crawler|spider)\b[\w.-]*", header),
        *re.findall(r"\s([\w.-]+)[\s()]*$", header),
    ]
    own = (x for x in map(_without_version, names) if x and not _BROWSER_WORD.fullmatch(x))
    return next(own, first)


def _without_version(product: str) -> str:
    return re.split(r"[/;,(#*]|\s[v+]?\d", product.strip().lower())[0].strip()


def _fetch(url: str, fetcher: Fetcher) -> str:
    for _ in range(_MAX_REDIRECTS + 1):
        with fetcher.get(url) as response:
            if target := redirect_target(response, url):
                url = target
                continue
            if is_busy(response):
                # 2.3.1.4: while the file is unreachable, everything is forbidden.
                reason = Why.ROBOTS_STATUS(url=url, status=response.status_code)
                raise PageError(reason, retry_after=retry_after(response))
            if response.status_code >= 300:
                break
            return read(response, _MAX_BYTES).decode("utf-8-sig", errors="replace")
    return ""  # 2.3.1.3: where there is no file, everything is allowed.
