"""A page of a run, and all that is known of it."""

from collections.abc import Iterable
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from rendler.model.captures import Capture, Resource, Visit
from rendler.model.findings import Comparison, Finding, Outcome
from rendler.model.reasons import Explanation, Reason
from rendler.model.states import State, with_state
from rendler.model.views import Side, View

PAGE_TYPES = ("text/html", "application/xhtml+xml")


class Page(Struct, frozen=True, gc=False):
    """Ids count from 0 in discovery order. One URL can be in several pairs, or archived twice."""

    id: int
    url: str
    depth: int = 0
    reference_url: str | None = None
    listed: bool = False  # it comes from a list, so its links are not followed
    timestamp: str | None = None  # when it was archived: ISO 8601, in UTC
    state: State | None = None  # None for the page as it loads

    @property
    def state_name(self) -> str:
        return self.state.name if self.state else ""

    @property
    def name(self) -> str:
        return with_state(self.url, self.state_name)

    @property
    def urls(self) -> tuple[str, ...]:
        return (self.url, self.reference_url) if self.reference_url else (self.url,)

    def url_of(self, side: Side) -> str:
        return self.reference_url if side is Side.REFERENCE and self.reference_url else self.url


class Found(StrEnum):
    """What a crawl found at a URL."""

    PAGE = "page"
    OTHER = "other"  # a download, or a redirect out of the scope
    ABSENT = "absent"  # 404 or 410
    FAILED = "failed"
    UNKNOWN = "unknown"  # nobody looked: robots.txt forbids it, or an earlier run stopped short

    @classmethod
    def of_error(cls, status: int) -> "Found":
        return cls.ABSENT if status in (404, 410) else cls.FAILED


class Hop(Struct, frozen=True):
    """A response that sent the crawler on. No browser may ever ask for it, so --record keeps it."""

    time: float
    url: str
    status: int
    headers: tuple[tuple[str, str], ...]
    body: str = ""  # of a page with a refresh, with one character for each byte


class Crawl(Struct, frozen=True, kw_only=True):
    url: str
    links: tuple[str, ...] = ()
    found: Found = Found.PAGE
    status: int | None = None
    redirect: str | None = None  # where the redirects end, if there are any
    title: str = ""
    reason: str | None = None  # why this is no page
    why: Reason | None = None
    delay: float = 0  # the host's Crawl-delay, in seconds
    destructive: tuple[str, ...] = ()  # the links whose text says that they log out or delete
    login_links: tuple[str, ...] = ()  # those whose text says that they lead to a login
    has_login_form: bool = False
    is_storybook: bool = False
    hops: tuple[Hop, ...] = ()
    resources: tuple[Resource, ...] | None = None  # what an archive says that its crawl loaded
    visits: dict[str, Visit] = {}  # for a page of an archive: by the label of each view

    @property
    def explanation(self) -> Explanation:
        return Explanation.of(self.reason, self.why)

    def without_page(self, found: Found, explanation: Explanation) -> "Crawl":
        return replace(self, found=found, reason=explanation.text, why=explanation.why)


class PageRecord(Struct):
    """All that is known of a page so far."""

    page: Page
    crawls: dict[Side, Crawl] = {}
    captures: dict[str, Capture] = {}
    retakes: dict[str, list[Capture]] = {}  # takes 2 and up
    comparisons: dict[tuple[str, str], Comparison] = {}
    outcome: Outcome | None = None

    def captures_in(self, views: Iterable[View]) -> list[Capture]:
        return [each for view in views if (each := self.captures.get(view.label))]

    def takes(self, view: View) -> tuple[Capture, ...]:
        first = self.captures.get(view.label)
        return (first, *self.retakes.get(view.label, ())) if first else ()

    def minor(self) -> list[tuple[Comparison, Finding]]:
        """The minor findings of all its comparisons, the worst first."""
        found = ((each, finding) for each in self.comparisons.values() for finding in each.minor)
        return sorted(found, key=lambda each: (-each[1].severity, each[0].subject))

    def title(self, views: Iterable[View]) -> str:
        """The subject's, as a browser shows it; failing that, any that was seen."""
        ordered = sorted(views, key=lambda view: view.side is Side.REFERENCE)
        sources = [*(self.captures.get(view.label) for view in ordered), *self.crawls.values()]
        return next((each.title for each in sources if each and each.title), "")

    def thumbnail(self, labels: Iterable[str]) -> str | None:
        """Of the first of these views that has one. One that shows an error goes before them."""
        pictured = (each for each in map(self.captures.get, labels) if each and each.thumbnail)
        best = min(pictured, key=lambda each: not each.error, default=None)
        return best.thumbnail if best else None

    def links(self, views: Iterable[View]) -> tuple[str, ...]:
        """What the page links to in these views: first in its HTML, then through scripts."""
        views = tuple(views)
        sources = [
            *(self.crawls.get(side) for side in dict.fromkeys(view.side for view in views)),
            *(self.captures.get(view.label) for view in views),
        ]
        return tuple(dict.fromkeys(link for each in sources if each for link in each.links))
