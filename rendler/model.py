"""The nouns of a run: view, page, crawl, capture, comparison, finding, verdict."""

import functools
from collections.abc import Iterable
from enum import StrEnum
from typing import ClassVar, NamedTuple

from msgspec import Struct

MAX_TITLE = 500
STILL_OPEN = "it was still open"  # the error of a request that a picture has not waited for
BRIEF_SECONDS = 2  # for which words must be shown to count, if they are gone from the picture
MOST_BRIEF_WORDS = 500
SEED = 1  # of a page's random numbers
VIEWPORT_SIDES = range(100, 4097)
BLOB_FIELDS = ("image", "thumbnail", "text", "vdom", "crawler_text", "traffic")
# The resources that a page's look depends on directly. The other types are fetch, media and other.
VISIBLE_TYPES = frozenset({"document", "frame", "stylesheet", "script", "image", "font"})


class Engine(StrEnum):
    CHROMIUM = "chromium"
    FIREFOX = "firefox"
    WEBKIT = "webkit"
    GRID = "grid"  # whichever a remote WebDriver gives


USUAL_ENGINES = (Engine.CHROMIUM, Engine.FIREFOX)
LOCAL_ENGINES = (*USUAL_ENGINES, Engine.WEBKIT)


class Side(StrEnum):
    """Where a page comes from. A run across browsers has a subject only."""

    REFERENCE = "reference"
    SUBJECT = "subject"


class Verdict(StrEnum):
    """Worst first."""

    ERROR = "error"
    DIFFER = "differ"
    UNCHECKED = "unchecked"
    MATCH = "match"
    CLEAN = "clean"  # it was to be checked by itself, and has no fault
    SKIPPED = "skipped"

    @property
    def rank(self) -> int:
        return _RANKS[self]

    @property
    def is_problem(self) -> bool:
        return self in (Verdict.ERROR, Verdict.DIFFER)

    @property
    def needs_approval(self) -> bool:
        """Without one, it fails --check."""
        return self.is_problem or self is Verdict.UNCHECKED

    @property
    def is_sound(self) -> bool:
        return self in (Verdict.MATCH, Verdict.CLEAN)


_RANKS = {verdict: rank for rank, verdict in enumerate(Verdict)}


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    return min(verdicts, key=lambda verdict: verdict.rank)


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int


class Viewport(Struct, frozen=True):
    width: int = 1280
    height: int = 800

    @property
    def is_usable(self) -> bool:
        return self.width in VIEWPORT_SIDES and self.height in VIEWPORT_SIDES

    def __str__(self) -> str:
        return f"{self.width}x{self.height}"


class Browser(Struct, frozen=True):
    """A browser as the user names it. Without a path, each machine finds its own."""

    label: str
    engine: Engine
    path: str | None = None  # for a Grid, its URL


class View(Struct, frozen=True, dict=True, cache_hash=True):
    """One way of seeing pages."""

    browser: Browser = Browser("chromium", Engine.CHROMIUM)
    viewport: Viewport = Viewport()
    side: Side = Side.SUBJECT

    @functools.cached_property
    def label(self) -> str:
        label = f"{self.browser.label} {self.viewport}"
        return label if self.side is Side.SUBJECT else f"{label} reference"


class Page(Struct, frozen=True, gc=False):
    """Ids count from 0 in discovery order. One URL can be in several pairs, or archived twice."""

    id: int
    url: str
    depth: int = 0
    reference_url: str | None = None
    listed: bool = False  # it comes from a list, so its links are not followed
    timestamp: str | None = None  # when it was archived: ISO 8601, in UTC

    def url_of(self, side: Side) -> str:
        return self.reference_url if side is Side.REFERENCE and self.reference_url else self.url


class Found(StrEnum):
    """What a crawl found at a URL."""

    PAGE = "page"
    OTHER = "other"  # a download, or a redirect out of the scope
    ABSENT = "absent"  # 404 or 410
    FAILED = "failed"
    UNKNOWN = "unknown"  # nobody looked: robots.txt forbids it, or an earlier run stopped short


