"""robots.txt (RFC 9309), read once per origin."""

from collections import OrderedDict
from collections.abc import Container

from protego import Protego

from rendler import urls
from rendler.errors import PageError
from rendler_executors.fetcher import Fetcher, raise_if_busy, read, redirect_target

_MAX_BYTES = 512 * 1024  # 2.5: at least 500 KiB is parsed
_MAX_REDIRECTS = 5  # 2.3.1.2
_MAX_ORIGINS = 1000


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
            self._rules[origin] = Protego.parse(_fetch(f"{origin}robots.txt", fetcher))
            if len(self._rules) > _MAX_ORIGINS:
                self._rules.popitem(last=False)
        rules = self._rules[origin]
        product = fetcher.options.user_agent.partition("/")[0]
        return rules.can_fetch(url, product), rules.crawl_delay(product) or 0


def _fetch(url: str, fetcher: Fetcher) -> str:
    for _ in range(_MAX_REDIRECTS + 1):
        with fetcher.get(url) as response:
            if target := redirect_target(response, url):
                url = target
                continue
            try:
                raise_if_busy(response, url)
            except PageError as error:
                # 2.3.1.4: while the file is unreachable, everything is forbidden.
                reason = f"{error} Until it can be read, nothing is fetched (see --ignore-robots)."
                raise PageError(reason, retry_after=error.retry_after) from None
            if response.status_code >= 300:
                break
            return read(response, _MAX_BYTES).decode("utf-8-sig", errors="replace")
    return ""  # 2.3.1.3: where there is no file, everything is allowed.
