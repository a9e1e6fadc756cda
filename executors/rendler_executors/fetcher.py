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
from rendler.common.wording import http_status
from rendler.model.plan import CrawlOptions, languages_of
from rendler.net import guard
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
        # A socket's time-out never fires on a server that drips, so the connections are cut.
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
            reason = self._proxy.failure(url) or _explain(error)
            if reason == guard.REFUSAL:
                refusal = f"{urls.origin(url)} is refused: {reason} (see --allow-host)."
                raise PageError(refusal) from None
            raise PageError(f"{urls.origin(url)} does not answer: {reason}.") from None
        self._time_left(url)  # A body that was cut off at the deadline can look complete.

    def _time_left(self, url: str) -> float:
        if (left := self._deadline - time.monotonic()) <= 0:
            raise PageError(
                f"{urls.origin(url)} did not answer in {self.options.timeout:g} s (see --timeout)."
            )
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
        raise PageError(f"It redirects to a URL of more than {urls.MAX_LENGTH:,} characters.")
    return urls.canonical(location, url)


def raise_if_busy(response: requests.Response, subject: str) -> None:
    """A server's error may pass, so it fails the attempt and not the page."""
    status = response.status_code
    if status >= 500 or status in (408, 429):
        reason = f"{subject} answered {http_status(status)}."
        raise PageError(reason, status=status, retry_after=_retry_after(response))


def _retry_after(response: requests.Response) -> float:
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


def _explain(error: requests.RequestException) -> str:
    if isinstance(error, requests.exceptions.SSLError):
        detail = re.search(r"certificate verify failed: (.+?)\.? \(_ssl", str(error))
        return f"its certificate is not valid ({detail[1]})" if detail else "it does not speak TLS"
    if isinstance(error, requests.exceptions.ContentDecodingError):
        return "its compressed body is damaged"
    return "the connection broke off"