class Match(StrEnum):
    """How an archive answered a request."""

    EXACT = "exact"
    LOOSE = "loose"  # but for a cache-buster, the scheme or the like
    MISSING = "missing"


class Resource(Struct, frozen=True, omit_defaults=True):
    url: str
    type: str
    status: int | None
    error: str | None = None
    match: Match | None = None  # in a replay, as are the next two
    redirect: str | None = None
    failed_in_crawl: bool = False

    @property
    def failed(self) -> bool:
        return self.error is not None or (self.status or 0) >= 400

    @property
    def is_lacking(self) -> bool:
        """The archive should have had it."""
        return self.match is Match.MISSING and not self.failed_in_crawl


class Visit(Struct, frozen=True):
    """One of an archive's visits to a page, which a replay is to repeat."""

    index: str  # the archive's
    time: float  # in seconds since 1970
    page_id: str | None = None
    seed: int = SEED
    clock: float | None = None  # the page's own time, where that was not `time`
    viewport: Viewport | None = None  # in place of the view's, to be like a stored picture
    has_crawler_text: bool = False
    has_crawler_picture: bool = False
    unanswered: tuple[str, ...] = ()  # the URLs for which the crawl got no answer

    @property
    def page_clock(self) -> float:
        return self.clock or self.time


class Crawl(Struct, frozen=True, kw_only=True):
    url: str
    links: tuple[str, ...] = ()
    found: Found = Found.PAGE
    status: int | None = None
    redirect: str | None = None  # where the redirects end, if there are any
    title: str = ""
    reason: str | None = None  # why this is no page
    delay: float = 0  # the host's Crawl-delay, in seconds
    destructive: tuple[str, ...] = ()  # the links whose text says that they log out or delete
    login_links: tuple[str, ...] = ()  # those whose text says that they lead to a login
    has_login_form: bool = False
    resources: tuple[Resource, ...] | None = None  # what an archive says that its crawl loaded
    visits: dict[str, Visit] = {}  # for a page of an archive: by the label of each view


class Look(NamedTuple):
    """What a picture owes to the machine that took it. An empty field is unknown, or free."""

    browser: str = ""
    fonts: str = ""

    def is_like(self, other: "Look") -> bool:
        return all(a == b or not (a and b) for a, b in zip(self, other, strict=True))


class PageInput(StrEnum):
    """What a page's scripts have used, beside the bodies of its responses."""

    CLOCK = "clock"
    CRYPTO = "crypto"
    COOKIES = "cookies"
    SETS_COOKIES = "sets-cookies"
    STORAGE = "storage"
    FILE_DATES = "file-dates"
    CONNECTION = "connection"  # a worker, a WebSocket or the like
    FOREIGN_FRAME = "foreign-frame"


class Digest(Struct, frozen=True, array_like=True, omit_defaults=True):
    """Of a response. In place of `content` there may be one of these marks."""

    NONE: ClassVar = "none"  # the server could not be reached
    UNSEEN: ClassVar = "unseen"
    VARIES: ClassVar = "varies"
    SENT: ClassVar = "sent"  # the request was no GET, so it cannot be made again

    content: str  # its status, its body, and the headers that a browser acts on
    headers: str = ""  # the others, which a script that asked for it can read
    cookies: str = ""  # those that it sets and that scripts can read


class Basis(Struct, frozen=True, omit_defaults=True):
    """All that a capture rests on. While that holds, --changed-only takes no new one."""

    settings: str = ""  # a digest
    requests: tuple[tuple[tuple[str, str], ...], ...] = ()  # each set of headers that was sent
    responses: tuple[tuple[int, Digest], ...] = ()  # for each resource, with one of `requests`
    reads_cookies: bool = False
    flaw: str | None = None  # why it may rest on more, as a clause


