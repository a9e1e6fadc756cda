"""How long a page's requests are waited for, and which of them turn out to be long polls."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from rendler.browser.drivers.traffic import Exchange
from rendler.web import urls

_SLOW_SECONDS = 2
_FILE = "file "  # begins the key of a request that is not fetch or XHR
# What a long poll changes each time: numbers and tokens in its query, and tokens in its path.
# A short `id` or `page` number chooses the content, and is not among them.
_VARYING = re.compile(
    r"(?<==)(?!(?:(?<=[?&]id=)|(?<=[?&]page=))\d{1,7}\b)[^&]*\d[^&]*|(?<=[?&]t=)[^&]*"
    r"|(?<=/)(?=[\w-]*\d)[\w-]{8,}"
)
# A long poll asks again at once. A request that a timer repeats later than this is a slow API's.
_LONGEST_PAUSE = 1000  # ms of the page's time


class Waits:
    """Each request may take `timeout`. Those of one pattern share that, as a long poll's must."""

    def __init__(self, page: str, timeout: float, long_polls: Iterable[str] = ()) -> None:
        self._page, self._timeout = page, timeout
        self.long_polls = set(long_polls)  # known from other pages, and not waited for
        self._seconds: defaultdict[str, float] = defaultdict(float)
        self._last_open: dict[str, float] = {}  # the page's time
        self._timed: set[str] = set()

    def awaits(self, exchange: Exchange) -> bool:
        key = self._key(exchange)
        return key not in self.long_polls and self._seconds[key] < self._timeout

    def note(self, exchanges: Sequence[Exchange], seconds: float, page_time: float) -> None:
        """These requests have been open for the last `seconds`."""
        for key in set(map(self._key, filter(self.awaits, exchanges))):
            is_slow = self._seconds[key] >= _SLOW_SECONDS
            if is_slow and page_time - self._last_open[key] > _LONGEST_PAUSE:
                self._timed.add(key)
            self._seconds[key] += seconds
            self._last_open[key] = page_time

    def slow_requests(self) -> dict[str, bool]:
        """The patterns that scripts have waited for, and whether each is a long poll's."""
        return {
            key: seconds >= self._timeout and key not in self._timed
            for key, seconds in self._seconds.items()
            if seconds >= min(_SLOW_SECONDS, self._timeout) and not key.startswith(_FILE)
        }

    def _key(self, exchange: Exchange) -> str:
        if exchange.type == "fetch":
            return _VARYING.sub("*", exchange.url.removeprefix(urls.origin(self._page)))
        return _FILE + exchange.url
