"""Which URLs become pages."""

import sys
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from rendler.model.pages import Page
from rendler.model.plan import Limit, Plan
from rendler.model.states import State
from rendler.model.views import Side
from rendler.web import urls
from rendler_scheduler.core.backlog import Backlog
from rendler_scheduler.core.events import RecordCut, RecordPage
from rendler_scheduler.core.shares import Link, Shares

Records = Iterator[RecordPage | RecordCut]
_MOST_PATTERNS = 1000  # that a cut names


class Frontier:
    def __init__(self, plan: Plan, reference_urls: Iterable[str] = ()) -> None:
        """`reference_urls` are the pages of an earlier run or an archive. They are read last."""
        self._plan = plan
        self.processed_urls: set[str] = set()
        self.unlinked_urls: set[str] = set()  # pages that only the reference links to, so far
        self.destructive_urls: set[str] = set()  # by the text of a link to them
        self.page_count = 0  # with the states
        self._state_count = 0
        self._extras = plan.extra_urls
        self._reference_urls = iter(reference_urls)
        self._cuts: set[Limit] = set()
        self._shares = Shares(plan.max_pages) if plan.max_pages and plan.seeds else None
        self.backlog = Backlog()

    @property
    def expected_count(self) -> int:
        """With the links that wait, as far as the limit has room for them."""
        waiting = self._shares.waiting_count if self._shares else 0
        return self.page_count + min(waiting, self._room)

    def restore(self, page: Page) -> None:
        self._count(page)
        if page.state:
            return
        self.processed_urls.add(urls.untracked(page.url))
        if page.depth and not page.listed and Side.REFERENCE in self._plan.sides:
            self.unlinked_urls.add(page.url)

    def restore_links(self, source: Page, links: Iterable[str], side: Side) -> None:
        """Once all pages are restored. What had been followed and is no page was waiting."""
        if self._shares or self.unlinked_urls:
            for link in self._new_links(source, links, side, source.depth + 1):
                if self._is_too_deep(link):
                    self._cuts.add(Limit.DEPTH)
                elif self._shares:
                    self._shares.hold(link)

    def follow(self, source: Page, links: Iterable[str], side: Side) -> Records:
        """Make a page of each link that is new, in scope and within the limits, now or later."""
        for link in self._new_links(source, links, side, source.depth + 1):
            if self._is_too_deep(link):
                if Limit.DEPTH not in self._cuts:
                    self._cuts.add(Limit.DEPTH)
                    yield RecordCut(Limit.DEPTH)
            elif self._shares and (self._is_full or not self._is_due(self._shares, link)):
                self._shares.hold(link)
            else:
                yield self._admit_link(link)

    def follow_redirect(self, source: Page, target: str) -> Records:
        """The target takes its source's place, so it does not wait."""
        for link in self._new_links(source, [target], Side.SUBJECT, source.depth):
            if not self._is_full:
                yield self._admit_link(link)

    def add_waiting(self) -> Records:
        """For when all pages are done. Once this adds no page, the run has them all."""
        shares = self._shares
        if shares and shares.waiting_count and not self._is_full:
            for link in shares.next_round():
                yield self._admit_link(link)
                if self._is_full:
                    break
            return
        extras, self._extras = self._extras, ()
        yield from self._add_unreached(extras)
        # Beyond a limit, the crawl has left pages of the reference out on purpose.
        if not (self._cuts or (shares and shares.waiting_count)):
            yield from self._add_unreached(filter(self._plan.scope.contains, self._reference_urls))
        if shares and shares.waiting_count and Limit.MAX_PAGES not in self._cuts:
            self._cuts.add(Limit.MAX_PAGES)
            yield RecordCut(Limit.MAX_PAGES, tuple(shares.waiting_patterns()[:_MOST_PATTERNS]))

    def add_state(self, source: Page, state: State) -> RecordPage:
        return self._add(replace(source, id=self.page_count, state=state))

    def _add_unreached(self, listed: Iterable[str]) -> Records:
        for position, url in enumerate(listed):
            if url in self.processed_urls or urls.untracked(url) in self.processed_urls:
                continue
            if self._shares and self._is_full and not self._plan.max_pages_is_default:
                self._shares.hold(Link(0, 0, position, url, is_reference_only=False))
            else:
                yield self._admit(url, 0, listed=True)

    def _new_links(
        self, source: Page, links: Iterable[str], side: Side, depth: int
    ) -> Iterator[Link]:
        is_subject = side is Side.SUBJECT
        for position, url in enumerate(() if source.listed else map(urls.untracked, links)):
            if is_subject:
                self.unlinked_urls.discard(url)
            if url not in self.processed_urls and self._plan.scope.contains(url):
                yield Link(depth, source.id, position, url, not is_subject)

    @property
    def _room(self) -> int:
        """How many more pages the limit allows. States do not count."""
        most = self._plan.max_pages
        return sys.maxsize if most is None else max(0, most - self.page_count + self._state_count)

    @property
    def _is_full(self) -> bool:
        return not self._room

    def _is_too_deep(self, link: Link) -> bool:
        return self._plan.max_depth is not None and link.depth > self._plan.max_depth

    def _is_due(self, shares: Shares, link: Link) -> bool:
        # A link that waits may be the shortest way to other pages, which --depth has to know.
        return self._plan.max_depth is not None or shares.allows(link.url)

    def _admit_link(self, link: Link) -> RecordPage:
        if link.is_reference_only:
            self.unlinked_urls.add(link.url)
        return self._admit(link.url, link.depth, listed=False)

    def _admit(self, url: str, depth: int, *, listed: bool) -> RecordPage:
        two_sided = Side.REFERENCE in self._plan.sides
        mirrored = self._plan.scope.mirror.to_reference(url) if two_sided else None
        return self._add(Page(self.page_count, url, depth, mirrored, listed))

    def _add(self, page: Page) -> RecordPage:
        self._count(page)
        self.backlog.add(page)
        return RecordPage(page)

    def _count(self, page: Page) -> None:
        self.page_count += 1
        self.processed_urls.add(page.url)
        if page.state:
            self._state_count += 1
        elif self._shares:
            self._shares.count(page.url)
