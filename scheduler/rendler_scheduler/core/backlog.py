"""The pages that wait to be opened, and whose turn it is."""

from collections import OrderedDict, deque

from rendler.model.pages import Page, PageRecord
from rendler.web import urls

Waiting = Page | PageRecord  # A record stands for a page that an earlier scheduler had begun.


class Backlog:
    """Hosts share the room for open pages evenly, so that slow ones cannot take all of it."""

    def __init__(self) -> None:
        self._open: dict[str, int] = {}  # only of hosts that have any
        # A deque takes 600 bytes, so a host has a list until its first turn.
        self._waiting: dict[str, list[Waiting] | deque[Waiting]] = {}
        # The hosts with waiting pages, by their number of open ones. A plain dict would take ever
        # longer to find its first key as those before it are removed.
        self._turns: dict[int, OrderedDict[str, None]] = {}

    def add(self, entry: Waiting) -> None:
        host = urls.host(entry.url if isinstance(entry, Page) else entry.page.url)
        if host in self._waiting:
            self._waiting[host].append(entry)
        else:
            self._waiting[host] = [entry]
            self._turns.setdefault(self._open.get(host, 0), OrderedDict())[host] = None

    def open_next(self, per_host: int, in_all: int) -> PageRecord | None:
        """The next page of the host with the fewest open, if that has less than its share."""
        fewest = min(self._turns, default=per_host)
        hosts = len(self._open) + len(self._turns.get(0, ()))
        share = max(1, min(per_host, in_all // max(1, hosts)))
        if fewest >= share or len(self._open) >= in_all:
            return None
        host = next(iter(self._turns[fewest]))
        self._count(host, +1)
        if isinstance(waiting := self._waiting[host], list):
            waiting = self._waiting[host] = deque(waiting)
        entry = waiting.popleft()
        if not waiting:
            del self._waiting[host]
            self._leave(host, fewest + 1)
        return PageRecord(entry) if isinstance(entry, Page) else entry

    def close(self, page: Page) -> None:
        self._count(urls.host(page.url), -1)

    def _count(self, host: str, change: int) -> None:
        before = self._open.pop(host, 0)
        if after := before + change:
            self._open[host] = after
        if host in self._waiting:
            self._leave(host, before)
            (turns := self._turns.setdefault(after, OrderedDict()))[host] = None
            if change < 0:  # It goes on while its robots.txt and its tabs are still warm.
                turns.move_to_end(host, last=False)

    def _leave(self, host: str, open_pages: int) -> None:
        del self._turns[open_pages][host]
        if not self._turns[open_pages]:
            del self._turns[open_pages]
