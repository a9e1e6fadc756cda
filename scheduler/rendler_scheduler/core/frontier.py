"""Which URLs become pages."""

from collections.abc import Iterable, Iterator

from rendler import urls
from rendler.model import Page, Side
from rendler.plan import Limit, Plan
from rendler_scheduler.core.backlog import Backlog
from rendler_scheduler.core.events import RecordCut, RecordPage

Records = Iterator[RecordPage | RecordCut]


class Frontier:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self.processed_urls: set[str] = set()
        self.unlinked_urls: set[str] = set()  # pages that only the reference links to, so far
        self.destructive_urls: set[str] = set()  # by the text of a link to them
        self.page_count = 0
        self._extras = plan.extra_urls
        self._cuts: set[Limit] = set()
        self.backlog = Backlog()

    def restore(self, page: Page) -> None:
        self.processed_urls.update([page.url, urls.untracked(page.url)])
        self.page_count += 1
        if page.depth and Side.REFERENCE in self._plan.sides:
            self.unlinked_urls.add(page.url)

    def follow(self, source: Page, links: Iterable[str], side: Side, *, hops: int = 1) -> Records:
        """Make a page of each link that is new, in scope and within the limits."""
        depth, is_subject = source.depth + hops, side is Side.SUBJECT
        for url in () if source.listed else map(urls.untracked, links):
            if is_subject:
                self.unlinked_urls.discard(url)
            if url in self.processed_urls or not self._plan.scope.contains(url):
                continue
            if limit := self._limit_reached(depth):
                yield from self._cut(limit)
                continue
            if side is Side.REFERENCE:
                self.unlinked_urls.add(url)
            yield self._admit(url, depth, listed=False)

    def add_extras(self) -> Records:
        """Make a page of each listed URL that the crawl has not reached."""
        extras, self._extras = self._extras, ()
        for url in extras:
            if url in self.processed_urls:
                continue
            if not self._plan.max_pages_is_default and (limit := self._limit_reached(0)):
                yield from self._cut(limit)
            else:
                yield self._admit(url, 0, listed=True)

    def _admit(self, url: str, depth: int, *, listed: bool) -> RecordPage:
        two_sided = Side.REFERENCE in self._plan.sides
        mirrored = self._plan.scope.mirror.to_reference(url) if two_sided else None
        page = Page(self.page_count, url, depth, mirrored, listed)
        self.page_count += 1
        self.processed_urls.add(url)
        self.backlog.add(page)
        return RecordPage(page)

    def _cut(self, limit: Limit) -> Records:
        if limit not in self._cuts:
            self._cuts.add(limit)
            yield RecordCut(limit)

    def _limit_reached(self, depth: int) -> Limit | None:
        if self._plan.max_depth is not None and depth > self._plan.max_depth:
            return Limit.DEPTH
        if self._plan.max_pages is not None and self.page_count >= self._plan.max_pages:
            return Limit.MAX_PAGES
        return None
