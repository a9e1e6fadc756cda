"""What a browser gives for one page in one view."""

from enum import StrEnum
from typing import ClassVar, Self

from msgspec import Struct, field
from msgspec.structs import replace

from rendler.model.findings import Finding
from rendler.model.reasons import Explanation, Reason, Why
from rendler.model.states import Acted, Control
from rendler.model.views import Box, Colour, RenderEnvironment, Scrollbars, Viewport

MAX_TITLE = 500
STILL_OPEN = "it was still open"  # the error of a request that a picture has not waited for
BRIEF_SECONDS = 2  # for which words must be shown to count, if they are gone from the picture
MOST_BRIEF_WORDS = 500
SEED = 1  # of a page's random numbers
BLOB_FIELDS = (
    "image",
    "thumbnail",
    "text",
    "vdom",
    "crawler_text",
    "traffic",
    "styles",
    "panes_image",
    "panes_vdom",
)
# The resources that directly affect how a page renders. The other types are fetch, media and other.
VISIBLE_TYPES = frozenset({"document", "frame", "stylesheet", "script", "image", "font"})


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
    served: str | None = None  # the URL of the record that has matched loosely

    @property
    def is_beyond_readers(self) -> bool:
        """ReplayWeb.page looks for a URL with a query only among those that have one too."""
        return self.served is not None and "?" in self.url and "?" not in self.served

    @property
    def failed(self) -> bool:
        return self.error is not None or (self.status or 0) >= 400

    @property
    def is_lacking(self) -> bool:
        """The archive should have had it."""
        return self.match is Match.MISSING and not self.failed_in_crawl


class ScriptError(Struct, frozen=True):
    """An exception or a rejected promise that the page did not catch."""

    message: str
    url: str | None = None
    line: int | None = None
    column: int | None = None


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
    scrollbars: Scrollbars = Scrollbars.NONE
    unanswered: tuple[str, ...] = ()  # the URLs for which the crawl got no answer

    @property
    def page_clock(self) -> float:
        return self.clock or self.time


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
    RULES = "rules"  # of a stylesheet's file, whether or not they match
    ADDRESS = "address"  # a resolved URL, which has the page's origin in it


class Digest(Struct, frozen=True, array_like=True, omit_defaults=True):
    """Hashes of a response. `content` may be one of these markers instead."""

    NONE: ClassVar = "none"  # the server could not be reached
    UNSEEN: ClassVar = "unseen"
    VARIES: ClassVar = "varies"
    SENT: ClassVar = "sent"  # the request was no GET, so it cannot be made again

    content: str  # its status, its body, and the headers that a browser acts on
    headers: str = ""  # the others, which a script that asked for it can read
    cookies: str = ""  # those that it sets and that scripts can read
    shape: str = ""  # as `content`, but without the `names`
    names: tuple[str, ...] = ()  # of the files that its HTML, CSS or JavaScript mentions


class CacheKey(Struct, frozen=True, omit_defaults=True):
    """All that a capture depends on. While none of it changes, --changed-only reuses it."""

    settings: str = ""  # a digest
    requests: tuple[tuple[tuple[str, str], ...], ...] = ()  # each set of headers that was sent
    responses: tuple[tuple[int, Digest], ...] = ()  # for each resource, with one of `requests`
    reads_cookies: bool = False
    reads_address: bool = False
    markup: bytes = b""  # hashes of all that its selectors could match; empty if that is unknown
    uncacheable: str | None = field(default=None, name="flaw")  # why, as a clause


class Pane(Struct, frozen=True):
    """A box that scrolls."""

    name: str  # equal on both sides, unless its first words differ
    on_page: Box
    box: Box  # in the picture of the panes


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
    styles: str | None = None  # its inline stylesheets and its presentational attributes
    styles_digest: str = ""  # of those, without the page's words and URLs
    stylesheets: dict[str, str] = {}  # the blobs of its files, by URL
    viewport: Viewport | None = None  # where that is not the view's
    is_screen: bool = False  # the picture is of the first screen only
    canvas: Colour | None = None  # behind the page, where a crawler's picture is transparent
    unplaced: tuple[str, ...] = ()  # failed files that would show, such as backgrounds
    unused: tuple[str, ...] = ()  # requests that make no difference, such as a print stylesheet
    title: str = ""
    links: tuple[str, ...] = ()
    resources: tuple[Resource, ...] = ()
    masks: tuple[Box, ...] = ()
    widgets: tuple[Box, ...] = ()  # players, controls and scrollbars, which browsers draw unalike
    cut: bool = False  # the page is larger than the picture
    browser: str = ""  # name and version
    fonts: str = ""  # a digest of the fonts that the browser could use
    lacks_backdrop_filters: bool = False  # in its screenshot
    error: str | None = None  # with an image, that shows a substitute for the page
    why: Reason | None = None
    login_prompt: str | None = None  # how it asks for a login, if its URL is not that of one
    unfinished: str | None = None  # what the page was still waiting for, as a clause
    why_unfinished: Reason | None = None
    faults: tuple[Finding, ...] | None = None  # the worst first; None if none were looked for
    minor_faults: tuple[Finding, ...] = ()
    is_partly_examined: bool = False  # the search for faults stopped at a limit
    script_errors: tuple[ScriptError, ...] = ()
    text_length: int = 0
    brief_text: dict[str, int] | None = None  # words that came and went, with their seconds
    # Its scrolling panes one below the other, each with all that it holds.
    panes: tuple[Pane, ...] = ()
    panes_image: str | None = None
    panes_vdom: str | None = None
    panes_masks: tuple[Box, ...] = ()
    acted: Acted | None = None  # for a state
    controls: tuple[Control, ...] = ()  # with --explore
    cache_key: CacheKey | None = None
    reused: bool = False  # from the earlier run, by --changed-only
    not_reused: str | None = None  # why, as a clause

    def failed_with(self, explanation: Explanation) -> Self:
        return replace(self, error=explanation.text, why=explanation.why)

    @property
    def of_panes(self) -> Self:
        """With their picture in the page's place."""
        picture = {"image": self.panes_image, "vdom": self.panes_vdom, "masks": self.panes_masks}
        return replace(self, **picture, widgets=(), crawler_text=None, cut=False)

    @property
    def failure(self) -> Explanation:
        """For one that has an error."""
        return Why.VIEW(Explanation.of(self.error, self.why), view=self.view)

    @property
    def environment(self) -> RenderEnvironment:
        return RenderEnvironment(self.browser, self.fonts)

    @property
    def visible_failures(self) -> tuple[Resource, ...]:
        return tuple(each for each in self.resources if each.failed and each.type in VISIBLE_TYPES)

    @property
    def fault_images(self) -> list[str]:
        return [each.image for each in (*(self.faults or ()), *self.minor_faults) if each.image]

    @property
    def blobs(self) -> tuple[str, ...]:
        own = (getattr(self, name) for name in BLOB_FIELDS)
        return (*filter(None, own), *self.stylesheets.values(), *self.fault_images)
