"""The crawler's HTTP client, with limits on time and size."""

import contextlib
import re
import threading
import time
import warnings
from collections.abc import Iterator, Mapping
from email.utils import parsedate_to_datetime

import requests

from rendler.auth.login import Login
from rendler.common.errors import PageError
from rendler.model.plan import CrawlOptions, languages_of
from rendler.model.reasons import Explanation, Why
from rendler.net.proxy import Proxy
from rendler.web import urls

_ACCEPT = "text/html,application/xhtml+xml;q=0.9,*/*;q=0.8"
_CHUNK = 1 << 16
_MAX_RETRY_AFTER = 300

warnings.filterwarnings("ignore", "Unverified HTTPS request")


class _Session(requests.Session):
    def get_redirect_target(self, resp: requests.Response) -> None:
        """None, or requests would read a redirect's body, whatever its size."""


class Fetcher:
    """The requests for one page. They share its cookies and its time limit."""

    def __init__(self, proxy: Proxy, options: CrawlOptions, login: Login | None = None) -> None:
        self.options = options
        self._login = login or Login()
        self._proxy = proxy
        self._session = _Session()
        self._session.trust_env = False
        self._session.verify = not proxy.opens_https  # The proxy then checks the server.
        self._session.proxies = {"http": proxy.url, "https": proxy.url}
        languages = ",".join(languages_of(options.locale))
        self._session.headers.update(
            {"User-Agent": options.user_agent, "Accept": _ACCEPT, "Accept-Language": languages}
        )
        self._deadline = time.monotonic() + options.timeout
        # A socket's time-out never fires on a slow trickle of bytes, so the connections are cut.
        self._cutter = threading.Timer(options.timeout, proxy.reset)
        self._cutter.daemon = True
        self._cutter.start()

    def close(self) -> None:
        self._cutter.cancel()
        self._session.close()
        self._proxy.reset()

    @property
    def is_late(self) -> bool:
        return time.monotonic() >= self._deadline

    @contextlib.contextmanager
    def get(
        self, url: str, headers: Mapping[str, str] | None = None
    ) -> Iterator[requests.Response]:
        """One request, with its body still unread. Raises PageError if there is no answer."""
        renewed = {each.name for each in self._session.cookies if _is_from(each.domain, url)}
        cookies = {
            name: value.encode().decode("latin-1")
            for name, value in self._login.cookies_for(url).items()
            if name not in renewed
        }
        try:
            with self._session.get(
                url,
                headers=headers,
                cookies=cookies,
                stream=True,
                allow_redirects=False,
                timeout=self._time_left(url),
            ) as response:
                if response.status_code == requests.codes.bad_gateway and self._proxy.failure(url):
                    raise requests.ConnectionError
                yield response
        except requests.RequestException as error:
            self._time_left(url)
            cause = self._proxy.failure(url) or _explain(error)
            rule = Why.SITE_REFUSED if cause == Why.PRIVATE_ADDRESS() else Why.NO_ANSWER
            raise PageError(rule(cause, url=urls.origin(url))) from None
        self._time_left(url)  # A body that was cut off at the deadline can look complete.

    def _time_left(self, url: str) -> float:
        if (left := self._deadline - time.monotonic()) <= 0:
            raise PageError(Why.SITE_TIMEOUT(url=urls.origin(url), limit=self.options.timeout))
        return left


def _is_from(domain: str, url: str) -> bool:
    # Python's cookie jar adds .local to a name that has no dot.
    name = f".{urls.hostname(url)}"
    return any(each.endswith(f".{domain.lstrip('.')}") for each in (name, f"{name}.local"))


def read(response: requests.Response, limit: int) -> bytes:
    """The decoded body, up to one byte past the limit."""
    body = bytearray()
    for chunk in response.iter_content(_CHUNK):
        body += chunk
        if len(body) > limit:
            break
    return bytes(body[: limit + 1])


def redirect_target(response: requests.Response, url: str) -> str | None:
    if not response.is_redirect:
        return None
    # Header bytes arrive as Latin-1. Browsers percent-encode them as they are.
    location = re.sub(r"[\x80-\xff]", lambda c: f"%{ord(c[0]):02X}", response.headers["Location"])
    if len(location) > urls.MAX_LENGTH:
        raise PageError(Why.LONG_REDIRECT(limit=urls.MAX_LENGTH))
    return urls.canonical(location, url)


def is_busy(response: requests.Response) -> bool:
    """Such an error may be temporary, so it fails the attempt and not the page."""
    return response.status_code >= 500 or response.status_code in (408, 429)


def retry_after(response: requests.Response) -> float:
    value = response.headers.get("Retry-After", "").strip()
    try:
        seconds = (
            float(value)
            if value.isdigit()
            else (parsedate_to_datetime(value).timestamp() - time.time())
        )
    except ValueError:
        return 0
    return min(max(seconds, 0), _MAX_RETRY_AFTER)


def _explain(error: requests.RequestException) -> Explanation:
    if isinstance(error, requests.exceptions.SSLError):
        detail = re.search(r"certificate verify failed: (.+?)\.? \(_ssl", str(error))
        return Why.CERTIFICATE(text=detail[1]) if detail else Why.NOT_TLS()
    if isinstance(error, requests.exceptions.ContentDecodingError):
        return Why.BAD_COMPRESSION()
    return Why.CONNECTION_BROKEN()