class Capture(Struct, frozen=True, kw_only=True):
    """One page in one view. The `BLOB_FIELDS` name blobs."""

    view: str
    url: str
    take: int = 1  # later ones serve only to tell noise from change
    redirect: str | None = None  # where the browser ended up, if that is elsewhere
    image: str | None = None
    thumbnail: str | None = None
    text: str | None = None
    vdom: str | None = None
    crawler_text: str | None = None  # the text by the rule of the crawler that made the archive
    traffic: str | None = None  # of --record
    viewport: Viewport | None = None  # where that is not the view's
    is_screen: bool = False  # the picture is of the first screen only
    unplaced: tuple[str, ...] = ()  # failed files that would show, such as backgrounds
    title: str = ""
    links: tuple[str, ...] = ()
    resources: tuple[Resource, ...] = ()
    masks: tuple[Box, ...] = ()
    widgets: tuple[Box, ...] = ()  # players and controls that each browser draws its own way
    cut: bool = False  # the page is larger than the picture
    browser: str = ""  # name and version
    fonts: str = ""  # a digest of the fonts that the browser could use
    error: str | None = None  # with an image, that shows a substitute for the page
    login_prompt: str | None = None  # how it asks for a login, if its URL is not that of one
    unfinished: str | None = None  # what the page was still waiting for, as a clause
    text_length: int = 0
    brief_text: dict[str, int] | None = None  # words that came and went, with their seconds
    basis: Basis | None = None
    reused: bool = False  # from the earlier run, by --changed-only
    not_reused: str | None = None  # why, as a clause

    @property
    def look(self) -> Look:
        return Look(self.browser, self.fonts)

    @property
    def visible_failures(self) -> tuple[Resource, ...]:
        return tuple(each for each in self.resources if each.failed and each.type in VISIBLE_TYPES)

    @property
    def blobs(self) -> tuple[str, ...]:
        return tuple(blob for field in BLOB_FIELDS if (blob := getattr(self, field)))


class Scores(Struct, frozen=True):
    screenshot: float | None = None
    text: float | None = None
    layout: float | None = None


class FindingKind(StrEnum):
    """docs/findings.md says what each means."""

    BLANK = "blank"
    CHALLENGE = "challenge"
    RESOURCE = "resource"
    MISSING = "missing"
    ADDED = "added"
    INVISIBLE = "invisible"
    IMAGE = "image"
    OVERFLOW = "overflow"
    CLIPPED = "clipped"
    OVERLAP = "overlap"
    LAYOUT = "layout"
    MOVED = "moved"
    RESIZED = "resized"
    TEXT = "text"
    FONT = "font"
    COLOR = "color"
    APPEARANCE = "appearance"
    NEW_PAGE = "new-page"
    MISSING_PAGE = "missing-page"


class Finding(Struct, frozen=True):
    kind: FindingKind
    message: str
    reference_box: Box | None = None
    subject_box: Box | None = None
    selector: str | None = None
    severity: float = 1  # from 0 to 1
    group: str | None = None  # the same for findings with one cause, on any page
    missing_url: str | None = None  # what the archive lacks, if that is the cause


class Mask(Struct, frozen=True):
    """Something that changed between two takes of one view, and was left out of the verdict."""

    selector: str | None
    reference_box: Box | None
    subject_box: Box | None


class Comparison(Struct, frozen=True, kw_only=True):
    """`reference` and `subject` are the labels of two views."""

    reference: str
    subject: str
    verdict: Verdict
    scores: Scores = Scores()
    findings: tuple[Finding, ...] = ()
    masks: tuple[Mask, ...] = ()
    reason: str | None = None


class Outcome(Struct, frozen=True):
    """How a page ended. Every page gets exactly one."""

    verdict: Verdict
    reason: str | None = None


class PageRecord(Struct):
    """All that is known of a page so far."""

    page: Page
    crawls: dict[Side, Crawl] = {}
    captures: dict[str, Capture] = {}
    retakes: dict[str, list[Capture]] = {}  # takes 2 and up
    comparisons: dict[tuple[str, str], Comparison] = {}
    outcome: Outcome | None = None

    def takes(self, view: View) -> tuple[Capture, ...]:
        first = self.captures.get(view.label)
        return (first, *self.retakes.get(view.label, ())) if first else ()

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
